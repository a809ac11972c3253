"""Sharing files out as tasks of about equal work: huge files are split and tiny ones grouped."""

import json
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import islice, pairwise

from harvest.corpus import compression, formats
from harvest.corpus.documents import Document
from harvest.corpus.fields import NoTextField
from harvest.corpus.s3 import Unavailable
from harvest.corpus.source import Piece, ReadOptions, Source, options_for, suffix_of
from harvest.corpus.storage import Input
from harvest.corpus.tally import Tally
from harvest.errors import HarvestError

TASK_BYTES = 64 << 20
USUAL_EXPANSION = 3
OPENING_COST = 2048  # opening a file takes about as long as harvesting this much text
FILES_CHECKED = 10
RECORDS_CHECKED = 1000

_PACKED = (*compression.SUFFIXES, ".parquet", ".zip", ".tgz")


def plan_tasks(
    inputs: Sequence[Input], options: ReadOptions, task_bytes: int, finished: Container[Input] = ()
) -> list[list[Piece]]:
    """Pieces that cover the inputs that are not `finished`, in tasks of about `task_bytes` once decompressed.

    Only a few files are opened. It raises if they all lack a text field or a field to keep, so that the usual
    mistakes show before a job starts.
    """
    if task_bytes < 1:
        raise ValueError(f"task_bytes must be at least 1, not {task_bytes}")
    alike: dict[ReadOptions, list[Input]] = defaultdict(list)
    for file in inputs:
        alike[options_for(file, options)].append(file)
    for own_options, files in alike.items():
        _check_fields(files, own_options)
    return share_out([file for file in inputs if file not in finished], task_bytes)


def share_out(inputs: Sequence[Input], task_bytes: int = TASK_BYTES) -> list[list[Piece]]:
    """The tasks, judged by the files' names and sizes alone."""
    tasks: list[list[Piece]] = []
    room = 0
    for file in inputs:
        expansion = USUAL_EXPANSION if file.path.lower().endswith(_PACKED) else 1
        count = min(-(-file.size * expansion // task_bytes), file.size)
        if count < 2 or not formats.may_split(file.path):
            count = 1
        for start, end in pairwise(file.size * index // count for index in range(count + 1)):
            cost = (end - start) * expansion + OPENING_COST
            if cost > room:
                tasks.append([])
                room = task_bytes
            tasks[-1].append(Piece(file, start, end))
            room -= cost
    return tasks


def _sample(inputs: Sequence[Input]) -> list[Input]:
    """A few files of each suffix."""
    kinds: dict[str, list[Input]] = defaultdict(list)
    for file in inputs:
        kinds[suffix_of(file.path)].append(file)
    spread = [file for files in kinds.values() for file in files[:: -(-len(files) // FILES_CHECKED)]]
    return spread[: FILES_CHECKED**2]


def _check_fields(inputs: Sequence[Input], options: ReadOptions) -> None:
    without_text, missing, found_text = [], list(options.keep_fields), False
    for file in _sample(inputs):
        try:
            source = Source(Piece.all_of(file), options, Tally())
            if formats.reason_to_ignore(source):
                continue
            name, source = formats.recognise(source)
            if name not in formats.WITH_FIELDS:
                return
            for fields in islice(_kept_fields(name, source), RECORDS_CHECKED):
                if not (missing := [field for field in missing if field not in fields]):
                    return
                found_text = True
        except NoTextField as error:
            without_text.append(f"{source.path}: {error}")
        except Unavailable:
            raise
        except Exception:  # reading will report it
            return
    if without_text and not found_text:
        raise HarvestError(without_text[0])
    if missing and found_text:
        raise HarvestError(
            f"--keep-field: the first records have no field named {missing[0]!r}; `harvest inspect` lists their fields"
        )


def _kept_fields(name: str, source: Source) -> Iterator[dict[str, str | None]]:
    for item in formats.reader(name).read(source):
        for fields in [item.fields] if isinstance(item, Document) else item["fields"].to_pylist():
            yield json.loads(fields or "{}")
