"""Reading seeds as people save them: which rows are seeds, and which column is which."""

import re
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from harvest.errors import HarvestError
from harvest.relations.seed_dates import day_comes_first, normalise_date
from harvest.relations.seed_tables import ALTERNATIVE, READERS, Row, read_table

SEED_SUFFIXES = tuple(READERS)

_ROLES = {
    "question": re.compile(r"questions?|q|query|prompt"),
    "subject": re.compile(r"subjects?|name|entity"),
    "answer": re.compile(r"(?:answers?|objects?|a|values?|alternatives?(?:answers?)?|alias(?:es)?)\d*"),
    "wrong": re.compile(r"(?:is)?(?:wrong|negative|incorrect|counterexample)"),
    "right": re.compile(r"(?:is)?(?:correct|right|positive)|label"),
    "wrong answer": re.compile(r"(?:wrong|incorrect)answers?\d*"),
}
_YES = ("yes", "y", "true", "1", "x")
_NO = ("no", "n", "false", "0")
_WRONG = ("wrong", "negative", "incorrect", "counter-example", "counterexample")
_RIGHT = ("right", "positive", "correct")
_QUESTION = re.compile(
    r".*\?$|(?:(?:in|on|at|to|for|from|by|of) )?(?:who|whom|whose|what|which|where|when|how)\b", re.IGNORECASE
)
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|#+)")
_ASKS_DATE = re.compile(r"^when\b|\b(?:date|birthday)\b", re.IGNORECASE)
_DAY_COUNT = re.compile(r"\d{5}(?:\.\d+)?")
HEADER_WITHIN = 20  # rows

Columns = dict[str, list[int]]


@dataclass(frozen=True)
class SeedRow:
    """A question or a subject (or both) with its alternative answers. `wrong` marks a counter-example."""

    question: str | None
    subject: str | None
    answers: tuple[str, ...]
    wrong: bool
    line: int


def read_seed_file(path: Path, may_be_empty: bool = False) -> list[SeedRow]:
    """The file's seeds, in order. Anything that could be misread is an error that names its line."""
    rows = read_table(path)
    try:
        columns, body = _find_table(rows)
        day_first = day_comes_first(answer for row in body for answer in _split(row.cells))
        seeds = [seed for row in body for seed in _seeds(row, columns, day_first)]
    except _BadRow as error:
        raise HarvestError(f"{path}:{error.line}: {error}") from error
    if not seeds and not may_be_empty:
        raise HarvestError(f"{path}: no seeds found; each row needs a question or a subject, then an answer")
    return seeds


class _BadRow(Exception):
    def __init__(self, row: Row, problem: str) -> None:
        super().__init__(problem)
        self.line = row.line


def _find_table(rows: list[Row]) -> tuple[Columns, list[Row]]:
    """The columns of each role, and the rows of seeds without titles, comments and headers."""
    rows = [row for row in rows if not re.match(r"#(?:\s|$)", row.cells[0]) or _header(row)]
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        if columns := _header(row):
            body = [other for other in rows[index + 1 :] if _header(other) != columns]
            for other in body:
                if any(other.cells[len(row.cells) :]):
                    raise _BadRow(other, "more cells than the header has; put quotes around a cell with a comma")
            return columns, _without_notes(body)
    return _unnamed_columns(_without_notes(list(dropwhile(_is_remark, rows))))


def _is_remark(row: Row) -> bool:
    return len(_filled(row)) == 1 and not "".join(row.cells).endswith("?")


def _without_notes(rows: list[Row]) -> list[Row]:
    """Leave out remarks below the table, which a blank row sets apart."""
    for index in range(len(rows) - 1, 0, -1):
        if not _is_remark(rows[index]):
            break
        if rows[index].line > rows[index - 1].line + 1:
            return rows[:index]
    return rows


def _filled(row: Row) -> list[int]:
    return [index for index, cell in enumerate(row.cells) if cell]


