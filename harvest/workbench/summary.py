"""The last run of a store, for anyone who can ask it questions: so without the paths of its inputs."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from harvest.kb.extras import EXTRAS
from harvest.questions.answering import Answerer
from harvest.questions.entities import full_name
from harvest.relations.relation import THRESHOLD
from harvest.store.corrected import fact_counts
from harvest.store.queries import Entities, Facts
from harvest.workbench.correcting import corrections_of
from harvest.workbench.labels import labels_of, summarise

MOST_EXAMPLES, CANDIDATES = 6, 20


def _examples(answerer: Answerer, counts: dict[str, int]) -> Iterator[str]:
    """A question for each relation, a taught one first, about a subject that is well attested."""
    order = sorted((r for r in answerer.catalogue.relations if counts.get(r.name)), key=lambda r: -counts[r.name])
    taught = [relation for relation in order if relation.name in answerer.declared.taught]
    for relation in (*taught[:1], *(r for r in order if r.name not in answerer.declared.taught), *taught[1:]):
        [facts] = answerer.store.fetch([Facts(relations=[relation.name], limit=CANDIDATES)])
        subjects = [fact.entity for fact in sorted(facts, key=lambda fact: -fact.support)[:1]]
        for entity in answerer.store.fetch([Entities(ids=subjects)])[0]:
            yield from filter(None, [answerer.declared.question(relation.name, full_name(entity), entity.kind)])


def summarise_run(answerer: Answerer) -> dict[str, Any]:
    manifest = answerer.catalogue.manifest
    read, counts = manifest["read"], fact_counts(answerer.store)
    wordings = {
        r.name: wording for r in answerer.catalogue.relations if (wording := answerer.declared.question(r.name))
    }
    return {
        **{name: manifest[name] for name in ("version", "matches", "seconds")},
        "facts": counts,
        **{name: read[name] for name in ("documents", "text_bytes", "skipped")},
        "built": [extra for extra in EXTRAS if extra in manifest.get("knowledge", ())],
        "files": len(manifest["inputs"]),
        "damaged": len(read["damaged"]),
        "wordings": wordings,
        "examples": list(islice(_examples(answerer, counts), MOST_EXAMPLES)),
        "threshold": THRESHOLD,
        "corrections": len(corrections_of(answerer.store)),
        "reviews": summarise(labels_of(answerer.store)),
    }
