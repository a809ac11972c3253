"""The notes of a search server, in the index ALIAS.notes. Several machines may change them at once."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from elasticsearch import ConflictError, Elasticsearch, NotFoundError

from harvest.corrections.notation import NOTE, Correction, edit_corrections, parse_corrections
from harvest.kb.notes import Notes, checked_name
from harvest.store.protocol import StoreUnavailable
from harvest.store.search_server import Address, explained

TRIES, LONGEST_PAUSE, TIMEOUT = 30, 0.2, 60.0  # seconds
MOST_NOTES = 1000


def notes_index(alias: str) -> str:
    return f"{alias}.notes"


def merge_lines(base: str, served: str, loaded: str) -> str:
    """What is served, less the lines that `loaded` has lost since `base`, and with those that it has gained."""
    if served == base:
        return loaded
    before, after = set(base.splitlines()), set(loaded.splitlines())
    kept = [line for line in served.splitlines() if line in after or line not in before]
    known = before.union(kept)
    return "".join(f"{line}\n" for line in [*kept, *(line for line in loaded.splitlines() if line not in known)])


def merge_corrections(base: str, served: str, loaded: str) -> str:
    """A line that got pins on one side is still the line that the other side has undone, or has pinned too."""
    merged = merge_lines(base, served, loaded)
    if base in (served, loaded):
        return merged
    before, *sides = ({line.id for line in parse_corrections(text)} for text in (base, served, loaded))
    undone, lines, joined = before - set.intersection(*sides), parse_corrections(merged), dict[str, Correction]()
    for line in (line for line in lines if line.id not in undone):
        joined[line.id] = replace(line, pins=tuple(dict.fromkeys(joined.get(line.id, line).pins + line.pins)))
    stale = [line for line in lines if line != joined.get(line.id)]
    return edit_corrections(merged, joined.values(), stale) if stale else merged


@dataclass(frozen=True)
class ServerNotes:
    client: Elasticsearch
    alias: str

    def _get(self, key: str) -> tuple[str | None, dict[str, Any]]:
        """The text, and the condition under which to write over it. Only the server's own word means "none"."""
        try:
            found = self.client.get(index=notes_index(self.alias), id=key)
        except NotFoundError as error:
            if not isinstance(error.body, dict) or error.body.get("found") is not False:
                raise StoreUnavailable(f"The index {notes_index(self.alias)} is missing. A load makes it.") from None
            return None, {"op_type": "create"}
        return found["_source"]["text"], {"if_seq_no": found["_seq_no"], "if_primary_term": found["_primary_term"]}

    def _change(self, key: str, change: Callable[[str | None], str]) -> None:
        for _ in range(TRIES):
            text, unchanged = self._get(key)
            try:
                self.client.index(index=notes_index(self.alias), id=key, document={"text": change(text)}, **unchanged)
                return
            except ConflictError:
                time.sleep(random.uniform(0, LONGEST_PAUSE))
        raise StoreUnavailable(f"Too many others are changing {key}.")

    def names(self) -> list[str]:
        self.client.indices.refresh(index=(index := notes_index(self.alias)))
        hits = self.client.search(index=index, source=False, size=MOST_NOTES)["hits"]["hits"]
        return sorted(hit["_id"] for hit in hits if hit["_id"].endswith(".txt"))

    def read(self, name: str) -> str | None:
        return self._get(checked_name(name))[0]

    def change(self, name: str, change: Callable[[str | None], str]) -> None:
        """`change` is called again if someone else wrote first."""
        self._change(checked_name(name), change)

    def take(self, name: str, text: str, origin: str = "") -> None:
        """Join a knowledge base's note to the server's. The copy that its last load left tells who changed what.

        A knowledge base of another `origin` has never had the lines of that copy, so it takes none of them away.
        """
        left_by, _, loaded = (self._get(copy := f"{checked_name(name)}.loaded")[0] or "").partition("\n")
        base = loaded if left_by == origin else ""
        merge = merge_corrections if name == NOTE else merge_lines
        self._change(name, lambda served: text if served is None else merge(base, served, text))
        self._change(copy, lambda _: f"{origin}\n{text}")


def share_corrections(address: Address, notes: Notes, origin: str) -> None:
    """Give a knowledge base and its server each other's corrections, so that a run obeys both."""
    own = notes.read(NOTE)
    parse_corrections(own)
    with address.connect(TIMEOUT) as client, explained():
        if not client.indices.exists(index=notes_index(address.alias)):
            return
        server = ServerNotes(client, address.alias)
        if own is not None:
            server.take(NOTE, own, origin)
        if (joined := server.read(NOTE)) is None or joined == own:
            return
        parse_corrections(joined, f"{NOTE} at {address}")
        notes.change(NOTE, lambda now: merge_corrections(own or "", now or "", joined))
        server.take(NOTE, joined, origin)
