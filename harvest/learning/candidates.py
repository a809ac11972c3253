"""The patterns worth testing for a relation, from the lines that state its seeds."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from harvest.learning.alignment import generalise, tagged_cues
from harvest.learning.restating import restatements
from harvest.learning.sample import Marks, Sample
from harvest.learning.suffixes import CONTEXT, LONGEST_CUE, Terms, cues_with, repeated_substrings
from harvest.relations.lesson import Lesson
from harvest.relations.pattern import (
    ANSWER_SLOT,
    BOUNDARY,
    GAP,
    SUBJECT_SLOT,
    TAGS,
    PatternError,
    Term,
    parse_pattern,
    show_pattern,
)
from harvest.relations.relation import Pattern
from harvest.text import notation as n
from harvest.text.model import Lexicon

LINES_PER_SEED, MOST_LINES = 30, 20_000
CUE_REACH = (
    -1,
    -2,
    1,
    2,
    -3,
    3,
    -4,
    4,
    5,
    6,
    7,
    8,
    9,
    -5,
)  # places from a word of the question, likeliest subject first
MOST_WORDED = 24
SMALLEST_SHARE = 0.1  # of the seeds, for a kind of chunk to count as a slot's type


def family(kind: int) -> str:
    return "NAME" if n.NAME <= kind <= n.ORG else n.KINDS[kind]


def question_words(lesson: Lesson, lexicon: Lexicon) -> list[str]:
    """The nouns and verbs of the relation's name and first wording."""
    words = re.findall(r"[a-z]+", f"{lesson.name} {re.sub('<[A-Z]+>', '', lesson.wordings[0])}".lower())
    content = (n.VERB, n.PARTICIPLE, n.GERUND, n.NP, n.MORE_NP, n.NAME, n.ADJ)
    return [
        w for w in dict.fromkeys(words) if not lexicon.entry(w) or lexicon.entries[lexicon.entry(w)]["usual"] in content
    ]


def slot_kinds(marks: Marks) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The kinds of chunk that the subjects and answers are."""
    statements, kinds = marks.statements[np.array([not seed.round for seed in marks.seeds])[marks.statements[:, 0]]], []
    for column in (1, 2):
        families = map(family, marks.sample.view["kind"][statements[:, column]])
        counts = Counter(kind for _, kind in set(zip(statements[:, 0].tolist(), families, strict=True)))
        kinds.append(tuple(sorted(kind for kind, count in counts.items() if count >= SMALLEST_SHARE * counts.total())))
    return kinds[0], kinds[1]


def _lines(sample: Sample, statements: np.ndarray) -> tuple[list[tuple[int, Terms]], dict[str, str]]:
    """The stretch of each statement's line around its slots, and the tags of the words in them."""
    view, words, lines = sample.view, sample.words, sample.lines
    stretches, tags, counts = list[tuple[int, Terms]](), {}, Counter[int]()
    for seed, subject, answer in np.random.default_rng(0).permutation(statements).tolist():
        counts[seed] += 1
        if counts[seed] > LINES_PER_SEED or len(stretches) == MOST_LINES:
            continue
        reach, terms = max(CONTEXT, LONGEST_CUE - 1), []
        for at in range(max(min(subject, answer) - reach, 0), min(max(subject, answer) + reach + 1, len(view))):
            _, word, _, kind, *_ = view[at].item()
            if lines[at] != lines[subject] and not (kind == n.BOUNDARY and lines[at - 1] == lines[subject]):
                continue
            if at in (subject, answer):
                terms.append(Term(family(kind), slot=SUBJECT_SLOT if at == subject else ANSWER_SLOT))
            elif kind >= n.NUMBER:
                terms.append(
                    Term(BOUNDARY) if kind == n.BOUNDARY else Term(family(kind), words[word] if kind == n.NP else "")
                )
            else:
                terms.append(Term(word=words[word]))
                if n.KINDS[kind] in TAGS:
                    tags[words[word]] = n.KINDS[kind]
        stretches.append((seed, tuple(terms)))
    return stretches, tags


def _can_be_written(terms: Terms) -> bool:
    try:
        return parse_pattern(show_pattern(terms)) == terms
    except PatternError:
        return False


