"""What the model of a taught relation sees of a pair of spans."""

from collections.abc import Sequence

import numpy as np

from harvest.matching.routes import AFTER, BEFORE, DIRECT, GOVERNOR, LONGEST_ROUTE, VERB, distances, saturated
from harvest.matching.slots import SIDES, rarities
from harvest.matching.span_weights import ABSENT, ORDERS, Features, name_key, vectors_of
from harvest.matching.words import AT_CHUNK, Words
from harvest.text import notation as n
from harvest.text.model import Lexicon

UNLIKE, ALIKE = 0.45, 0.85  # cosines that count as no likeness and as full likeness
AROUND = {"before": BEFORE, "after": AFTER, "governor": GOVERNOR, "verb": VERB}
CONTENT = np.isin(np.arange(len(n.KINDS)), (n.VERB, n.PARTICIPLE, n.GERUND, n.NP, n.ADJ))
SENSES = ("forward", "backward")  # the order of the slots once a passive is turned round
BY = n.word_hash("by")

Part = tuple[list[np.ndarray], dict[str, np.ndarray]]  # keys and measures


def likeness_to(listed: Sequence[str], lexicon: Lexicon) -> np.ndarray:
    """From 0 to 1, how like the nearest of these words each entry of the lexicon is."""
    vectors = vectors_of(lexicon)
    cosines = (vectors @ vectors[[0, *map(lexicon.entry, listed)]].T).max(1)
    return np.asarray(np.clip((cosines - UNLIKE) / (ALIKE - UNLIKE), 0, 1))


def _heads(words: Words, lasts: np.ndarray) -> np.ndarray:
    """The last word of each span, or of the name that it stands for."""
    symbols, hosts = words.analysis.symbols, words["symbol"][lasts]
    stands_in = (symbols["way"][hosts] != n.ITSELF) & (words["closes"][lasts] == AT_CHUNK)
    return np.where(stands_in, words.of_token[symbols["last"][symbols["ref"][hosts]] + 1] - 1, lasts)


def _keyed(name: str, values: np.ndarray, where: np.ndarray | bool = True) -> np.ndarray:
    return np.where(where, name_key(name) | values.astype(np.int64), ABSENT)


def _by_order(
    name: str, order: np.ndarray, values: np.ndarray, where: np.ndarray | bool = True, orders: Sequence[str] = ORDERS
) -> np.ndarray:
    names = np.array([name_key(f"{each}.{name}") for each in orders])
    return np.where(where, names[order] | values.astype(np.int64), ABSENT)


def _signs(records: np.ndarray) -> np.ndarray:
    """Each word, or its kind if it is part of a name, date or number."""
    return np.where((records["kind"] >= n.NUMBER) & (records["kind"] != n.NP), records["kind"], records["word"])


def _describe_routes(routes: np.ndarray, words: Words, asked: np.ndarray) -> tuple[Part, dict[str, np.ndarray]]:
    """Also gives the bags of each route's nouns, verbs and adjectives."""
    order, places, length = routes["order"], routes["words"], np.minimum(routes["length"], LONGEST_ROUTE)
    route = words.records.take(places)
    first, (last, second_last) = route[:, 0], route[np.arange(len(route)), np.maximum(length - [[1], [2]], 0)]
    entries = route["entry"] * CONTENT[route["kind"]]
    # "A caused by B" says what "B causes A" does, and "A based in B" what "B-based A" does.
    sense = order ^ ((last["word"] == BY) | ((last["kind"] == n.PREP) & (second_last["kind"] == n.PARTICIPLE)))
    keys = [
        _keyed("order", order), _by_order("length", order, length), _by_order("path", order, routes["way"]),
        *_by_order("word", order, _signs(route).T, places.T > 0),
        *_by_order("word", sense, route["word"].T, entries.T > 0, SENSES),
    ]  # fmt: skip
    for name, end in (("first", first), ("last", last)):
        kind = np.where(end["kind"] <= n.AUX, np.minimum(end["kind"], n.VERB), end["kind"])
        keys += [_by_order(name, order, _signs(end), length > 0), _by_order(f"{name}.kind", order, kind, length > 0)]
    question = asked[entries].max(1)
    measures = {
        "route": np.log1p(routes["length"]),
        **{name: np.minimum(routes[name], 3) for name in ("verbs", "marks", "chunks")},
        "conjunctions": (route["kind"] == n.CONJ).sum(1),
        "prepositions": np.maximum((route["kind"] == n.PREP).sum(1) - 1, 0),
        "ends_loosely": (length > 0) & ((last["kind"] == n.CONJ) | (last["kind"] == n.WORD)),
        "question": question,
        **{f"{name}.question": question * (sense == k) for k, name in enumerate(SENSES)},
    }
    bags = {f"{name}.vector": entries * (sense == k)[:, None] for k, name in enumerate(SENSES)}
    return (keys, measures), bags | {"vector": entries}


