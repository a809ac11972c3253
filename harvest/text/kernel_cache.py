"""Keep compiled kernels under a digest of all that they were compiled from.

Numba's own cache watches only a kernel's file, and so misses a change to a step, a constant or a word list.
"""

import hashlib
import os
import re
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba import config
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserProvidedCacheLocator
from numba.core.runtime import rtsys
from numba.misc.appdirs import user_cache_dir

_IMPORT = re.compile(r"^(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)


@cache
def _imports(file: Path, root: Path) -> list[Path]:
    """The files under `root` that a file imports as it loads."""
    modules = []
    for package, names, module in _IMPORT.findall(file.read_text("utf-8")):
        modules += [module] if module else [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
    return [path for module in modules if (path := root / f"{module.replace('.', '/')}.py").is_file()]


@cache
def _content(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


@cache
def _word_lists(folder: Path) -> list[Path]:
    return list(folder.glob("**/*.txt"))


@cache
def _digest(file: Path, root: Path) -> str:
    sources, pending = {file}, [file]
    while pending:
        fresh = set(_imports(pending.pop(), root)) - sources
        sources |= fresh
        pending += fresh
    word_lists = {path for folder in {source.parent for source in sources} for path in _word_lists(folder)}
    settings = f"{config.BOUNDSCHECK} {config.OPT}".encode()  # type: ignore[attr-defined]
    return hashlib.sha256(settings + b"".join(map(_content, sorted(sources | word_lists)))).hexdigest()[:16]


def _private_folder() -> Path:
    """Numba runs what it finds in its cache, so nobody else may be able to write there."""
    folder = Path(tempfile.gettempdir(), f"harvest-kernels-{os.getuid()}")
    folder.mkdir(0o700, exist_ok=True)
    status = folder.lstat()
    return folder if status.st_uid == os.getuid() and not status.st_mode & 0o077 else Path(tempfile.mkdtemp())


@cache
def _cache_folder() -> Path:
    folder = Path(config.CACHE_DIR or user_cache_dir("harvest", False))  # type: ignore[attr-defined]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:  # many executors have no home folder
        return _private_folder()
    return folder


class _Locator(UserProvidedCacheLocator):
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._py_file, self._lineno = file, function.__code__.co_firstlineno
        self._digest = _digest(Path(file), Path(file).parents[function.__module__.count(".")])
        self._cache_path = str(_cache_folder() / f"{function.__module__}-{self._digest}")

    def get_source_stamp(self) -> Any:
        return self._digest

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)


class _Results(CompileResultCacheImpl):
    _locator_classes: Any = (_Locator,)


class KernelCache(FunctionCache):
    _impl_class = _Results

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Unlike Numba's own, this does not first load the whole compiler, which takes longer than all the kernels."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def is_compiled(kernel: Any) -> bool:
    """Whether this machine has compiled a kernel as it is now."""
    return Path(kernel._cache._cache_file._index_path).exists()
