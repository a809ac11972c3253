"""The taxonomy: how many members each class has, and which classes are kinds of which.

Links from names to their classes are the `is_a` facts themselves, so only the links between common nouns are built.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import values, with_columns
from harvest.facts.forms import VAGUE
from harvest.facts.nouns import denoted
from harvest.relations.relation import LEAST_ANSWER
from harvest.taxonomy.ranking import PERSON, association, weight_of
from harvest.text import notation as n
from harvest.text.model import Lexicon

MOST_CLASSES, SMALLEST_COMPOUND = 200_000, 3
MOST_PARENTS = 3
STRAY = 0.3  # the weight of the wrong matches that a rare noun is expected to have
OF_PEOPLE = 0.5  # the share of a class's members that must be people for it to be a kind of person
SIZES = pa.schema({"name": pa.string(), "members": pa.int64(), "people": pa.int64()})
_LARGEST_FIRST = [("members", "descending"), ("name", "ascending")]


class Example(NamedTuple):
    """A fact, by its row in a file. Of two that are equally sure, the same one is greater however files are cut."""

    confidence: float
    key_hash: int
    row: int
    file: str


class Link(NamedTuple):
    weight: float
    example: Example

    def plus(self, other: "Link") -> "Link":
        return Link(round(self.weight + other.weight, 6), max(self.example, other.example))


@dataclass
class Census:
    """What some facts add up to. Links start from words of the lexicon, which bounds their number."""

    sizes: pa.Table = field(default_factory=SIZES.empty_table)
    links: dict[tuple[str, str], Link] = field(default_factory=dict)
    a_person: dict[str, Example] = field(default_factory=dict)  # the surest fact about a person of each class
    yields: Counter[tuple[str, str]] = field(default_factory=Counter)

    def link(self, pair: tuple[str, str], link: Link) -> None:
        self.links[pair] = link.plus(self.links[pair]) if pair in self.links else link

    def merge(self, other: "Census") -> "Census":
        self.sizes = _summed(pa.concat_tables([self.sizes, other.sizes]))
        if len(self.sizes) > 10 * MOST_CLASSES:
            self.sizes = self.sizes.sort_by(_LARGEST_FIRST).slice(0, 5 * MOST_CLASSES)
        for pair, link in other.links.items():
            self.link(pair, link)
        for name, example in other.a_person.items():
            self.a_person[name] = max(example, self.a_person.get(name, example))
        self.yields.update(other.yields)
        return self


def _summed(sizes: pa.Table) -> pa.Table:
    summed = sizes.group_by("name", use_threads=False).aggregate([("members", "sum"), ("people", "sum")])
    return summed.rename_columns(SIZES.names).cast(SIZES)


def _rows(table: pa.Table, *names: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(values(table[name]) for name in names), strict=True)


def take_census(summary: pa.Table, file: str, lexicon: Lexicon) -> Census:
    """From rows of the SUMMARY of a file of facts, each with its `row`."""
    described = summary.filter(summary["name"].is_valid())
    described = with_columns(described, members=np.ones(len(described), np.int64), people=described["is_person"])
    sizes = (
        described.select([name, "members", "people"]).filter(described[f"counts_{name}"]).rename_columns(SIZES.names)
        for name in ("name", "compound")
    )
    census = Census(_summed(pa.concat_tables(sizes).cast(SIZES)))
    credited = summary.select(["relation", "pattern"]).drop_null()
    credited = credited.group_by(credited.column_names, use_threads=False).aggregate([([], "count_all")])
    census.yields.update({(relation, text): count for relation, text, count in _rows(credited, *credited.column_names)})

    people = described.filter(described["is_example"])
    people = people.take(np.lexsort([people[name].to_numpy() for name in ("row", "key_hash", "confidence")])[::-1])
    people = people.take(np.unique(people["name"].combine_chunks().dictionary_encode().indices, return_index=True)[1])
    for name, *example in _rows(
        people.filter(denoted(people["name"], lexicon) == n.PERSON), "name", *Example._fields[:3]
    ):
        census.a_person[name] = Example._make((*example, file))
    nouns = described.filter(described["noun"].is_valid())
    for noun, name, trusted, support, *example in _rows(
        nouns, "noun", "name", "trust", "support", *Example._fields[:3]
    ):
        weight = round(trusted * weight_of(example[0], support), 6)
        census.link((noun, name), Link(weight, Example._make((*example, file))))
    return census


def _reaches(parents: Mapping[str, Collection[str]], start: str, goal: str) -> bool:
    seen, waiting = {start}, [start]
    while waiting and goal not in seen:
        new = [parent for parent in parents.get(waiting.pop(), ()) if parent not in seen]
        seen.update(new)
        waiting += new
    return goal in seen


def _acyclic(census: Census, sizes: Counter[str], people: Mapping[str, int]) -> Iterator[tuple[str, str, float, Link]]:
    """The strongest links first, without any that would close a cycle.

    A link is as sure as its best sentence, less what it lacks of its kind's strongest link. A much-used noun gathers
    stray matches, so it needs more evidence. A class of people is a kind only of other such classes.
    """
    parents: dict[str, list[str]] = defaultdict(list)
    shares = {name: count / (sizes[name] + 1) for name, count in people.items() if name in census.a_person}
    of_people = {name: share for name, share in shares.items() if share >= OF_PEOPLE and name != PERSON}
    for name, share in of_people.items():
        parents[name].append(PERSON)
        yield name, PERSON, min(share + 0.2, 0.99), Link(people[name], census.a_person[name])
    scored = [
        (link.weight * association(name, sizes[name]) * _widening(sizes, kind, name), kind, name)
        for (kind, name), link in census.links.items()
        if kind not in VAGUE and (name not in VAGUE or name == PERSON) and (name in of_people or kind not in of_people)
    ]
    best: dict[str, float] = {}
    for score, kind, name in sorted(scored, reverse=True):
        link, stray = census.links[kind, name], STRAY * (1 + math.log10(1 + sizes[kind]))
        sure = link.example.confidence * math.sqrt(score / best.get(kind, score)) * link.weight / (link.weight + stray)
        if sure >= LEAST_ANSWER and len(parents[kind]) < MOST_PARENTS and not _reaches(parents, name, kind):
            parents[kind].append(name)
            best.setdefault(kind, score)
            yield kind, name, sure, link


def _widening(sizes: Counter[str], kind: str, name: str) -> float:
    return min(1.0, ((sizes[name] + 2) / (sizes[kind] + 2)) ** 0.25)


def taxonomy_of(census: Census) -> tuple[pa.Table, list[tuple[str, str, float, Link]]]:
    """Each class with its number of members, and each link with its kind, its parent and its confidence."""
    is_word = ~pc.match_substring(pc.field("name"), " ")
    classes = census.sizes.filter(is_word | (pc.field("members") >= SMALLEST_COMPOUND))
    classes = classes.sort_by(_LARGEST_FIRST).slice(0, MOST_CLASSES)
    names, members, people = map(values, classes.filter(is_word).columns)
    sizes = Counter(dict(zip(names, members, strict=True)))
    return classes.select(["name", "members"]), list(_acyclic(census, sizes, dict(zip(names, people, strict=True))))