def _describe_slots(pairs: np.ndarray, routes: np.ndarray, side: int, words: Words, lexicon: Lexicon) -> Part:
    """A slot's model sets its spans against random ones. Here they meet those that stand in the same constructions."""
    name, first, last, order = SIDES[side], pairs["first"][:, side], pairs["last"][:, side], routes["order"]
    host, own, head = words.hosts(last), words.records.take(last), words.records.take(_heads(words, last))
    named, places = words.analysis.symbols.take(host["ref"]), routes["around"][:, side]
    around, is_direct = words.records.take(places), routes["way"] == DIRECT
    signs, is_title = _signs(around), words.analysis.sentences["number"][named["sentence"]] == 0
    following = words["word"].take(last + 1, mode="clip")
    values = {
        "head": head["word"], "ending": head["ending"], "kind": named["kind"], "gender": named["gender"],
        "length": np.minimum(last - first, 3), "opens": words["opens"][first], "closes": own["closes"],
        "usual": lexicon.entries["usual"][head["entry"]], "way": host["way"],
        "topic": is_title | (named["way"] == n.BY_LEAD),
    }  # fmt: skip
    keys = [
        *(_keyed(f"{name}.{part}", each) for part, each in values.items()),
        *(_keyed(f"{name}.{part}", signs[:, at], places[:, at] > 0) for part, at in AROUND.items()),
        *(_by_order(f"{name}.{part}", order, signs[:, AROUND[part]]) for part in ("before", "after")),
        _by_order(f"{name}.role", order, host["role"]),
    ]
    measures = {
        "rivals": routes["rivals"][:, side],
        "rarity": rarities(lexicon)[head["entry"]],
        "possessive": (host["flags"] & n.POSSESSIVE != 0) | (following == n.GENITIVE) | (following == n.APOSTROPHE),
        "continued": following == n.OF,
        "listed_later": (own["list"] > 0) & (words["symbol"][own["list"]] != own["symbol"]),
        "in_phrase": is_direct & (order == side) & (around["kind"][:, BEFORE] == n.PREP),
        "opens_clause": is_direct & (order != side) & (host["role"] == n.SUBJECT),
    }
    return keys, {name: saturated(pairs["score"][:, side])} | {f"{name}.{part}": m for part, m in measures.items()}


def describe_pairs(
    pairs: np.ndarray, routes: np.ndarray, words: Words, lexicon: Lexicon, asked: np.ndarray
) -> Features:
    """`asked` is each lexicon entry's likeness to the words of the relation's question."""
    (keys, measures), bags = _describe_routes(routes, words, asked)
    for side in range(2):
        more_keys, more_measures = _describe_slots(pairs, routes, side, words, lexicon)
        keys, measures = keys + more_keys, measures | more_measures
    (subject, answer), analysis = words.records.take(pairs["last"].T), words.analysis
    around = routes["around"].reshape(-1, 2 * routes.dtype["around"].shape[1])
    nearby = asked[words["entry"][around] * CONTENT[words["kind"][around]]].max(1)
    number = analysis.sentences["number"][analysis.symbols["sentence"][answer["symbol"]]]
    measures |= {
        "bias": np.ones(len(pairs)),
        "distance": np.log1p(distances(pairs)),
        "question.nearby": np.maximum(nearby, measures["question"]),
        "one_list": (subject["list"] == answer["list"]) & (subject["list"] > 0),
        "one_chunk": (subject["symbol"] == answer["symbol"]) & (routes["length"] == 0),
        "one_head": subject["word"] == answer["word"],
    }
    return Features(np.array([*keys, _keyed("sentence", np.minimum(number, 3))]), measures, bags)
