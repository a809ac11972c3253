"""Facts, evidence and tables as text for a terminal."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Record = Mapping[str, Any]
_MARKS = {"subject": "[]", "object": "{}"}


def say(*lines: str) -> None:
    """A corpus must not be able to send commands to the terminal."""
    for line in lines:
        print("".join(c if c.isprintable() else " " for c in line).rstrip())


def print_json(content: Any) -> None:
    print(json.dumps(content, indent=1))


def marked(item: Record) -> str:
    """The sentence with its slots shown: `[She] was born in {London}.`"""
    marks = [
        (item[f"{slot}_{edge}"], edge == "start", mark)
        for slot, pair in _MARKS.items()
        if item[f"{slot}_end"] > item[f"{slot}_start"]
        for edge, mark in zip(("start", "end"), pair, strict=True)
    ]
    sentence: str = item["sentence"]
    for at, _, mark in sorted(marks, reverse=True):
        sentence = sentence[:at] + mark + sentence[at:]
    return sentence


def evidence_lines(evidence: Iterable[Record], sources: bool = True) -> list[str]:
    lines = []
    for item in evidence:
        where = filter(None, (item["url"] or item["document"], item.get("place")))
        source = f"  in {', '.join(where)}" if sources else ""
        lines += [f"    {marked(item)}", f"      by {item['pattern']}{source}"]
    return lines


def fact_line(fact: Record) -> str:
    confidence = "" if fact["confidence"] is None else f"  ({fact['confidence']:.2f})"
    return " / ".join(filter(None, (fact["subject"], fact["relation"], fact["object"]))) + confidence


def entity_line(entity: Record) -> str:
    return f"{entity['name']} ({entity['qualifier']})" if entity["qualifier"] else str(entity["name"])


def print_rest(page: Record, shown: int) -> None:
    """Say how to go on, if a list has more than was shown."""
    if page["next"]:
        say(f"These are {shown:,} of {'at least ' * page['capped']}{page['total']:,}. For more: --after {page['next']}")


def print_facts(facts: Iterable[Record], most_evidence: int | None = 1, sources: bool = True) -> None:
    for fact in facts:
        say(fact_line(fact), *evidence_lines(fact["evidence"][:most_evidence], sources))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Columns of text go to the left, and those of numbers to the right."""
    rows = list(rows)
    is_text = [any(isinstance(row[i], str) for row in rows) for i in range(len(header))]
    cells = [header, *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(c.ljust(w) if text else c.rjust(w) for c, w, text in zip(row, widths, is_text, strict=True)))


def span(record: Record) -> str:
    """An interval."""
    return "-" if record["low"] is None else f"{record['low']:.2f}-{record['high']:.2f}"
