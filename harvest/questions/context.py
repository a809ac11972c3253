"""Rank the bearers of a name by a text, such as a topic or the paragraph that someone is reading."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from harvest.facts.forms import FUNCTION, IDLE, stem
from harvest.questions.entities import EXACT, Bearer
from harvest.questions.plans import Plan
from harvest.records import Fact
from harvest.store.queries import Facts
from harvest.text.words import fold

LONGEST_CONTEXT = 2000  # characters
MOST_RANKED, MOST_FACTS, MOST_MENTIONS, SENTENCES_PER_FACT, WEAKEST = 16, 24, 8, 3, 0.2
QUALIFIER = 6.0  # what a word of a bearer's qualifier counts for, against one of its sentences
# What is left of a bearer's score if it has no page, and if the name is not its own. Such mentions are often misplaced.
NO_PAGE, OTHER_NAME = 0.2, 0.25
OWN_PAGE, PRIOR = 0.13, 0.002  # added for a page under the name, and for each unit of log odds
SMOOTHING = 4  # bearers and words, imagined beside the real ones
_WORD = re.compile(r"[^\W_]{3,}")
_EMPTY = FUNCTION | IDLE
_ENDING = re.compile(r"(?<=...)(?:er|or|ist|ian|al|ic|y)$")


@lru_cache(1 << 15)
def _root(word: str) -> str:
    """What "boxer" and "boxing" share."""
    return _ENDING.sub("", stem(word))[:6]


def _words(texts: Iterable[str]) -> set[str]:
    return {_root(word) for word in _WORD.findall(fold(" ".join(texts))) if word not in _EMPTY}


def _vocabulary(bearer: Bearer, facts: Sequence[Fact]) -> dict[str, float]:
    """The words that go with a bearer, each with how telling its place is."""
    sentences = {item["sentence"] for fact in facts for item in fact.evidence[:SENTENCES_PER_FACT]}
    return dict.fromkeys(_words(sentences | {fact.subject for fact in facts}), 1.0) | dict.fromkeys(
        _words([bearer.entity.qualifier]), QUALIFIER
    )


def in_context(bearers: Sequence[Bearer], context: str) -> Plan[list[Bearer]]:
    """A word of the context counts for a bearer whose sentences hold it, and the more so the fewer others' do."""
    ranked = bearers[:MOST_RANKED]
    rows = yield [
        query
        for bearer in ranked
        for query in (
            Facts(entities=bearer.ids, least_confidence=WEAKEST, limit=MOST_FACTS),
            Facts(object_entities=bearer.ids, limit=MOST_MENTIONS),
        )
    ]
    vocabularies = []
    for bearer, own, mentions in zip(ranked, rows[::2], rows[1::2], strict=True):
        vocabularies.append(_vocabulary(bearer, [*own, *mentions]))
        yield ()
    said = _words([context[:LONGEST_CONTEXT]]) - set.intersection(*(_words([each.entity.name]) for each in ranked))
    shared = Counter(word for vocabulary in vocabularies for word in said & vocabulary.keys())

    def score(bearer: Bearer, vocabulary: dict[str, float]) -> float:
        words, has_page, is_exact = sorted(said & vocabulary.keys()), bearer.entity.has_page, bearer.fit == EXACT
        found = sum(vocabulary[word] * math.log((len(ranked) + SMOOTHING) / shared[word]) for word in words)
        found *= (1 if has_page else NO_PAGE) * (1 if is_exact else OTHER_NAME) / math.sqrt(len(vocabulary) + SMOOTHING)
        return found + OWN_PAGE * (has_page and is_exact) + PRIOR * math.log(bearer.odds)

    scores = list(map(score, ranked, vocabularies)) if shared else [0.0] * len(ranked)
    return [*(ranked[i] for i in sorted(range(len(ranked)), key=lambda i: -scores[i])), *bearers[MOST_RANKED:]]
