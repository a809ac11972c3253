"""What a rebuild reads: the library's folder, and a corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from harvest.corpus import Piece, ReadOptions, Tally, find_inputs, read_documents
from harvest.corpus.documents import Document, batch_documents
from harvest.errors import HarvestError
from harvest.relations.lesson import Lesson, read_lessons
from harvest.relations.relation import DESCRIPTION, Pattern, Relation, read_relations

SEEDS, WRITTEN = "seeds", "sentences.txt"
UNTRIED = 0.5  # the precision of a written pattern; its weights say what it is worth


def _as_declared(folder: Path, lesson: Lesson) -> Relation:
    """The mined patterns in the relation's folder, with the lesson's wordings, declarations and written patterns."""
    [relation] = read_relations(folder) if (folder / DESCRIPTION).exists() else [Relation(lesson.name)]
    kept = [pattern for pattern in relation.patterns if pattern.origin != "written" or pattern.text in lesson.patterns]
    added = [Pattern(text, UNTRIED) for text in lesson.patterns if text not in {pattern.text for pattern in kept}]
    settings = {name: getattr(lesson, name) for name in ("wordings", "backward", "many_answers")}
    return replace(relation, patterns=(*kept, *added), **settings, **lesson.declared)


def read_library(folder: Path) -> tuple[list[Lesson], list[Relation]]:
    """Each lesson among the seeds, and its relation."""
    lessons = read_lessons([folder / SEEDS])
    return lessons, [_as_declared(folder / lesson.name, lesson) for lesson in lessons]


def read_written(folder: Path) -> Iterator[pa.RecordBatch]:
    """The library's own sentences, if it has any. Each is a document, and its text is its id."""
    lines = path.read_text("utf-8").splitlines() if (path := folder / WRITTEN).exists() else []
    return batch_documents([Document(line, line) for line in lines if line and not line.startswith("#")], Tally())


def read_corpus(paths: Sequence[str]) -> Iterator[pa.RecordBatch]:
    options, tally = ReadOptions(), Tally()
    yield from read_documents(map(Piece.all_of, find_inputs(paths, options)), options, tally)
    if tally.damaged:
        raise HarvestError(f"These files cannot be read to their end: {', '.join(tally.damaged)}")
