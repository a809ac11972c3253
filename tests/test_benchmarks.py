"""The benchmarks reach into the library, so they are run once on a tiny corpus. No figure is judged."""

import subprocess
import sys
from pathlib import Path

from harvest.cli.demo import FILES

ROOT = Path(__file__).parents[1]


def test_the_rows_that_need_no_peer_library_run(demo_kb):
    command = [sys.executable, "-m", "benchmarks", FILES / "corpus.jsonl", "--kb", demo_kb, "--repeats", "1"]
    done = subprocess.run(
        [*command, "--rows", "patterns", "spark", "question"], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert [line.count(" | ") for line in done.stdout.splitlines()[2:]] == [4] * 3


def test_synthetic_copies_respell_rare_names_alike_everywhere(monkeypatch, documents):
    monkeypatch.syspath_prepend(ROOT)
    from benchmarks.scale import copy_of

    batch = documents(("Maria Zorvick", "Maria Zorvick – é – was born in Paris. Zorvick left."), "No title.")
    assert copy_of(batch, 0)["text"] == batch["text"]
    copy = copy_of(batch, 1).to_pydict()
    assert copy["title"] == ["Maria Zprvick", None]
    assert copy["text"] == ["Maria Zprvick – é – was born in Paris. Zprvick left.", "No title."]
