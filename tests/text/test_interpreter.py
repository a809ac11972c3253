"""A new machine interprets kernels for small jobs, and must get what compiled ones give."""

import numpy as np
import pytest

import harvest
from harvest.cli.demo import FILES
from harvest.text import interpreter, kernel
from harvest.text.kernel import Array

HARD = (
    "OSLO (AP) - Dr. Inés Varga (b. 1950), who may never marry, paid $5 million for acute renal failure (ARF) work. "
    "Tom Reed and Ida Holm died in Lund, Sweden and Bergen respectively in 1931.4 Gaius Naso (106–43 BC) was a poet. "
    f"Corvus CEO Omar Diallo, who owns {'9' * 30} shares of {'Ab' * 30}, was born in 東京."
)


def results(folder):
    harvest.run(FILES / "corpus.jsonl", out=folder, seeds=FILES / "mouth.csv")
    facts = [*harvest.extract(HARD, min_confidence=0), *harvest.open(folder).to_arrow(min_confidence=0).to_pylist()]
    confidences = [fact.pop("confidence") for fact in facts]
    return [(f["subject"], f["relation"], f["object"], f["value"], f["qualifiers"]) for f in facts], confidences


def test_interpreted_kernels_give_the_same_facts(monkeypatch, tmp_path):
    facts, confidences = results(tmp_path / "compiled")
    monkeypatch.setattr(interpreter, "_reads_left", bytearray(interpreter.MOST_READS))
    monkeypatch.setattr(kernel._Kernel, "__call__", lambda self, *given: interpreter.interpret(self.py_func, given))
    assert results(tmp_path / "interpreted") == (facts, pytest.approx(confidences, abs=0.002))
    assert len(facts) > 60
    assert len(interpreter._reads_left) < interpreter.MOST_READS


def test_a_call_that_is_too_long_is_undone_and_compiled(monkeypatch):
    @kernel.kernel
    def count_up(numbers: Array) -> None:
        for i in range(len(numbers)):
            numbers[i] += 200

    monkeypatch.setattr(kernel, "is_compiled", lambda kernel: False)
    monkeypatch.setattr(interpreter, "_reads_left", bytearray(10))
    numbers = np.full(8, 100, np.uint8)
    count_up(numbers)
    assert (numbers.tolist(), count_up.signatures) == ([300 % 256] * 8, [])
    count_up(numbers)
    assert (numbers.tolist(), len(count_up.signatures)) == ([500 % 256] * 8, 1)