def _header(row: Row) -> Columns | None:
    columns: Columns = {}
    for index, cell in enumerate(row.cells):
        name = re.sub(r"\(.*|[\W_]", "", cell.lower())
        for role, names in _ROLES.items():
            if names.fullmatch(name):
                columns.setdefault(role, []).append(index)
    others = [index for index in _filled(row) if not any(index in taken for taken in columns.values())]
    asked = "question" in columns or "subject" in columns
    if len(others) == 1 and asked != ("answer" in columns):  # as in "name,birthplace" or "company,answer"
        known = columns.get("question") or columns.get("subject") or columns["answer"]
        if len(row.cells[known[0]]) > 1 and (asked or not _QUESTION.match(row.cells[others[0]])):
            return columns | {"answer" if asked else "subject": others}
    if not others and len(columns) > 1 and not (asked and "answer" in columns):
        raise _BadRow(row, "the header needs a question (or subject) column and an answer column")
    return columns if asked and "answer" in columns else None


def _unnamed_columns(rows: list[Row]) -> tuple[Columns, list[Row]]:
    if not rows:
        return {}, rows
    used = sorted({index for row in rows for index in _filled(row)})
    if len(used) < 2:
        raise _BadRow(rows[0], "only one column; separate each question from its answer with a comma or a tab")
    marks = {_at(row, used[2]).lower() for row in rows} if len(used) == 3 else {""}
    if len(used) > 3 or not marks <= {"", *_WRONG, *_RIGHT}:
        raise _BadRow(
            next(row for row in rows if any(row.cells[used[2] :])),
            "more than two cells, and no header with question (or subject) and answer to tell them apart; "
            "add one, or put quotes around a cell with a comma",
        )
    first, second = used[:2]
    asking = {index: sum(bool(_QUESTION.match(_at(row, index))) for row in rows) for index in (first, second)}
    if asking[second] * 2 > len(rows) and asking[second] > asking[first]:
        first, second = second, first
    role = "question" if asking[first] * 2 >= len(rows) else "subject"
    if _is_own_header(rows, first, role):
        rows = rows[1:]
    return {role: [first], "answer": [second], "wrong": used[2:]}, rows


def _is_own_header(rows: list[Row], column: int, role: str) -> bool:
    """Whether the first row names the columns in the user's own words, as in "company,city"."""
    first, rest = _at(rows[0], column), [_at(row, column) for row in rows[1:]]
    if role == "question":
        return len(first.split()) < 3 and not _QUESTION.match(first)
    return bool(rest) and "".join(rows[0].cells).islower() and not any(cell.islower() for cell in rest)


def _at(row: Row, index: int) -> str:
    return row.cells[index] if index < len(row.cells) else ""


def _split(cells: list[str]) -> list[str]:
    return [part.strip() for cell in cells for part in cell.split(ALTERNATIVE) if part.strip()]


def _seeds(row: Row, columns: Columns, day_first: bool | None) -> list[SeedRow]:
    cells = {role: [_at(row, index) for index in columns.get(role, []) if _at(row, index)] for role in _ROLES}
    for cell in (cell for each in cells.values() for cell in each):
        if _SPREADSHEET_ERROR.fullmatch(cell):
            raise _BadRow(row, f"{cell} is a spreadsheet error; mend the cell or delete the row")
    question, subject = (next(iter(cells[role]), None) for role in ("question", "subject"))
    if not question and not subject:
        raise _BadRow(row, "the row has no question or subject; fill it in or delete the row")
    marked = [_marks_wrong(row, cell, role) for role in ("wrong", "right") for cell in cells[role]]
    seeds = []
    for role, wrong in (("answer", any(marked)), ("wrong answer", True)):
        try:
            answers = tuple(dict.fromkeys(normalise_date(answer, day_first) for answer in _split(cells[role])))
        except ValueError as error:
            raise _BadRow(row, str(error)) from error
        if question and _ASKS_DATE.search(question) and any(map(_DAY_COUNT.fullmatch, answers)):
            raise _BadRow(row, f"{answers[0]!r} looks like a spreadsheet's count of days; format the column as dates")
        if answers:
            seeds.append(SeedRow(question, subject, answers, wrong, row.line))
    if not seeds:
        raise _BadRow(row, f"{question or subject!r} has no answer; fill it in or delete the row")
    return seeds


def _marks_wrong(row: Row, cell: str, role: str) -> bool:
    word = cell.lower()
    if word in _YES + _NO:
        return (word in _YES) == (role == "wrong")
    if word in _WRONG + _RIGHT:
        return word in _WRONG
    raise _BadRow(row, f"cannot tell whether {cell!r} marks a counter-example; write yes or no")
