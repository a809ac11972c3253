"""How each fact stands among the other facts about its entity."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import before, changes, codes, each_distinct, mask, positions
from harvest.relations.relation import THRESHOLD, Relation
from harvest.text.model import shipped_model
from harvest.text.words import word_lists

VOTE = 0.1  # what the logarithm of an answer's votes adds to its score
GENERATION = 15  # years
WELL_KNOWN = 5  # matches about a name, from which on its fame counts


@dataclass(frozen=True)
class Standing:
    """`facts` holds the strongest match of each fact, sorted by entity and relation. Arrays have a value for each."""

    facts: pa.Table
    confidence: np.ndarray
    relations: Sequence[Relation]

    def numbers(self, name: str) -> np.ndarray:
        return np.asarray(self.facts[name].to_numpy())

    def equals(self, name: str, value: str) -> np.ndarray:
        return mask(pc.equal(self.facts[name], value))

    @cached_property
    def _relation(self) -> np.ndarray:
        return positions(self.facts["relation"], pa.array([relation.name for relation in self.relations], pa.string()))

    def declares(self, test: Callable[[Relation], object]) -> np.ndarray:
        """Whether each fact's relation is known and passes the test."""
        return np.array([*(bool(test(relation)) for relation in self.relations), False])[self._relation]

    def has(self, trait: str) -> np.ndarray:
        return self.declares(lambda relation: trait in relation.traits)

    @cached_property
    def entity(self) -> np.ndarray:
        return np.cumsum(changes(self.facts, ("entity",))) - 1

    @cached_property
    def question(self) -> np.ndarray:
        """A number for each pair of entity and relation."""
        return np.cumsum(changes(self.facts, ("entity", "relation"))) - 1

    def of_entity(self, values: np.ndarray) -> np.ndarray:
        """The sum of the values over each fact's entity."""
        return np.bincount(self.entity, values)[self.entity]

    @cached_property
    def _name(self) -> np.ndarray:
        return codes(self.facts["key"])

    @cached_property
    def _named_question(self) -> np.ndarray:
        return np.unique(self._name << 32 | self._relation + 1, return_inverse=True)[1]

    def of_question(self, values: np.ndarray) -> np.ndarray:
        """The sum of the values over each fact's relation and name, whoever bears it."""
        return np.bincount(self._named_question, values)[self._named_question]

    @cached_property
    def fame(self) -> np.ndarray:
        """The logarithm of how much is said of the subject's name, from 0."""
        return np.log(np.maximum(np.bincount(self._name, self.numbers("support")) / WELL_KNOWN, 1))[self._name]

    @cached_property
    def is_anyone(self) -> np.ndarray:
        """Whether the subject is a bare first name that much is said of, and so stands for many people."""
        rows = np.flatnonzero(self.equals("subject_kind", "person") & (self.fame > 0) & ~self.on_page)
        lexicon, is_first_name = shipped_model().lexicon, np.zeros(len(self.fame), bool)
        entries = each_distinct(
            self.facts["key"].take(rows), lambda key: 0 if " " in key else lexicon.entry(key), pa.int64()
        )
        is_first_name[rows] = lexicon.entries["gender"][entries.to_numpy()] > 0
        return is_first_name

    @cached_property
    def is_partner(self) -> np.ndarray:
        return self.declares(lambda relation: relation.symmetric and "person" in relation.answer_kinds)

    @cached_property
    def is_time_for_place(self) -> np.ndarray:
        """As in "died in World War II"."""
        rows = np.flatnonzero(self.declares(lambda relation: relation.answer_kinds == ("place",)))
        periods, found = (
            "|".join(word_lists("harvest_patterns", "words.txt")["periods"]),
            np.zeros(len(self.facts), bool),
        )
        found[rows] = mask(pc.match_substring_regex(self.facts["object_key"].take(rows), rf"\b({periods})( i+)?$"))
        return found

    @cached_property
    def on_page(self) -> np.ndarray:
        return mask(self.facts["qualifier"].is_valid())

    @cached_property
    def is_lead(self) -> np.ndarray:
        return self.on_page & (self.numbers("position") == 1)

    @cached_property
    def year(self) -> np.ndarray:
        """Not a number for what is no date."""
        dates = pc.if_else(self.equals("object_kind", "date"), self.facts["value"], None)
        years = pc.struct_field(pc.extract_regex(dates, r"^(?P<year>-?\d{4})"), 0)
        return np.asarray(years.cast(pa.float64()).to_numpy())

    @cached_property
    def last_active(self) -> np.ndarray:
        """The latest year in which a sure fact has the entity do something, as in "married in 2016"; or -inf."""
        years = pc.struct_field(pc.extract_regex(self.facts["qualifiers"], r'"value":"(?P<year>\d{4})["/-]'), 0)
        rows = np.flatnonzero(mask(years.is_valid()) & (self.confidence >= THRESHOLD))
        rows = rows[~(self.has("ends_life") | self.has("makes"))[rows]]
        latest = np.full(self.entity[-1] + 1, -np.inf)
        np.maximum.at(latest, self.entity[rows], years.take(rows).cast(pa.float64()).to_numpy())
        return latest[self.entity]

    @cached_property
    def calling(self) -> np.ndarray:
        """From 0 to 1, how usual a noun for a person the head is; -1 if it is for other things, and 0 if unknown."""
        callings = shipped_model().lexicon.callings | {"": 0.0}
        return np.asarray(each_distinct(self.facts["head"], lambda head: callings.get(head, -1.0), pa.float64()))

    @cached_property
    def _answer(self) -> np.ndarray:
        """Facts that agree share a number: by their year, head noun, town, or a partner's first name."""
        names = pc.if_else(self.is_partner, before(self.facts["object"], " "), before(self.facts["object"], ","))
        gist = codes(pc.if_else(self.equals("head", ""), names, self.facts["head"]))
        gist = np.where(np.isnan(self.year), gist, len(gist) + np.unique(self.year, return_inverse=True)[1])
        return np.unique(self.question << 32 | gist, return_inverse=True)[1]

    @cached_property
    def own_votes(self) -> np.ndarray:
        return self.confidence**2 * np.sqrt(self.numbers("support"))

    @cached_property
    def votes(self) -> np.ndarray:
        """Those of all the facts that agree with each one."""
        return np.bincount(self._answer, self.own_votes)[self._answer]

    @cached_property
    def strength(self) -> np.ndarray:
        """Confidence, with the bonus of a match on the entity's own page."""
        return self.confidence + self.numbers("strength") - self.numbers("confidence")

    @cached_property
    def score(self) -> np.ndarray:
        """What rival answers to one question are compared by."""
        surest = np.zeros(self._answer.max() + 1)
        np.maximum.at(surest, self._answer, self.strength)
        return surest[self._answer] + VOTE * np.log1p(self.votes)

    def best(self, groups: np.ndarray, among: np.ndarray) -> np.ndarray:
        """The row of the best-scoring fact in each fact's group, of those that it is chosen `among`; or -1."""
        rows = np.flatnonzero(among)
        rows = rows[np.lexsort((self.strength[rows], self.score[rows]))]
        winners = np.full(groups[-1] + 1, -1)
        winners[groups[rows]] = rows
        return winners[groups]

    @cached_property
    def is_outvoted(self) -> np.ndarray:
        """Whether a relation with one answer has a better one. A town and its country in one sentence are no rivals."""
        is_single = self.declares(lambda relation: not relation.many_answers)
        winner, document, position = (
            self.best(self.question, is_single),
            *map(self.numbers, ("document_hash", "position")),
        )
        is_beside = (document == document[winner]) & (position == position[winner]) & np.isnan(self.year)
        return is_single & (self.score < self.score[winner]) & ~is_beside

    @cached_property
    def is_of_another_life(self) -> np.ndarray:
        """Whether a birth or death is given together with a date that is far off: that of a parent of the same name."""
        is_life = self.has("begins_life") | self.has("ends_life")
        is_far = is_life & (np.abs(self.year - self.year[self.best(self.question, is_life)]) > GENERATION)
        rows, found = np.flatnonzero(is_life & (self.of_entity(is_far) > 0)), np.zeros(len(self.facts), bool)
        where = (self.numbers(name)[rows].astype(np.int64) for name in ("document_hash", "position", "subject_start"))
        mentions = np.unique(np.stack([self.entity[rows], *where], 1), axis=0, return_inverse=True)[1].ravel()
        found[rows] = np.isin(mentions, mentions[is_far[rows]])
        return found & ~self.is_lead
