"""Corrections on a run's tables, so that counts, confidences and rival answers come out exactly.

Arrow picks the few rows that a correction could touch, and only those are judged one by one.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from harvest.corrections.people import People, Person
from harvest.corrections.sieve import Sieve
from harvest.corrections.statements import Statement, document_mark, handles, mark, words_of
from harvest.facts.columns import whole, with_columns
from harvest.facts.names import name_key

_COLUMNS = ("subject", "qualifier", "entity", "relation", "object", "object_entity", "phrase", "pattern")
_COLUMNS_OF_ITEM = ("document", "digest", "url", "title", "sentence")
ROWS_AT_ONCE = 10_000
_SENTENCE = re.compile(r".+?(?:(?<![A-Z])[.!?]\s+|\n|\Z)", re.DOTALL)  # roughly; an initial ends none


def having(table: pa.Table, columns: Iterable[str], words: Collection[str]) -> np.ndarray:
    """The rows that have one of these folded words in one of the columns."""
    found = np.zeros(len(table), bool)
    rough = "|".join([r"[^\x00-\x7f]", *(word for word in words if word.isascii())])  # accents are folded one by one
    for name in (name for name in columns if words and name in table.column_names):
        texts = pc.unique(table[name].cast(pa.string()))
        near = texts.filter(pc.match_substring_regex(texts, rough, ignore_case=True)).to_pylist()
        hits = pa.array([text for text in near if not set(words_of(text)).isdisjoint(words)], pa.string())
        found |= pc.is_in(table[name].cast(pa.string()), hits).to_numpy()
    return found


def _rows(table: pa.Table, chosen: np.ndarray) -> Iterator[tuple[int, dict[str, Any]]]:
    blank, numbers = dict.fromkeys((*_COLUMNS, *_COLUMNS_OF_ITEM)), np.flatnonzero(chosen)
    narrow = table.select([name for name in blank if name in table.column_names])
    for first in range(0, len(numbers), ROWS_AT_ONCE):
        some = numbers[first : first + ROWS_AT_ONCE]
        for number, row in zip(some.tolist(), narrow.take(some).to_pylist(), strict=True):
            yield number, blank | row | {name: row.get(name) or "" for name in ("subject", "object", "sentence")}


def _statement(row: dict[str, Any], is_fact: bool, by_bare_name: bool) -> Statement:
    """A subject is known to be the topic of its page. Elsewhere it may be taken for whoever has the bare name."""
    is_known = row["qualifier"] is not None or by_bare_name
    subjects = handles(row["entity"]) + ((name_key(f"{row['subject']} {row['qualifier'] or ''}"),) if is_known else ())
    sides = subjects, handles(row["object_entity"])
    return Statement(row["subject"], row["relation"] or "", row["object"], is_fact, *sides, row["phrase"] or "")


@dataclass
class Sightings:
    """Where tables have spoken of forgotten people. What a source's matches show holds for its triples too."""

    people: set[Person] = field(default_factory=set)
    documents: dict[Person, set[str]] = field(default_factory=dict)
    sentences: set[tuple[str, str]] = field(default_factory=set)


def forgotten_rows(table: pa.Table, people: People, seen: Sightings) -> np.ndarray:
    """Which rows are in a sentence about a forgotten person. It adds to what has been `seen`."""
    documents, sentences = seen.documents, seen.sentences
    chosen = having(table, ("subject", "object", "sentence", "title"), people.last_words)
    for name in {"entity", "object_entity"}.intersection(table.column_names):
        ids = pa.array([entity for person in people.all for entity in person.entities], pa.string())
        chosen |= pc.is_in(table[name].cast(pa.string()), ids).to_numpy()
    rows = []
    for number, row in _rows(table, chosen):
        said, texts = _statement(row, True, False), (row[name] for name in ("subject", "object", "sentence", "title"))
        rows += [(number, row, said, person) for person in people.suspects(texts, said.subjects + said.objects)]
    for _, row, said, person in rows:
        if (person.is_meant(said) or person.is_named(row["sentence"])) and not person.is_anothers_page(row["title"]):
            documents.setdefault(person, set()).add(document_mark(row))
    hidden = np.zeros(len(table), bool)
    for number, row, said, person in rows:
        if person.is_meant(said) or person.is_in(said, row, documents.get(person, ())):
            hidden[number] = True
            sentences.add((document_mark(row), row["sentence"]))
            seen.people.add(person)
    if sentences and "sentence" in table.column_names:  # "He founded Acme, a studio" is his for all its matches
        texts = pa.array({sentence for _, sentence in sentences}, pa.string())
        for number, row in _rows(table, pc.is_in(table["sentence"].cast(pa.string()), texts).to_numpy() & ~hidden):
            hidden[number] = (document_mark(row), row["sentence"]) in sentences
    return hidden


