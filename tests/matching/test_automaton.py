import random

import numpy as np
import pytest
from numba import njit

from harvest.matching.automaton import Automaton
from harvest.relations.pattern import GAP, LONGEST_GAP, PatternError, Term, parse_pattern
from harvest.text import notation as n
from harvest.text.table import look_up, make_table

WORDS = {"in": n.PREP, "of": n.PREP, ",": n.WORD, "born": n.VERB, "old": n.ADJ}
NOUNS = ("poet", "river")
PIECES = (*WORDS, "NAME", "NP", "NP:poet", "NP:river", "DATE", "PREP", "VERB", "*", "*", "*", "|")


def random_view(rng: random.Random, lexicon) -> np.ndarray:
    def element() -> tuple:
        word, kind = rng.choice(list(WORDS.items()))
        if rng.random() < 0.55:
            word, kind = rng.choice(NOUNS), rng.choice((n.NP, n.NP, n.NAME, n.PERSON, n.PLACE, n.DATE, n.BOUNDARY))
        other = rng.choice(NOUNS) if kind == n.NP else word
        return 0, lexicon.lemma(word), lexicon.lemma(other), kind, kind == n.PERSON and rng.random() < 0.3

    edge = (0, 0, 0, n.BOUNDARY, 0)
    view = np.zeros(152, n.ELEMENT)
    view[["symbol", "word", "other", "kind", "inserted"]] = [edge, *(element() for _ in range(150)), edge]
    view["barrier"][::7] = view["kind"][::7] == n.NP
    return view


def random_pattern(rng: random.Random) -> tuple[Term, ...]:
    while True:
        pieces = rng.choices(PIECES, k=rng.randint(0, 4))
        for slot in rng.sample(["NAME", "ANSWER"], rng.randint(1, 2)):
            pieces.insert(rng.randint(0, len(pieces)), f"<{slot}{rng.choice(('', '', ':NP', ':DATE'))}>")
        try:
            return parse_pattern(" ".join(pieces))
        except PatternError:
            continue


def fits(term: Term, element: np.void, lexicon) -> bool:
    kind = "NAME" if n.NAME <= element["kind"] <= n.ORG else n.KINDS[element["kind"]].replace("BOUNDARY", "|")
    if not term.kind:
        return element["kind"] < n.NUMBER and element["word"] == lexicon.lemma(term.word)
    return kind == term.kind and (not term.word or lexicon.lemma(term.word) in (element["word"], element["other"]))


def naive(terms: tuple[Term, ...], view: np.ndarray, lexicon) -> list[list[int]]:
    """Every way to match, as the position of each term that is no gap."""
    skippable = ~np.isin(view["kind"], (n.VERB, n.BOUNDARY)) & (view["inserted"] == 0) & (view["barrier"] == 0)
    ways, reach = [[]], 0
    for term in terms:
        if term.kind == GAP:
            reach = LONGEST_GAP
            continue
        ways = [
            [*way, at]
            for way in ways
            for at in (range(way[-1] + 1, min(way[-1] + reach + 2, len(view))) if way else range(len(view)))
            if (not way or skippable[way[-1] + 1 : at].all()) and fits(term, view[at], lexicon)
        ]
        reach = 0
    return ways


@pytest.mark.parametrize("seed", range(10))
def test_hits_are_those_of_trying_each_pattern_everywhere(model, seed):
    rng = random.Random(seed)
    patterns, view = [random_pattern(rng) for _ in range(60)], random_view(rng, model.lexicon)
    hits = Automaton(patterns, model.lexicon).find(view)
    assert len(hits) > 100
    for number, terms in enumerate(patterns):
        slots = [term.slot for term in terms if term.kind != GAP]
        ways = [dict(zip(slots, way, strict=True)) for way in naive(terms, view, model.lexicon)]
        expected = {(way.get("NAME", 0), way.get("ANSWER", 0)) for way in ways}
        found = set(hits[hits["pattern"] == number][["subject", "answer"]].tolist())
        if Term(GAP) not in terms:
            assert found == expected, terms
        else:  # a gap takes as little as it can, so it gives only some of the ways
            assert found <= expected, terms
            assert bool(found) == bool(expected) or terms.count(Term(GAP)) > 1, terms


def test_more_words_than_there_are_code_points_below_the_surrogates(model):
    words = [f"w{number}x" for number in range(60_000)]
    automaton = Automaton([(Term("NAME", slot="NAME"), Term(word=word)) for word in words], model.lexicon)
    for number in (0, 55_263, 55_264, 57_000, 59_999):
        view = np.zeros(4, n.ELEMENT)
        view["kind"], view["word"][2] = (n.BOUNDARY, n.NAME, n.WORD, n.BOUNDARY), n.word_hash(words[number])
        assert automaton.find(view).tolist() == [(number, 1, 0, n.STATED)]


@njit
def get(table, key):
    return look_up(table, key)


@pytest.mark.parametrize("size", [0, 1, 7, 8, 1000])
def test_the_table_is_a_dictionary(size):
    rng = random.Random(size)
    values = {rng.randint(1, 2**63 - 1) * rng.choice((1, -1)): rng.random() for _ in range(size)}
    table = make_table(values)
    assert {key: get(table, key) for key in values} == values
    assert get(table, 12345) == 0
