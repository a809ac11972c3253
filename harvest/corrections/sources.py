"""Withdrawn sources."""

import re
from collections.abc import Iterable

from harvest.corrections.notation import Correction, is_position

VACATED = "moved"  # among a line's digests: the document has left the place that the line names
_HOST = re.compile(r"[a-z][\w+.-]*://(?:[^/?#]*@)?(?:www\.)?([^/?#:]+)", re.IGNORECASE)


def host_of(url: str | None) -> str:
    found = _HOST.match(url or "")
    return found[1].lower() if found else ""


class Sources:
    """Each is a document's id, a URL, the start of URLs up to a slash, or a site.

    A document that has no id of its own goes by the digest of its content, wherever it has moved. Its position then
    counts only in a store that is too old to have digests. The name of a whole file counts until the file has left it.
    """

    def __init__(self, withdrawals: Iterable[Correction]) -> None:
        self._digests, self._positions, self._exact = set[str](), set[str](), set[str]()
        for withdrawal in withdrawals:
            [source], digests = withdrawal.arguments, withdrawal.pinned("digest")
            self._digests.update(digests)
            is_free = VACATED in digests or (digests and is_position(source))
            (self._positions if is_free else self._exact).add(source)
        self._folders = tuple(source for source in self._exact if "://" in source and source.endswith("/"))
        self._sites = tuple(f".{source.lower().removeprefix('www.')}" for source in self._exact if "." in source)

    def __bool__(self) -> bool:
        return bool(self._exact or self._digests)

    def hold(self, document: str, url: str | None, digest: str | None = None) -> bool:
        if document in self._exact or url in self._exact:
            return True
        if digest in self._digests if digest else document in self._positions:
            return True
        return bool(url) and (str(url).startswith(self._folders) or f".{host_of(url)}".endswith(self._sites))
