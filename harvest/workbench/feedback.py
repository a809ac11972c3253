"""Turn the labels of a review into lessons and corrections."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from harvest.corrections.notation import REJECT, Correction
from harvest.corrections.sieve import without_qualifier
from harvest.errors import HarvestError
from harvest.facts.names import name_key
from harvest.relations.lesson import Lesson, Seed, read_lessons
from harvest.relations.lesson_files import lesson_files, plain
from harvest.relations.match_labels import MatchLabels, sentence_key
from harvest.relations.relation import Relation, library_folder, shipped_relations, write_files
from harvest.relations.seed_file import SEED_SUFFIXES
from harvest.relations.verdicts import Verdict, latest, verdict_on
from harvest.store.corrected import CorrectedStore
from harvest.store.protocol import Store
from harvest.store.queries import Facts
from harvest.workbench.correcting import record, relation_named
from harvest.workbench.labels import Label, undisputed

MARK = "# Written by `harvest review --feed`, which keeps the rows that you add."
MOST_FACTS = 1000  # of one subject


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


def _with_seeds(lesson: Lesson, labels: Sequence[Label]) -> Lesson:
    """A label outweighs a seed that it contradicts."""
    seeds = {name_key(seed.subject): seed for seed in lesson.seeds}
    for label in labels:
        subject, answer = plain(without_qualifier(label.subject)), plain(label.object)
        seed = seeds.get(name_key(subject), Seed(subject, ()))
        right, wrong = ([a for a in side if name_key(a) != name_key(answer)] for side in (seed.answers, seed.wrong))
        (right if label.is_right else wrong).append(answer)
        seeds[name_key(subject)] = replace(seed, answers=tuple(right), wrong=tuple(wrong))
    return replace(lesson, seeds=tuple(seeds.values()))


def _verdicts(store: CorrectedStore, label: Label) -> Iterator[Verdict]:
    """The label as a verdict on the sentence that was shown, if the store still has that."""
    [facts] = store.fetch(
        [Facts(entities=[label.entity], relations=[label.relation], least_confidence=0, limit=MOST_FACTS)]
    )
    for item in (item for fact in facts if fact.id == label.fact for item in fact.evidence):
        if sentence_key(item["document"], item["sentence"], "", "")[:2] == (label.document, label.sentence):
            yield verdict_on(item, label.is_right)


def _taught_more(store: CorrectedStore, lesson: Lesson, labels: Sequence[Label]) -> Lesson:
    """A label whose sentence is gone, as that of a rejected fact is, becomes a seed or a counter-example."""
    found = {label: next(_verdicts(store, label), None) for label in labels}
    lesson = _with_seeds(lesson, [label for label, verdict in found.items() if not verdict])
    return replace(lesson, verdicts=latest([*lesson.verdicts, *filter(None, found.values())]))


def _with_labels(lesson: Lesson, labels: Sequence[Label]) -> Lesson:
    matches = {(x.document, x.sentence, x.mention, x.object): x.is_right for x in labels}
    merged = MatchLabels(lesson.labels.labels, {**lesson.labels.by_sentence, **matches})
    return replace(_with_seeds(lesson, labels), labels=merged)


def feed_back(store: CorrectedStore, labels: Iterable[Label], seeds: Sequence[Path], folder: Path) -> list[Path]:
    """Write a lesson for each labelled relation, and give the seed files. Disputed facts are left out."""
    agreed, given, contents = undisputed(labels), read_lessons(seeds), dict[str, str]()
    shipped = {relation.name for relation in shipped_relations()}
    for name in sorted({label.relation for label in agreed}):
        relation, own = relation_named(store.catalogue().relations, name), [x for x in agreed if x.relation == name]
        lesson, is_taught = _base(relation, given, folder), relation.spans or name not in shipped
        lesson = _taught_more(store, lesson, own) if is_taught else _with_labels(lesson, own)
        contents |= lesson_files(store.sieve().lesson(lesson), MARK, is_taught)
    write_files(contents, folder)
    return [folder / name for name in contents if name.endswith(".csv")]