def with_other_subjects(patterns: Sequence[Pattern], kinds: Sequence[str]) -> list[Pattern]:
    """Where subjects are both names and nouns, a good pattern for one is worth having for the other."""
    known, most = {pattern.text for pattern in patterns}, max((pattern.right for pattern in patterns), default=0)
    slots = [str(Term(kind, slot=SUBJECT_SLOT)) for kind in kinds]
    good = [
        p
        for p in patterns
        if p.has_both_slots and p.precision >= 0.4 and p.right >= most / 20 and p.origin != "written"
    ]
    twins = {re.sub(r"<NAME(:\w+)?>", slot, pattern.text): pattern for pattern in good for slot in slots}
    return [
        replace(
            pattern,
            text=text,
            precision=round(0.8 * pattern.precision, 3),
            right=0,
            wrong=0,
            origin="aligned",
            seeds="",
        )
        for text, pattern in twins.items()
        if text not in known
    ]


def asked_words(lesson: Lesson, sample: Sample) -> set[str]:
    """The question's words as the sample's patterns spell them."""
    return set(map(sample.spelling, question_words(lesson, sample.lexicon)))


def find_candidates(lesson: Lesson, marks: Marks, aligned: bool) -> dict[Terms, str]:
    """Each pattern, and its origin."""
    lines, tags = _lines(marks.sample, marks.statements)
    asked = asked_words(lesson, marks.sample)
    candidates = dict.fromkeys(generalise(lines, tags) if aligned else (), "aligned")
    candidates |= dict.fromkeys(tagged_cues(lines, tags) if aligned else (), "aligned")
    candidates |= dict.fromkeys([*repeated_substrings(lines), *cues_with(asked, lines)], "suffix")
    candidates = {terms: origin for terms, origin in sorted(candidates.items()) if _can_be_written(terms)}
    if candidates and lesson.one_slot is not False:
        for subject, answer in product(*slot_kinds(marks)):
            candidates |= dict.fromkeys(
                restatements(lesson.wordings[0], subject, answer, marks.sample.spelling), "restated"
            )
    return dict.fromkeys(map(parse_pattern, lesson.patterns), "written") | candidates


def _usual_kinds(marks: Marks, column: int) -> list[int]:
    kinds, counts = np.unique(marks.sample.view["kind"][marks.statements[:, column]], return_counts=True)
    return list(kinds[counts >= 2 * SMALLEST_SHARE * counts.sum()])


def worded_candidates(lesson: Lesson, marks: Marks, background: Sample) -> dict[Terms, str]:
    """The commonest ways in which the background joins chunks of the seeds' kinds by a word of the question.

    Seeds are stated in few ways, and seldom in those of old reference works ("died at"). Nothing vouches for these
    patterns, so they suit only a relation with labelled matches.
    """
    lexicon, view = background.lexicon, background.view
    asked = [w for w in question_words(lesson, lexicon) if not lexicon.entries[lexicon.entry(w)]["flags"] & n.VAGUE]
    cues = np.flatnonzero(np.isin(view["word"], [lexicon.lemma(word) for word in asked]) & (view["kind"] <= n.NP))
    around = np.clip(cues[:, None] + np.array(CUE_REACH), 0, len(view) - 1)
    same_line = background.lines[around] == background.lines[cues, None]
    subjects, answers = (same_line & np.isin(view["kind"][around], _usual_kinds(marks, column)) for column in (1, 2))
    nearest = around[np.arange(len(cues)), subjects.argmax(1)]
    rows, columns = np.nonzero(answers & subjects.any(1, keepdims=True) & (around != nearest[:, None]))
    lines, tags = _lines(background, np.stack([rows, nearest[rows], around[rows, columns]], 1))
    words = set(map(background.spelling, asked))

    def is_wanted(terms: Terms) -> bool:
        slots = [i for i, term in enumerate(terms) if term.slot]
        inner = [i for i, term in enumerate(terms) if term.word in words]
        return (
            len(slots) == 2
            and bool(inner)
            and (0, len(terms) - 1) == (min(slots[0], inner[0]), max(slots[1], inner[-1]))
        )

    found = {terms: len(sources) for terms, sources in repeated_substrings(lines).items() if is_wanted(terms)}
    commonest = sorted((terms for terms in found if found[terms] > 2), key=lambda terms: (-found[terms], terms))[
        :MOST_WORDED
    ]
    gapped = [
        terms
        for terms in sorted(generalise(lines, tags))
        if is_wanted(terms) and sum(t.kind == GAP for t in terms) == 1
    ]
    return dict.fromkeys(filter(_can_be_written, commonest + sorted(gapped, key=len)[: MOST_WORDED // 3]), "worded")
