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

from harvest.corrections.notation import NOTE, parse_corrections
from harvest.corrections.sieve import Sieve
from harvest.errors import HarvestError
from harvest.facts.grouping import EVIDENCE
from harvest.facts.records import Fact
from harvest.kb.folder import KnowledgeBase
from harvest.kb.notes import Notes
from harvest.kb.tables import read_table

Facts = list[dict[str, Any]]
_EVIDENCE = pa.struct({name: pa.int32() if name.endswith(("_start", "_end")) else pa.string() for name in EVIDENCE})
_SCHEMA = pa.schema(
    dict.fromkeys(("id", "subject", "relation", "object", "value"), pa.string())
    | {"confidence": pa.float64(), "entity": pa.string(), "support": pa.int64(), "evidence": pa.list_(_EVIDENCE)}
)
_CSV_FACT = ("subject", "relation", "object", "value", "confidence", "support")
_FORMULA_MARKS = tuple("=+-@＝＋－＠")
_CSV_EVIDENCE = ("document", "url", "sentence", "pattern")


def _jsonl(batches: Iterable[Facts], out: BinaryIO) -> None:
    for facts in batches:
        out.write(b"".join(orjson.dumps(fact, option=orjson.OPT_APPEND_NEWLINE) for fact in facts))


def _cell(value: Any) -> Any:
    """A spreadsheet runs what starts like a formula, unless an apostrophe comes first."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_MARKS) else value


def _csv(batches: Iterable[Facts], out: BinaryIO) -> None:
    text = io.TextIOWrapper(out, "utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(_CSV_FACT + _CSV_EVIDENCE)
    for facts in batches:
        writer.writerows(
            [_cell(f[name]) for name in _CSV_FACT]
            + [_cell(e[name]) for e in f["evidence"][:1] for name in _CSV_EVIDENCE]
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


def stored_sieve(kb: KnowledgeBase) -> Sieve:
    corrections = parse_corrections(Notes(kb.path).read(NOTE))
    return Sieve(corrections, kb.current().relations() if corrections else ())


def read_batches(kb: KnowledgeBase, relations: Collection[str], least_confidence: float) -> Iterator[pa.RecordBatch]:
    """The stored facts of these relations, or of all, before corrections. The arguments are checked at once."""
    version, wanted = kb.current(), pc.field("confidence") >= least_confidence
    if unknown := set(relations) - (known := version.manifest()["facts"].keys()):
        raise HarvestError(f"There is no relation {min(unknown)}. There are: {', '.join(known)}.")
    wanted &= pc.field("relation").isin(list(relations or known))  # never the rows of the taxonomy, concepts or triples
    return (batch.filter(wanted) for batch in read_table(version.table("facts")))


def as_facts(batch: pa.RecordBatch) -> Iterator[Fact]:
    return map(Fact._make, zip(*(batch[name].to_pylist() for name in Fact._fields), strict=True))


def read_facts(kb: KnowledgeBase, relations: Collection[str], least_confidence: float) -> Iterator[Facts]:
    """The facts as corrections leave them."""
    sieve, batches = stored_sieve(kb), read_batches(kb, relations, least_confidence)
    kept = (sieve.facts(as_facts(batch), least_confidence) if sieve else as_facts(batch) for batch in batches)
    return ([fact.public() for fact in facts] for facts in kept)
