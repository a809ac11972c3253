"""Break runs, loads and the service on purpose, and check that nothing is lost or doubled.

    python -m benchmarks.faults CORPUS --servers DIR [--only driver worker disk restart reload]

The tests run the same drills on a small corpus. `disk` mounts a tmpfs, so it needs root.
"""

import argparse
import hashlib
import http.client
import io
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stdout
from itertools import cycle
from pathlib import Path
from threading import Event
from typing import Any
from urllib.parse import quote

import httpx

from benchmarks.servers import (
    HARVEST,
    QUICK_JAVA,
    SPARK_ENV,
    Process,
    opensearch,
    service,
    spark_cluster,
    spark_command,
    wait_for_search,
    wait_until,
)
from harvest.cli.main import main as command
from harvest.gate.changes import every_row
from harvest.gate.rolling_back import roll_back
from harvest.kb.folder import KnowledgeBase
from harvest.kb.tables import scan
from harvest.store.opening import open_store
from harvest.store.queries import Entities, Facts

JOBS = Path(__file__).parent.parent / "jobs"
PAGE = 10_000


def _digest(rows: Iterator[Sequence[Any]]) -> tuple[int, int]:
    """How many rows there are, and a checksum that their order does not change."""
    hashes = [int.from_bytes(hashlib.md5(repr(tuple(row)).encode()).digest()) for row in rows]
    return len(hashes), sum(hashes)


def digest_of(kb: Any, table: str = "facts") -> tuple[int, int]:
    return _digest(row for batch in scan(KnowledgeBase(kb).current(), table) for row in batch)


def served_digest(location: str) -> tuple[int, int]:
    return _digest(every_row(open_store(location), Facts(least_confidence=0, limit=PAGE)))


def harvest(*arguments: Any) -> None:
    """In this process, where Java may be running already."""
    with redirect_stdout(io.StringIO()):
        assert command(list(map(str, arguments))) == 0


def _parts(kb: Any) -> list[Any]:
    return [path for version in KnowledgeBase(kb).versions() for path in version.table("matches").glob("part*.parquet")]


def kill_driver(arguments: Sequence[Any], kb: Path) -> tuple[int, int]:
    """Gives how many tasks had finished, and how many of their parts the second run kept as they were."""
    with Process([*HARVEST, "extract", *arguments, "--out", kb]) as first:
        first.wait_until(lambda: len(list(kb.glob("versions/*/matches/*.json"))) >= 2)
    receipts = kb.glob("versions/*/matches/*.json")
    finished = {path.with_name(f"part-{path.stem}.parquet").stat().st_mtime_ns for path in receipts}
    harvest("extract", *arguments, "--out", kb)
    return len(finished), len(finished & {path.stat().st_mtime_ns for path in _parts(kb)})


def kill_worker(arguments: Sequence[Any], kb: Any, env: Mapping[str, str]) -> str:
    """Submit a whole run to a cluster of two workers, and kill one of them. Gives the driver's log."""
    settings = {
        "spark.ui.enabled": "false",
        "spark.log.level": "WARN",
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.cores.max": 2,
        "spark.executor.extraJavaOptions": QUICK_JAVA,
    }
    with spark_cluster(env) as (master, workers):
        submit = [*spark_command("spark-submit"), "--master", master, "--driver-java-options", QUICK_JAVA]
        submit += [part for name, value in settings.items() for part in ("--conf", f"{name}={value}")]
        with Process([*submit, JOBS / "run.py", *arguments, "--out", kb], {**env, **SPARK_ENV}) as driver:
            driver.wait_until(lambda: len(_parts(kb)) >= 2)
            workers[0].kill()
            return driver.finish()


@contextmanager
def small_disk(folder: Path, size: int) -> Iterator[Callable[[int], Any]]:
    """Gives a function that resizes it."""
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder], check=True, capture_output=True)
    try:
        yield lambda size: subprocess.run(["mount", "-o", f"remount,size={size}", folder], check=True)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill_disk(arguments: Sequence[Any], reference: Path, folder: Path) -> tuple[str, tuple[int, int]]:
    """Run with room for the matches but not the facts, then with enough. Gives the error, and the facts at the end."""
    version = KnowledgeBase(reference).current()
    files = [path for name in ("patterns", "matches") for path in Path(str(version.table(name))).rglob("*.*")]
    room = sum(path.stat().st_blocks * 512 for path in files)
    with small_disk(folder, room) as resize:
        with Process([*HARVEST, "extract", *arguments, "--out", folder / "kb"]) as first:
            assert first.popen.wait() == 1, first.output()
            error = first.output().splitlines()[-1]
        resize(20 * room)
        harvest("extract", *arguments, "--out", folder / "kb")
        return error, digest_of(folder / "kb")


