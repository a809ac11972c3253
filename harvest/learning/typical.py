"""The words that are typical of a relation's seeds, by which pairs are checked for belonging to their classes."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from harvest.learning.candidates import question_words
from harvest.learning.sample import Marks
from harvest.relations.lesson import Lesson
from harvest.text import notation as n

CLASS_WORDS, CONTEXT_WORDS = 30, 8
LEAST_COVER = 0.15  # of the seeds, for their words to stand for a class
CONTEXT_REACH = 4  # places before the later slot
LEAST_LIFT = 8  # how many times commoner a context word is near the seeds than in the sample


def _per_seed(seeds: Iterable[int], entries: Iterable[int]) -> Counter[int]:
    return Counter(entry for _, entry in sorted(set(zip(seeds, entries, strict=True))) if entry)


def _classes(marks: Marks) -> Counter[int]:
    symbols, entries = marks.sample.symbols, marks.sample.lexicon.entries
    subjects = symbols[symbols["ref"][marks.sample.view["symbol"][marks.statements[:, 1]]]]
    ends_in_noun = np.isin(entries["denotes"][subjects["entry"]], (n.PLACE, n.ORG, n.NAME)) & (
        subjects["kind"] != n.PERSON
    )
    is_noun = subjects["kind"] == n.NP
    nouns = np.where(
        (subjects["described"] > 0) & ~is_noun, subjects["described"], subjects["entry"] * (ends_in_noun | is_noun)
    )
    return _per_seed(marks.statements[:, 0].tolist(), (nouns * (entries["flags"][nouns] & n.VAGUE == 0)).tolist())


def _rivals(marks: Marks, answers: Counter[int]) -> Counter[int]:
    """Where answers are nouns: the other nouns that describe the subjects."""
    view, symbols, (places, seeds) = marks.sample.view, marks.sample.symbols, marks.subject_places
    if marks.inside or np.mean(view["kind"][marks.statements[:, 2]] == n.NP) < 0.5:
        return Counter()
    named = symbols[symbols["ref"][view["symbol"][places]]]
    nouns = _per_seed(seeds.tolist(), (named["described"] * (named["kind"] != n.NP)).tolist())
    return Counter({entry: count for entry, count in nouns.items() if entry not in answers and count > 1})


def _context(marks: Marks, background: np.ndarray) -> Counter[int]:
    view, bases = marks.sample.view, marks.sample.lexicon.entries["base"]
    first, last = marks.statements[:, 1:].min(1, keepdims=True), marks.statements[:, 1:].max(1, keepdims=True)
    places = np.maximum(last - np.arange(1, CONTEXT_REACH + 1), 0)
    usable = (places > first) & np.isin(view["kind"][places], (n.VERB, n.NP, n.PREP))
    entries = bases[marks.sample.symbols["entry"][view["symbol"][places]]] * usable
    counts = _per_seed(np.repeat(marks.statements[:, 0], CONTEXT_REACH).tolist(), entries.ravel().tolist())
    total = marks.stated * CONTEXT_REACH
    return Counter(
        {e: count for e, count in counts.items() if count > 1 and count / total > LEAST_LIFT * background[e]}
    )


def typical_words(lesson: Lesson, marks: Marks, frequencies: np.ndarray) -> dict[str, list[str]]:
    """`frequencies` is each base form's share of the background."""
    lexicon, kinds = marks.sample.lexicon, marks.sample.view["kind"][marks.statements[:, 2]]
    answers = _per_seed(
        marks.statements[:, 0].tolist(),
        (marks.answer_entries * (kinds >= n.NP) * (kinds <= n.ORG) * (kinds != n.PERSON)).tolist(),
    )

    def spelt(counts: Counter[int], most: int = CLASS_WORDS) -> list[str]:
        return [lexicon.spellings[entry] for entry, _ in counts.most_common(most)]

    classes = {"subject": _classes(marks), "answer": answers}
    words = {part: spelt(counts) for part, counts in classes.items() if counts.total() >= LEAST_COVER * marks.stated}
    if lesson.labels:  # labels teach the context better
        return words
    context = spelt(_context(marks, frequencies), CONTEXT_WORDS)
    return words | {
        "rival": spelt(_rivals(marks, answers)),
        "question": question_words(lesson, lexicon),
        "context": context,
    }
