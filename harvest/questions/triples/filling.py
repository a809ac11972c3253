"""Fill the gap of a question from the triples."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from harvest.facts.dates import iso_date, year_of
from harvest.facts.forms import IDLE, singular_keys
from harvest.facts.names import STYLES, name_key, term_key
from harvest.questions.classes.hierarchy import MAIN_CLASSES, chain_to
from harvest.questions.declarations import Declarations
from harvest.questions.entities import bearers_of, descriptions_of
from harvest.questions.findings import NO_FACT, Asked, Finding
from harvest.questions.interpretation import Reading
from harvest.questions.plans import Plan, gathered, together
from harvest.questions.ranking import MOST_EVIDENCE, Answer, inferred_answer
from harvest.questions.triples.gaps import AMOUNT, ANY_VERB, OBJECT, SUBJECT, WHEN, WHERE, Gap, read_gaps
from harvest.questions.triples.search import Hit, look_up, verbs_meant
from harvest.questions.triples.terms import OTHER_NAME, Synonyms, kinds, other_names
from harvest.questions.words import stems
from harvest.relations.relation import LEAST_ANSWER

MOST_INTRODUCTIONS = 30
MOST_CHECKED = 8  # answers whose class is looked up
FURTHER_DOCUMENT, CEILING = 0.4, 0.95
_NAMES = ("person", "place", "org", "name")
_PLACE_LINKS = (["in"], ["at"], ["on"], ["near"])
_DURING = (["in"], ["at"], ["during"], ["on"], ["by"])
_MEASURES = {"tall": "tall high", "high": "tall high", "big": "", "large": ""}


def _candidates(gap: Gap, keys: dict[str, float]) -> Plan[list[Hit]]:
    """The triples that have the term in the part that the question gives it."""
    if gap.verb == ANY_VERB:
        during, own = yield from together([look_up("object", keys, None), look_up("subject", keys, None)])
        return [t for t in during if t.links in _DURING] + [t for t in own if t.row.subject_kind != "person"]
    verbs = verbs_meant(gap.verb)
    if gap.slot == SUBJECT:
        found = yield from look_up("object", keys, verbs)
        return [t for t in found if t.is_passive == gap.passive and t.links == list(gap.links)]
    # "It opened in 1923" and "it was opened in 1923" say the same.
    objects = keys if gap.slot == WHEN and gap.passive else {}
    found, others = yield from together([look_up("subject", keys, verbs), look_up("object", objects, verbs)])
    found = [t for t in found if t.is_passive == gap.passive or (gap.slot == WHEN and t.row.object_kind == "date")]
    return found + [t for t in others if not t.is_passive and not t.links]


def _filler(gap: Gap, triple: Hit) -> tuple[str, str] | None:
    """The text that a triple puts in the gap, and its kind."""
    row, kind = triple.row, triple.row.object_kind
    if gap.slot == SUBJECT:
        return row.subject, row.subject_kind
    if gap.slot == WHEN:
        is_about_more = gap.verb != ANY_VERB and not gap.rest and kind != "date"
        is_about_more &= triple.links not in _PLACE_LINKS and (not gap.passive or triple.is_passive)
        return None if is_about_more or not row.when or not iso_date(row.when) else (row.when, "date")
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


def _is_wanted(gap: Gap, text: str, kind: str) -> Plan[bool]:
    if gap.slot not in (SUBJECT, OBJECT) or not gap.wanted:
        return True
    if gap.wanted == "who":
        return kind in _NAMES or not text.islower()
    head = name_key(gap.wanted).rpartition(" ")[2]
    is_spelt_out = kind in _NAMES and bool(set(singular_keys(head)) & set(name_key(text).split()))
    return is_spelt_out or (yield from chain_to(text, head, MAIN_CLASSES)) is not None


def _gist(text: str, kind: str) -> str:
    """What answers that agree have in common."""
    if kind == "date":
        return year_of(iso_date(text) or text)
    words = [word for word in term_key(text).split() if word not in IDLE] or [text]
    return words[-1] if kind == "person" else min(singular_keys(" ".join(words)), key=len)


def _answer(group: list[tuple[Hit, str, str]]) -> Answer:
    best, text, kind = max(group, key=lambda item: (item[0].confidence, len(item[1])))
    documents = {
        triple.evidence["document"]: triple for triple, _, _ in sorted(group, key=lambda item: item[0].confidence)
    }
    others = [
        triple for triple in reversed(documents.values()) if triple.evidence["document"] != best.evidence["document"]
    ]
    doubt = (1 - best.confidence) * math.prod(1 - FURTHER_DOCUMENT * triple.confidence for triple in others)
    evidence = [triple.evidence for triple in (best, *others)][:MOST_EVIDENCE]
    value = iso_date(text) if kind == "date" else None
    return inferred_answer(text, min(1 - doubt, CEILING), evidence, value=value, fact=best.row.id)


def _ranked(gap: Gap, triples: Sequence[Hit]) -> Plan[list[Answer]]:
    needed, asked = stems(gap.rest), stems([gap.term, *gap.rest])

    def filling(triple: Hit) -> Iterator[tuple[Hit, str, str]]:
        if (filler := _filler(gap, triple)) and not stems(filler[:1]) <= asked:
            said = stems([triple.evidence["sentence"], triple.evidence["title"] or ""]) if needed else set()
            if needed <= said:
                yield triple, *filler

    groups = defaultdict(list)
    for found in (yield from gathered(triples, filling)):
        groups[_gist(*found[1:])].append(found)

    def weight(group: list[tuple[Hit, str, str]]) -> float:
        """A page knows best about its own topic, and a name is more of an answer than a common noun."""
        return sum(
            triple.confidence**2
            * (2 if stems([triple.evidence["title"] or "?"]) & asked else 1)
            * (1 if kind == "np" else 1.5)
            for triple, _, kind in group
        )

    ranked = sorted(groups.values(), key=lambda group: (-weight(group), group[0][1]))[:MOST_CHECKED]
    are_wanted = yield from together(_is_wanted(gap, *group[0][1:]) for group in ranked)
    ranked = [group for group, is_wanted in zip(ranked, are_wanted, strict=True) if is_wanted]
    total = sum(map(weight, ranked))
    answers = [_answer(group) for group in ranked]
    for answer, group in zip(answers, ranked, strict=True):
        # A question about one event has one answer, so rivals count against each other.
        share = weight(group) / total if gap.slot in (WHEN, WHERE, AMOUNT) or gap.wanted else 1
        answer["confidence"] = round(answer["confidence"] * math.sqrt(share), 3)
    return answers


def _widenings(declared: Declarations, synonyms: Synonyms, gap: Gap) -> Iterator[tuple[Plan[dict[str, float]], float]]:
    """The ways to find the term's keys, each to be tried if those before find nothing, and what each counts for."""
    yield other_names(declared, synonyms, gap.term), 1
    first, _, name = gap.term.partition(" ")
    if name[:1].isupper() and first.lower().rstrip(".") in (*STYLES, "president", "general", "senator"):
        yield other_names(declared, synonyms, name), OTHER_NAME
    if gap.term.islower() and first != "the" and gap.slot in (SUBJECT, OBJECT) and gap.wanted != "who":
        yield kinds(gap.term), 1


