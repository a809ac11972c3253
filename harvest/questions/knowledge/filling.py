"""Fill the gap of a question from the triples."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from harvest.facts.dates import iso_date, year_of
from harvest.facts.names import STYLES, name_key
from harvest.questions.knowledge.gaps import AMOUNT, ANY_VERB, OBJECT, SUBJECT, WHEN, WHERE, Gap
from harvest.questions.knowledge.hierarchy import chain_to
from harvest.questions.knowledge.search import Triple, look_up, verb_relations
from harvest.questions.knowledge.terms import OTHER_NAME, kinds, other_names
from harvest.questions.ranking import MOST_EVIDENCE, Answer
from harvest.relations.relation import LEAST_ANSWER
from harvest.store.protocol import Store
from harvest.taxonomy.english import FUNCTION, IDLE, singular_keys, stem
from harvest.taxonomy.rows import term_key

MAIN_CLASSES = 6  # of an answer, among which the class asked for must be
MOST_CHECKED = 8  # answers whose class is looked up
FURTHER_DOCUMENT, CEILING = 0.4, 0.95
_NAMES = ("person", "place", "org", "name")
_PLACE_LINKS = (["in"], ["at"], ["on"], ["near"])
_DURING = (["in"], ["at"], ["during"], ["on"], ["by"])
_MEASURES = {"tall": "tall high", "high": "tall high", "big": "", "large": ""}


def stems(words: Iterable[str]) -> set[str]:
    return {stem(word) for word in name_key("x " + " ".join(words)).split()[1:] if word not in FUNCTION}


def _candidates(store: Store, gap: Gap, keys: dict[str, float]) -> list[Triple]:
    """The triples that have the term in the part that the question gives it."""
    if gap.verb == ANY_VERB:
        during = [t for t in look_up(store, "object", keys, None) if t.links in _DURING]
        return during + [t for t in look_up(store, "subject", keys, None) if t.kinds[0] != "person"]
    verbs = verb_relations(gap.verb)
    if gap.slot == SUBJECT:
        found = look_up(store, "object", keys, verbs)
        return [t for t in found if t.is_passive == gap.passive and t.links == list(gap.links)]
    found = look_up(store, "subject", keys, verbs)
    # "It opened in 1923" and "it was opened in 1923" say the same.
    found = [t for t in found if t.is_passive == gap.passive or (gap.slot == WHEN and t.kinds[1] == "date")]
    if gap.slot == WHEN and gap.passive:
        found += [t for t in look_up(store, "object", keys, verbs) if not t.is_passive and not t.links]
    return found


def _filler(gap: Gap, triple: Triple) -> tuple[str, str] | None:
    """The text that a triple puts in the gap, and its kind."""
    row, (subject_kind, kind) = triple.row, triple.kinds
    if gap.slot == SUBJECT:
        return row.subject, subject_kind
    if gap.slot == WHEN:
        is_about_more = gap.verb != ANY_VERB and not gap.rest and kind != "date"
        is_about_more &= triple.links not in _PLACE_LINKS and (not gap.passive or triple.is_passive)
        return None if is_about_more or not iso_date(triple.evidence["when"]) else (triple.evidence["when"], "date")
    if gap.slot == WHERE:
        return (
            (row.object, kind)
            if kind in _NAMES[1:] and triple.links in ([list(gap.links)] if gap.links else _PLACE_LINKS)
            else None
        )
    if gap.slot == AMOUNT and gap.links:
        return (row.object, kind) if re.search(rf"\b{re.escape(gap.wanted.lower())} of \D*\d", row.object) else None
    if gap.slot == AMOUNT:
        units = stems(_MEASURES.get(gap.wanted, gap.wanted).split()[-2:])
        return (row.object, kind) if re.search(r"\d", row.object) and units & stems([row.object]) else None
    return (row.object, kind) if triple.links == list(gap.links) and kind != "date" else None


def _is_wanted(store: Store, gap: Gap, text: str, kind: str) -> bool:
    if gap.slot not in (SUBJECT, OBJECT) or not gap.wanted:
        return True
    if gap.wanted == "who":
        return kind in _NAMES or not text.islower()
    head = name_key(gap.wanted).rpartition(" ")[2]
    is_spelt_out = kind in _NAMES and bool(set(singular_keys(head)) & set(name_key(text).split()))
    return is_spelt_out or chain_to(store, text, head, MAIN_CLASSES) is not None


def _gist(text: str, kind: str) -> str:
    """What answers that agree have in common."""
    if kind == "date":
        return year_of(iso_date(text) or text)
    words = [word for word in term_key(text).split() if word not in IDLE] or [text]
    return words[-1] if kind == "person" else min(singular_keys(" ".join(words)), key=len)


def _answer(group: list[tuple[Triple, str, str]]) -> Answer:
    best, text, kind = max(group, key=lambda item: (item[0].confidence, len(item[1])))
    documents = {
        triple.evidence["document"]: triple for triple, _, _ in sorted(group, key=lambda item: item[0].confidence)
    }
    others = [
        triple for triple in reversed(documents.values()) if triple.evidence["document"] != best.evidence["document"]
    ]
    doubt = (1 - best.confidence) * math.prod(1 - FURTHER_DOCUMENT * triple.confidence for triple in others)
    return {
        "text": text,
        "confidence": min(1 - doubt, CEILING),
        "value": iso_date(text) if kind == "date" else None,
        "fact": best.row.id,
        "evidence": [triple.evidence for triple in (best, *others)][:MOST_EVIDENCE],
    }


def _ranked(store: Store, gap: Gap, triples: Iterable[Triple]) -> list[Answer]:
    needed, asked = stems(gap.rest), stems([gap.term, *gap.rest])
    groups = defaultdict(list)
    for triple in triples:
        said = stems([triple.evidence["sentence"], triple.evidence["title"] or ""]) if needed else set()
        if needed <= said and (filler := _filler(gap, triple)) and not stems(filler[:1]) <= asked:
            groups[_gist(*filler)].append((triple, *filler))

    def weight(group: list[tuple[Triple, str, str]]) -> float:
        """A page knows best about its own topic, and a name is more of an answer than a common noun."""
        return sum(
            triple.confidence**2
            * (2 if stems([triple.evidence["title"] or "?"]) & asked else 1)
            * (1 if kind == "np" else 1.5)
            for triple, _, kind in group
        )

    ranked = sorted(groups.values(), key=lambda group: (-weight(group), group[0][1]))[:MOST_CHECKED]
    ranked = [group for group in ranked if _is_wanted(store, gap, *group[0][1:])]
    total = sum(map(weight, ranked))
    answers = [_answer(group) for group in ranked]
    for answer, group in zip(answers, ranked, strict=True):
        # A question about one event has one answer, so rivals count against each other.
        share = weight(group) / total if gap.slot in (WHEN, WHERE, AMOUNT) or gap.wanted else 1
        answer["confidence"] = round(answer["confidence"] * math.sqrt(share), 3)
    return answers


def _widenings(store: Store, gap: Gap) -> Iterator[dict[str, float]]:
    """The term's keys, and then the keys to try if those find nothing."""
    yield other_names(store, gap.term)
    first, _, name = gap.term.partition(" ")
    if name[:1].isupper() and first.lower().rstrip(".") in (*STYLES, "president", "general", "senator"):
        yield {key: fit * OTHER_NAME for key, fit in other_names(store, name).items()}
    if gap.term.islower() and first != "the" and gap.slot in (SUBJECT, OBJECT) and gap.wanted != "who":
        yield kinds(store, gap.term)


def fill(store: Store, gap: Gap) -> list[Answer]:
    """The answers that reach the threshold, the best first."""
    for keys in _widenings(store, gap):
        if answers := _ranked(store, gap, _candidates(store, gap, keys)):
            return [answer for answer in answers if answer["confidence"] >= LEAST_ANSWER]
    return []
