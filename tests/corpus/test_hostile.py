"""Our own parsers on jumbles of the marks that they look for."""

import random
import runpy
from pathlib import Path

import pytest

FUZZER = runpy.run_path(str(Path(__file__).with_name("fuzz_readers.py")))


@pytest.mark.parametrize("target", FUZZER["STARTS"])
def test_any_input_is_read_or_refused(tmp_path, target):
    generator = random.Random(target)
    for _ in range(60):
        data = "".join(generator.choices(FUZZER["MARKS"], k=generator.randrange(30))).encode()
        FUZZER["exercise"](target, data + generator.randbytes(generator.randrange(2)), tmp_path)
