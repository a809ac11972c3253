"""Real servers on loopback, for the production tests and benchmarks: OpenSearch, S3, a Spark cluster and the service.

micromamba create -y -p DIR -c conda-forge opensearch seaweedfs
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

HOST = "127.0.0.1"
HARVEST = (sys.executable, "-m", "harvest")
NOBODY = 65534
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


def wait_until(condition: Callable[[], Any], seconds: float = 240) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s in vain.")
        time.sleep(0.05)


def status_of(url: str) -> int | None:
    try:
        return _probe.get(url).status_code
    except httpx.TransportError:
        return None


_probe = httpx.Client(trust_env=False, headers={"connection": "close"})


class Process:
    """A command and its children, with their output in one file."""

    def __init__(self, command: Sequence[Any], env: Mapping[str, str] | None = None, **options: Any) -> None:
        self._start = lambda: subprocess.Popen(
            list(map(str, command)),
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            **options,
        )
        self._log = tempfile.NamedTemporaryFile("ab")  # noqa: SIM115
        self.popen = self._start()

    def output(self) -> str:
        return Path(self._log.name).read_text(errors="replace")

    def wait_until(self, condition: Callable[[], Any]) -> None:
        wait_until(lambda: self.popen.poll() is not None or condition())
        if self.popen.poll() is not None:
            raise RuntimeError(f"{self.popen.args!r} ended:\n{self.output()[-3000:]}")

    def finish(self) -> str:
        if self.popen.wait():
            raise RuntimeError(f"{self.popen.args!r} failed:\n{self.output()[-3000:]}")
        return self.output()

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()

    def restart(self) -> None:
        self.kill()
        self.popen = self._start()

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self._log.close()


@contextmanager
def opensearch(prefix: Path, java: str = QUICK_JAVA) -> Iterator[tuple[Process, str]]:
    """The process and its URL, before it answers. It refuses to run as root, and needs its own Java."""
    home, (port, transport) = prefix / "libexec" / "opensearch", free_ports(2)
    (home / "plugins").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="harvest-opensearch-") as folder:
        config = Path(shutil.copytree(home / "config", Path(folder, "config")))
        kept = [line for line in (config / "jvm.options").read_text().splitlines() if "agent" in line or "add-" in line]
        (config / "jvm.options").write_text("\n".join([*kept, "-Xms1g", "-Xmx1g", *java.split()]))
        user = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
        for path in (folder, config, *config.iterdir()) if user else ():
            os.chown(path, NOBODY, NOBODY)
        settings = {
            "discovery.type": "single-node",
            "network.host": HOST,
            "http.port": port,
            "transport.port": transport,
            "path.data": f"{folder}/data",
            "path.logs": f"{folder}/logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
            "node.attr.zone": "a",
        }
        command = [home / "bin" / "opensearch", *(f"-E{name}={value}" for name, value in settings.items())]
        env = {"OPENSEARCH_JAVA_HOME": str(prefix / "lib" / "jvm"), "OPENSEARCH_PATH_CONF": str(config)}
        with Process(command, env | {"OPENSEARCH_TMPDIR": folder}, cwd=folder, **user) as process:
            yield process, f"http://{HOST}:{port}"


def wait_for_search(process: Process, url: str) -> None:
    process.wait_until(lambda: status_of(f"{url}/_cluster/health?wait_for_status=yellow&timeout=1s") == 200)


@contextmanager
def seaweedfs(prefix: Path, bucket: str) -> Iterator[dict[str, str]]:
    """An S3 server with one bucket. Gives the environment that reaches it."""
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    env = {
        "AWS_ENDPOINT_URL_S3": f"http://{HOST}:{ports['s3.port']}",
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": "harvest",
        "AWS_SECRET_ACCESS_KEY": "a-test-secret",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    with tempfile.TemporaryDirectory(prefix="harvest-s3-") as folder:
        command = [prefix / "bin" / "weed", "server", "-s3", f"-dir={folder}", f"-ip={HOST}", f"-ip.bind={HOST}"]
        command += ["-master.telemetry=false", "-s3.port.iceberg=0", "-volume.max=40", "-master.volumeSizeLimitMB=256"]
        with Process([*command, *(f"-{name}={port}" for name, port in ports.items())], env, cwd=folder) as process:
            process.wait_until(lambda: status_of(env["AWS_ENDPOINT_URL_S3"]))
            _probe.post(f"http://{HOST}:{ports['filer.port']}/buckets/{bucket}/").raise_for_status()
            yield env


def spark_command(name: str) -> list[str]:
    import pyspark

    return [str(Path(pyspark.__file__).parent / "bin" / name)]


SPARK_ENV = {"SPARK_LOCAL_IP": HOST, "PYSPARK_PYTHON": sys.executable, "PYSPARK_DRIVER_PYTHON": sys.executable}


@contextmanager
def spark_cluster(env: Mapping[str, str]) -> Iterator[tuple[str, list[Process]]]:
    """A standalone master's URL, and its two workers of one core each."""
    [port], launch = free_ports(1), spark_command("spark-class")
    options = f"{QUICK_JAVA} -Dspark.master.rest.enabled=false"
    env = {**env, **SPARK_ENV, "SPARK_DAEMON_JAVA_OPTS": options, "SPARK_DAEMON_MEMORY": "512m"}
    url, where = f"spark://{HOST}:{port}", ["--host", HOST, "--webui-port", "0"]
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="harvest-cluster-"))
        master = Process([*launch, "org.apache.spark.deploy.master.Master", *where, "--port", port], env)
        stack.enter_context(master).wait_until(lambda: "ALIVE" in master.output())
        worker = [*launch, "org.apache.spark.deploy.worker.Worker", *where, "--cores", "1", "--memory", "1g"]
        workers = [stack.enter_context(Process([*worker, "--work-dir", f"{folder}/{n}", url], env)) for n in range(2)]
        master.wait_until(lambda: master.output().count("Registering worker") == len(workers))
        yield url, workers


@contextmanager
def service(store: Any, *options: str, env: Mapping[str, str] | None = None) -> Iterator[tuple[Process, str]]:
    [port] = free_ports(1)
    with Process([*HARVEST, "serve", store, "--port", port, *options], env) as process:
        process.wait_until(lambda: status_of(f"http://{HOST}:{port}/live") == 200)
        yield process, f"http://{HOST}:{port}"