def _rewritten(table: pa.Table, name: str, people: People, rewrite: Callable[[str], str]) -> pa.Table:
    """With new texts in one column, where it may speak of forgotten people."""
    if not (chosen := having(table, [name], people.last_words)).any():
        return table
    column = whole(table[name].cast(pa.string()))
    texts = pa.array(list(map(cache(rewrite), column.filter(chosen).to_pylist())), pa.string())
    return with_columns(table, **{name: pc.replace_with_mask(column, chosen, texts).cast(table[name].type)})


def erase_rows(table: pa.Table, people: People, seen: Sightings) -> pa.Table:
    """Without the sentences about forgotten people, or their names in the fields of other documents."""

    def unnamed(fields: str) -> str:
        seen.people.update(person for person in people.suspects([fields]) if person.is_named(fields))
        return orjson.dumps(people.unnamed(orjson.loads(fields))).decode()

    return _rewritten(table.filter(~forgotten_rows(table, people, seen)), "fields", people, unnamed)


def _unspoken(text: str, people: People) -> str:
    """A document that gives someone's own name loses the sentences that have any of their names."""
    if not (named := [person for person in people.suspects([text]) if person.is_named(text)]):
        return text
    return "".join(part for part in _SENTENCE.findall(text) if not any(person.may_be_named(part) for person in named))


def _withdrawn(table: pa.Table, sieve: Sieve) -> np.ndarray:
    names = ("document" if "document" in table.column_names else "id", "url", "digest")
    columns = [
        table[n].cast(pa.string()) if n in table.column_names else pa.nulls(len(table), pa.string()) for n in names
    ]
    joined = pc.binary_join_element_wise(*columns, "\0", null_handling="replace")
    held = [text for text in pc.unique(joined).to_pylist() if sieve.sources.hold(*text.split("\0")[:3])]
    return np.asarray(pc.is_in(joined, pa.array(held, pa.string())))


def _may_be_rejected(table: pa.Table, sieve: Sieve) -> np.ndarray:
    return having(table, ("subject", "object", "entity", "object_entity"), sieve.rejections.last_words())


def rejected_sentences(table: pa.Table, sieve: Sieve) -> Iterator[tuple[str, str]]:
    """The id of a rejection and the mark of a sentence, for each match of the very fact that it names."""
    for _, row in _rows(table, _may_be_rejected(table, sieve)):
        said = _statement(row, row["relation"] in sieve.relations, True)
        yield from ((r.id, mark(row["sentence"])) for r in sieve.rejections.suspects(said) if r.is_the_fact(said))


def sift_table(table: pa.Table, sieve: Sieve) -> pa.Table:
    hidden = _withdrawn(table, sieve) if sieve.sources else np.zeros(len(table), bool)
    if sieve.people:
        hidden |= forgotten_rows(table, sieve.people, Sightings())
    chosen = _may_be_rejected(table, sieve)
    if sieve.disabled and "pattern" in table.column_names:
        patterns = pa.array([pattern for _, pattern in sieve.disabled])
        chosen |= pc.is_in(table["pattern"].cast(pa.string()), patterns).to_numpy()
    for number, row in _rows(table, chosen & ~hidden):
        said = _statement(row, row["relation"] in sieve.relations, True)
        hidden[number] = sieve.rules_out(said, row)
    return _rewritten(table.filter(pa.array(~hidden)), "text", sieve.people, partial(_unspoken, people=sieve.people))