def _fill(declared: Declarations, synonyms: Synonyms, gap: Gap) -> Plan[list[Answer]]:
    """The answers that reach the threshold, the best first."""
    for finding_keys, share in _widenings(declared, synonyms, gap):
        keys = {key: fit * share for key, fit in (yield from finding_keys).items()}
        if answers := (yield from _ranked(gap, (yield from _candidates(gap, keys)))):
            return [answer for answer in answers if answer["confidence"] >= LEAST_ANSWER]
    return []


def _introduced(answer: Answer) -> Plan[Answer]:
    """Where the evidence says only "she", add the sentence of that document that names her."""
    name = answer["text"].partition(",")[0]
    if any(name in item["sentence"] for item in answer["evidence"]):
        return answer
    bearers = yield from bearers_of(name)
    [facts] = yield [descriptions_of([bearer.entity.id for bearer in bearers], MOST_INTRODUCTIONS)]
    items = (item for fact in facts for item in fact.evidence if item["document"] == answer["evidence"][0]["document"])
    naming = next((item for item in items if name.partition(" ")[0] in item["sentence"]), None)
    return answer | {"evidence": [*answer["evidence"], naming]} if naming else answer


def from_triples(
    declared: Declarations, asked: Asked, synonyms: Callable[[], Synonyms], must_answer: bool
) -> Plan[Finding | None]:
    """The answers of the first reading that has any. Without any, it says so only if nothing else read the question."""
    gaps = read_gaps(asked.question)
    for gap in gaps:
        if answers := (yield from _fill(declared, synonyms(), gap))[: asked.limit]:
            return Finding(Reading(gap.relation, gap.term), (yield from together(map(_introduced, answers))))
    if not (gaps and must_answer):
        return None
    return Finding(
        Reading(gaps[0].relation, gaps[0].term), (), NO_FACT, f'No triple about "{gaps[0].term}" answers this.'
    )
