"""New seeds from what a relation is sure of."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from harvest.learning.sample import Marks, Sample
from harvest.matching.matcher import Matcher
from harvest.matching.matches import tabulate
from harvest.relations.lesson import Seed
from harvest.relations.relation import Relation
from harvest.text import notation as n

SURE = 0.75  # the confidence that makes a fact a seed
GROWTH = 30  # new seeds in a round, at most, for each that there is
MOST_SEEDS = 4000


def _room(marks: Marks) -> Counter[str]:
    """How many new seeds each kind of subject may have: kinds keep the shares that they have among the given seeds."""
    kinds: dict[int, Counter[int]] = {}
    for seed, kind in zip(
        marks.statements[:, 0].tolist(), marks.sample.view["kind"][marks.statements[:, 1]].tolist(), strict=True
    ):
        if not marks.seeds[seed].round:
            kinds.setdefault(seed, Counter())[kind] += 1
    shares = Counter(n.KINDS[counts.most_common(1)[0][0]].lower() for counts in kinds.values())
    room = min(GROWTH * len(marks.seeds), MOST_SEEDS - len(marks.seeds))
    return Counter({kind: room * count // len(kinds) for kind, count in shares.items() if count > 1})


def new_seeds(
    relations: Sequence[Relation], marks: Sequence[Marks], background: Sample, number: int
) -> list[list[Seed]]:
    """For each relation, sure facts that have no rival answer and that no other relation claims more strongly."""
    matcher = Matcher(relations, background.lexicon)
    scored = matcher.score(background.analysis)
    scored = scored[np.flatnonzero(scored.confidence >= SURE)]
    # A seed teaches only if the corpus states it again, so the subjects most often spoken of come first.
    named = background.symbols[background.symbols["ref"]]
    words = background.analysis.tokens["word"].astype(np.int64)
    spellings = words[named["first"]] << 31 ^ words[named["last"]]
    _, bearers, mentions = np.unique(spellings, return_inverse=True, return_counts=True)
    scored = scored[np.lexsort((-scored.confidence, -mentions[bearers[scored.pairs["subject"]]]))]
    matches, kept = tabulate(scored, matcher, background.analysis, background.documents)
    found: list[dict[str, dict[str, int]]] = [{} for _ in relations]
    rooms, known = [_room(each) for each in marks], [{seed.subject for seed in each.seeds} for each in marks]
    claimed = set()
    columns = (matches[name].to_pylist() for name in ("subject", "subject_kind", "object", "head", "object_kind"))
    places = scored.pairs[["relation", "subject", "answer"]][kept].tolist()
    for (relation, *place), subject, kind, answer, head, answer_kind in zip(places, *columns, strict=True):
        # One word is a whole name only if it is a page's topic.
        is_whole = (" " in subject and kind != "np") or named["sentence"][place[0]] != background.symbols["sentence"][
            place[0]
        ]
        is_new = subject not in found[relation]
        if (
            tuple(place) not in claimed
            and subject not in known[relation]
            and (not is_new or ((is_whole or kind == "np") and rooms[relation][kind] > 0))
        ):
            rooms[relation][kind] -= is_new
            answer = head or (answer.partition(",")[0] if answer_kind == "place" else answer)
            found[relation].setdefault(subject, {}).setdefault(answer, int(background.sentence_hashes[place[1]]))
        claimed.add(tuple(place))
    return [
        [
            Seed(subject, tuple(answers), (), number, next(iter(answers.values())))
            for subject, answers in facts.items()
            if len(answers) == 1 or relation.many_answers
        ]
        for relation, facts in zip(relations, found, strict=True)
    ]
