"""The taxonomy: how many members each class has, and which classes are kinds of which.

Links from names to their classes are the `is_a` facts themselves, so only the links between common nouns are built.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.shuffle import each_distinct
from harvest.relations.relation import IS_A, THRESHOLD
from harvest.store.columns import values
from harvest.taxonomy.english import VAGUE, class_names, singular_keys
from harvest.taxonomy.ranking import PERSON, association, weight_of
from harvest.taxonomy.rows import CLASS_SIZE, KIND_OF, MARK
from harvest.taxonomy.tables import rows_of
from harvest.text.model import Lexicon

MOST_CLASSES, SMALLEST_COMPOUND = 200_000, 3
MOST_PARENTS = 3
OF_PEOPLE = 0.6  # the share of a class's members that must be people for it to be a kind of person
_COLUMNS = ("entity", "object_key", "head", "confidence", "support")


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

    sizes: Counter[str] = field(default_factory=Counter)
    people: Counter[str] = field(default_factory=Counter)
    links: dict[tuple[str, str], Link] = field(default_factory=dict)
    a_person: dict[str, tuple[float, str]] = field(default_factory=dict)  # the surest fact about a person of each class

    def link(self, pair: tuple[str, str], link: Link) -> None:
        self.links[pair] = link.plus(self.links[pair]) if pair in self.links else link

    def merge(self, other: "Census") -> "Census":
        self.sizes.update(other.sizes)
        self.people.update(other.people)
        if len(self.sizes) > 10 * MOST_CLASSES:
            self.sizes = Counter(dict(self.sizes.most_common(5 * MOST_CLASSES)))
        for pair, link in other.links.items():
            self.link(pair, link)
        for name, example in other.a_person.items():
            self.a_person[name] = max(example, self.a_person.get(name, example))
        return self


def _described(batch: pa.RecordBatch) -> pa.RecordBatch:
    return batch.filter((pc.field("relation") == IS_A) & (pc.field("confidence") >= THRESHOLD))


def _common_noun(key: str, lexicon: Lexicon) -> str | None:
    """The singular of a word that is mostly written in lower case."""
    if not key.isalpha() or not (row := lexicon.entry(key)) or lexicon.entries["capital"][row] > 1:
        return None
    base = lexicon.spellings[lexicon.entries["base"][row]]
    return base if base in singular_keys(key) else key


def _first_sentence(evidence: str) -> str:
    return orjson.dumps(orjson.loads(evidence)[:1]).decode()


def take_census(facts: Iterable[pa.RecordBatch], entities: pa.Table, lexicon: Lexicon) -> Census:
    """`entities` are the subjects of `facts`."""
    census = Census()
    people = entities.filter(pc.field("kind") == "person")["id"].combine_chunks()
    # A name that merely looks like a noun, such as a band called Train, says nothing about that noun.
    topics = entities.filter((pc.field("kind") == "np") | (pc.field("has_page") & (pc.field("kind") != "person")))
    topics = topics.filter((pc.field("qualifier") == "") & pc.utf8_is_alpha(pc.field("key")))
    nouns = dict(
        zip(
            values(topics["id"]),
            values(each_distinct(topics["key"], lambda key: _common_noun(key, lexicon), pa.string())),
            strict=True,
        )
    )
    for batch in map(_described, facts):
        rows = zip(*(values(batch[name]) for name in _COLUMNS), values(pc.is_in(batch["entity"], people)), strict=True)
        members: set[tuple[str, str]] = set()
        examples: dict[str, tuple[float, int]] = {}
        for number, (entity, description, head, confidence, support, is_person) in enumerate(rows):
            if not (names := class_names(description, head)):
                continue
            if is_person and head:
                census.people[names[0]] += (entity, names[0]) not in members
                examples[names[0]] = max(examples.get(names[0], (0, 0)), (confidence, -number))
            members.update((entity, name) for name in names)
            if (noun := nouns.get(entity)) and noun != names[0] and head:
                evidence = _first_sentence(batch["evidence"][number].as_py())
                census.link((noun, names[0]), Link(weight_of(confidence, support), confidence, evidence))
        census.sizes.update(name for _, name in members)
        found = {name: (sure, _first_sentence(batch["evidence"][-at].as_py())) for name, (sure, at) in examples.items()}
        census.merge(Census(a_person=found))
    return census


def _reaches(parents: Mapping[str, Collection[str]], start: str, goal: str) -> bool:
    seen, waiting = {start}, [start]
    while waiting and goal not in seen:
        new = [parent for parent in parents.get(waiting.pop(), ()) if parent not in seen]
        seen.update(new)
        waiting += new
    return goal in seen


def _acyclic(census: Census) -> Iterator[tuple[str, str, float, Link]]:
    """The strongest links first, without any that would close a cycle. A link is as sure as its best sentence, less
    what it lacks of its kind's strongest link, and less again if it leads to a class that is smaller than the kind."""
    parents: dict[str, list[str]] = defaultdict(list)
    for name, people in sorted(census.people.items()):
        share = people / (census.sizes[name] + 1) if census.sizes[name] else 0
        if share >= OF_PEOPLE and name != PERSON:
            parents[name].append(PERSON)
            yield name, PERSON, min(share + 0.1, 0.99), Link(people, *census.a_person[name])
    scored = [
        (link.weight * association(name, census.sizes[name]) * _widening(census, kind, name), kind, name)
        for (kind, name), link in census.links.items()
        if kind not in VAGUE and name not in VAGUE
    ]
    best: dict[str, float] = {}
    for score, kind, name in sorted(scored, reverse=True):
        if len(parents[kind]) < MOST_PARENTS and not _reaches(parents, name, kind):
            parents[kind].append(name)
            link = census.links[kind, name]
            share = score / best.setdefault(kind, score)
            yield kind, name, link.confidence * math.sqrt(share), link


def _widening(census: Census, kind: str, name: str) -> float:
    return min(1.0, ((census.sizes[name] + 2) / (census.sizes[kind] + 2)) ** 0.25)


def taxonomy_rows(census: Census) -> tuple[pa.Table, pa.Table]:
    """The rows of the classes, and those of the links."""
    commonest = sorted(census.sizes.items(), key=lambda item: (-item[1], item[0]))[:MOST_CLASSES]
    sizes = [
        {"entity": MARK + name, "subject": name, "support": size, "place": -size}
        for name, size in commonest
        if size >= SMALLEST_COMPOUND or " " not in name
    ]
    links = [
        {"entity": MARK + kind, "subject": kind, "object": name, "object_key": MARK + name}
        | {"confidence": round(confidence, 3), "support": math.ceil(link.weight), "evidence": link.evidence}
        for kind, name, confidence, link in _acyclic(census)
    ]
    return rows_of(CLASS_SIZE, sizes), rows_of(KIND_OF, links)


def classes_of(facts: Iterable[pa.RecordBatch], keys: pa.Array) -> list[tuple[str, str, float]]:
    """Each key, class and weight that facts give to bearers of these keys."""
    found = []
    for batch in map(_described, facts):
        batch = batch.select(_COLUMNS).filter(
            pc.is_in(pc.replace_substring_regex(batch["entity"], "#[^ ].*", ""), keys)
        )
        for entity, description, head, confidence, support in zip(*map(values, batch.columns), strict=True):
            found += [
                (entity.partition("#")[0], name, weight_of(confidence, support))
                for name in class_names(description, head)[:1]
            ]
    return found
