"""Files of every supported format, read as batches of documents.

Find the files with `find_inputs`, share them out with `plan_tasks`, and read each task with `read_documents`.
"""

from harvest.corpus.documents import DOCUMENTS
from harvest.corpus.formats import FORMATS
from harvest.corpus.inputs import find_inputs
from harvest.corpus.reading import read_documents
from harvest.corpus.source import Piece, ReadOptions
from harvest.corpus.storage import Input
from harvest.corpus.tally import Tally
from harvest.corpus.tasks import plan_tasks

__all__ = [
    "DOCUMENTS",
    "FORMATS",
    "Input",
    "Piece",
    "ReadOptions",
    "Tally",
    "find_inputs",
    "plan_tasks",
    "read_documents",
]
