"""Harvest facts, with evidence, from English text: `extract` reads a string, and `open` a knowledge base."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harvest.extraction import extract as extract
    from harvest.questions.answering import Answerer


def open(store: str | Path) -> "Answerer":
    """Something to `.ask` questions of."""
    from harvest.questions.answering import Answerer
    from harvest.store.opening import open_store

    return Answerer(open_store(store))


def __getattr__(name: str) -> Any:
    """`extract` brings Numba with it, which answering questions has no need of."""
    if name != "extract":
        raise AttributeError(f"module 'harvest' has no attribute {name!r}")
    from harvest.extraction import extract

    return extract
