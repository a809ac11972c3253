"""A relation as the learner leaves it, and its folder of text files."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, astuple, dataclass, field, fields
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

from harvest.errors import HarvestError

FORMAT = 2
DESCRIPTION, PATTERNS, WEIGHTS = "relation.json", "patterns.tsv", "weights.tsv"
IS_A, LOCATION = "is_a", "location"
THRESHOLD = 0.8  # facts of lower confidence are kept, but listed and exported only on request
LEAST_ANSWER = 0.5  # the confidence that an answer needs
STATUSES = ("stated", "reported", "planned", "possible")
SLOT_KINDS = ("person", "place", "org", "date", "quantity", "term")
TRAITS = ("describes", "elaborates", "names", "contains", "begins_life", "ends_life", "makes")
# What NAME.toml may declare about a relation, beyond its wordings. Format 1 had none of these.
DECLARATIONS: dict[str, type] = {
    "statuses": list,
    "symmetric": bool,
    "inverse": str,
    "subject_kinds": list,
    "answer_kinds": list,
    "profile": str,
    "traits": list,
}


@dataclass(frozen=True)
class Pattern:
    """`right` and `wrong` count seeds other than the pattern's source; `background` is matches per million lines.

    `origin` is "suffix" (a repeated substring), "any" (what is left when no other fits) or "written" (by a person).
    Patterns for chunks may also be "aligned" (generalised from others), "worded" (common around a word of the
    question) or "restated" (the question as a statement).
    """

    text: str
    precision: float
    right: int = 0
    wrong: int = 0
    background: int = 0
    round: int = 0
    origin: str = "written"
    seeds: str = ""

    @property
    def has_both_slots(self) -> bool:
        return "<NAME" in self.text and "<ANSWER" in self.text


@dataclass(frozen=True)
class Relation:
    """`wordings` ask for the answer and hold <NAME>; `backward` ones ask for the subject and hold <ANSWER>.

    `subjects` and `answers` are the kinds of chunk that a one-slot pattern may be paired with, and `alike` holds the
    typical words of the subject's class, the answer and the context. `weights` score a pair; without any, a match is
    as sure as its pattern. With `answers_inside`, an answer may be a word that modifies a noun. `report` says
    how learning went.

    Where slots are spans, `floors` holds the least score that a "sentence", a "subject", an "answer" and a "pair" of
    them need to be looked at.

    Only matches with one of the `statuses` are facts. A `symmetric` relation holds both ways, and `inverse` names the
    relation that holds the other way. `subject_kinds` and `answer_kinds` are of SLOT_KINDS, and allow any if empty.
    `profile` is how a fact reads in a description of its subject: "born in <ANSWER>". Its `traits` say which
    checks of plausibility its facts get.
    """

    name: str
    wordings: tuple[str, ...] = ()
    backward: tuple[str, ...] = ()
    many_answers: bool = False
    statuses: tuple[str, ...] = ("stated",)
    symmetric: bool = False
    inverse: str | None = None
    subject_kinds: tuple[str, ...] = ()
    answer_kinds: tuple[str, ...] = ()
    profile: str | None = None
    traits: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ("NAME",)
    answers: tuple[str, ...] = ("NAME",)
    answers_inside: bool = False
    alike: Mapping[str, list[str]] = field(default_factory=dict)
    floors: Mapping[str, float] = field(default_factory=dict)
    chunker: str = ""
    report: Mapping[str, Any] = field(default_factory=dict)
    patterns: tuple[Pattern, ...] = ()
    weights: Mapping[str, float] = field(default_factory=dict)

    @property
    def spans(self) -> bool:
        """Whether its weights are for slots that are spans of words, as those of any relation taught from seeds are."""
        return bool(self.floors)

    @cached_property
    def is_paired(self) -> bool:
        """Whether it has one-slot patterns, so that its model must tell its facts from a great many other pairs."""
        return not all(pattern.has_both_slots for pattern in self.patterns)

    def to_files(self) -> dict[str, str]:
        """The content of each file of the relation's folder."""
        described = {f.name: getattr(self, f.name) for f in fields(self) if f.name not in ("patterns", "weights")}
        weights = sorted(self.weights.items(), key=lambda item: (-abs(item[1]), item[0]))
        return {
            DESCRIPTION: json.dumps({"format": FORMAT, **described}, indent=1, ensure_ascii=False) + "\n",
            PATTERNS: _table(asdict(Pattern("", 0)), map(astuple, self.patterns)),
            WEIGHTS: _table(("feature", "weight"), weights),
        }

    @classmethod
    def from_files(cls, contents: Mapping[str, str]) -> "Relation":
        described = json.loads(contents[DESCRIPTION])
        if (version := described.pop("format", None)) not in range(1, FORMAT + 1):
            raise ValueError(f"its format is {version}, and this release reads formats 1 to {FORMAT}; upgrade Harvest")
        if version == 1:
            described = _shipped_declarations(described["name"]) | described
        types: dict[str, Any] = {f.name: f.type for f in fields(Pattern)}
        patterns = [Pattern(**{k: types[k](v) for k, v in row.items() if v}) for row in _rows(contents[PATTERNS])]
        described = {name: tuple(value) if isinstance(value, list) else value for name, value in described.items()}
        return cls(**described, patterns=tuple(patterns), weights=_weights(contents[WEIGHTS]))


def _shipped_declarations(name: str) -> dict[str, Any]:
    """A folder from before there were declarations takes those of the shipped relation of its name, if there is one."""
    for path in library_folder().glob(f"*/{DESCRIPTION}"):
        if path.parent.name == name:
            return {key: value for key, value in json.loads(path.read_text("utf-8")).items() if key in DECLARATIONS}
    return {}


def _table(header: Iterable[str], rows: Iterable[tuple[Any, ...]]) -> str:
    out = io.StringIO()
    csv.writer(out, delimiter="\t", lineterminator="\n").writerows([header, *rows])
    return out.getvalue()


def _rows(text: str) -> Iterable[dict[str, str]]:
    return csv.DictReader(io.StringIO(text), delimiter="\t")


def _weights(text: str) -> dict[str, float]:
    """Every start reads tens of thousands, for which a dict for each row would take most of the time."""
    header, *rows = [*filter(None, csv.reader(io.StringIO(text), delimiter="\t"))] or [["feature", "weight"]]
    feature, weight = header.index("feature"), header.index("weight")
    return {row[feature]: float(row[weight]) for row in rows}


def write_files(contents: Mapping[str, str], folder: Path) -> None:
    """Each file is replaced whole, so that being cut off loses nothing that was there."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        (draft := folder / f".{name}.new").write_text(content, "utf-8")
        draft.replace(folder / name)


def write_relations(relations: Iterable[Relation], folder: Path) -> None:
    for relation in relations:
        write_files(relation.to_files(), folder / relation.name)


def read_relations(folder: Path) -> list[Relation]:
    """The relation in this folder, or those in the folders inside it."""
    relations = []
    for path in sorted([*folder.glob(DESCRIPTION), *folder.glob(f"*/{DESCRIPTION}")]):
        try:
            contents = {name: path.with_name(name).read_text("utf-8-sig") for name in (DESCRIPTION, PATTERNS, WEIGHTS)}
            relations.append(Relation.from_files(contents))
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise HarvestError(f"Cannot read the relation in {path.parent}: {error}") from error
    if not relations:
        raise HarvestError(f"{folder} holds no learned patterns. `harvest learn --out FOLDER` writes such a folder.")
    return relations


def library_folder() -> Path:
    return Path(str(files("harvest_patterns")))


def shipped_relations() -> list[Relation]:
    return read_relations(library_folder())
