"""Replies that show their evidence in a notebook. Every text is escaped, since it comes from the corpus."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

_COLOURS = {"subject": "#cfe3ff", "object": "#ffe9a8"}
MOST_SENTENCES = 3  # for one answer


def highlighted(item: Mapping[str, Any]) -> str:
    """An item of evidence, with its subject and object marked."""
    sentence, parts, done = item["sentence"], [], 0
    spans = [(item[f"{slot}_start"], item[f"{slot}_end"], colour) for slot, colour in _COLOURS.items()]
    for start, end, colour in sorted(span for span in spans if span[0] is not None):
        if done <= start < end:
            marked = f'<mark style="background:{colour};color:#000">{escape(sentence[start:end])}</mark>'
            parts += [escape(sentence[done:start]), marked]
            done = end
    source = ", ".join(filter(None, (item.get("title") or item["document"], item.get("place"))))
    return f"<blockquote>{''.join(parts)}{escape(sentence[done:])} <small>({escape(source)})</small></blockquote>"


def _finding(heading: str, note: str, evidence: Iterable[Mapping[str, Any]]) -> str:
    sentences = "".join(map(highlighted, list(evidence)[:MOST_SENTENCES]))
    return f"<p><b>{escape(heading)}</b> {escape(note)}</p>{sentences}"


def _statement(fact: Mapping[str, Any]) -> str:
    return " · ".join(fact[name] for name in ("subject", "relation", "object"))


class Shown(dict[str, Any]):
    """A reply as the API gives it: a plain dict, except in how a notebook draws it."""

    def _repr_html_(self) -> str:
        parts = [f"<p>{escape(self[name])}</p>" for name in ("question", "reason") if self.get(name)]
        for found in (*self.get("answers", ()), *self.get("facts", ())):
            parts.append(
                _finding(found.get("text") or _statement(found), f"{found['confidence']:.0%}", found["evidence"])
            )
        parts += [_finding(_statement(claim), claim["verdict"], claim["evidence"]) for claim in self.get("claims", ())]
        if self.get("suggestions"):
            parts.append(f"<p>Did you mean {escape(' or '.join(self['suggestions']))}?</p>")
        # MathJax would take the text between two dollar signs for a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts) or "Nothing was found."}</div>'
