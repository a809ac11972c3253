"""Which files hold a version's rows.

A full run leaves `settled` files. A run that only adds text keeps those, groups again just the names that the new text
touches, and leaves the result in `recent` files. What the settled files say of those `regrouped` names is then void.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from harvest.errors import HarvestError
from harvest.kb.arrays import Arrays, write_arrays
from harvest.kb.blocks import Blocks
from harvest.kb.places import Place
from harvest.kb.rows import Decoder, Source, decoder
from harvest.kb.version import Version

FORMAT = 1
FACTS, MATCHES, LAYOUT = "facts", "matches", "layout.arrays"


@dataclass(frozen=True)
class Layout:
    """Files are named by their paths within the version. Evidence refers to one of the `sources` by its place there.

    `regrouped` holds the `short_hashes` of keys, sorted.
    """

    sources: list[str]
    settled: list[str]
    recent: list[str]
    regrouped: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint32))

    @property
    def files(self) -> list[str]:
        return [*self.settled, *self.recent]

    def write(self, version: Version) -> None:
        about = {"format": FORMAT, "sources": self.sources, "settled": self.settled, "recent": self.recent}
        write_arrays(version.table(FACTS) / LAYOUT, {"regrouped": self.regrouped}, about)

    @classmethod
    def read(cls, version: Version) -> "Layout | None":
        """None for a version of release 0.1."""
        if not (path := version.table(FACTS) / LAYOUT).exists():
            return None
        about = (file := Arrays(path)).about
        if about["format"] != FORMAT:
            raise HarvestError(f"{path} has format {about['format']}, and this release reads format {FORMAT}.")
        return cls(about["sources"], about["settled"], about["recent"], file["regrouped"].copy())


class Files:
    """The tables in a version's files. Each file is opened once, when it is first needed."""

    def __init__(self, folder: Place, sources: Sequence[str]) -> None:
        self._folder, self._names = folder, sources
        self._tables: dict[str, dict[str, Blocks]] = {}
        self._sources: dict[int, Source] = {}
        self._decoders: dict[str, Decoder] = {}

    def tables(self, name: str) -> Mapping[str, Blocks]:
        if name not in self._tables:
            file = Arrays(self._folder / name)
            self._tables[name] = {table: Blocks(file, table) for table in file.about}
        return self._tables[name]

    def _source(self, number: int) -> Source:
        if number not in self._sources:
            tables = self.tables(self._names[number])
            self._sources[number] = tables["sentences"], tables["documents"]
        return self._sources[number]

    def decoder(self, table: str) -> Decoder:
        return self._decoders.get(table) or self._decoders.setdefault(table, decoder(table, self._source))
