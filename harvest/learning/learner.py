"""Seeds to relations, in rounds: what one round is sure of seeds the next, until precision on the given seeds falls."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.learning.candidates import asked_words, find_candidates, slot_kinds
from harvest.learning.gathering import BACKGROUND, LABELLED, Request
from harvest.learning.options import LearningOptions
from harvest.learning.pairing import with_weights
from harvest.learning.precision import score_patterns
from harvest.learning.sample import Marks, Sample
from harvest.matching.matcher import Matcher
from harvest.matching.matches import tabulate
from harvest.relations.lesson import Lesson, Seed
from harvest.relations.relation import THRESHOLD, Relation
from harvest.text import notation as n
from harvest.text.model import Model

PASSAGES_PER_SEED, PASSAGES_PER_NEW_SEED = 40, 6
SURE = 0.7  # the confidence that makes a fact a seed
GROWTH = 30  # new seeds in a round, at most, for each that there is
MOST_SEEDS = 4000
DRIFT = 0.08  # the fall in precision that ends bootstrapping
LEAST_GAIN = 0.2  # more seeds stated than before, for a round to be worth keeping


@dataclass(frozen=True)
class Progress:
    """A lesson after some rounds."""

    lesson: Lesson
    seeds: tuple[Seed, ...]
    relation: Relation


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
    order = order[(seeds[order] >= 0) & (scored.confidence[order] >= THRESHOLD)]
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
        candidates = {terms: origin for terms, origin in candidates.items() if sum(bool(t.slot) for t in terms) == 2}
    first_seen = {pattern.text: pattern.round for pattern in before.patterns}
    patterns = [
        replace(p, round=first_seen.get(p.text, len(rounds)))
        for p in score_patterns(candidates, marks, background, lesson.many_answers, asked)
    ]
    subjects, answers = slot_kinds(marks)
    relation = replace(before, patterns=tuple(patterns), subjects=subjects, answers=answers, weights={})
    if patterns and options.filter:
        relation = with_weights(relation, lesson, marks, background, labelled)
    found = Matcher([relation], background.lexicon).score(background.analysis).confidence >= THRESHOLD
    this = {
        "round": len(rounds), "seeds": len(marks.seeds), "stated": len(np.unique(marks.statements[:, 0])),
        "patterns": len(patterns), **_check(relation, marks), "yield": int(found.sum()),
    }  # fmt: skip
    return replace(relation, report={"seeds": seed_findings(marks), "rounds": [*rounds, this]})


def _new_seeds(states: Sequence[Progress], background: Sample, number: int) -> list[list[Seed]]:
    """Sure facts about full names that have one answer, and that no other relation claims more strongly."""
    matcher = Matcher([state.relation for state in states], background.lexicon)
    scored = matcher.score(background.analysis)
    scored = scored[
        np.flatnonzero((scored.confidence >= SURE) & (background.symbols["kind"][scored.pairs["subject"]] != n.NP))
    ]
    # A seed teaches only if the corpus states it again, so the subjects most often spoken of come first.
    named = background.symbols[background.symbols["ref"]]
    words = background.analysis.tokens["word"].astype(np.int64)
    _, bearers, mentions = np.unique(
        words[named["first"]] << 31 ^ words[named["last"]], return_inverse=True, return_counts=True
    )
    scored = scored[np.lexsort((-scored.confidence, -mentions[bearers[scored.pairs["subject"]]]))]
    matches, kept = tabulate(scored, matcher, background.analysis, background.documents)
    pairs = scored.pairs[kept]
    found: list[dict[str, dict[str, int]]] = [defaultdict(dict) for _ in states]
    claimed = set()
    columns = (matches[name].to_pylist() for name in ("subject", "object", "head", "object_kind"))
    for pair, subject, answer, head, kind in zip(pairs, *columns, strict=True):
        if (place := (pair["subject"], pair["answer"])) not in claimed and (" " in subject or len(subject) > 6):
            answer = head or (answer.partition(",")[0] if kind == "place" else answer)
            found[pair["relation"]][subject].setdefault(answer, int(background.sentence_hashes[pair["answer"]]))
        claimed.add(place)
    new = []
    for state, facts in zip(states, found, strict=True):
        known = {seed.subject for seed in state.seeds}
        usable = [
            s for s, answers in facts.items() if s not in known and (len(answers) == 1 or state.lesson.many_answers)
        ]
        room = min(GROWTH * len(known), MOST_SEEDS - len(known))
        new.append(
            [Seed(s, tuple(facts[s]), (), number, next(iter(facts[s].values()))) for s in usable[: max(room, 0)]]
        )
    return new


def _only(passages: pa.Table, group: int | None) -> pa.Table:
    return passages.filter(pc.field("group") >= 0 if group is None else pc.field("group") == group)


def _verdict(before: Relation, after: Relation) -> str | None:
    """Why a round should be thrown away, if it should."""
    old, new = before.report["rounds"][-1], after.report["rounds"][-1]
    if new["precision"] < old["precision"] - DRIFT:
        return f"precision on the given seeds fell to {new['precision']}"
    return "the corpus seldom states the new seeds twice" if new["stated"] < (1 + LEAST_GAIN) * old["stated"] else None


def learn(
    lessons: Sequence[Lesson], gather: Callable[[Request], pa.Table], model: Model, options: LearningOptions
) -> list[Relation]:
    """`gather` makes one pass over the corpus; all lessons share each pass."""
    wanted = frozenset(key[0] for lesson in lessons for key in lesson.labels)
    passages = gather(
        Request(tuple(s for lesson in lessons for s in lesson.seeds), PASSAGES_PER_SEED, options.background, wanted)
    )
    background, labelled = Sample(_only(passages, BACKGROUND), model), Sample(_only(passages, LABELLED), model)
    passages = _only(passages, None)
    sample = Sample(passages, model)
    relations, growing = {}, []
    for lesson in lessons:
        blank = Relation(lesson.name, lesson.wordings, lesson.backward, lesson.many_answers, chunker=model.fingerprint)
        relations[lesson.name] = _learn_round(lesson, Marks(sample, lesson.seeds), background, labelled, blank, options)
        growing.append(Progress(lesson, lesson.seeds, relations[lesson.name]))
    for number in range(1, options.rounds + 1):
        found = (
            [(state, new) for state, new in zip(growing, _new_seeds(growing, background, number), strict=True) if new]
            if growing
            else []
        )
        if not found:
            break
        passages = pa.concat_tables(
            [passages, gather(Request(tuple(s for _, new in found for s in new), PASSAGES_PER_NEW_SEED))]
        )
        sample, growing = Sample(passages, model), []
        for state, new in found:
            seeds = (*state.seeds, *new)
            relation = _learn_round(state.lesson, Marks(sample, seeds), background, labelled, state.relation, options)
            if verdict := _verdict(state.relation, relation):
                relation = replace(
                    state.relation, report={**state.relation.report, "stopped": f"round {number}: {verdict}"}
                )
            else:
                growing.append(Progress(state.lesson, seeds, relation))
            relations[state.lesson.name] = relation
    return list(relations.values())
