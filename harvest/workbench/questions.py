"""Read a user's test questions: with plain answers, with regular expressions, or as TREC has them."""

import re
from dataclasses import dataclass
from pathlib import Path

from harvest.errors import HarvestError
from harvest.relations.seed_file import read_seed_file
from harvest.relations.seed_tables import read_table
from harvest.workbench.agreement import agrees

_TOPIC = re.compile(r"<num>\D*(\d+).*?<desc>\s*(?:Description:)?(.*?)</top>", re.DOTALL | re.IGNORECASE)
_NUMBERED = re.compile(r"\s*(\d+(?:\.\d+)?)\.?\s+(\S.*?)\s*")


@dataclass(frozen=True)
class Question:
    """Any of the `answers` is right, as is whatever any of the `patterns` finds."""

    text: str
    answers: tuple[str, ...] = ()
    patterns: tuple[re.Pattern[str], ...] = ()

    def accepts(self, text: str, value: str | None) -> bool:
        return agrees(self.answers, text, value) or any(pattern.search(text) for pattern in self.patterns)

    @property
    def expected(self) -> str:
        return " | ".join([*self.answers, *(pattern.pattern for pattern in self.patterns)])


def _compile(expression: str, path: Path, line: int) -> re.Pattern[str]:
    try:
        return re.compile(expression, re.IGNORECASE)
    except re.error as error:
        raise HarvestError(f"{path}:{line}: not a regular expression: {error}") from error


def _text(path: Path) -> str:
    raw = path.read_bytes()
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("latin-1")  # as TREC's own files are


def _numbered(path: Path) -> list[tuple[int, str, str]]:
    rows = []
    for line, text in enumerate(_text(path).split("\n"), 1):
        if found := _NUMBERED.fullmatch(text):
            rows.append((line, found[1], found[2]))
        elif text.strip():
            raise HarvestError(f"{path}:{line}: a line starts with the question's number and a space")
    return rows


def _read_trec(path: Path, answers: Path) -> list[Question]:
    """As in TREC's own scoring, a question without a pattern does not count."""
    patterns: dict[str, list[re.Pattern[str]]] = {}
    for line, number, expression in _numbered(answers):
        patterns.setdefault(number, []).append(_compile(expression, answers, line))
    topics = _TOPIC.findall(_text(path)) or [row[1:] for row in _numbered(path)]
    return [Question(" ".join(text.split()), (), tuple(patterns[n])) for n, text in topics if n in patterns]


def _read_expressions(path: Path) -> list[Question]:
    rows = read_table(path)
    names = [cell.lower() for cell in rows[0].cells] if rows else []
    if "question" not in names or "answer" not in names:
        raise HarvestError(f"{path}: regular expressions need columns or keys named question and answer")
    questions = []
    for line, cells in rows[1:]:
        row = dict(zip(names, cells, strict=False))
        if not (row.get("question") and row.get("answer")):
            raise HarvestError(f"{path}:{line}: the row needs a question and an answer")
        questions.append(Question(row["question"], (), (_compile(row["answer"], path, line),)))
    return questions


def _read_plain(path: Path) -> list[Question]:
    answers: dict[str, tuple[str, ...]] = {}
    for row in read_seed_file(path):
        if not row.wrong:
            text = row.question or row.subject or ""
            answers[text] = (*answers.get(text, ()), *row.answers)
    return [Question(text, given) for text, given in answers.items()]


def read_questions(path: Path, trec_patterns: Path | None = None, regex: bool = False) -> list[Question]:
    questions = (
        _read_trec(path, trec_patterns) if trec_patterns else _read_expressions(path) if regex else _read_plain(path)
    )
    if not questions:
        raise HarvestError(f"{path} holds no question that has an answer.")
    return questions
