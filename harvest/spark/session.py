"""Start Spark."""

import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors.exceptions.captured import CapturedException

from harvest.errors import HarvestError
from harvest.spark.workers import explain

# The JVM only hands tasks and opaque blocks to Python, so it needs little memory and no optimising compiler.
# If memory does run out, Spark would wait for ever for the thread that died.
_LOCAL = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+ExitOnOutOfMemoryError",
    "spark.python.daemon.module": "harvest.spark.daemon",
    "spark.ui.enabled": "false",
}
_ALWAYS = {
    "spark.ui.showConsoleProgress": "false",
    "spark.shuffle.compress": "false",  # the blocks are compressed already
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
    "spark.executorEnv.OMP_NUM_THREADS": "1",
    # Each batch needs the memory that the last one freed. By default glibc and Arrow soon hand it back.
    "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    "spark.executorEnv.MIMALLOC_PURGE_DELAY": "5000",
}
_REDACTION = "spark.redaction.regex"
_SECRETS = "(?i)secret|password|token|access[.]?key|credential|api[._]?key"  # Spark's own list lacks the last


def _hide_keys(settings: SparkConf) -> SparkConf:
    """Spark shows `spark.executorEnv` in its UI and event log, but for what this setting names."""
    given = settings.get(_REDACTION)
    return settings.set(_REDACTION, f"{given}|{_SECRETS}" if given else _SECRETS)


def _check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=str(Path(home, "bin")) if home else None):
        where = f"in JAVA_HOME ({home})" if home else "on the PATH"
        raise HarvestError(
            f"Spark needs Java 17 or later, and there is none {where}: "
            "install it (apt install default-jre-headless, brew install openjdk@17) or set JAVA_HOME."
        )


@contextmanager
def _errors_to(log: Path) -> Iterator[None]:
    """Processes started in this block write their standard error to the log."""
    sys.stderr.flush()
    saved = os.dup(2)
    with log.open("ab") as file:
        os.dup2(file.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def _start(master: str | None, conf: Mapping[str, str], log: Path | None) -> SparkContext:
    _check_java()
    master = master or "local[*]"
    os.environ["PYSPARK_PYTHON"] = conf.get("spark.pyspark.python", sys.executable)
    os.environ.setdefault("PYSPARK_DRIVER_PYTHON", sys.executable)
    settings = {**_ALWAYS, **(_LOCAL if master.startswith("local") else {}), **conf}
    log = log or Path(tempfile.mkdtemp(prefix="harvest-")) / "spark.log"
    try:
        with _errors_to(log):
            return SparkContext(master, "harvest", conf=_hide_keys(SparkConf().setAll(list(settings.items()))))
    except Exception as error:
        advice = "it needs Java 17 or later" if master.startswith("local") else f"check that {master} is running"
        raise HarvestError(f"Spark did not start; {advice}. See {shlex.quote(str(log))}.") from error


def _join(master: str | None, conf: Mapping[str, str]) -> SparkContext:
    """Under `spark-submit`, Java is running already, with the settings and the log that it was given."""
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    SparkContext._ensure_initialized()  # SparkConf sees those settings only once it is connected
    settings = SparkConf().setAll(list(conf.items()))
    for name, value in _ALWAYS.items():
        settings.setIfMissing(name, value)
    return SparkContext(master, conf=_hide_keys(settings))


def _java_error(error: BaseException | None) -> Py4JError | None:
    return error if error is None or isinstance(error, Py4JError) else _java_error(error.__context__)


@contextmanager
def spark_context(master: str | None, conf: Mapping[str, str], log: Path | None) -> Iterator[SparkContext]:
    """Java writes to `log`, or to a temporary file. A task's failure comes out as a `HarvestError`."""
    context = _join(master, conf) if "PYSPARK_GATEWAY_PORT" in os.environ else _start(master, conf, log)
    try:
        yield context
    except (Py4JError, CapturedException) as error:  # the second, once the process has used Spark SQL
        raise explain(error) from error
    except ConnectionRefusedError as error:  # PySpark calls Java once more on its way out of a failed action
        if not (first := _java_error(error)):
            raise
        raise explain(first) from error
    finally:
        with suppress(Py4JError, ConnectionError):
            context.stop()
