"""What earlier runs finished, so that a resumed or incremental run does not do it again.

Beside each part of matches lies a receipt that names the pieces of input it came from. Both are named after the
recipe (code, patterns and reading options) and those pieces, so equal names mean equal contents.
"""

import hashlib
import json
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path

from harvest.corpus import Input, Piece, Tally
from harvest.kb.folder import Version
from harvest.kb.places import Place, duplicate, write_text
from harvest.kb.tables import part_path
from harvest.relations.relation import Relation

FORMAT = 1
LEARNED = "learned.json"
REQUESTS_AT_ONCE = 16
_DECIDING = ("corpus", "text", "relations", "matching", "learning", "facts")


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
    recipe: str
    pieces: Sequence[Piece]
    tally: Tally
    matches: int

    @property
    def name(self) -> str:
        return part_name(self.recipe, self.pieces)

    def write(self, version: Version) -> None:
        content = {"pieces": list(map(astuple, self.pieces)), "read": self.tally.to_json(), "matches": self.matches}
        write_text(version.table("matches") / f"{self.name}.json", json.dumps(content))


def part_name(recipe: str, pieces: Sequence[Piece]) -> str:
    return f"{recipe}-{fingerprint(*pieces)}"


def _read(path: Place, recipe: str) -> Receipt | None:
    try:
        content = json.loads(path.read_text("utf-8"))
        pieces = [Piece(Input(*file), start, end) for file, start, end in content["pieces"]]
        return Receipt(recipe, pieces, Tally.from_json(content["read"]), content["matches"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def take_over(earlier: Iterable[Version], version: Version, recipe: str, inputs: Collection[Input]) -> list[Receipt]:
    """Give a version the earlier parts whose files are all unchanged, no piece twice.

    A part with a damaged file is left behind, since the cause may have passed.
    """

    def adopt(source: Version, receipt: Receipt) -> Receipt | None:
        try:
            duplicate(*(part_path(v.table("matches"), receipt.name) for v in (source, version)))
        except FileNotFoundError:
            return None
        receipt.write(version)
        return receipt

    unchanged, taken = set(inputs), list[Receipt]()
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        for source in earlier:
            covered = {piece for receipt in taken for piece in receipt.pieces}
            paths = source.table("matches").glob(f"{recipe}-*.json")
            usable = [
                receipt
                for receipt in pool.map(lambda path: _read(path, recipe), paths)
                if receipt
                and not receipt.tally.damaged
                and all(piece.file in unchanged and piece not in covered for piece in receipt.pieces)
            ]
            taken += filter(None, pool.map(adopt, [source] * len(usable), usable))
    return taken


def recall_learned(earlier: Iterable[Version], lesson: str) -> list[Relation] | None:
    """What a run learned before from the same seeds, options and files, of which `lesson` is the fingerprint."""
    for version in earlier:
        try:
            content = json.loads((version.path / LEARNED).read_text("utf-8"))
        except (FileNotFoundError, ValueError):
            continue
        if content["lesson"] == lesson:
            return [Relation.from_files(files) for files in content["relations"]]
    return None


def keep_learned(version: Version, lesson: str, relations: Sequence[Relation]) -> None:
    content = {"lesson": lesson, "relations": [relation.to_files() for relation in relations]}
    write_text(version.path / LEARNED, json.dumps(content))
