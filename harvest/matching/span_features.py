"""What the model of a taught relation sees of a pair of spans."""

from collections.abc import Sequence

import numpy as np

from harvest.matching.routes import AFTER, BEFORE, GOVERNOR, LONGEST_ROUTE, VERB, distances, saturated
from harvest.matching.slots import SIDES
from harvest.matching.span_weights import ABSENT, ORDERS, Features, name_key, vectors_of
from harvest.matching.words import Words
from harvest.text import notation as n
from harvest.text.model import Lexicon

UNLIKE, ALIKE = 0.45, 0.85  # cosines that count as no likeness and as full likeness
AROUND = {"before": BEFORE, "after": AFTER, "governor": GOVERNOR, "verb": VERB}
CONTENT = np.isin(np.arange(len(n.KINDS)), (n.VERB, n.PARTICIPLE, n.GERUND, n.NP, n.ADJ))


def likeness_to(listed: Sequence[str], lexicon: Lexicon) -> np.ndarray:
    """From 0 to 1, how like the nearest of these words each entry of the lexicon is."""
    vectors = vectors_of(lexicon)
    cosines = (vectors @ vectors[[0, *map(lexicon.entry, listed)]].T).max(1)
    return np.asarray(np.clip((cosines - UNLIKE) / (ALIKE - UNLIKE), 0, 1))


def _keyed(name: str, values: np.ndarray, where: np.ndarray | bool = True) -> np.ndarray:
    return np.where(where, name_key(name) | values.astype(np.int64), ABSENT)


def _by_order(name: str, order: np.ndarray, values: np.ndarray, where: np.ndarray | bool = True) -> np.ndarray:
    names = np.array([name_key(f"{each}.{name}") for each in ORDERS])
    return np.where(where, names[order] | values.astype(np.int64), ABSENT)


def _signs(records: np.ndarray) -> np.ndarray:
    """Each word, or its kind if it is part of a name, date or number."""
    return np.where((records["kind"] >= n.NUMBER) & (records["kind"] != n.NP), records["kind"], records["word"])


def describe_pairs(pairs: np.ndarray, routes: np.ndarray, words: Words, asked: np.ndarray) -> Features:
    """`asked` is each lexicon entry's likeness to the words of the relation's question."""
    analysis, order, places = words.analysis, routes["order"], routes["words"]
    route, length = words.records.take(places), np.minimum(routes["length"], LONGEST_ROUTE)
    ends = np.stack([route[:, 0], route[np.arange(len(route)), np.maximum(length - 1, 0)]])
    kinds = np.where(ends["kind"] <= n.AUX, np.minimum(ends["kind"], n.VERB), ends["kind"])
    keys = [
        _keyed("order", order), _by_order("length", order, length), _by_order("path", order, routes["way"]),
        *_by_order("word", order, _signs(route).T, places.T > 0),
        *(_by_order(name, order, sign, length > 0) for name, sign in zip(("first", "last"), _signs(ends), strict=True)),
        *(_by_order(f"{end}.kind", order, kind, length > 0) for end, kind in zip(("first", "last"), kinds, strict=True)),
    ]  # fmt: skip
    entries = route["entry"] * CONTENT[route["kind"]]
    measures = {
        "bias": np.ones(len(pairs)),
        "distance": np.log1p(distances(pairs)),
        "route": np.log1p(routes["length"]),
        **{name: np.minimum(routes[name], 3) for name in ("verbs", "marks", "chunks")},
        "question": asked[entries].max(1),
    }
    nearby = np.zeros(len(pairs))
    for side, name in enumerate(SIDES):
        host, places = words.hosts(pairs["last"][:, side]), routes["around"][:, side]
        named, around = analysis.symbols.take(host["ref"]), words.records.take(places)
        signs, is_topic = _signs(around), analysis.sentences["number"][named["sentence"]] == 0
        keys += [_by_order(f"{name}.{part}", order, signs[:, AROUND[part]]) for part in ("before", "after")]
        keys += [_keyed(f"{name}.{part}", signs[:, at], places[:, at] > 0) for part, at in AROUND.items()]
        keys += [_by_order(f"{name}.role", order, host["role"]), _keyed(f"{name}.way", host["way"])]
        keys += [_keyed(f"{name}.topic", is_topic | (named["way"] == n.BY_LEAD))]
        nearby = np.maximum(nearby, asked[around["entry"] * CONTENT[around["kind"]]].max(1))
        measures |= {name: saturated(pairs["score"][:, side]), f"{name}.rivals": routes["rivals"][:, side]}
    keys.append(_keyed("sentence", np.minimum(analysis.sentences["number"][host["sentence"]], 3)))
    measures["question.nearby"] = np.maximum(nearby, measures["question"])
    bags = {f"{name}.vector": entries * (order == number)[:, None] for number, name in enumerate(ORDERS)}
    return Features(np.array(keys), measures, bags | {"vector": entries})