def restart_server(kb: Path, server: Process, url: str, alias: str) -> None:
    def indexed() -> int:
        stats = httpx.get(f"{url}/{alias}.v*/_stats/indexing", trust_env=False).json()["_all"]["primaries"]
        return int(stats.get("indexing", {}).get("index_total", 0))

    with Process([*HARVEST, "load", kb, "--to", f"opensearch+{url}/{alias}"]) as load:
        third = digest_of(kb)[0] // 3
        load.wait_until(lambda: indexed() > third)
        server.restart()
        load.finish()


def reload_under_load(store: str, questions: Sequence[str], swaps: int, *options: str) -> Counter[Any]:
    """Swap the store's two versions while four clients ask without pause. Counts the replies by status."""
    done = Event()

    def ask(url: str) -> Counter[Any]:
        connection, statuses = http.client.HTTPConnection(url.removeprefix("http://")), Counter[Any]()
        for question in cycle(questions):
            try:
                connection.request("GET", f"/ask?q={quote(question)}")
                with connection.getresponse() as response:
                    response.read()
                    statuses[response.status] += 1
            except (OSError, http.client.HTTPException) as error:
                statuses[type(error).__name__] += 1
                connection.close()
            if done.is_set():
                break
        connection.close()
        return statuses

    with service(store, *options) as (process, url), ThreadPoolExecutor(4) as pool:
        clients = [pool.submit(ask, url) for _ in range(4)]
        try:
            for _ in range(swaps):
                opened = process.output().count("Serving version")
                roll_back(store)
                wait_until(lambda opened=opened: process.output().count("Serving version") > opened)  # type: ignore[misc]
                time.sleep(0.1)
        finally:
            done.set()
        return sum((client.result() for client in clients), Counter())


def main() -> None:
    drills = ("driver", "worker", "disk", "restart", "reload")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", nargs="+")
    parser.add_argument("--servers", type=Path, required=True, help="where OpenSearch is installed")
    parser.add_argument("--task-kb", default="16384")
    parser.add_argument("--only", nargs="+", choices=drills, default=drills)
    args = parser.parse_args()
    arguments = [*args.corpus, "--task-kb", args.task_kb]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        harvest("run", *arguments, "--out", kb := folder / "reference")  # in the same tasks, so only the fault differs
        expected, verdicts = digest_of(kb), list[bool]()
        print(f"reference: {expected[0]:,} facts", flush=True)

        def report(drill: str, found: tuple[int, int], remark: str = "") -> None:
            verdicts.append(found == expected)
            print(f"{drill}: {found[0]:,} facts, {'the same' if verdicts[-1] else 'DIFFERENT'}. {remark}", flush=True)

        if "driver" in args.only:
            finished, kept = kill_driver(arguments, folder / "driver")
            report("driver killed", digest_of(folder / "driver"), f"Kept {kept} of {finished} finished tasks.")
        if "worker" in args.only:
            lost = kill_worker(arguments, folder / "worker", {}).count("Lost executor")
            report("worker killed", digest_of(folder / "worker"), f"Spark lost {lost} executors.")
        if "disk" in args.only:
            error, found = fill_disk(arguments, kb, folder / "disk")
            report("disk full", found, f"First: {error}")
        if "restart" in args.only:
            with opensearch(args.servers, java="") as (server, url):
                wait_for_search(server, url)
                restart_server(kb, server, url, "faults")
                report("server killed mid-load", served_digest(f"opensearch+{url}/faults"))
        if "reload" in args.only:
            harvest("run", *arguments, "--out", kb)
            [names] = open_store(kb).fetch([Entities(limit=1000)])
            statuses = reload_under_load(str(kb), [f"Who is {entity.name}?" for entity in names], 10)
            print(f"10 reloads under load: replies by status {dict(statuses)}")
            verdicts.append(statuses.keys() == {200})
    raise SystemExit(0 if all(verdicts) else "A drill lost, doubled or refused something.")


if __name__ == "__main__":
    main()
