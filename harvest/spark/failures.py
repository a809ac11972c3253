"""A failure inside Spark, as a message that names its cause and its fix."""

import re

from py4j.protocol import Py4JError, Py4JJavaError

from harvest.errors import HarvestError

OTHER_RELEASE = "An executor has another release of Harvest than the driver. Install the same on both."
_OUR_ERROR = re.compile(r"harvest\.[\w.]+\.(?:HarvestError|StoreUnavailable): (.*?)(?:\n\n|\n\tat |\Z)", re.DOTALL)
_CAUSES = {
    r"No module named 'harvest'": (
        "Harvest is not installed for the executors' Python. Set spark.pyspark.python to one that has it."
    ),
    r"No module named 'harvest\.|Can't get attribute .* on <module 'harvest|cannot import name .* from 'harvest": (
        OTHER_RELEASE
    ),
    r"Python in worker has different version:? \(?(\d+)[., ]+(\d+)\)? than that in driver:? (\d+\.\d+)": (
        "The executors run Python {0}.{1} and the driver runs Python {2}. Spark needs the same on both: "
        "set spark.pyspark.python to a Python {2} that has Harvest, or start the driver with Python {0}.{1}."
    ),
    r"InvalidClassException: org\.apache\.spark|InvalidClassException: scala\.": (
        "The cluster runs another version of Spark than the driver. "
        "Install the cluster's version: pip install pyspark==VERSION."
    ),
}


def explain(error: Exception) -> HarvestError:
    """A worker's failure, without the stack traces that Spark wraps it in."""
    if isinstance(error, Py4JError) and not isinstance(error, Py4JJavaError):
        return HarvestError(
            "Spark's Java process has ended. Run the same command again to resume; "
            "if it ends again, give it more memory with --conf spark.driver.memory=4g."
        )
    text = str(error)
    if ours := _OUR_ERROR.search(text):
        return HarvestError(ours[1].strip())
    for sign, message in _CAUSES.items():
        if found := re.search(sign, text):
            return HarvestError(message.format(*found.groups()))
    trace = re.split(r"\n\tat |\nJVM stacktrace:", text)[0]
    causes = [line for line in trace.splitlines() if line and not line.startswith(" ")]
    return HarvestError(f"A Spark task failed: {causes[-1] if causes else type(error).__name__}")


def version_advice(driver: str, cluster: str) -> str:
    """What to add to a failure's message, if the two versions of Spark differ by more than a patch."""
    ours, theirs = (".".join(version.split(".")[:2]) for version in (driver, cluster))
    if ours == theirs:
        return ""
    return (
        f" The driver has PySpark {driver} and the cluster runs Spark {cluster}. Python functions pass between them "
        f"only if the versions agree: pip install 'pyspark=={theirs}.*'."
    )
