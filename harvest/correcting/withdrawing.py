"""Find the documents that a withdrawal means, and tie it to them."""

from itertools import islice

from rapidfuzz import fuzz, process, utils

from harvest.corrections.notation import WITHDRAW, Correction
from harvest.corrections.sources import host_of
from harvest.errors import NothingMatches
from harvest.gate.changes import documents_of, every_row
from harvest.records import Document
from harvest.store.corrected import CorrectedStore
from harvest.store.protocol import Store
from harvest.store.queries import Documents

NEAR_SOURCE, DOCUMENTS_COMPARED = 80, 100_000


def _tied(source: str, document: Document) -> Correction:
    return Correction(WITHDRAW, (source,)).with_pins(digest=document.digest, title=document.title, url=document.url)


def _near(store: Store, source: str) -> list[str]:
    """What to type for a document with this title, a folder of URLs without its slash, or a slip of the keys."""
    meant: dict[str, str] = {}
    [titled] = store.fetch([Documents(titles=[source])])
    for document in (*titled, *islice(every_row(store, Documents()), DOCUMENTS_COMPARED)):
        url = document.url or ""
        meant |= {document.title or "": document.id, document.id: document.id, url: url, host_of(url): host_of(url)}
        if url.startswith(f"{source}/"):
            meant[source] = f"{source}/"
    meant.pop("", None)
    alike = process.extract(
        source, list(meant), scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=NEAR_SOURCE
    )
    return [meant[text] for text, _, _ in alike]


def withdrawals(store: CorrectedStore, typed: Correction, _: str | None) -> list[Correction]:
    [source] = typed.arguments
    by_id, by_digest, by_url = store.uncorrected.fetch(
        [Documents(ids=[source]), Documents(digests=[source]), Documents(urls=[source], limit=1)]
    )
    if documents := by_id or by_digest:
        return [_tied(documents[0].id, documents[0])]
    if by_url:  # several documents may have it, so it is tied to none of them
        return [_tied(source, by_url[0]._replace(digest=None))]
    if next(documents_of(store.uncorrected, [typed]), None):
        return [typed]
    raise NothingMatches(f"No fact comes from a document, URL or site {source}.", _near(store, source))
