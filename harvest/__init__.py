"""Harvest facts, with evidence, from English text.

`extract` gives the facts of some texts. `run` builds a knowledge base, and `open` opens one. `learn` and `teach` make
new relations from examples. `spark.extract` works on a DataFrame. Bad input raises `HarvestError`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from harvest.errors import HarvestError

if TYPE_CHECKING:
    from harvest import spark
    from harvest.python.building import check_seeds, learn, run, teach
    from harvest.python.extracting import extract
    from harvest.python.opening import Harvested, open
    from harvest.python.patterns import compare_patterns, patterns, try_patterns
    from harvest.python.tending import inspect, load, rollback, verify

__all__ = [
    "HarvestError",
    "Harvested",
    "check_seeds",
    "compare_patterns",
    "extract",
    "inspect",
    "learn",
    "load",
    "open",
    "patterns",
    "rollback",
    "run",
    "spark",
    "teach",
    "try_patterns",
    "verify",
]
_MODULES = {
    "building": ("check_seeds", "learn", "run", "teach"),
    "extracting": ("extract",),
    "opening": ("Harvested", "open"),
    "patterns": ("compare_patterns", "patterns", "try_patterns"),
    "tending": ("inspect", "load", "rollback", "verify"),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    """Each name is imported when it is first used, since answering questions needs neither Numba nor PySpark."""
    if name == "spark":
        return import_module("harvest.spark")
    if name not in _HOMES:
        raise AttributeError(f"module 'harvest' has no attribute {name!r}")
    return getattr(import_module(f"harvest.python.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
