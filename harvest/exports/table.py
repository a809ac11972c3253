"""The facts as one table, with a row for each entity and typed columns for each relation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any

import pyarrow as pa

from harvest.exports.rows import Row, Rows
from harvest.exports.selection import Selection
from harvest.exports.streams import chunked
from harvest.exports.values import DATE, NUMBER, TEXT, day_of, heading, number_of, type_of, year_in
from harvest.records import Fact

_TEXT = (pa.string(), attrgetter("object"))
# For each type of relation, its columns: the suffix of the name, the Arrow type, and what a fact puts there.
_PARTS: dict[str, dict[str, tuple[pa.DataType, Callable[[Fact], Any]]]] = {
    TEXT: {"": _TEXT},
    DATE: {
        "": (pa.date32(), lambda fact: day_of(fact.value or "")),
        "_year": (pa.int64(), lambda fact: None if fact.unit else year_in(fact.value or "")),
        "_text": _TEXT,
    },
    NUMBER: {
        "": (pa.float64(), lambda fact: number_of(fact.value or "")),
        "_unit": (pa.string(), attrgetter("unit")),
        "_text": _TEXT,
    },
}


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    many: bool


def _columns(selection: Selection) -> list[Column]:
    """A column's type is that of most of its facts."""
    types = defaultdict[tuple[str, str], Counter[str]](
        Counter, {(name, name): Counter({TEXT: 0}) for name in selection.chosen}
    )
    for fact in selection.facts():
        kind = type_of(fact.object, fact.value, fact.unit, selection.relations[fact.relation])
        types[heading(fact), fact.relation][kind] += 1
    return [
        Column(name, counts.most_common(1)[0][0], selection.relations[relation].many_answers)
        for (name, relation), counts in sorted(types.items())
    ]


def telling_first(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: (fact.rank, -fact.confidence))


def table_rows(selection: Selection) -> Rows:
    """It takes two passes, since the columns must be known before the first row."""
    types = {"entity": pa.string(), "subject": pa.string()}
    fillers = defaultdict[str, list[tuple[str, bool, Callable[[Fact], Any]]]](list)
    for column in _columns(selection):
        for suffix, (kind, read) in _PARTS[column.type].items():
            name = column.name + suffix
            while name in types:  # a relation may be called "subject"
                name += "_"
            types[name] = pa.list_(kind) if column.many else kind
            fillers[column.name].append((name, column.many, read))

    def row(facts: list[Fact]) -> Row:
        cells: Row = dict.fromkeys(types) | {"entity": facts[0].entity, "subject": facts[0].subject}
        for fact in reversed(facts):
            for name, many, read in fillers[heading(fact)]:
                cells[name] = [read(fact), *(cells[name] or ())] if many else read(fact)
        return cells

    entities = groupby(selection.facts(), attrgetter("entity"))
    return Rows(pa.schema(types), chunked(row(telling_first(facts)) for _, facts in entities))
