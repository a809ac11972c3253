"""The pattern language: `<NAME> born * in <ANSWER>`, `<ANSWER> is NP:capital of <NAME>`."""

import re
from dataclasses import dataclass

from harvest.errors import HarvestError

SUBJECT_SLOT, ANSWER_SLOT, GAP, BOUNDARY = "NAME", "ANSWER", "*", "|"
CHUNKS = ("NAME", "NP", "DATE", "NUMBER")
TAGS = ("VERB", "PREP", "ADJ", "DET", "PRON", "CONJ")
LONGEST_GAP, MOST_GAPS, MOST_TERMS = 10, 2, 16
_SLOT = re.compile(r"<(NAME|ANSWER)(?::(\w+))?>")


@dataclass(frozen=True, order=True)
class Term:
    """One place of a pattern: a word, a kind of symbol (a chunk may also name its head word), a gap or a boundary."""

    kind: str = ""
    word: str = ""
    slot: str = ""

    def __str__(self) -> str:
        if self.slot:
            return f"<{self.slot}>" if self.kind == "NAME" else f"<{self.slot}:{self.kind}>"
        return f"{self.kind}:{self.word}" if self.kind and self.word else self.kind or self.word

    @property
    def is_literal(self) -> bool:
        """Whether the automaton can look for this term: tags and gaps are checked after it."""
        return self.kind not in (*TAGS, GAP)


class PatternError(HarvestError):
    """A mistyped pattern. The message points at `column`."""

    def __init__(self, problem: str, text: str, column: int) -> None:
        super().__init__(f"{problem}\n  {text}\n  {' ' * column}^")
        self.column = column


def _term(piece: str) -> Term:
    kind, _, word = piece.partition(":")
    if slot := _SLOT.fullmatch(piece):
        if (slot[2] or "NAME") not in CHUNKS:
            raise ValueError(f"A slot holds one of {', '.join(CHUNKS)}, not {slot[2]}.")
        return Term(slot[2] or "NAME", slot=slot[1])
    if piece in (*CHUNKS, *TAGS, GAP, BOUNDARY):
        return Term(piece)
    if kind in ("NP", "NAME") and word:
        return Term(kind, word.lower())
    if piece.startswith("<") or piece.endswith(">"):
        raise ValueError(f"{piece} is not a slot. Write <NAME> or <ANSWER>, or give a kind, as in <ANSWER:DATE>.")
    if piece != piece.lower():
        raise ValueError(f"Words are written in lower case, and {piece} is none of {', '.join(CHUNKS + TAGS)}.")
    if piece == "the":
        raise ValueError('Patterns never see "the". Leave it out.')
    if not re.fullmatch(r"\W|'s|\w+([-'.&,]\w+)*\.?", piece):
        raise ValueError("Put spaces around punctuation.")
    return Term(word=piece)


def parse_pattern(text: str) -> tuple[Term, ...]:
    terms: list[Term] = []
    column = 0
    for piece in re.finditer(r"\S+", text):
        column = piece.start()
        try:
            term = _term(piece[0])
            if term.slot and term.slot in (earlier.slot for earlier in terms):
                raise ValueError(f"A pattern has one <{term.slot}> at most.")
            if term.kind == GAP and (not terms or terms[-1] == term or terms.count(term) == MOST_GAPS):
                raise ValueError(f"A gap stands between two other terms, {MOST_GAPS} times at most.")
            if len(terms) > 1 and terms[-1].kind == BOUNDARY:
                raise ValueError(f"A pattern stays within one line, so nothing follows its closing {BOUNDARY}.")
            if len(terms) == MOST_TERMS:
                raise ValueError(f"A pattern has {MOST_TERMS} terms at most.")
        except ValueError as problem:
            raise PatternError(str(problem), text, column) from None
        terms.append(term)
    if not any(term.slot for term in terms):
        raise PatternError("A pattern needs <NAME>, <ANSWER> or both.", text, 0)
    if terms[-1].kind == GAP:
        raise PatternError("A gap stands between two other terms.", text, column)
    return tuple(terms)


def show_pattern(terms: tuple[Term, ...]) -> str:
    return " ".join(map(str, terms))
