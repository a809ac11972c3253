"""What corrections leave of stored facts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import orjson

from harvest.corrections.notation import DISABLE, FORGET, REJECT, WITHDRAW, Correction
from harvest.facts.names import name_key
from harvest.facts.records import Entity, Fact
from harvest.relations.relation import Relation
from harvest.text.words import fold

FURTHER_SENTENCE = 0.2  # about what each sentence after the first adds to a fact's confidence, on a log scale
MATCH_COLUMNS = ("subject", "qualifier", "relation", "object", "pattern", "document", "url", "title", "sentence")
_HOST = re.compile(r"[a-z][\w+.-]*://(?:[^/?#]*@)?(?:www\.)?([^/?#:]+)", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")


def host_of(url: str | None) -> str:
    found = _HOST.match(url or "")
    return found[1].lower() if found else ""


def full_subject(fact: Fact) -> str:
    """The subject, told from its namesakes: "Mercury (planet)"."""
    _, mark, qualifier = fact.entity.rpartition("#")
    return f"{fact.subject} ({qualifier})" if mark and qualifier[:1].isalnum() else fact.subject


def without_qualifier(subject: str) -> str:
    return re.sub(r" \([^()]*\)$", "", subject)


def _any_of(names: Iterable[str]) -> re.Pattern[str] | None:
    """Finds the names as whole words of folded text. Each branch opens with a literal, which keeps the search fast."""
    branches = [
        rf"{words[0]}(?<![^\W_]{words[0]})" + "".join(rf"[\W_]+{word}" for word in words[1:])
        for name in sorted(names)
        if (words := _WORD.findall(fold(name)))
    ]
    return re.compile(rf"(?:{'|'.join(branches)})(?![^\W_])") if branches else None


class Sources:
    """Withdrawn sources. Each is a document's id, a URL, the start of URLs up to a slash, or a site."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._exact = frozenset(sources)
        self._folders = tuple(source for source in self._exact if "://" in source and source.endswith("/"))
        self._sites = tuple(f".{source.lower().removeprefix('www.')}" for source in self._exact if "." in source)

    def __bool__(self) -> bool:
        return bool(self._exact)

    def hold(self, document: str, url: str | None) -> bool:
        if document in self._exact or url in self._exact:
            return True
        return bool(url) and (str(url).startswith(self._folders) or f".{host_of(url)}".endswith(self._sites))


class Sieve:
    def __init__(self, corrections: Sequence[Correction], relations: Sequence[Relation]) -> None:
        def given(action: str) -> list[tuple[str, ...]]:
            return [correction.arguments for correction in corrections if correction.action == action]

        self._rejected: dict[str, dict[str, set[str]]] = {}
        for subject, relation, answer in given(REJECT):
            self._rejected.setdefault(relation, {}).setdefault(name_key(subject), set()).add(name_key(answer))
        self._rejected_pairs = {
            frozenset((name_key(without_qualifier(subject)), name_key(answer))) for subject, _, answer in given(REJECT)
        }
        self._sources = Sources(source for (source,) in given(WITHDRAW))
        self._disabled = set(given(DISABLE))
        self._repatterned = {relation for relation, _ in self._disabled}
        names = {name for line in given(FORGET) for name in line}
        names |= {key for key in map(name_key, names) if " " in key}  # "JRR Tolkien", but not "Who" for "The Who"
        self._forgotten = _any_of(names)
        self._precisions = {(r.name, p.text): p.precision for r in relations for p in r.patterns} if corrections else {}
        self.key = repr(corrections)
        self._is_idle = not (self._rejected or self._sources or self._disabled or names)

    def __bool__(self) -> bool:
        return not self._is_idle

    def names_forgotten(self, *texts: str | None) -> bool:
        return self._forgotten is not None and any(self._forgotten.search(fold(text)) for text in texts if text)

    def entities(self, entities: Iterable[Entity]) -> list[Entity]:
        return [entity for entity in entities if not self.names_forgotten(entity.name, entity.key)]

    def facts(self, facts: Iterable[Fact], least_confidence: float) -> list[Fact]:
        return [left for fact in facts if (left := self._sift(fact)) and left.confidence >= least_confidence]

    def keeps_match(self, match: Mapping[str, Any]) -> bool:
        """For a run, which leaves corrected matches out of the facts. The match has the columns of MATCH_COLUMNS."""
        subject, relation = match["subject"], match["relation"]
        if relation in self._rejected:
            wrong = self._rejected[relation].get(name_key(f"{subject} {match['qualifier'] or ''}"))
            if wrong and name_key(match["object"]) in wrong:
                return False
        return self._stands(relation, match) and not self.names_forgotten(subject, match["object"])

    def _stands(self, relation: str, item: Mapping[str, Any]) -> bool:
        return not (
            (relation, item["pattern"]) in self._disabled
            or (self._sources and self._sources.hold(item["document"], item["url"]))
            or self.names_forgotten(item["sentence"], item["title"])
        )

    def _sift(self, fact: Fact) -> Fact | None:
        if self.names_forgotten(fact.subject, fact.object):
            return None
        if self._rejected_pairs and not fact.relation[:1].isalnum():
            # A triple or a link of the taxonomy would give the rejected answer again, under a relation of its own.
            if frozenset((name_key(fact.subject), name_key(fact.object))) in self._rejected_pairs:
                return None
        elif (subjects := self._rejected.get(fact.relation)) and (wrong := subjects.get(name_key(full_subject(fact)))):
            if name_key(fact.object) in wrong:
                return None
            if any(f" {key} " in f" {name_key(fact.phrase)} " for key in wrong):  # "poet and spy", where he was no spy
                fact = fact._replace(phrase=fact.object)
        if not (self._sources or self._forgotten or fact.relation in self._repatterned):
            return fact
        evidence = orjson.loads(fact.evidence)
        kept = [item for item in evidence if self._stands(fact.relation, item)]
        return fact if len(kept) == len(evidence) else self._weaken(fact, evidence, kept) if kept else None

    def _weaken(self, fact: Fact, evidence: list[dict[str, Any]], kept: list[dict[str, Any]]) -> Fact:
        """A store keeps no confidence for each sentence, so what is left is an estimate.

        The sentences are taken to be equally sure, unless the strongest is gone: then the fact is no surer than the
        best pattern that still states it.
        """
        left, whole = (1 + FURTHER_SENTENCE * (len(items) - 1) for items in (kept, evidence))
        confidence = 1 - (1 - fact.confidence) ** (left / whole)
        if kept[0] is not evidence[0]:
            confidence = min(confidence, max(self._precisions.get((fact.relation, e["pattern"]), 1) for e in kept))
            fact = fact._replace(phrase=fact.object)
        return fact._replace(
            confidence=round(confidence, 3),
            support=max(fact.support - len(evidence) + len(kept), len(kept)),
            evidence=orjson.dumps(kept).decode(),
        )
