"""Clusters as concepts: named by their members' classes, and written as rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
from scipy.sparse import csr_array

from harvest.taxonomy.committees import Clustering, cluster
from harvest.taxonomy.contexts import CONJOINED, Counts, template
from harvest.taxonomy.english import VAGUE
from harvest.taxonomy.rows import CONCEPT, INFERRED, MARK, MEMBER, SIMILAR, term_key
from harvest.taxonomy.tables import rows_of
from harvest.taxonomy.vectors import pmi_vectors
from harvest.text.model import Lexicon
from harvest.text.words import word_lists

FEWEST_CONTEXTS, MOST_TERMS = 12, 40_000
MOST_SHOWN, MOST_TEMPLATES = 12, 8
FEWEST_VOTES, LEAST_AGREEMENT, SURE_AGREEMENT = 3, 0.45, 0.6
CLOSE = 0.15  # the cosine from which a member is as sure as its concept's name
_NO_NAMES = VAGUE | set(word_lists()["abbreviation"])
MINOR_CLASS = 0.1  # a class with less than this share of the weight of a term's best one is passed over


@dataclass(frozen=True)
class Concept:
    """`agreement` is the share of the members with any class that have the class `name`, smoothed."""

    name: str | None
    agreement: float
    members: list[str]
    templates: list[str]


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


def concept_rows(
    terms: pa.Table, counts: Counts, facts: Iterable[tuple[str, str, float]], lexicon: Lexicon
) -> dict[str, pa.Table]:
    """The rows of each relation, from the TERMS, their contexts, and their `classes_of`."""
    terms = terms.sort_by("term")
    texts: list[str] = terms["text"].to_pylist()
    keys, classes = [term_key(text) for text in texts], _classes(facts)
    vectors, contexts, seen = pmi_vectors(counts, terms["term"].to_numpy())
    clustering = cluster(vectors)
    concepts = [
        Concept(*_name([keys[m] for m in members], classes), [texts[m] for m in members[:MOST_SHOWN]], templates)
        for members, templates in zip(
            _members(clustering), _templates(clustering.centroids, contexts, seen, lexicon), strict=True
        )
    ]
    rows: dict[str, list[dict[str, Any]]] = {CONCEPT: [], MEMBER: [], SIMILAR: [], INFERRED: []}
    rows[CONCEPT] = [{"entity": f"{MARK}{n}", "object": orjson.dumps(c).decode()} for n, c in enumerate(concepts)]
    for term, (text, key) in enumerate(zip(texts, keys, strict=True)):
        about = {"entity": MARK + key, "subject": text}
        near = zip(clustering.neighbours[term].tolist(), clustering.similarities[term].tolist(), strict=True)
        if similar := [(texts[other], round(cosine, 3)) for other, cosine in near if cosine and keys[other] != key]:
            rows[SIMILAR].append(about | {"object": orjson.dumps(similar).decode()})
        senses = zip(clustering.senses[term].tolist(), clustering.closeness[term].tolist(), strict=True)
        for rank, (number, cosine) in enumerate(sense for sense in senses if sense[0] >= 0):
            rows[MEMBER].append(
                about | {"object_key": f"{MARK}{number}", "confidence": round(cosine, 3), "place": rank}
            )
            concept = concepts[number]
            sure = round(concept.agreement * min(1, cosine / CLOSE), 3)
            if not rank and concept.name not in (None, key) and sure >= SURE_AGREEMENT and key not in classes:
                rows[INFERRED].append(
                    about | {"object": concept.name, "object_key": f"{MARK}{concept.name}", "confidence": sure}
                )
    return {relation: rows_of(relation, found) for relation, found in rows.items()}
