"""Sharing files out as tasks of about equal work: huge files are split and tiny ones grouped."""

from collections.abc import Sequence
from itertools import pairwise

from harvest.corpus import compression, formats
from harvest.corpus.fields import NoTextField
from harvest.corpus.source import Piece, ReadOptions, Source
from harvest.corpus.storage import Input
from harvest.corpus.tally import Tally
from harvest.errors import HarvestError

USUAL_EXPANSION = 3
OPENING_COST = 2048  # opening a file takes about as long as harvesting this much text
FILES_CHECKED = 10
_WITH_FIELDS = ("jsonl", "json", "parquet", "csv", "tsv")


def plan_tasks(inputs: Sequence[Input], options: ReadOptions, task_bytes: int) -> list[list[Piece]]:
    """Pieces that cover the inputs in order, in tasks of about `task_bytes` once decompressed.

    Raises if the first few files all lack a text field, so that the usual mistake shows before a job starts.
    """
    if task_bytes < 1:
        raise ValueError(f"task_bytes must be at least 1, not {task_bytes}")
    _check_text_field(inputs[:FILES_CHECKED], options)
    tasks: list[list[Piece]] = []
    room = 0
    for file in inputs:
        expansion = USUAL_EXPANSION if file.path.lower().endswith((*compression.SUFFIXES, ".parquet")) else 1
        count = min(-(-file.size * expansion // task_bytes), file.size)
        if count < 2 or not _can_split(file, options):
            count = 1
        for start, end in pairwise(file.size * index // count for index in range(count + 1)):
            cost = (end - start) * expansion + OPENING_COST
            if cost > room:
                tasks.append([])
                room = task_bytes
            tasks[-1].append(Piece(file, start, end))
            room -= cost
    return tasks


def _can_split(file: Input, options: ReadOptions) -> bool:
    source = Source(Piece.all_of(file), options, Tally())
    try:
        name = None if formats.reason_to_ignore(source) else formats.recognise(source)
    except (HarvestError, OSError):
        return False  # reading will report it
    if source.codec == "bzip2":  # positions are lost in such a piece, so its records need ids of their own
        return name in ("mediawiki", "wikiextractor", "text")
    return not source.codec and name in ("jsonl", "parquet", "mediawiki", "wikiextractor", "text")


def _check_text_field(inputs: Sequence[Input], options: ReadOptions) -> None:
    problems = []
    for file in inputs:
        source = Source(Piece.all_of(file), options, Tally())
        try:
            if formats.reason_to_ignore(source):
                continue
            if (name := formats.recognise(source)) in _WITH_FIELDS:
                next(formats.reader(name).read(source), None)
        except NoTextField as error:
            problems.append(f"{source.path}: {error}")
            continue
        except Exception:  # reading will report it
            return
        return
    if problems:
        raise HarvestError(problems[0])
