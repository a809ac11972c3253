"""Keep what release 0.1 found in files that have since been deleted.

Its matches do not say which file they are from, and it stored triples and abbreviations only among the facts.
"""

from collections.abc import Collection, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from harvest.corrections.sieve import STAND_FOR
from harvest.facts.columns import hashes, with_columns
from harvest.kb.sifting import read_source
from harvest.kb.sources import STATEMENTS as KINDS
from harvest.kb.sources import Found, sources_of
from harvest.kb.tables import scan
from harvest.kb.version import Version
from harvest.records import Record, Triple
from harvest.triples.statements import STATEMENTS


def _statements(records: Sequence[Record]) -> pa.Table:
    def said(record: Record) -> dict[str, object]:
        if isinstance(record, Triple):
            return record._asdict() | {"relation": record.predicate}
        sides = {"subject": record.short, "subject_key": record.short_key, "object": record.long}
        return sides | {"object_key": record.long_key, "relation": STAND_FOR, "confidence": record.confidence}

    rows = [{**said(record), **record.evidence[0], "qualifiers": None, "id": None} for record in records]
    return with_columns(pa.Table.from_pylist(rows, STATEMENTS), id=hashes(pa.array([row.id for row in records])))


def found_in_gone(old: Version, parts: Sequence[str], new: Version, present: Collection[str]) -> Iterator[Found]:
    """The rows of these parts of `old`, but for those of documents that `new` has read again from `present` files.

    An id tells the file where it is a position. Any other is taken to be gone unless `new` has it.
    """
    ids = (pc.unique(table["document"]) for source in sources_of(new) for table in read_source(new, source.name))
    again = pa.concat_arrays([pa.array([], pa.string()), *(each.cast(pa.string()) for each in ids)])

    def left(table: pa.Table) -> pa.Table:
        files = pc.replace_substring_regex(table["document"], r"[:@]\d+$", "")
        is_read = pc.or_(pc.is_in(files, pa.array(present, pa.string())), pc.is_in(table["document"], again))
        return with_columns(table, file=files).filter(pc.invert(is_read))

    yield from ({"matches": left(table)} for part in parts for table in read_source(old, part))
    for kind in KINDS:
        yield from ({kind: left(_statements(records))} for records in scan(old, kind) if records)
