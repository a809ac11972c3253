"""The file of corrections: one to a line, as in `reject "Ada Brannick" birth_place Paris  # she only lived there`."""

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from harvest.errors import HarvestError
from harvest.facts.names import name_key
from harvest.relations.pattern import parse_pattern, show_pattern

NOTE = "corrections.txt"
FORMAT = 1
REJECT, WITHDRAW, FORGET, DISABLE, ADD = "reject", "withdraw", "forget", "disable", "add"
ARGUMENTS = {
    REJECT: ("subject", "relation", "object"),
    WITHDRAW: ("source",),
    FORGET: ("name",),
    DISABLE: ("relation", "pattern"),
    ADD: ("relation", "pattern"),
}
_NAMES = ("subject", "object", "name")
_FIELD = re.compile(r'\s*(?:#.*|$|(?P<quoted>"(?:[^"\\]|\\.)*")(?!\S)|(?P<bare>[^\s"]+)(?!\S))')


@dataclass(frozen=True)
class Correction:
    action: str
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.action, *map(_quote, self.arguments)])

    @property
    def identity(self) -> tuple[str, ...]:
        """What two spellings of one correction share. A forgotten person goes by the first name on the line."""
        named = zip(ARGUMENTS[self.action], self.arguments, strict=False)
        return self.action, *(name_key(value) if role in _NAMES else value for role, value in named)


def _quote(text: str) -> str:
    return text if re.fullmatch(r"[\w./:-]+", text) else json.dumps(text, ensure_ascii=not text.isprintable())


def make_correction(action: str, arguments: Iterable[str]) -> Correction:
    """A correction that is well formed, with any pattern in its usual spelling."""
    values = list(arguments)
    if action not in ARGUMENTS:
        raise HarvestError(f"A correction starts with one of {', '.join(ARGUMENTS)}.")
    roles = ARGUMENTS[action] * (max(len(values), 1) if action == FORGET else 1)  # a person may have several names
    if len(values) != len(roles):
        raise HarvestError(f"Write {action} {' '.join(roles).upper()}, with double quotes around what has spaces.")
    if action == FORGET and any(" " not in value.strip() for value in values[1:]):
        raise HarvestError("Put double quotes around a name that has spaces. Further names on the line are full names.")
    for role, value in zip(roles, values, strict=True):
        if not (name_key(value) if role in _NAMES else value.strip()):
            raise HarvestError(f"The {role} is empty.")
        if re.search("[\ud800-\udfff]", value):
            raise HarvestError(f"The {role} is not valid Unicode.")
    if roles[-1] == "pattern":
        terms = parse_pattern(values[-1])
        if action == ADD and sum(bool(term.slot) for term in terms) < 2:
            raise HarvestError(
                "An added pattern needs both <NAME> and <ANSWER>. One with a single slot has to be learned with: "
                "list it under `patterns` in the settings beside the seed file."
            )
        values[-1] = show_pattern(terms)
    return Correction(action, tuple(values))


def _fields(line: str) -> list[str]:
    fields, at = [], 0
    while (found := _FIELD.match(line, at)) and found.lastgroup:
        fields.append(found["bare"] or json.loads(found["quoted"]))
        at = found.end()
    if not found:
        raise ValueError(f"the quotes from column {at + 1} do not pair up")
    return fields


def _read_line(line: str) -> Correction | None:
    action, *arguments = _fields(line) or [""]
    if action == "format" and arguments != [str(FORMAT)]:
        raise HarvestError(f"This release reads format {FORMAT}. Upgrade Harvest.")
    return None if action in ("", "format") else make_correction(action, arguments)


def _read_lines(text: str, name: str) -> list[tuple[str, Correction | None]]:
    lines = []
    for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
        try:
            lines.append((line, _read_line(line)))
        except (HarvestError, ValueError) as error:
            raise HarvestError(f"{name}:{number}: {error}") from error
    return lines


def parse_corrections(text: str | None, name: str = NOTE) -> list[Correction]:
    return [correction for _, correction in _read_lines(text or "", name) if correction]


def edit_corrections(text: str | None, add: Iterable[Correction] = (), remove: Collection[Correction] = ()) -> str:
    """The file with these changes. Its comments and other lines stay as they are."""
    unwanted = {correction.identity for correction in remove}
    kept = [
        (line, c) for line, c in _read_lines(text or f"format {FORMAT}", NOTE) if not c or c.identity not in unwanted
    ]
    present = {correction.identity for _, correction in kept if correction}
    new = {correction.identity: str(correction) for correction in add if correction.identity not in present}
    return "".join(f"{line}\n" for line in (*(line for line, _ in kept), *new.values()))
