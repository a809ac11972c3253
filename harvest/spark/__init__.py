"""The corpus jobs, and `extract` for a DataFrame. No other package imports PySpark."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harvest.spark.frames import extract as extract


def __getattr__(name: str) -> Any:
    """`extract` brings Numba with it, which a run loads only while Java starts."""
    if name != "extract":
        raise AttributeError(f"module 'harvest.spark' has no attribute {name!r}")
    from harvest.spark.frames import extract

    return extract
