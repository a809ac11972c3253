"""The file of corrections: one to a line, as in `reject "Ada Brannick" birth_place Paris  # she only lived there`."""

import hashlib
import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from harvest.errors import HarvestError
from harvest.facts.names import name_key
from harvest.relations.pattern import parse_pattern, show_pattern

NOTE = "corrections.txt"
FORMAT = 2  # format 1 had no pins
REJECT, WITHDRAW, FORGET, DISABLE, ADD = "reject", "withdraw", "forget", "disable", "add"
ARGUMENTS = {
    REJECT: ("subject", "relation", "object"),
    WITHDRAW: ("source",),
    FORGET: ("name",),
    DISABLE: ("relation", "pattern"),
    ADD: ("relation", "pattern"),
}
# A pin, written NAME=VALUE after the arguments, ties a correction to what it meant when it was made.
PINS = {
    REJECT: ("entity", "object_entity", "verb", "sentences"),
    WITHDRAW: ("digest", "title", "url"),
    FORGET: ("entity", "alias", "shared", "spared", "found_in"),
    DISABLE: (),
    ADD: (),
}
Change = Callable[[str, Callable[[str | None], str]], None]  # changes the note of a name
Pins = tuple[tuple[str, str], ...]
_NAMES = ("subject", "object", "name")
_PIN = "|".join(sorted({name for names in PINS.values() for name in names}))
_VALUE = r'(?P<quoted>"(?:[^"\\]|\\.)*")|(?P<bare>[^\s"]+)'
_FIELD = re.compile(rf"\s*(?:#.*|$|(?:(?P<pin>{_PIN})=)?(?:{_VALUE})(?!\S))")
_SURROGATE = re.compile("[\ud800-\udfff]")
_POSITION = re.compile(r".+[:@]\d+")


def is_position(document: str) -> bool:
    """Whether an id could have been made from a file's name and a place in it, as `notes.jsonl:2` is."""
    return bool(_POSITION.fullmatch(document))


@dataclass(frozen=True)
class Correction:
    action: str
    arguments: tuple[str, ...]
    pins: Pins = ()

    def __str__(self) -> str:
        return " ".join([self.action, *map(_quote, self.arguments), *(f"{k}={_quote(v)}" for k, v in self.pins)])

    def pinned(self, name: str) -> list[str]:
        return [value for key, value in self.pins if key == name]

    def pin(self, name: str) -> str | None:
        return next(iter(self.pinned(name)), None)

    def with_pins(self, **pins: str | Iterable[str] | None) -> "Correction":
        more = [(k, v) for k, given in pins.items() for v in ([given] if isinstance(given, str) else given or ()) if v]
        return replace(self, pins=tuple(dict.fromkeys((*self.pins, *more))))

    @property
    def spelling(self) -> tuple[str, ...]:
        """What two ways to type one correction share. A forgotten person goes by the first name on the line."""
        named = zip(ARGUMENTS[self.action], self.arguments, strict=False)
        return self.action, *(name_key(value) if role in _NAMES else value for role, value in named)

    @cached_property
    def id(self) -> str:
        """The same position may be withdrawn again, once another document has come to stand there."""
        digest = self.pin("digest") if is_position(self.arguments[0]) else None
        return hashlib.sha256(json.dumps([*self.spelling, digest]).encode()).hexdigest()[:12]

    @property
    def key(self) -> str:
        """Changes with anything on the line."""
        return hashlib.sha256(str(self).encode()).hexdigest()[:12]


def _quote(text: str) -> str:
    return text if re.fullmatch(r"[\w./:-]+", text) else json.dumps(text, ensure_ascii=not text.isprintable())


def make_correction(action: str, arguments: Iterable[str], pins: Pins = ()) -> Correction:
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
        if _SURROGATE.search(value):
            raise HarvestError(f"The {role} is not valid Unicode.")
    if stray := [name for name, _ in pins if name not in PINS[action]]:
        raise HarvestError(f"{action} takes no {stray[0]}=. If that is an argument, put double quotes around it.")
    if roles[-1] == "pattern":
        terms = parse_pattern(values[-1])
        if action == ADD and sum(bool(term.slot) for term in terms) < 2:
            raise HarvestError(
                "An added pattern needs both <NAME> and <ANSWER>. One with a single slot has to be learned with: "
                "list it under `patterns` in the settings beside the seed file."
            )
        values[-1] = show_pattern(terms)
    return Correction(action, tuple(values), pins)


def _fields(line: str) -> list[tuple[str | None, str]]:
    """Each value, with its name if it is a pin."""
    fields: list[tuple[str | None, str]] = []
    at = 0
    while (found := _FIELD.match(line, at)) and found.lastgroup:
        if _SURROGATE.search(found[0]):
            raise ValueError("this line is not in UTF-8. Save the file as UTF-8.")
        fields.append((found["pin"], found["bare"] or json.loads(found["quoted"])))
        at = found.end()
    if not found:
        raise ValueError(f"the quotes from column {at + 1} do not pair up")
    return fields


def _read_line(line: str) -> Correction | None:
    fields = _fields(line)
    action, *arguments = [value for name, value in fields if not name] or [""]
    if action == "format" and arguments not in [[str(known)] for known in range(1, FORMAT + 1)]:
        raise HarvestError(f"This release reads formats 1 to {FORMAT}. Upgrade Harvest.")
    if not fields or action == "format":
        return None
    return make_correction(action, arguments, tuple((name, value) for name, value in fields if name))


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
    unwanted, heading = {correction.id for correction in remove}, f"format {FORMAT}"
    kept = [(line, c) for line, c in _read_lines(text or heading, NOTE) if not c or c.id not in unwanted]
    present = {correction.id for _, correction in kept if correction}
    new = {correction.id: str(correction) for correction in add if correction.id not in present}
    lines = (re.sub(r"^\s*format\s+1\b", heading, line) for line, _ in kept)
    return "".join(f"{line}\n" for line in (*lines, *new.values()))


def repin(text: str | None, pinned: Mapping[str, Correction]) -> str:
    """The file with some corrections, known by their ids, replaced where they stand. A line keeps its comment."""
    lines = [
        f"{pinned[c.id]}  {_comment(line)}".rstrip() if c and c.id in pinned else line
        for line, c in _read_lines(edit_corrections(text), NOTE)
    ]
    return "".join(f"{line}\n" for line in lines)


def keep_pins(change: Change, corrections: Sequence[Correction], pinned: Mapping[str, Correction]) -> list[Correction]:
    """The corrections with some replaced, as they then are in the file too."""
    if pinned:
        change(NOTE, partial(repin, pinned=pinned))
    return [pinned.get(line.id, line) for line in corrections]


def _comment(line: str) -> str:
    return next(found[0].strip() for found in _FIELD.finditer(line) if not found.lastgroup)
