"""Start Spark."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from pyspark import SparkConf, SparkContext

from harvest.errors import HarvestError

# The JVM only hands tasks and opaque blocks to Python, so it needs little memory and no optimising compiler.
_LOCAL = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.ui.enabled": "false",
}
_ALWAYS = {
    "spark.ui.showConsoleProgress": "false",
    "spark.shuffle.compress": "false",  # the blocks are compressed already
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
    "spark.executorEnv.OMP_NUM_THREADS": "1",
}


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


@contextmanager
def spark_context(master: str | None, conf: Mapping[str, str], log: Path) -> Iterator[SparkContext]:
    _check_java()
    master = master or "local[*]"
    os.environ.setdefault("PYSPARK_DRIVER_PYTHON", sys.executable)
    os.environ["PYSPARK_PYTHON"] = conf.get("spark.pyspark.python", sys.executable)
    settings = {**_ALWAYS, **(_LOCAL if master.startswith("local") else {}), **conf}
    try:
        with _errors_to(log):
            context = SparkContext(master, "harvest", conf=SparkConf().setAll(list(settings.items())))
    except Exception as error:
        raise HarvestError(f"Spark did not start; it needs Java 17 or later. See {shlex.quote(str(log))}.") from error
    try:
        yield context
    finally:
        context.stop()
