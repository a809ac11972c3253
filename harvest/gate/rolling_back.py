"""Serve the version before the current one, without bringing back what corrections have taken out."""

from contextlib import suppress

from harvest.corrections.notation import NOTE, keep_pins, parse_corrections
from harvest.gate.following import follow
from harvest.kb.folder import KnowledgeBase
from harvest.kb.notes import Notes
from harvest.kb.tables import index_version
from harvest.kb.version import DamagedVersion
from harvest.store.opening import is_search_url


def _roll_back_folder(kb: KnowledgeBase) -> str:
    """A document that was edited and then withdrawn must not show as it was before."""
    notes = Notes(kb.path)
    with kb.rolling_back() as (current, previous):
        with suppress(DamagedVersion):  # a damaged version is a reason to go back
            corrections = parse_corrections(notes.read(NOTE))
            keep_pins(notes.change, corrections, follow(current, previous, corrections, map))
        if current.has_index and not previous.has_index:
            index_version(previous)
    return previous.path.name


def roll_back(location: str) -> str:
    """Gives the name of the version that is now current. Doing it again undoes that."""
    if is_search_url(location):
        from harvest.store import search_index  # its client is slow to import
        from harvest.store.search_server import Address

        return search_index.roll_back(Address.parse(location))
    return _roll_back_folder(KnowledgeBase(location))
