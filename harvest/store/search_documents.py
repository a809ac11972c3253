"""Records as documents of a search index, and queries as searches.

A document keeps its record whole in `row`, which is not indexed. Its other fields are what queries test and sort by.
"""

from typing import Any

from harvest.records import ORDERS, TABLE_NAMES, TABLES, Entity, Fact, Record, Triple
from harvest.store.queries import QUERIES, Entities, Facts, Query, Triples

_SORTED = {table: [name.lstrip("-") for name in order] for table, order in ORDERS.items()}
_INDEXED = {
    table: list(dict.fromkeys(name for name in (*_SORTED[table], *query.columns.values()) if name != "documents"))
    for table, query in QUERIES.items()
}
# A longer term would fail its document. No question is long enough to ask for one.
_KEYWORD = {"type": "keyword", "ignore_above": 32766 // 4}
_TESTED = ("table", "documents", "words", "starts", *(name for names in _INDEXED.values() for name in names))
FIELDS: dict[str, Any] = {
    **{name: {"type": "object", "enabled": False} for name in ("row", "text")},
    **dict.fromkeys(_TESTED, _KEYWORD | {"doc_values": False}),
    **dict.fromkeys((name for names in _SORTED.values() for name in names), _KEYWORD),
    **{name: {"type": "double"} for name in ("confidence", "weight")},
    **{name: {"type": "long"} for name in ("rank", "members", "matches")},
    "linked": {"type": "boolean", "doc_values": False},
}


def document_of(record: Record) -> dict[str, Any]:
    table, row = TABLE_NAMES[type(record)], list(record)
    if record._fields[-1] == "evidence":
        row[-1] = list(record.evidence)
    document = {name: value for name in _INDEXED[table] if (value := getattr(record, name)) is not None}
    document |= {"table": table, "row": row}
    if isinstance(record, Fact | Triple):
        document |= {"confidence": record.confidence, "documents": [item["document"] for item in row[-1]]}
    if isinstance(record, Fact):
        document["linked"] = record.object_entity is not None
        document["words"] = record.object_key.split()[:-1] if record.head else []
    elif isinstance(record, Entity):
        words = record.key.split(" ")
        document["starts"] = [" ".join(words[first:]) for first in range(len(words))]
    return document


def record_of(table: str, document: dict[str, Any]) -> Record:
    return TABLES[table]._make(document["row"])


def search_of(query: Query[Any], size: int) -> dict[str, Any]:
    tests: list[dict[str, Any]] = [{"term": {"table": query.table}}]
    tests += [{"terms": {column: list(wanted)}} for column, wanted in query.lists().items()]
    if isinstance(query, Facts | Triples) and query.least_confidence > 0:
        tests.append({"range": {"confidence": {"gte": query.least_confidence}}})
    if isinstance(query, Facts):
        tests += [{"term": {"words": word}} for word in query.words] + [{"term": {"linked": True}}] * query.linked
    elif isinstance(query, Entities) and query.starting:
        tests.append({"prefix": {"starts": query.starting}})
    order = ORDERS[query.table]
    search = {
        "query": {"bool": {"filter": tests}},
        "sort": [{name.lstrip("-"): "desc" if name[0] == "-" else "asc"} for name in order],
        "size": size,
        "track_total_hits": query.counted,
    }
    if query.after is not None:
        search["search_after"] = [-v if name[0] == "-" else v for name, v in zip(order, query.after, strict=True)]
    return search
