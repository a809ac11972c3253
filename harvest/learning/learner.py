"""Seeds to relations, in rounds: what one round is sure of seeds the next, until precision on the given seeds falls."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.learning.bootstrap import new_seeds
from harvest.learning.candidates import asked_words, find_candidates, slot_kinds, with_other_subjects, worded_candidates
from harvest.learning.gathering import BACKGROUND, LABELLED, Request
from harvest.learning.options import LearningOptions
from harvest.learning.pairing import with_weights
from harvest.learning.precision import score_patterns
from harvest.learning.sample import Marks, Sample, mark
from harvest.matching.matcher import Matcher
from harvest.relations.lesson import Lesson
from harvest.relations.pattern import parse_pattern
from harvest.relations.relation import LEAST_ANSWER, Relation
from harvest.text.model import Model

PASSAGES_PER_SEED, PASSAGES_PER_NEW_SEED = 40, 6
DRIFT = 0.08  # the fall in precision that ends bootstrapping, beyond what chance explains
LEAST_GAIN = 0.2  # more seeds stated than before, for a round to be worth keeping


def seed_findings(marks: Marks) -> list[dict[str, Any]]:
    """For each given seed, how often the corpus states it, or why it does not."""
    stated = np.bincount(marks.statements[:, 0], minlength=len(marks.seeds)).tolist()
    named = set(marks.subject_places[1].tolist())

    def finding(number: int) -> str:
        if stated[number]:
            return "stated"
        if number in named:
            return "no sentence holds both the subject and the answer"
        return (
            "the subject occurs only inside other names"
            if number in marks.mentioned
            else "the subject is not in the corpus"
        )

    given = [(number, seed) for number, seed in enumerate(marks.seeds) if not seed.round and seed.answers]
    return [
        {"subject": s.subject, "answers": list(s.answers), "lines": stated[i], "finding": finding(i)} for i, s in given
    ]


def _check(relation: Relation, marks: Marks) -> dict[str, Any]:
    """How the relation does on the given seeds, by its best answer for each."""
    scored = Matcher([relation], marks.sample.lexicon).score(marks.sample.analysis)
    seeds = marks.seeds_at(scored.pairs["subject"])
    right = marks.holds(seeds, scored.pairs["answer"])
    order = np.argsort(scored.confidence)
    order = order[(seeds[order] >= 0) & (scored.confidence[order] >= LEAST_ANSWER)]
    best = [
        is_right
        for seed, is_right in dict(zip(seeds[order].tolist(), right[order].tolist(), strict=True)).items()
        if not marks.seeds[seed].round
    ]
    return {"answered": len(best), "precision": round(sum(best) / max(len(best), 1), 3)}


def _learn_round(
    lesson: Lesson, marks: Marks, background: Sample, labelled: Sample, before: Relation, options: LearningOptions
) -> Relation:
    rounds = before.report.get("rounds", [])
    candidates = find_candidates(lesson, marks, options.generalise)
    asked = None
    if lesson.one_slot is False or not options.filter:
        asked = asked_words(lesson, marks.sample)
        candidates = candidates | (worded_candidates(lesson, marks, background) if lesson.labels else {})
        candidates |= dict.fromkeys(map(parse_pattern, lesson.patterns), "written")
        candidates = {terms: origin for terms, origin in candidates.items() if sum(bool(t.slot) for t in terms) == 2}
    first_seen = {pattern.text: pattern.round for pattern in before.patterns}
    patterns = [
        replace(p, round=first_seen.get(p.text, len(rounds)))
        for p in score_patterns(candidates, marks, background, lesson.many_answers, asked)
    ]
    # What earlier rounds found on surer seeds stays.
    patterns = list({p.text: p for p in (*patterns, *before.patterns, *patterns)}.values())
    subjects, answers = slot_kinds(marks)
    patterns += with_other_subjects(patterns, subjects)
    relation = replace(
        before, patterns=tuple(patterns), subjects=subjects, answers=answers, answers_inside=marks.inside, weights={}
    )
    if patterns and options.filter:
        relation = with_weights(relation, lesson, marks, background, labelled)
    found = Matcher([relation], background.lexicon).score(background.analysis).confidence >= LEAST_ANSWER
    this = {
        "round": len(rounds), "seeds": len(marks.seeds), "stated": marks.stated,
        "patterns": len(relation.patterns), **_check(relation, marks), "yield": int(found.sum()),
    }  # fmt: skip
    return replace(relation, report={"seeds": seed_findings(marks), "rounds": [*rounds, this]})


def _only(passages: pa.Table, group: int | None) -> pa.Table:
    return passages.filter(pc.field("group") >= 0 if group is None else pc.field("group") == group)


def _verdict(lesson: Lesson, before: Relation, after: Relation) -> str | None:
    """Why a round should be thrown away, if it should."""
    old, new = before.report["rounds"][-1], after.report["rounds"][-1]
    # Seeds cannot judge a relation with many answers, so labelled matches vouch for its new patterns instead.
    if not (lesson.many_answers and lesson.labels) and new["precision"] < old["precision"] - DRIFT - np.sqrt(
        0.1 / (old["answered"] + 1)
    ):
        return f"precision on the given seeds fell to {new['precision']}"
    return "the corpus seldom states the new seeds twice" if new["stated"] < (1 + LEAST_GAIN) * old["stated"] else None


def learn(
    lessons: Sequence[Lesson], gather: Callable[[Request], pa.Table], model: Model, options: LearningOptions
) -> list[Relation]:
    """`gather` makes one pass over the corpus; all lessons share each pass."""
    wanted = tuple(lesson.labels for lesson in lessons if lesson.labels)
    passages = gather(
        Request(tuple(s for lesson in lessons for s in lesson.seeds), PASSAGES_PER_SEED, options.background, wanted)
    )
    background, labelled = Sample(_only(passages, BACKGROUND), model), Sample(_only(passages, LABELLED), model)
    passages = _only(passages, None)
    sample = Sample(passages, model)
    relations, growing = {}, []
    for lesson in lessons:
        blank = Relation(lesson.name, lesson.wordings, lesson.backward, lesson.many_answers, chunker=model.fingerprint)
        blank = replace(blank, **lesson.declared)
        marks = mark(sample, lesson.seeds)
        relations[lesson.name] = _learn_round(lesson, marks, background, labelled, blank, options)
        growing.append((lesson, marks))
    for number in range(1, options.rounds + 1):
        if not growing:
            break
        found = new_seeds(
            [relations[lesson.name] for lesson, _ in growing], [marks for _, marks in growing], background, number
        )
        # Too few new seeds cannot repay a pass over the corpus.
        grown = [
            (lesson, marks.seeds, new)
            for (lesson, marks), new in zip(growing, found, strict=True)
            if len(new) > len(marks.seeds)
        ]
        if not grown:
            break
        request = Request(tuple(seed for _, _, new in grown for seed in new), PASSAGES_PER_NEW_SEED)
        passages = pa.concat_tables([passages, gather(request)])
        sample, growing = Sample(passages, model), []
        for lesson, old, new in grown:
            before = relations[lesson.name]
            marks = Marks(sample, (*old, *new), before.answers_inside)
            after = _learn_round(lesson, marks, background, labelled, before, options)
            if verdict := _verdict(lesson, before, after):
                after = replace(before, report={**before.report, "stopped": f"round {number}: {verdict}"})
            else:
                growing.append((lesson, marks))
            relations[lesson.name] = after
    return list(relations.values())
