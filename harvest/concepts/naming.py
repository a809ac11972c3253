"""Clusters as concepts: named by their members' classes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from harvest.concepts.committees import Clustering, cluster
from harvest.concepts.contexts import CONJOINED, Counts, template
from harvest.concepts.vectors import pmi_vectors
from harvest.facts.forms import VAGUE
from harvest.facts.names import term_key
from harvest.records import Concept, Inference, Sense, Similar
from harvest.text.model import Lexicon
from harvest.text.words import word_lists

FEWEST_CONTEXTS, MOST_TERMS = 12, 40_000
MOST_SHOWN, MOST_TEMPLATES = 12, 8
FEWEST_VOTES, LEAST_AGREEMENT, SURE_AGREEMENT = 3, 0.45, 0.6
CLOSE = 0.15  # the cosine from which a member is as sure as its concept's name
_NO_NAMES = VAGUE | set(word_lists()["abbreviation"])
MINOR_CLASS = 0.1  # a class with less than this share of the weight of a term's best one is passed over


def _classes(facts: Iterable[tuple[str, str, float]]) -> dict[str, set[str]]:
    weights: dict[str, Counter[str]] = defaultdict(Counter)
    for key, name, weight in facts:
        if name not in _NO_NAMES:
            weights[key][name] += weight  # type: ignore[assignment]
    return {
        key: {name for name, weight in found.items() if weight >= MINOR_CLASS * max(found.values())}
        for key, found in weights.items()
    }


def _name(members: Sequence[str], classes: Mapping[str, set[str]]) -> tuple[str | None, float]:
    known = [classes[key] for key in members if key in classes]
    votes = Counter(name for names in known for name in names)
    name, count = min(votes.items(), key=lambda vote: (-vote[1], vote[0]), default=(None, 0))
    agreement = count / (len(known) + 1)
    return (name, round(agreement, 3)) if count >= FEWEST_VOTES and agreement >= LEAST_AGREEMENT else (None, 0)


def _members(clustering: Clustering) -> list[list[int]]:
    """Each committee, and then the other terms that are closest to it, the closest first."""
    members = [committee.tolist() for committee in clustering.committees]
    for term in np.argsort(-clustering.closeness[:, 0], kind="stable").tolist():
        if (first := clustering.senses[term, 0]) >= 0 and term not in clustering.committees[first]:
            members[first].append(term)
    return members


def _templates(centroids: csr_array, contexts: np.ndarray, seen: np.ndarray, lexicon: Lexicon) -> Iterator[list[str]]:
    """A centroid's strongest contexts, with a leaning to common ones. Conjunctions only repeat the members."""
    for start, end in pairwise(centroids.indptr):
        columns = centroids.indices[start:end]
        best = contexts[columns[np.argsort(-centroids.data[start:end] * np.log1p(seen[columns]), kind="stable")]]
        yield list(dict.fromkeys(template(c, lexicon) for c in best[best < CONJOINED][:MOST_TEMPLATES].tolist()))


def concept_records(
    terms: pa.Table, counts: Counts, facts: Iterable[tuple[str, str, float]], lexicon: Lexicon
) -> tuple[list[Concept], list[Sense], list[Similar], list[Inference]]:
    """From the TERMS, their contexts, and their `classes_of`."""
    terms = terms.sort_by("term")
    texts: list[str] = terms["text"].to_pylist()
    keys, classes = [term_key(text) for text in texts], _classes(facts)
    vectors, contexts, seen = pmi_vectors(counts, terms["term"].to_numpy())
    clustering = cluster(vectors)
    clusters = zip(_members(clustering), _templates(clustering.centroids, contexts, seen, lexicon), strict=True)
    concepts = [
        Concept(str(at), *_name([keys[m] for m in members], classes), [texts[m] for m in members[:MOST_SHOWN]], used)
        for at, (members, used) in enumerate(clusters)
    ]
    senses, similar, inferences = [], [], []
    for term, (text, key) in enumerate(zip(texts, keys, strict=True)):
        near = zip(clustering.neighbours[term].tolist(), clustering.similarities[term].tolist(), strict=True)
        if others := [[texts[other], round(cosine, 3)] for other, cosine in near if cosine and keys[other] != key]:
            similar.append(Similar(text, key, others))
        own = zip(clustering.senses[term].tolist(), clustering.closeness[term].tolist(), strict=True)
        for rank, (number, cosine) in enumerate(sense for sense in own if sense[0] >= 0):
            concept = concepts[number]
            senses.append(Sense(text, key, concept.id, rank, round(cosine, 3)))
            sure = round(concept.agreement * min(1, cosine / CLOSE), 3)
            if not rank and concept.name and concept.name != key and sure >= SURE_AGREEMENT and key not in classes:
                inferences.append(Inference(text, key, concept.name, sure))
    return concepts, senses, similar, inferences
