"""Time functions and commands, and report medians with their spread."""

import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

HARVEST = (Path(sys.executable).with_name("harvest"),)
MB = 1e6
MEMORY_INTERVAL = 0.5  # seconds


def spread(values: Sequence[float] | np.ndarray, unit: str = "") -> str:
    """`12.3 s (11.9 to 13.0)`: the median, the least and the most."""
    middle, least, most = (f"{v:,.0f}" if abs(v) >= 100 else f"{v:.3g}" for v in np.percentile(values, (50, 0, 100)))
    return f"{middle} {unit}".strip() + (f" ({least} to {most})" if len(values) > 1 else "")


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print("|" + "---|" * len(cells))


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def in_turn(repeats: int, *measures: Callable[[], object]) -> list[np.ndarray]:
    """Each measure's results. Taking turns lets a slow spell of the machine fall on all of them alike."""
    turns = [[measure() for measure in measures] for _ in range(repeats)]
    return [np.array(results) for results in zip(*turns, strict=True)]


@dataclass
class Usage:
    """Memory is the peak, in bytes: of the command's own process, of its JVM, and of all its processes together."""

    seconds: float = 0
    own_memory: int = 0
    jvm_memory: int = 0
    memory: int = 0
    output: str = ""


def _watch_memory(process: psutil.Process, usage: Usage, ended: threading.Event) -> None:
    while not ended.wait(MEMORY_INTERVAL):
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            # Workers are forks, so the pages that they share are counted once where the system can tell.
            sizes = [getattr(info := member.memory_full_info(), "pss", info.rss) for member in family]
            jvm = sum(size for member, size in zip(family, sizes, strict=True) if member.name() == "java")
            usage.own_memory, usage.jvm_memory = max(usage.own_memory, sizes[0]), max(usage.jvm_memory, jvm)
            usage.memory = max(usage.memory, sum(sizes))


def run_command(*command: object) -> Usage:
    """Run a command to its end, in wall-clock time. If it fails, so does the benchmark."""
    words, usage, ended = [str(word) for word in command], Usage(), threading.Event()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=output, stderr=errors)
        threading.Thread(target=_watch_memory, args=(psutil.Process(process.pid), usage, ended), daemon=True).start()
        process.wait()
        usage.seconds = time.perf_counter() - start
        ended.set()
        output.seek(0)
        errors.seek(0)
        usage.output = output.read()
        if process.returncode:
            sys.exit(f"{' '.join(words)} failed:\n{usage.output}{errors.read()}")
    return usage
