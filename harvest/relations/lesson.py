"""What a relation is learned from: a seed file and, beside it, optional settings and labelled matches."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from harvest.errors import HarvestError
from harvest.relations.match_labels import MatchLabels, read_labels
from harvest.relations.pattern import parse_pattern
from harvest.relations.relation import DECLARATIONS, DESCRIPTION, SLOT_KINDS, STATUSES, TRAITS
from harvest.relations.seed_file import SEED_SUFFIXES, SeedRow, read_seed_file
from harvest.relations.verdicts import SUFFIX, Verdict, read_verdicts
from harvest.relations.wordings import SUBJECT, split_questions

SETTINGS = {"wordings": list, "backward": list, "patterns": list, "many_answers": bool, "one_slot": bool}
SETTINGS |= DECLARATIONS
CHOICES = {"statuses": STATUSES, "subject_kinds": SLOT_KINDS, "answer_kinds": SLOT_KINDS, "traits": TRAITS}


@dataclass(frozen=True)
class Seed:
    """`wrong` holds counter-examples."""

    subject: str
    answers: tuple[str, ...]
    wrong: tuple[str, ...] = ()


@dataclass(frozen=True)
class Lesson:
    """`patterns` are written by a person. `one_slot` is None when the seeds should decide.

    `declared` holds those of the relation's DECLARATIONS that the settings give.
    """

    name: str
    seeds: tuple[Seed, ...]
    wordings: tuple[str, ...] = ()
    backward: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    many_answers: bool = False
    one_slot: bool | None = None
    labels: MatchLabels = field(default_factory=MatchLabels)
    declared: Mapping[str, Any] = field(default_factory=dict)
    verdicts: tuple[Verdict, ...] = ()


def _settings(path: Path) -> dict[str, Any]:
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise HarvestError(f"{path}: {error}") from error
    for name, value in settings.items():
        if not isinstance(value, SETTINGS.get(name, ())):
            known = ", ".join(f"{name} ({kind.__name__})" for name, kind in SETTINGS.items())
            raise HarvestError(f"{path}: cannot use {name} = {value!r}. The settings are {known}.")
        if name in CHOICES and not all(choice in CHOICES[name] for choice in settings[name]):
            raise HarvestError(f"{path}: cannot use {name} = {value!r}. Choose from {', '.join(CHOICES[name])}.")
    for pattern in settings.get("patterns", ()):
        parse_pattern(pattern)
    return {name: tuple(value) if isinstance(value, list) else value for name, value in settings.items()}


def _subjects(rows: Sequence[SeedRow]) -> tuple[list[str], list[str]]:
    """Each row's subject, and the wordings, commonest first."""
    inferred = iter(split_questions([row.question or "" for row in rows if not row.subject]))
    subjects, wordings = [], Counter[str]()
    for row in rows:
        wording, subject = (
            ((row.question or "").replace(row.subject, SUBJECT, 1), row.subject) if row.subject else next(inferred)
        )
        subjects.append(subject)
        wordings[wording] += SUBJECT in wording and wording != f"{SUBJECT}?"
    return subjects, [wording for wording, count in wordings.most_common() if count]


def relation_name(text: str) -> str:
    return re.sub(r"\W+", "_", text.lower()).strip("_")


def read_lesson(path: Path) -> Lesson:
    name = relation_name(path.stem)
    if not name:
        raise HarvestError(f"{path}: a seed file is named after its relation, as in founder.csv.")
    has_verdicts = path.with_suffix(SUFFIX).exists()
    rows = read_seed_file(path, may_be_empty=has_verdicts)
    if all(row.wrong for row in rows) and not has_verdicts:
        raise HarvestError(f"{path} holds only counter-examples. Add some right answers.")
    lesson = make_lesson(name, rows, **_settings(path.with_suffix(".toml")))
    return replace(
        lesson, labels=read_labels(path.with_suffix(".labels")), verdicts=read_verdicts(path.with_suffix(SUFFIX))
    )


def make_lesson(name: str, rows: Sequence[SeedRow], **settings: Any) -> Lesson:
    """The lesson of these seeds, with the SETTINGS that NAME.toml would give."""
    subjects, wordings = _subjects(rows)
    answers: dict[str, tuple[list[str], list[str]]] = {}
    for subject, row in zip(subjects, rows, strict=True):
        answers.setdefault(subject, ([], []))[row.wrong].extend(row.answers)
    seeds = tuple(Seed(subject, tuple(right), tuple(wrong)) for subject, (right, wrong) in answers.items())
    plain = f"What is the {name.replace('_', ' ')} of {SUBJECT}?"
    settings["wordings"] = tuple(dict.fromkeys([*wordings, *settings.get("wordings", ())] or [plain]))
    settings.setdefault("many_answers", sum(not row.wrong for row in rows) >= 1.5 * max(len(seeds), 1))
    settings["declared"] = {key: settings.pop(key) for key in DECLARATIONS if key in settings}
    return Lesson(name, seeds, **settings)


def _seed_files(folder: Path) -> list[Path]:
    """A relation's own folder, as a teacher saves it, has its seeds beside files that only look like seed files."""
    saved = [path.parent for path in (*folder.glob(DESCRIPTION), *sorted(folder.glob(f"*/{DESCRIPTION}")))]
    lessons = [verdicts.with_suffix(".csv") for each in saved for verdicts in each.glob(f"*{SUFFIX}")]
    others = (file for file in folder.iterdir() if file.suffix.lower() in SEED_SUFFIXES and file.name[0] not in ".~")
    return lessons + ([] if folder in saved else sorted(others))


def read_lessons(paths: Sequence[Path]) -> list[Lesson]:
    """The lesson of each seed file, and of each seed file in each folder."""
    files = []
    for path in paths:
        found = _seed_files(path) if path.is_dir() else [path]
        if not found or not path.exists():
            raise HarvestError(f"No seed files at {path}. They end in {', '.join(SEED_SUFFIXES)}.")
        files += found
    lessons = [read_lesson(file) for file in dict.fromkeys(files)]
    if repeated := [name for name, count in Counter(lesson.name for lesson in lessons).items() if count > 1]:
        raise HarvestError(f"Two seed files are named after the relation {repeated[0]}. Merge them or rename one.")
    return lessons
