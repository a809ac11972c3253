"""The last run of a store, for anyone who can ask it questions: so without the paths of its inputs."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from harvest.facts.records import Fact
from harvest.questions.answering import Answerer
from harvest.relations.relation import IS_A, THRESHOLD
from harvest.store.corrected import CorrectedStore
from harvest.store.protocol import FactQuery, Store
from harvest.taxonomy.rows import EXTRAS
from harvest.workbench.correcting import corrections_of
from harvest.workbench.labels import labels_of, summarise

MOST_EXAMPLES, CANDIDATES = 6, 20


def _plain_wording(wording: str) -> str | None:
    """ "who (founded|started) <NAME>" -> "Who founded <NAME>?". None if it leaves words open."""
    while (shorter := re.sub(r"\(([^()|]*)[^()]*\)", r"\1", wording)) != wording:
        wording = shorter
    text = " ".join(wording.rstrip("?").split())
    return None if "*" in text or "PLACE" in text else f"{text[:1].upper()}{text[1:]}?"


def _first_facts(store: Store, relation: str) -> list[Fact]:
    """One look-up. Filling the list could take very many, where corrections hide most of a relation."""
    query = FactQuery(relations=[relation], limit=CANDIDATES)
    if isinstance(store, CorrectedStore):
        return store.sieve().facts(store.uncorrected.facts(query), THRESHOLD)
    return store.facts(query)


def _examples(answerer: Answerer, wordings: dict[str, str]) -> Iterator[str]:
    """A question for each relation, the taught ones first, about a subject that is well attested."""
    manifest = answerer.catalogue.manifest
    order = sorted(answerer.catalogue.relations, key=lambda r: -manifest["facts"].get(r.name, 0))
    taught = [relation for relation in order if relation.name in manifest["taught"]]
    for relation in (*taught[:1], *(r for r in order if r not in taught), *taught[1:]):
        facts = _first_facts(answerer.store, relation.name)
        if facts and (wording := wordings.get(relation.name)):
            fact = max(facts, key=lambda fact: fact.support)
            if relation.name == IS_A:
                is_person = any(entity.kind == "person" for entity in answerer.store.entities([fact.entity], 1))
                wording = "Who is <NAME>?" if is_person else "What is <NAME>?"
            yield wording.replace("<NAME>", fact.subject)


def summarise_run(answerer: Answerer) -> dict[str, Any]:
    manifest = answerer.catalogue.manifest
    read = manifest["read"]
    plain = {r.name: next(filter(None, map(_plain_wording, r.wordings)), "") for r in answerer.catalogue.relations}
    wordings = {name: wording for name, wording in plain.items() if wording}
    return {
        **{name: manifest[name] for name in ("version", "matches", "seconds", "facts")},
        **{name: read[name] for name in ("documents", "text_bytes", "skipped")},
        "built": [extra for extra in EXTRAS if extra in manifest.get("knowledge", ())],
        "files": len(manifest["inputs"]),
        "damaged": len(read["damaged"]),
        "wordings": wordings,
        "examples": list(islice(_examples(answerer, wordings), MOST_EXAMPLES)),
        "threshold": THRESHOLD,
        "corrections": len(corrections_of(answerer.store)),
        "reviews": summarise(labels_of(answerer.store)),
    }
