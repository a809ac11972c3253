"""The taxonomy: how many members each class has, and which classes are kinds of which.

Links from names to their classes are the `is_a` facts themselves, so only the links between common nouns are built.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.grouping import FACTS
from harvest.facts.shuffle import each_distinct
from harvest.relations.relation import IS_A, LEAST_ANSWER
from harvest.taxonomy.english import NO_MODIFIER, VAGUE, class_head, singular_keys
from harvest.taxonomy.ranking import EITHER, PERSON, association, trust, weight_of
from harvest.taxonomy.rows import CLASS_SIZE, KIND_OF, MARK
from harvest.taxonomy.tables import join, row_table, rows_of
from harvest.text import notation as n
from harvest.text.model import Lexicon

MOST_CLASSES, SMALLEST_COMPOUND = 200_000, 3
MOST_PARENTS = 3
STRAY = 0.3  # the weight of the wrong matches that a rare noun is expected to have
OF_PEOPLE = 0.5  # the share of a class's members that must be people for it to be a kind of person
SIZES = pa.schema({"name": pa.string(), "members": pa.int64(), "people": pa.int64()})
_LARGEST_FIRST = [("members", "descending"), ("name", "ascending")]
_COLUMNS = ("entity", "relation", "object_key", "head", "confidence", "support")


class Link(NamedTuple):
    weight: float
    confidence: float
    evidence: str

    def plus(self, other: "Link") -> "Link":
        best = max(self, other, key=lambda link: (link.confidence, link.evidence))
        return best._replace(weight=round(self.weight + other.weight, 6))


@dataclass
class Census:
    """What some facts say about classes. Links start from words of the lexicon, which bounds their number."""

    sizes: pa.Table = field(default_factory=SIZES.empty_table)
    links: dict[tuple[str, str], Link] = field(default_factory=dict)
    a_person: dict[str, tuple[float, str]] = field(default_factory=dict)  # the surest fact about a person of each class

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
        return self


def _summed(sizes: pa.Table) -> pa.Table:
    summed = sizes.group_by("name", use_threads=False).aggregate([("members", "sum"), ("people", "sum")])
    return summed.rename_columns(SIZES.names).cast(SIZES)


def _described(facts: Iterable[pa.RecordBatch]) -> pa.Table:
    """The `is_a` facts, with the two `class_names` of each as `name` and `compound`, a column at a time."""
    table = pa.Table.from_batches(facts, FACTS)
    table = table.select(_COLUMNS).append_column("row", [np.arange(len(table))])
    table = table.filter((pc.field("relation") == IS_A) & (pc.field("confidence") >= LEAST_ANSWER)).combine_chunks()
    phrases = pc.list_element(pc.split_pattern(table["object_key"], " of ", max_splits=1), 0)
    words = pc.split_pattern(join("  ", phrases), " ", max_splits=2, reverse=True)
    modifiers, lasts = (pc.list_element(words, place) for place in (1, 2))
    pairs = join(lasts, " ", table["head"].fill_null(""))
    names = each_distinct(pairs, lambda pair: class_head(*pair.split(" ", 1)), pa.string())
    is_compound = pc.equal(*(pc.utf8_slice_codeunits(column, 0, 2) for column in (lasts, names)))
    is_modifier = pc.and_not(pc.utf8_is_alpha(modifiers), pc.is_in(modifiers, pa.array(NO_MODIFIER)))
    compounds = pc.if_else(pc.and_(is_compound, is_modifier), join(modifiers, " ", names), None)
    return table.append_column("name", names).append_column("compound", compounds).filter(pc.field("name") != "")


def _common_noun(key: str, lexicon: Lexicon) -> str | None:
    """The singular of a word that is mostly written in lower case."""
    if not key.isalpha() or not (row := lexicon.entry(key)) or lexicon.entries["capital"][row] > 1:
        return None
    base = lexicon.spellings[lexicon.entries["base"][row]]
    return base if base in singular_keys(key) else key


def _first_sentence(evidence: str) -> str:
    return orjson.dumps(orjson.loads(evidence)[:1]).decode()


def _sizes(described: pa.Table, column: str) -> pa.Table:
    members = described.select([column, "entity", "is_person"]).drop_null()
    members = members.group_by(members.column_names, use_threads=False).aggregate([])
    return _summed(pa.table([members[column], np.ones(len(members), np.int64), members["is_person"]], schema=SIZES))


def take_census(facts: Iterable[pa.RecordBatch], entities: pa.Table, lexicon: Lexicon) -> Census:
    """`entities` are the subjects of `facts`."""
    batches = list(facts)
    described, evidence = _described(batches), pa.Table.from_batches(batches, FACTS)["evidence"]
    people = entities.filter(pc.field("kind") == "person")["id"].combine_chunks()
    described = described.append_column("is_person", pc.is_in(described["entity"], people).cast(pa.int64()))
    census = Census(pa.concat_tables(_sizes(described, column) for column in ("name", "compound")))
    described = described.filter(pc.field("head").is_valid())

    surest = described.filter(pc.field("is_person") == 1)
    # Ties fall as they do in `merge`, so that the buckets make no difference.
    surest = surest.append_column("evidence", evidence.take(surest["row"]))
    surest = surest.sort_by([("confidence", "descending"), ("evidence", "descending")])
    surest = surest.group_by("name", use_threads=False).aggregate([("confidence", "first"), ("row", "first")])
    for name, confidence, row in zip(*(column.to_pylist() for column in surest.columns), strict=True):
        if lexicon.entries["denotes"][lexicon.entry(name)] == n.PERSON:
            census.a_person[name] = confidence, evidence[row].as_py()

    # A name that merely looks like a noun, such as a band called Train, says nothing about that noun.
    topics = entities.filter((pc.field("kind") == "np") | (pc.field("has_page") & (pc.field("kind") != "person")))
    keys = topics.filter(pc.utf8_is_alpha(pc.field("id")))["id"].to_pylist()
    nouns = {key: noun for key in keys if (noun := _common_noun(key, lexicon))}
    about = described.filter(pc.is_in(described["entity"], pa.array(list(nouns), pa.string())))
    for fact in about.select(["entity", "name", "confidence", "support", "row"]).to_pylist():
        stated = evidence[fact["row"]].as_py()
        if (trusted := trust(stated, is_noun=True)) >= EITHER and _common_noun(fact["name"], lexicon):
            link = Link(trusted * weight_of(fact["confidence"], fact["support"]), fact["confidence"], stated)
            census.link((nouns[fact["entity"]], fact["name"]), link)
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
        yield name, PERSON, min(share + 0.2, 0.99), Link(people[name], *census.a_person[name])
    scored = [
        (link.weight * association(name, sizes[name]) * _widening(sizes, kind, name), kind, name)
        for (kind, name), link in census.links.items()
        if kind not in VAGUE and (name not in VAGUE or name == PERSON) and (name in of_people or kind not in of_people)
    ]
    best: dict[str, float] = {}
    for score, kind, name in sorted(scored, reverse=True):
        link, stray = census.links[kind, name], STRAY * (1 + math.log10(1 + sizes[kind]))
        sure = link.confidence * math.sqrt(score / best.get(kind, score)) * link.weight / (link.weight + stray)
        if sure >= LEAST_ANSWER and len(parents[kind]) < MOST_PARENTS and not _reaches(parents, name, kind):
            parents[kind].append(name)
            best.setdefault(kind, score)
            yield kind, name, sure, link


def _widening(sizes: Counter[str], kind: str, name: str) -> float:
    return min(1.0, ((sizes[name] + 2) / (sizes[kind] + 2)) ** 0.25)


def taxonomy_rows(census: Census) -> tuple[pa.Table, pa.Table]:
    """The rows of the classes, and those of the links."""
    is_word = ~pc.match_substring(pc.field("name"), " ")
    classes = census.sizes.filter(is_word | (pc.field("members") >= SMALLEST_COMPOUND))
    classes = classes.sort_by(_LARGEST_FIRST).slice(0, MOST_CLASSES)
    names, members, people = (column.to_pylist() for column in classes.filter(is_word).columns)
    sizes = Counter(dict(zip(names, members, strict=True)))
    links = [
        {"entity": MARK + kind, "subject": kind, "object": name, "object_key": MARK + name}
        | {"confidence": round(sure, 3), "support": math.ceil(link.weight), "evidence": _first_sentence(link.evidence)}
        for kind, name, sure, link in _acyclic(census, sizes, dict(zip(names, people, strict=True)))
    ]
    columns = {"entity": join(MARK, classes["name"]), "subject": classes["name"], "support": classes["members"]}
    return row_table(len(classes), f"{CLASS_SIZE}-", relation=CLASS_SIZE, **columns), rows_of(KIND_OF, links)


def classes_of(facts: Iterable[pa.RecordBatch], keys: pa.Array) -> list[tuple[str, str, float]]:
    """Each key, class and weight that facts give to bearers of these keys."""
    described = _described(facts)
    bearers = pc.replace_substring_regex(described["entity"], "#[^ ].*", "")
    found = described.select(["name", "confidence", "support"]).append_column("key", bearers)
    rows = zip(*(column.to_pylist() for column in found.filter(pc.is_in(bearers, keys)).columns), strict=True)
    return [(key, name, weight_of(confidence, support)) for name, confidence, support, key in rows]
