"""Rank the bearers of a name by a text, such as a topic or the paragraph that someone is reading."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from harvest.facts.forms import FUNCTION, IDLE, stem
from harvest.questions.entities import Bearer
from harvest.questions.plans import Plan, gathered
from harvest.records import Fact
from harvest.store.queries import Facts
from harvest.text.words import fold

LONGEST_CONTEXT = 2000  # characters
MOST_RANKED, MOST_FACTS, MOST_MENTIONS, SENTENCES_PER_FACT, WEAKEST = 16, 24, 8, 2, 0.2
PRIOR, QUALIFIER, IN_FACT = 0.15, 2.0, 1.5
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
    return (
        dict.fromkeys(_words(sentences), 1.0)
        | dict.fromkeys(_words(text for fact in facts for text in (fact.subject, fact.phrase)), IN_FACT)
        | dict.fromkeys(_words([bearer.entity.qualifier]), QUALIFIER)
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
    vocabularies = yield from gathered(
        range(len(ranked)), lambda i: [_vocabulary(ranked[i], [*rows[2 * i], *rows[2 * i + 1]])]
    )
    said = _words([context[:LONGEST_CONTEXT]])
    shared = Counter(word for vocabulary in vocabularies for word in said & vocabulary.keys())

    def score(bearer: Bearer, vocabulary: dict[str, float]) -> float:
        found = sum(vocabulary[word] * math.log(len(ranked) / shared[word]) for word in said & vocabulary.keys())
        return found / (len(vocabulary) + 10) ** 0.5 * 5 + PRIOR * math.log(bearer.odds)

    scores = list(map(score, ranked, vocabularies))
    return [*(ranked[i] for i in sorted(range(len(ranked)), key=lambda i: -scores[i])), *bearers[MOST_RANKED:]]
