"""The facts as a graph: N-Triples, GraphML, or the two files of `neo4j-admin database import`."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape
from itertools import chain
from typing import Any, NamedTuple
from urllib.parse import quote

import orjson

from harvest.exports.selection import Selection
from harvest.exports.streams import Stream, csv_stream, text_stream
from harvest.exports.values import DATE, NUMBER, day_of, heading, number_of, type_of
from harvest.records import Fact

VALUE = "value"  # the kind of node for an object that is no entity
_XSD, _LABEL = "http://www.w3.org/2001/XMLSchema#", "<http://www.w3.org/2000/01/rdf-schema#label>"
_PART_OF_DATE = {"gYear": re.compile(r"-?\d{4}"), "gYearMonth": re.compile(r"-?\d{4}-\d\d")}
_CONTROL = re.compile("[\x00-\x1f\ufffe\uffff]")  # XML has no way to write most of these


class Node(NamedTuple):
    id: str
    name: str
    qualifier: str | None
    kind: str
    value: str | None = None
    unit: str | None = None


class Edge(NamedTuple):
    source: str
    target: str
    relation: str
    fact: str
    object: str
    status: str
    confidence: float
    support: int
    qualifiers: str
    document: str
    url: str | None
    sentence: str


def _target(fact: Fact) -> str:
    """Objects that are no entities share a node if they mean the same. No entity's id has a colon."""
    return fact.object_entity or (f"value:{fact.value}:{fact.unit or ''}" if fact.value else f"text:{fact.object_key}")


def _nodes(selection: Selection) -> Iterator[Node]:
    """Those that an edge touches. Their ids are all that a graph export keeps in memory."""
    names: dict[str, str] = {}
    values: set[str] = set()
    for fact in selection.facts():
        names[fact.entity] = fact.subject
        if fact.object_entity:
            names.setdefault(fact.object_entity, fact.object)
        elif (target := _target(fact)) not in values:
            values.add(target)
            yield Node(target, fact.object, None, VALUE, fact.value, fact.unit)
    for key, name, qualifier, kind in selection.entities(names):
        if names.pop(key, None) is not None:
            yield Node(key, name, qualifier or None, kind)
    yield from (Node(key, name, None, "name") for key, name in names.items())


def _edges(selection: Selection) -> Iterator[Edge]:
    for fact in selection.facts():
        best = fact.evidence[0]
        qualifiers = "; ".join(qualifier["text"] for qualifier in best["qualifiers"])
        said = (fact.object, fact.status, fact.confidence, fact.support, qualifiers)
        yield Edge(
            fact.entity, _target(fact), heading(fact), fact.id, *said, best["document"], best["url"], best["sentence"]
        )


@lru_cache(1024)
def _iri(kind: str, name: str) -> str:
    return f"<urn:harvest:{kind}:{quote(name, safe='')}>"


def _literal(text: str) -> str:
    """A JSON string is also an N-Triples literal."""
    return orjson.dumps(text).decode()


def _datatype(value: str, kind: str) -> str | None:
    """None for a range or an approximate date, which stay as they are written."""
    if kind == NUMBER and number_of(value) is not None:
        return "decimal" if "." in value else "integer"
    if kind == DATE:
        return (
            "date" if day_of(value) else next((n for n, form in _PART_OF_DATE.items() if form.fullmatch(value)), None)
        )
    return None


def _statements(selection: Selection) -> Iterator[str]:
    for node in _nodes(selection):
        if node.kind != VALUE:
            yield f"{_iri('entity', node.id)} {_LABEL} {_literal(node.name)} .\n"
    for fact in selection.facts():
        subject, name = _iri("entity", fact.entity), heading(fact)
        if fact.object_entity:
            answer = _iri("entity", fact.object_entity)
        elif datatype := _datatype(
            fact.value or "", type_of(fact.object, fact.value, fact.unit, selection.relations[fact.relation])
        ):
            answer = f'"{fact.value}"^^<{_XSD}{datatype}>'
        else:
            answer = _literal(fact.object)
        yield f"{subject} {_iri('relation', name)} {answer} .\n"
        if fact.unit and fact.value:
            yield f"{subject} {_iri('quantity', name)} {_literal(fact.value)}^^{_iri('unit', fact.unit)} .\n"


def ntriples(selection: Selection) -> Stream:
    return text_stream(_statements(selection))


def _one_line(text: str) -> str:
    return text if text.isprintable() else _CONTROL.sub(" ", text)


def _xml(value: Any) -> str:
    return escape(_one_line(str(value)))


def _data(item: Node | Edge, first: int) -> str:
    named = zip(item._fields[first:], item[first:], strict=True)
    return "".join([f'<data key="{name}">{_xml(value)}</data>' for name, value in named if value not in (None, "")])


def _elements(selection: Selection) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, names in (("node", ("label", *Node._fields[1:])), ("edge", Edge._fields[2:])):
        for name in names:
            kind = {"confidence": "double", "support": "long"}.get(name, "string")
            yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield '<graph edgedefault="directed">\n'
    for node in _nodes(selection):  # drawing programs show `label`
        yield f'<node id="{_xml(node.id)}"><data key="label">{_xml(node.name)}</data>{_data(node, 1)}</node>\n'
    for edge in _edges(selection):
        ends = f'source="{_xml(edge.source)}" target="{_xml(edge.target)}"'
        yield f'<edge id="{edge.fact}" {ends}>{_data(edge, 2)}</edge>\n'
    yield "</graph>\n</graphml>\n"


def graphml(selection: Selection) -> Stream:
    return text_stream(_elements(selection))


def _neo4j_file(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> Stream:
    """The importer refuses a line break in a field."""
    cleaned = ([_one_line(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return csv_stream(chain([header], cleaned))


def neo4j(selection: Selection) -> dict[str, Stream]:
    nodes = ((*node, "Value" if node.kind == VALUE else "Entity") for node in _nodes(selection))
    typed = {"confidence": "confidence:double", "support": "support:long"}
    properties = [typed.get(name, name) for name in Edge._fields[3:]]
    return {
        "nodes.csv": _neo4j_file(("id:ID", *Node._fields[1:], ":LABEL"), nodes),
        "relationships.csv": _neo4j_file((":START_ID", ":END_ID", ":TYPE", *properties), _edges(selection)),
    }
