from collections import Counter
from graphlib import TopologicalSorter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from harvest.concepts.committees import TOO_SIMILAR, cluster
from harvest.concepts.contexts import Counts
from harvest.concepts.vectors import nearest, pmi_vectors, unit
from harvest.taxonomy.classes import Census, Example, Link, taxonomy_of

SURE = Example(0.9, 0, 0, "")
names = st.sampled_from(["ant", "bee", "cow", "doe", "eel", "fox"])


@given(st.dictionaries(st.tuples(names, names), st.floats(0.3, 9)))
def test_the_taxonomy_has_no_cycle(weights):
    links = {pair: Link(weight, SURE) for pair, weight in weights.items()}
    graph = TopologicalSorter()
    for kind, parent, *_ in taxonomy_of(Census(links=links))[1]:
        graph.add(kind, parent)
    graph.prepare()


def test_the_weaker_link_of_a_cycle_goes():
    links = {("car", "vehicle"): Link(5, SURE), ("vehicle", "car"): Link(1, SURE)}
    assert [link[:2] for link in taxonomy_of(Census(links=links))[1]] == [("car", "vehicle")]


@given(st.lists(st.dictionaries(st.integers(0, 2**63 - 1) | st.integers(0, 5), st.integers(1, 99))))
def test_merged_counts_are_sums(parts):
    merged = Counts.merge([Counts(np.array(list(p), np.uint64), np.array(list(p.values()), np.int32)) for p in parts])
    assert dict(zip(merged.pairs.tolist(), merged.counts.tolist(), strict=True)) == sum(map(Counter, parts), Counter())


def test_pmi_is_discounted_as_in_the_paper():
    seen = np.random.default_rng(0).integers(1, 30, (6, 5))
    pairs = np.array([term << 32 | context for term in range(6) for context in range(5)], np.uint64)
    vectors, *_ = pmi_vectors(Counts(pairs, seen.ravel()), np.arange(6, dtype=np.uint32))
    of_term, of_context = seen.sum(1, keepdims=True), seen.sum(0, keepdims=True)
    rarer = np.minimum(of_term, of_context)
    naive = (np.log(seen * seen.sum() / of_term / of_context) * seen / (seen + 1) * rarer / (rarer + 1)).clip(0)
    assert np.allclose(vectors.toarray(), naive / np.linalg.norm(naive, axis=1, keepdims=True), atol=1e-5)


def test_nearest_agrees_with_all_pairs():
    chance = np.random.default_rng(1)
    vectors = unit(csr_array(chance.random((60, 80)) * (chance.random((60, 80)) < 0.2)))
    assert np.allclose(nearest(vectors, vectors, 5)[1], -np.sort(-(vectors @ vectors.T).toarray())[:, :5], atol=1e-5)


def test_planted_clusters_are_found_and_a_mixed_term_joins_both():
    dense = np.kron(np.eye(3), np.ones((15, 20))) * np.random.default_rng(2).uniform(0.5, 1, (45, 60))
    found = cluster(unit(csr_array(np.vstack([dense, dense[0] + 0.5 * dense[20]]))))
    firsts = found.senses[:45, 0].reshape(3, 15)
    assert (firsts == firsts[:, :1]).all()
    assert found.senses[45].tolist() == [firsts[0, 0], firsts[1, 0], -1, -1]
    assert np.triu((found.centroids @ found.centroids.T).toarray(), 1).max() < TOO_SIMILAR


def test_no_terms_give_no_clusters():
    assert cluster(pmi_vectors(Counts.merge([]), np.zeros(0, np.uint32))[0]).committees == []
