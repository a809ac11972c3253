"""Rank the bearers of a name by a text, such as a topic or the paragraph that someone is reading."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from harvest.facts.forms import FUNCTION, IDLE, stem
from harvest.facts.names import name_key
from harvest.questions.entities import EXACT, Bearer, full_name
from harvest.questions.plans import Plan, gathered, together
from harvest.records import Fact
from harvest.store.queries import Facts
from harvest.text.words import fold

LONGEST_CONTEXT = 2000  # characters
MOST_RANKED, MOST_FACTS, MOST_MENTIONS, SENTENCES_PER_FACT, WEAKEST = 16, 24, 8, 3, 0.2
QUALIFIER = 4.0  # what a word of a bearer's qualifier counts for, against one of its sentences
# What is left of a bearer's score if it has no page, and if the name is not its own. Such mentions are often misplaced.
NO_PAGE, OTHER_NAME = 0.2, 0.25
OWN_PAGE, PRIOR = 0.4, 0.002  # added for a page under the name, and for each unit of log odds
ON_ITS_PAGE = 3.0  # added for each name of the context that the bearer's page says something about
MOST_NAMES, FACTS_PER_NAME = 10, 5
SMOOTHING = 4  # bearers and words, imagined beside the real ones
_WORD = re.compile(r"[^\W_]{3,}")
_NAME = re.compile(r"(?<=[^.] )[A-Z][\w-]+(?: [A-Z][\w-]+){0,3}")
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


def _vocabularies(bearers: Sequence[Bearer]) -> Plan[list[dict[str, float]]]:
    rows = yield [
        query
        for bearer in bearers
        for query in (
            Facts(entities=bearer.ids, least_confidence=WEAKEST, limit=MOST_FACTS),
            Facts(object_entities=bearer.ids, limit=MOST_MENTIONS),
        )
    ]
    vocabularies = []
    for bearer, own, mentions in zip(bearers, rows[::2], rows[1::2], strict=True):
        vocabularies.append(_vocabulary(bearer, [*own, *mentions]))
        yield ()
    return vocabularies


def _titles(context: str, own_key: str) -> Plan[Counter[str]]:
    """For each page, how many of the context's other names it states a fact about. Long names are the more telling."""
    keys = sorted(set(map(name_key, _NAME.findall(context))) - {own_key}, key=lambda key: (-len(key), key))
    rows = yield [Facts(entities=[key], least_confidence=WEAKEST, limit=FACTS_PER_NAME) for key in keys[:MOST_NAMES]]
    return Counter((yield from gathered(rows, lambda facts: {i["title"] for f in facts for i in f.evidence[:2]})))


def in_context(bearers: Sequence[Bearer], context: str) -> Plan[list[Bearer]]:
    """A word of the context counts for a bearer whose sentences hold it, and the more so the fewer others' do."""
    ranked, context = bearers[:MOST_RANKED], context[:LONGEST_CONTEXT]
    parts: list[Plan[Any]] = [_vocabularies(ranked), _titles(context, ranked[0].entity.key)]
    vocabularies, titles = yield from together(parts)
    said = _words([context]) - set.intersection(*(_words([each.entity.name]) for each in ranked))
    shared = Counter(word for vocabulary in vocabularies for word in said & vocabulary.keys())

    def score(bearer: Bearer, vocabulary: dict[str, float]) -> float:
        words, has_page, is_exact = sorted(said & vocabulary.keys()), bearer.entity.has_page, bearer.fit == EXACT
        found = sum(vocabulary[word] * math.log((len(ranked) + SMOOTHING) / shared[word]) for word in words)
        found *= (1 if has_page else NO_PAGE) * (1 if is_exact else OTHER_NAME) / math.sqrt(len(vocabulary) + SMOOTHING)
        found += ON_ITS_PAGE * has_page * titles[full_name(bearer.entity)]
        return found + OWN_PAGE * (has_page and is_exact) + PRIOR * math.log(bearer.odds)

    scores = list(map(score, ranked, vocabularies)) if shared or titles else [0.0] * len(ranked)
    return [*(ranked[i] for i in sorted(range(len(ranked)), key=lambda i: -scores[i])), *bearers[MOST_RANKED:]]
