"""Compile the kernels once, on the driver, so that workers on its machine find them in the cache.

Numba compiles on one core. So on a new machine a second process takes the kernels from the last to the first, while
this one starts from the first, and each finds the other's half in the cache.
"""

import os
import subprocess
import sys
from dataclasses import fields

import pyarrow as pa

from harvest.corpus import DOCUMENTS
from harvest.learning.gathering import Request, gather
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches, matches_in
from harvest.relations.lesson import Seed
from harvest.relations.relation import Pattern, Relation, shipped_relations
from harvest.text.analysis import STAGES, Analysis, blank, run_stages
from harvest.text.interpreter import stop_interpreting
from harvest.text.kernel_cache import is_compiled
from harvest.text.model import shipped_model
from harvest.text.names import mend_names

_SAMPLE = {"id": "sample", "title": "Yara Mensah", "text": "Yara Mensah is an architect. She was born in Accra."}


def _compile_forwards() -> None:
    documents, model = pa.RecordBatch.from_pylist([_SAMPLE], DOCUMENTS), shipped_model()
    gather([documents], Request((Seed("Yara Mensah", ("Accra",)),), 1), model.lexicon)
    find_matches(documents, Matcher(shipped_relations(), model.lexicon), model)


def _compile_backwards() -> None:
    documents, model = pa.RecordBatch.from_pylist([_SAMPLE], DOCUMENTS), shipped_model()
    arrays = blank(model)
    analysis = Analysis(*(arrays[field.name] for field in fields(Analysis)))
    taught = Relation("taught", patterns=(Pattern("<NAME:SPAN> in <ANSWER:SPAN>", 0.5),))
    matches_in(analysis, documents, Matcher([*shipped_relations(), taught], model.lexicon))
    for stage in reversed(STAGES):
        run_stages([stage], dict(arrays))


def warm_kernels() -> None:
    stop_interpreting()
    if is_compiled(mend_names) or os.cpu_count() == 1:
        return _compile_forwards()
    with subprocess.Popen([sys.executable, "-P", "-m", __name__], stderr=subprocess.DEVNULL):
        return _compile_forwards()


if __name__ == "__main__":
    stop_interpreting()
    _compile_backwards()
