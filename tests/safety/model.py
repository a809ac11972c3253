"""What a knowledge base should say after any history, worked out on plain lists."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple


class Said(NamedTuple):
    subject: str
    relation: str
    object: str
    pattern: str
    sentence: str


@dataclass(frozen=True)
class Document:
    """It keeps its `key` however it is edited or moved. Only one that `has_id` shows the key to Harvest."""

    key: str
    has_id: bool
    said: tuple[Said, ...]
    edits: int = 0


@dataclass(frozen=True)
class File:
    """Its text stands in the field `text_field`."""

    documents: tuple[Document, ...]
    text_field: str = "text"


@dataclass(frozen=True)
class Read:
    """A file as a run last saw it, the field that it was read by, and what was found, by document."""

    file: File
    text_field: str
    found: tuple[tuple[str, Said], ...] = ()


class Correction(NamedTuple):
    action: str
    target: tuple[str, ...]

    def hides(self, document: str, said: Said) -> bool:
        match self.action:
            case "withdraw":
                return self.target == (document,)
            case "forget":
                return self.target[0] in (said.subject, said.object)
            case "disable":
                return self.target == (said.relation, said.pattern)
        return self.target == said[:3] or (said.relation == "spouse" and self.target == said[2::-1])


@dataclass(frozen=True)
class Version:
    files: Mapping[str, Read] = field(default_factory=dict)
    is_taught: bool = False
    applied: frozenset[Correction] = frozenset()

    def found(self):
        return [pair for read in self.files.values() for pair in read.found]

    def shown(self, corrections):
        """An undo shows again only what no run has left out."""
        hiding = self.applied.union(corrections)
        return [(key, said) for key, said in self.found() if not any(line.hides(key, said) for line in hiding)]

    def forgotten(self):
        return {line.target[0] for line in self.applied if line.action == "forget"}

    def after(self, disk, named, add, text_field, is_taught, corrections):
        """The version that a run makes. It names some of the files on the disk."""
        gone, fields = {path: read for path, read in self.files.items() if path not in disk}, {}
        for path in sorted(named):
            was_at = next((old for old, read in gone.items() if read.file == disk[path]), None)
            before = self.files.get(path) or gone.pop(was_at, None)
            fields[path] = text_field or (before.text_field if before else "text")
        if add:
            fields = {path: read.text_field for path, read in self.files.items() if path in disk} | fields

        def left(found, actions):
            lines = [line for line in corrections if line.action in actions]
            found = (pair for pair in found if is_taught or pair[1].relation != "owner")
            return tuple(pair for pair in found if not any(line.hides(*pair) for line in lines))

        files = {path: replace(read, found=left(read.found, ["forget"])) for path, read in gone.items() if add}
        for path, read_by in fields.items():
            documents = disk[path].documents if read_by == disk[path].text_field else ()
            found = ((document.key, said) for document in documents for said in document.said)
            files[path] = Read(disk[path], read_by, left(found, ["forget", "disable"]))
        return Version(files, is_taught, frozenset(corrections))
