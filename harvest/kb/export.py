"""Write a knowledge base's facts in a format for other programs."""

import csv
import io
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, BinaryIO
from urllib.parse import quote

import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from harvest.facts.grouping import EVIDENCE
from harvest.facts.records import Fact
from harvest.kb.folder import Version
from harvest.kb.tables import read_table

Facts = list[dict[str, Any]]
_EVIDENCE = pa.struct({name: pa.int32() if name.endswith(("_start", "_end")) else pa.string() for name in EVIDENCE})
_SCHEMA = pa.schema(
    dict.fromkeys(("id", "subject", "relation", "object", "value"), pa.string())
    | {"confidence": pa.float64(), "entity": pa.string(), "support": pa.int64(), "evidence": pa.list_(_EVIDENCE)}
)
_CSV_FACT = ("subject", "relation", "object", "value", "confidence", "support")
_CSV_EVIDENCE = ("document", "url", "sentence", "pattern")


def _jsonl(batches: Iterable[Facts], out: BinaryIO) -> None:
    for facts in batches:
        out.write(b"".join(orjson.dumps(fact, option=orjson.OPT_APPEND_NEWLINE) for fact in facts))


def _cell(value: Any) -> Any:
    """A spreadsheet runs what starts like a formula, unless an apostrophe comes first."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def _csv(batches: Iterable[Facts], out: BinaryIO) -> None:
    text = io.TextIOWrapper(out, "utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(_CSV_FACT + _CSV_EVIDENCE)
    for facts in batches:
        writer.writerows(
            [_cell(f[name]) for name in _CSV_FACT] + [_cell(f["evidence"][0][name]) for name in _CSV_EVIDENCE]
            for f in facts
        )
    text.detach()


def _parquet(batches: Iterable[Facts], out: BinaryIO) -> None:
    with pq.ParquetWriter(out, _SCHEMA, compression="zstd") as writer:
        for facts in batches:
            writer.write(pa.Table.from_pylist(facts, _SCHEMA))


def _triples(batches: Iterable[Facts], out: BinaryIO) -> None:
    """A JSON string is also an N-Triples literal."""
    entity = None
    for facts in batches:
        for fact in facts:
            subject = f"<urn:harvest:entity:{quote(fact['entity'], safe='')}>".encode()
            if fact["entity"] != entity:
                entity = fact["entity"]
                out.write(
                    b"%s <http://www.w3.org/2000/01/rdf-schema#label> %s .\n" % (subject, orjson.dumps(fact["subject"]))
                )
            out.write(
                b"%s <urn:harvest:relation:%s> %s .\n"
                % (subject, quote(fact["relation"]).encode(), orjson.dumps(fact["object"]))
            )


WRITERS: dict[str, Callable[[Iterable[Facts], BinaryIO], None]] = {
    "jsonl": _jsonl,
    "csv": _csv,
    "parquet": _parquet,
    "nt": _triples,
}


def read_facts(version: Version, relations: Collection[str], least_confidence: float) -> Iterator[Facts]:
    wanted = pc.field("confidence") >= least_confidence
    if relations:
        wanted &= pc.field("relation").isin(relations)
    for batch in read_table(version.table("facts")):
        rows = zip(*(column.to_pylist() for column in batch.filter(wanted).columns), strict=True)
        yield [Fact(*row).public() for row in rows]
