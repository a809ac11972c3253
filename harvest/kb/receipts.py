"""What earlier runs finished, so that a resumed or incremental run does not do it again.

Each task leaves a part of matches, and then a receipt that names the pieces of input it came from. Both are
named after the recipe (code and patterns) and those pieces, so equal names mean equal contents.
"""

import hashlib
import json
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from harvest.corpus import Input, Piece, Tally
from harvest.kb.inputs import CorpusFile
from harvest.kb.places import Place, duplicate, size_of, write_text
from harvest.kb.tables import source_files
from harvest.kb.version import Version
from harvest.relations.relation import Relation

FORMAT = 2  # in format 1 a file had no options
MATCHES, LEARNED = "matches", "learned.json"
KEPT = "kept"  # the recipe of a deleted file's part, so that a file that comes back is read again
REQUESTS_AT_ONCE = 16
_DECIDING = "corpus text relations phrases matching learning facts taxonomy triples concepts".split()  # noqa: SIM905


@cache
def code_fingerprint() -> str:
    """Of the code and weights that decide what is found in a text."""
    package, digest = Path(__file__).parent.parent, hashlib.sha256()
    for path in sorted(path for name in _DECIDING for path in (package / name).rglob("*")):
        if path.suffix in (".py", ".txt", ".npz"):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def fingerprint(*ingredients: object) -> str:
    return hashlib.sha256(repr((FORMAT, code_fingerprint(), ingredients)).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Receipt:
    """`forgotten` has the key of each `forget` that the part was searched for, and whether it took rows from it."""

    recipe: str
    pieces: Sequence[Piece]
    tally: Tally
    matches: int
    forgotten: dict[str, bool] = field(default_factory=dict)
    name: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", self.name or part_name(self.recipe, self.pieces))

    def files(self, version: Version) -> list[Place]:
        return source_files(Version(version.path), self.name)  # unchecked: a damaged version still has good parts

    def size(self, version: Version) -> int:
        return sum(size_of(file) or 0 for file in self.files(version))

    def write(self, version: Version) -> None:
        content = {
            "format": FORMAT,
            "pieces": [(_stored(piece.file), piece.start, piece.end) for piece in self.pieces],
            "read": self.tally.to_json(),
            "matches": self.matches,
            "bytes": self.size(version),
            "forgotten": self.forgotten,
        }
        write_text(version.table(MATCHES) / f"{self.name}.json", json.dumps(content))


def _stored(file: Input) -> dict[str, Any]:
    return file.to_json() if isinstance(file, CorpusFile) else vars(file)


def part_name(recipe: str, pieces: Sequence[Piece]) -> str:
    return f"{recipe}-{fingerprint(*pieces)}"


def _read(version: Version, path: Place) -> Receipt | None:
    """None unless the receipt can be read, and its part is as the task left it."""
    try:
        content, name = json.loads(path.read_text("utf-8")), path.name.removesuffix(".json")
        pieces = [
            Piece(CorpusFile(*file) if isinstance(file, list) else CorpusFile.from_json(file), start, end)
            for file, start, end in content["pieces"]
        ]
        tally, forgotten = Tally.from_json(content["read"]), content.get("forgotten", {})
        receipt = Receipt(name.partition("-")[0], pieces, tally, content["matches"], forgotten, name)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return receipt if (size := receipt.size(version)) and size == content.get("bytes", size) else None


def receipts_of(version: Version, recipe: str = "*") -> list[Receipt]:
    paths = sorted((version.path / MATCHES).glob(f"{recipe}-*.json"), key=str)
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        return list(filter(None, pool.map(lambda path: _read(version, path), paths)))


def copy_part(source: Version, receipt: Receipt, version: Version, name: str) -> None:
    for file in receipt.files(source):
        duplicate(file, version.table(file.parent.name) / file.name.replace(receipt.name, name))


def adopt(source: Version, version: Version, receipts: Sequence[Receipt]) -> None:
    def link(receipt: Receipt) -> None:
        copy_part(source, receipt, version, receipt.name)
        receipt.write(version)

    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        list(pool.map(link, receipts))


def take_over(
    earlier: Iterable[Version],
    version: Version,
    recipe: str,
    inputs: Collection[Input],
    forgotten: Collection[str] = (),
) -> list[Receipt]:
    """Give a version the earlier parts whose files are all unchanged, no piece twice.

    A part with a damaged file is left behind, since the cause may have passed. So is one that lost rows to a `forget`
    that has been undone.
    """
    unchanged, taken = set(inputs), list[Receipt]()
    for source in earlier:
        covered = {piece for receipt in taken for piece in receipt.pieces}
        usable = [
            receipt
            for receipt in receipts_of(source, recipe)
            if not receipt.tally.damaged
            and all(piece.file in unchanged and piece not in covered for piece in receipt.pieces)
            and all(key in forgotten for key, took_rows in receipt.forgotten.items() if took_rows)
        ]
        adopt(source, version, usable)
        taken += usable
    return taken


def recipe_of(relations: Iterable[Relation], *settings: object) -> str:
    """What decides a task's parts, beside its files. How a relation was learned does not."""
    bare = (replace(r, report={}, patterns=tuple(replace(p, seeds="") for p in r.patterns)) for r in relations)
    return fingerprint([relation.to_files() for relation in bare], *settings)


def learned_in(version: Version) -> tuple[str | None, list[Relation]]:
    """The fingerprint of the seeds, options and files that a run learned from, and what it learned."""
    try:
        content = json.loads((version.path / LEARNED).read_text("utf-8"))
        return content["lesson"], [Relation.from_files(files) for files in content["relations"]]
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None, []


def recall_learned(earlier: Iterable[Version], lesson: str) -> list[Relation] | None:
    return next((relations for key, relations in map(learned_in, earlier) if key == lesson), None)


def keep_learned(version: Version, lesson: str, relations: Sequence[Relation]) -> None:
    content = {"lesson": lesson, "relations": [relation.to_files() for relation in relations]}
    write_text(version.path / LEARNED, json.dumps(content))
