"""What a store knows beyond single facts, as the command, the service and `Answerer` ask for it."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from harvest.errors import HarvestError
from harvest.questions.entities import find_bearers
from harvest.questions.knowledge import hierarchy, senses
from harvest.questions.knowledge.described import enclosing, singled_out, some_members
from harvest.questions.knowledge.filling import fill
from harvest.questions.knowledge.gaps import read_gaps, words_of
from harvest.questions.knowledge.hierarchy import Chain, Item
from harvest.questions.knowledge.query import query
from harvest.questions.knowledge.search import search
from harvest.questions.ranking import Answer
from harvest.relations.relation import IS_A, LOCATION
from harvest.store.protocol import Store
from harvest.store.round_trips import is_provisional
from harvest.taxonomy.rows import CONCEPTS, FORMAT, SUGGESTED, TRIPLES

Reply = dict[str, Any]
MOST_INTRODUCTIONS = 30
_IS_IT = re.compile(r"(?:is|was) (.+) an? (?:(?:kind|type|sort) of )?(.+)|(?:are|were) (.+) (\S+)", re.IGNORECASE)
_SOME = re.compile(
    r"(?:(?:name|list|give me) (?:some|an?|a few|several)|(?:who|what) are some) "
    r"(?:(?:kinds?|types?|examples?) of )?(.+)",
    re.IGNORECASE,
)
_THE_ONE = re.compile(r"(?:what|who|which) (?:is|was) (?:the name of )?(the .+|.+['’]s .+)", re.IGNORECASE)
_WHICH_PLACE = re.compile(r"\b(?:what|which) (city|town|county|state|province|country|continent)\b", re.IGNORECASE)
# A question about a known name that has none of these words describes nothing and asks about no class.
_MAY_SAY_MORE = re.compile(r"^(?:is|was|are|were|name|list|give)\b|\b(?:the|some|one|stands?)\b|['’]s ", re.IGNORECASE)
_STANDS_FOR = re.compile(r" stands? for\W*$")


def _chain_answer(text: str, chain: Chain) -> Answer:
    return chain.public() | {"text": text, "value": None, "fact": ""}


def _reply(relation: str, subject: str, answers: list[Answer]) -> Reply:
    return {"interpretation": {"relation": relation, "subject": subject}, "answers": answers, "reason": None}


class Knowledge:
    def __init__(self, store: Store, manifest: dict[str, Any]) -> None:
        self._store, self._built = store, manifest.get("knowledge", {})
        self._taught = manifest["taught"]
        if self._built.get("format", FORMAT) != FORMAT:
            raise HarvestError(
                f"The taxonomy has format {self._built['format']}, and this release reads format {FORMAT}."
            )

    def _require(self, extra: str) -> None:
        if extra not in self._built:
            raise HarvestError(f"This store has no {extra}. Build them with `harvest run --with {extra}`.")

    def hypernyms(self, term: str, limit: int = 10, inferred: bool = False) -> list[Item]:
        return [chain.public() for chain in hierarchy.hypernyms(self._store, term, inferred)[:limit]]

    def hyponyms(self, term: str, limit: int = 10, inferred: bool = False, like: str | None = None) -> list[Item]:
        chains = hierarchy.grow(self._store, term, like) if like else hierarchy.hyponyms(self._store, term, inferred)
        return [chain.public(0) for chain in chains[:limit]]

    def senses(self, term: str) -> list[Item]:
        self._require(CONCEPTS)
        return senses.senses(self._store, term)

    def similar(self, term: str, limit: int = 10) -> list[Item]:
        self._require(CONCEPTS)
        return senses.similar(self._store, term)[:limit]

    def triples(
        self, subject: str | None = None, verb: str | None = None, object: str | None = None, limit: int = 10
    ) -> list[Item]:
        self._require(TRIPLES)
        if not (subject or verb or object):
            raise HarvestError("Give a subject, a verb or an object to search for.")
        return [triple.public() for triple in search(self._store, subject, verb, object)[:limit]]

    def verbs(self, limit: int = 10) -> list[Item]:
        self._require(TRIPLES)
        return [orjson.loads(row.object) for row in self._store.facts(query(relations=[SUGGESTED], limit=limit))]

    def _about_classes(self, text: str, limit: int) -> Reply | None:
        """The reply to "Is a tomato a fruit?" or "Name some Austrian composers", or None for any other question."""
        if found := _SOME.fullmatch(text):
            chains = some_members(self._store, found[1])[:limit]
            reply = _reply(IS_A, found[1], [_chain_answer(chain.path[0], chain) for chain in chains])
            return reply if chains else reply | {"why": "no_fact", "reason": f'No member of "{found[1]}" is known.'}
        if not (found := _IS_IT.fullmatch(text)):
            return None
        term, name = filter(None, found.groups())
        if chain := hierarchy.chain_to(self._store, re.sub(r"^an? ", "", term), name):
            return _reply(IS_A, term, [_chain_answer(f"Yes: {' > '.join(chain.path)}", chain)])
        known = ", ".join(item["text"] for item in self.hypernyms(term, 3))
        reason = f'No source says that "{term}" is of the class "{name}".' + (known and f" Its classes: {known}.")
        return _reply(IS_A, term, []) | {"why": "no_fact", "reason": reason}

    def _attempts(self, question: str, text: str, is_answered: bool) -> Iterator[tuple[str, str, list[Answer]]]:
        """A question that facts have answered is tried again only where they are the weaker source."""
        if found := _THE_ONE.fullmatch(text):
            yield IS_A, found[1], singled_out(self._store, found[1])
        if TRIPLES in self._built and not is_provisional() and (not is_answered or _STANDS_FOR.search(question)):
            for gap in read_gaps(question):
                yield gap.relation, gap.term, fill(self._store, gap)

    def _introduced(self, answer: Answer) -> Answer:
        """Where the evidence says only "she", add the sentence of that document that names her."""
        name = answer["text"].partition(",")[0]
        if not answer["evidence"] or any(name in item["sentence"] for item in answer["evidence"]):
            return answer
        document, ids = answer["evidence"][0]["document"], [b.entity.id for b in find_bearers(self._store, name)]
        facts = self._store.facts(query(entities=ids, relations=[IS_A], limit=MOST_INTRODUCTIONS))
        items = (item for fact in facts for item in orjson.loads(fact.evidence) if item["document"] == document)
        naming = next((item for item in items if name.split()[0] in item["sentence"]), None)
        return answer | {"evidence": [*answer["evidence"], naming]} if naming else answer

    def _located(self, reply: Reply, wanted: str) -> Reply:
        if place := enclosing(self._store, reply["answers"], wanted):
            return reply | {"answers": [place]}
        reason = f"No {wanted} is known that {reply['interpretation']['subject']} lies in."
        return reply | {"answers": [], "why": "no_fact", "reason": reason}

    def _found(self, reply: Reply, limit: int) -> Reply | None:
        question, is_answered = reply["question"], bool(reply["answers"])
        text = " ".join(words_of(question))
        if (about_classes := self._about_classes(text, limit)) and (about_classes["answers"] or not is_answered):
            return about_classes
        attempts = self._attempts(question, text, is_answered)
        return next((_reply(verb, term, answers[:limit]) for verb, term, answers in attempts if answers), None)

    def _explained(self, reply: Reply) -> Reply:
        """A question that no relation understood may still be one for the triples."""
        if reply.get("why") != "not_understood" or not (gaps := read_gaps(reply["question"])):
            return reply
        if TRIPLES not in self._built:
            return reply | {"reason": f"{reply['reason']} A run `--with {TRIPLES}` answers questions about any verb."}
        unanswered = _reply(gaps[0].relation, gaps[0].term, [])
        return reply | unanswered | {"why": "no_fact", "reason": f'No triple about "{gaps[0].term}" answers this.'}

    def improve(self, reply: Reply, limit: int) -> Reply:
        """The reply that facts gave, unless the question is about classes, or facts had no answer and triples have.

        A taught relation has the last word, since its silence is what its teacher asked for.
        """
        relation = (reply["interpretation"] or {}).get("relation", IS_A)
        if relation in self._taught:
            return reply
        if reply["answers"] and relation == LOCATION and (wanted := _WHICH_PLACE.search(reply["question"])):
            return self._located(reply, wanted[1].lower())
        if (
            "entity" in reply
            and not _MAY_SAY_MORE.search(reply["question"])
            and (reply["answers"] or TRIPLES not in self._built)
        ):
            return reply
        if not (found := self._found(reply, limit)):
            return self._explained(reply)
        kept = {name: reply[name] for name in (("question",) if relation == IS_A else ("question", "interpretation"))}
        return found | kept | {"answers": list(map(self._introduced, found["answers"]))}
