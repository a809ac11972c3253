"""Kernels check no bounds and see a batch as one array, so nothing in them stops at an edge by itself."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from harvest.matching.matches import find_matches

SCRIPT = Path(__file__).with_name("hostile_text.py")
HOSTILE = runpy.run_path(str(SCRIPT))
HANG = 600  # seconds; work that is quadratic in a megabyte takes hours


@pytest.fixture(scope="module")
def matches(model):
    matcher = HOSTILE["greedy_matcher"]()
    return lambda documents: find_matches(HOSTILE["batch_of"](documents), matcher, model, floor=0).to_pylist()


@pytest.mark.parametrize("name", HOSTILE["TEXTS"])
def test_hostile_text_is_read(matches, name):
    assert all(row["object"] and row["sentence"] for row in matches([(None, HOSTILE["TEXTS"][name][:100_000])]))


def test_hostile_text_is_read_within_bounds():
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run([sys.executable, SCRIPT], env=environment, capture_output=True, text=True, timeout=HANG)
    assert done.returncode == 0, f"{done.stdout.splitlines()[-1:]}\n{done.stderr}"


def test_matches_do_not_depend_on_batch_neighbours(matches):
    documents = [document for seed in range(500) for document in HOSTILE["soup"](seed)]
    alone = [row for document in documents for row in matches([document])]
    assert len(alone) > 1000
    assert matches(documents) == alone


@pytest.mark.parametrize(
    "before", ["He was the", "It is a", "It was alleged", "Long live the King", "Maria Varga is a poet.", '"']
)
def test_a_document_does_not_continue_the_one_before(matches, before):
    for text in (
        "Mayor Tom Reed",
        "Royal Park in Ostland is a park.",
        "Varn river is in Ostland.",
        "Poet Tom Reed died.",
        "She was born in Oslo.",
    ):
        assert matches([(None, before), (None, text)]) == matches([(None, before)]) + matches([(None, text)])


def test_offsets_always_lead_back_to_the_text(matches):
    for row in matches([document for seed in range(500) for document in HOSTILE["soup"](seed)]):
        assert row["sentence"][row["subject_start"] : row["subject_end"]] == row["mention"]
        assert 0 <= row["object_start"] < row["object_end"] <= len(row["sentence"])
        assert 0 <= row["confidence"] <= 1
