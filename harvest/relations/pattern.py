"""The pattern language: `<NAME> born * in <ANSWER>`, `<NAME:SPAN> induced <ANSWER:SPAN>`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from harvest.errors import HarvestError

SUBJECT_SLOT, ANSWER_SLOT, GAP, BOUNDARY, SPAN = "NAME", "ANSWER", "*", "|", "SPAN"
CHUNKS = ("NAME", "NP", "DATE", "NUMBER")
TAGS = ("VERB", "PREP", "ADJ", "DET", "PRON", "CONJ")
LONGEST_GAP, MOST_GAPS, MOST_TERMS = 10, 2, 16
_SLOT = re.compile(r"<(NAME|ANSWER)(?::(\w+))?>")
# A slot, a possessive ending, a word with what it holds inside ("e.g.", "NP:co-author"), or one mark.
_PIECE = re.compile(r"<[^<>\s]*>?|['’]s\b|(?:\w\.){2,}|\w(?:[^\s<>()\[\]\"]*?(?=['’]s\b)|[^\s<>()\[\]\"]*\w)?>?|\S")
_UNSEEN = ("the", '"', "“", "”")  # what patterns are matched against has none of these


@dataclass(frozen=True, order=True)
class Term:
    """One place of a pattern: a word, a kind of symbol (a chunk may also name its head word), a gap or a boundary.

    The `word` of a slot that is a SPAN is the class of term, or the kind of chunk, that it must be.
    """

    kind: str = ""
    word: str = ""
    slot: str = ""

    def __str__(self) -> str:
        if self.slot:
            return f"<{self.slot}>" if (self.word or self.kind) == "NAME" else f"<{self.slot}:{self.word or self.kind}>"
        return f"{self.kind}:{self.word}" if self.kind and self.word else self.kind or self.word

    @property
    def is_literal(self) -> bool:
        """Whether the automaton can look for this term: tags and gaps are checked after it."""
        return self.kind not in (*TAGS, GAP)


Terms = tuple[Term, ...]


class PatternError(HarvestError):
    """A mistyped pattern. The message points at `column`."""

    def __init__(self, problem: str, text: str, column: int) -> None:
        super().__init__(f"{problem}\n  {text}\n  {' ' * column}^")
        self.column = column


def _slot(name: str, kind: str) -> Term:
    if kind in (*CHUNKS, SPAN):
        return Term(kind, slot=name)
    if kind.islower():
        return Term(SPAN, kind, name)
    raise ValueError(f"A slot holds one of {', '.join(CHUNKS)}, {SPAN} or a class of terms in lower case, not {kind}.")


def _term(piece: str) -> Term:
    kind, _, word = piece.partition(":")
    if slot := _SLOT.fullmatch(piece):
        return _slot(slot[1], slot[2] or "NAME")
    if piece in (*CHUNKS, *TAGS, GAP, BOUNDARY):
        return Term(piece)
    if kind in ("NP", "NAME") and word:
        return Term(kind, word.lower())
    if piece.startswith("<") or piece.endswith(">"):
        raise ValueError(f"{piece} is not a slot. Write <NAME> or <ANSWER>, or give a kind, as in <ANSWER:DATE>.")
    if piece != piece.lower():
        word = piece.lower()
        raise ValueError(
            f"Words are written in lower case, and {piece} is none of {', '.join(CHUNKS + TAGS)}. "
            f"Write {word} for the word, or NAME:{word} for a name that ends in it."
        )
    return Term(word=piece.replace("’", "'"))


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    """Each piece with its column, less those that no line has: "the", a closing full stop, the hyphen after a slot."""
    for piece in _PIECE.finditer(text):
        start, end = piece.span()
        is_glued = piece[0] == "-" and text[start - 1 : start] == ">" and text[end : end + 1].isalpha()
        is_stop = piece[0] in ".!" and not text[end:].strip(' "”')
        if not (piece[0].lower() in _UNSEEN or is_glued or is_stop):
            yield start, piece[0]


def _check_place(term: Term, terms: list[Term]) -> None:
    if term.slot and term.slot in (earlier.slot for earlier in terms):
        raise ValueError(f"A pattern has one <{term.slot}> at most.")
    if term.kind == GAP and (not terms or terms[-1] == term or terms.count(term) == MOST_GAPS):
        raise ValueError(f"A gap stands between two other terms, {MOST_GAPS} times at most.")
    if len(terms) > 1 and terms[-1].kind == BOUNDARY:
        raise ValueError(f"A pattern stays within one line, so nothing follows its closing {BOUNDARY}.")
    if len(terms) == MOST_TERMS:
        raise ValueError(f"A pattern has {MOST_TERMS} terms at most.")


def has_spans(terms: Terms) -> bool:
    """Whether the pattern is matched against the routes between spans, and not against the view."""
    return any(term.kind == SPAN for term in terms)


@lru_cache(1 << 12)
def parse_pattern(text: str) -> Terms:
    terms: list[Term] = []
    column = 0
    for column, piece in _pieces(text):
        try:
            _check_place(term := _term(piece), terms)
        except ValueError as problem:
            raise PatternError(str(problem), text, column) from None
        terms.append(term)
    slots = sum(bool(term.slot) for term in terms)
    if not slots:
        raise PatternError("A pattern needs <NAME>, <ANSWER> or both.", text, 0)
    if terms[-1].kind == GAP:
        raise PatternError("A gap stands between two other terms.", text, column)
    if not has_spans(tuple(terms)):
        return tuple(terms)
    if slots == 1:
        raise PatternError("A pattern with a span or a class needs both <NAME> and <ANSWER>.", text, 0)
    return tuple(
        replace(term, kind=SPAN, word=term.kind) if term.slot and term.kind != SPAN else term for term in terms
    )


def show_pattern(terms: Terms) -> str:
    return " ".join(map(str, terms))
