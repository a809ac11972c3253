"""Turn the labels of a review into seeds, counter-examples and corrections."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from harvest.corrections.notation import REJECT, Correction
from harvest.corrections.sieve import without_qualifier
from harvest.errors import HarvestError
from harvest.facts.names import name_key
from harvest.relations.lesson import SETTINGS, Lesson, Seed, read_lessons
from harvest.relations.match_labels import MatchLabels, labels_text
from harvest.relations.relation import Relation, library_folder
from harvest.relations.seed_file import SEED_SUFFIXES
from harvest.relations.seed_tables import ALTERNATIVE
from harvest.store.protocol import Store
from harvest.workbench.correcting import record, relation_named
from harvest.workbench.labels import Label, undisputed

MARK = "# Written by `harvest review --feed`, which keeps the rows that you add."


def reject_wrong(store: Store, labels: Iterable[Label]) -> int:
    wrong = [Correction(REJECT, (x.subject, x.relation, x.object)) for x in undisputed(labels) if not x.is_right]
    record(store, wrong)
    return len(wrong)


def _fed_before(name: str, folder: Path) -> list[Path]:
    """The seed file that an earlier feeding left. Any other file of the relation is somebody's work."""
    seeds, others = folder / f"{name}.csv", [f for f in folder.glob("*") if f.stem.lower() == name]
    if seeds.exists() and seeds.read_text("utf-8-sig", "replace").lstrip('"').startswith(MARK[:30]):
        return [seeds]
    if others:
        raise HarvestError(f"{others[0]} is in the way. Feed into another folder, and name this one with --seeds.")
    return []


def _base(relation: Relation, given: Sequence[Lesson], folder: Path) -> Lesson:
    """The lesson to add to: that of an earlier feeding, the given one, the shipped one, or the one in the report."""
    if earlier := _fed_before(relation.name, folder):
        return read_lessons(earlier)[0]
    if lesson := next((lesson for lesson in given if lesson.name == relation.name), None):
        return lesson
    recalled = tuple(Seed(seed["subject"], tuple(seed["answers"])) for seed in relation.report.get("seeds", ()))
    shipped = [f for f in library_folder().glob(f"seeds/{relation.name}.*") if f.suffix in SEED_SUFFIXES]
    for lesson in read_lessons(shipped):
        if {seed.subject for seed in recalled} <= {seed.subject for seed in lesson.seeds}:
            return lesson
    written = tuple(pattern.text for pattern in relation.patterns if pattern.origin == "written")
    return Lesson(relation.name, recalled, relation.wordings, relation.backward, written, relation.many_answers)


def _plain(text: str) -> str:
    """Without what a seed file, or a spreadsheet that opens it, would read as more than text."""
    return re.sub(r"^[\s=+@#-]+", "", text.replace(ALTERNATIVE, " "))


def _with_labels(lesson: Lesson, labels: Sequence[Label]) -> Lesson:
    """A label outweighs a seed that it contradicts."""
    seeds = {name_key(seed.subject): seed for seed in lesson.seeds}
    for label in labels:
        subject, answer = _plain(without_qualifier(label.subject)), _plain(label.object)
        seed = seeds.get(name_key(subject), Seed(subject, ()))
        right, wrong = ([a for a in side if name_key(a) != name_key(answer)] for side in (seed.answers, seed.wrong))
        (right if label.is_right else wrong).append(answer)
        seeds[name_key(subject)] = replace(seed, answers=tuple(right), wrong=tuple(wrong))
    matches = {(x.document, x.sentence, x.mention, x.object): x.is_right for x in labels}
    merged = MatchLabels(lesson.labels.labels, lesson.labels.by_sentence | matches)
    return replace(lesson, seeds=tuple(seeds.values()), labels=merged)


def _table(rows: Iterable[Sequence[Any]], delimiter: str) -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return out.getvalue()


def _seed_rows(lesson: Lesson) -> Iterator[tuple[str, ...]]:
    yield "subject", "answer", "wrong"
    for seed in lesson.seeds:
        for answers, wrong in ((seed.answers, "no"), (seed.wrong, "yes")):
            if answers:
                yield seed.subject, ALTERNATIVE.join(answers), wrong


def _files(lesson: Lesson) -> dict[str, str]:
    given = {name: getattr(lesson, name, None) for name in SETTINGS} | dict(lesson.declared)
    settings = {name: value for name, value in given.items() if value is not None}
    return {
        ".csv": _table([(MARK,), *_seed_rows(lesson)], ","),
        ".toml": "".join(f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in settings.items()),
        ".labels": labels_text(lesson.labels),
    }


def feed_back(
    relations: Sequence[Relation], labels: Iterable[Label], seeds: Sequence[Path], folder: Path
) -> list[Path]:
    """Write a lesson for each labelled relation, and give the seed files. Disputed facts are left out."""
    agreed, given = undisputed(labels), read_lessons(seeds)
    lessons = [
        _with_labels(_base(relation_named(relations, name), given, folder), [x for x in agreed if x.relation == name])
        for name in sorted({label.relation for label in agreed})
    ]
    folder.mkdir(parents=True, exist_ok=True)
    for lesson in lessons:
        for suffix, content in _files(lesson).items():
            (folder / f"{lesson.name}{suffix}").write_text(content, "utf-8")
    return [folder / f"{lesson.name}.csv" for lesson in lessons]
