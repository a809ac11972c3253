"""Compile the kernels once, on the driver, so that workers on its machine find them in Numba's cache."""

import pyarrow as pa

from harvest.corpus import DOCUMENTS
from harvest.learning.gathering import Request, gather
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.lesson import Seed
from harvest.relations.relation import shipped_relations
from harvest.text.model import shipped_model

_SAMPLE = {"id": "sample", "title": "Yara Mensah", "text": "Yara Mensah is an architect. She was born in Accra."}


def warm_kernels() -> None:
    documents, model = pa.RecordBatch.from_pylist([_SAMPLE], DOCUMENTS), shipped_model()
    gather([documents], Request((Seed("Yara Mensah", ("Accra",)),), 1), model.lexicon)
    find_matches(documents, Matcher(shipped_relations(), model.lexicon), model)
