"""Which names a run that only adds text has to group again.

All that is known under one key is grouped together. A key is touched if a new match has it as its subject or object,
or if a new page changes whom an old mention means. Keys go by their short hashes, so a few more are grouped than need
to be, which changes no result.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from harvest.facts.columns import is_in, short_hashes, shortened
from harvest.facts.directory import build_directory
from harvest.facts.gazetteer import Gazetteer
from harvest.kb.layout import MATCHES, Layout
from harvest.kb.sources import Source
from harvest.kb.version import Version

MOST_RECENT = 0.2  # of the matches of the settled sources; with more, everything is grouped again and settles
HASHES = ("key_hash", "object_hash", "town_hash")


def union(*numbers: np.ndarray) -> np.ndarray:
    return np.unique(np.concatenate([np.zeros(0, np.uint32), *numbers]))


def layout_to_extend(base: Version | None, matches: Mapping[str, int]) -> Layout | None:
    """The layout of the base, if its settled sources are all still there and the others have few of the matches."""
    if not base or not (layout := Layout.read(base)):
        return None
    settled = set(layout.settled).intersection(layout.sources)
    if not settled <= matches.keys():
        return None
    return layout if sum(matches.values()) <= (1 + MOST_RECENT) * sum(matches[name] for name in settled) else None


def regrouped_between(old: Version, new: Version) -> np.ndarray | None:
    """The keys under which the settled rows of two versions differ. None unless one only adds to the other."""
    if old.faults() or not (before := Layout.read(old)) or not (after := Layout.read(new)):
        return None
    sources = ([name for name in layout.sources if name.startswith(MATCHES)] for layout in (before, after))
    has_same_sentences = all(a == b for a, b in zip(*sources, strict=False))
    bases = {version.manifest().get("basis") for version in (old, new)}
    if before.settled == after.settled and has_same_sentences and len(bases) == 1 and None not in bases:
        return np.setxor1d(before.regrouped, after.regrouped)
    return None


def unsettled_names(old_pages: pa.Table, new_pages: pa.Table) -> np.ndarray:
    """The names whose candidates the new pages change."""
    rivals = old_pages.filter(is_in(short_hashes(old_pages["key"]), short_hashes(new_pages["key"])))
    states = (Gazetteer.of(build_directory(pages)) for pages in (rivals, pa.concat_tables([rivals, new_pages])))
    return union(*(shortened(known.names) for known in states), short_hashes(new_pages["key"]))


@dataclass(frozen=True)
class Scope:
    """The `keys` to group again, and the names under which stored matches have them as `subjects` or `objects`."""

    keys: np.ndarray
    subjects: np.ndarray
    objects: np.ndarray

    @classmethod
    def of(cls, subjects: np.ndarray, objects: np.ndarray, known: Gazetteer) -> "Scope":
        """From the names that are touched. An object that a page bears is an entity whether it is mentioned or not."""
        names, bearers = known.bearings()
        keys = union(subjects, bearers[is_in(names, subjects)], objects[~is_in(objects, names)])
        return cls(keys, union(keys, names[is_in(bearers, keys)]), keys[~is_in(keys, names)])

    def matches(self, stored: pa.Table) -> pa.Table:
        return stored.filter(_has(stored, "key_hash", self.subjects) | _has(stored, "object_hash", self.objects))

    def only(self, rows: pa.Table) -> pa.Table:
        return rows.filter(is_in(short_hashes(rows["key"]), self.keys))


def _has(matches: pa.Table, column: str, names: np.ndarray) -> np.ndarray:
    return is_in(matches[column].to_numpy(), names)


def touched_in(source: Source, is_new: bool, unsettled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The subjects whose facts may change, and the objects that may be new entities."""
    matches = pa.concat_tables(source.read("matches", HASHES))
    if is_new:
        return union(matches["key_hash"].to_numpy()), union(matches["object_hash"].to_numpy())
    is_open = _has(matches, "object_hash", unsettled) | _has(matches, "town_hash", unsettled)
    return union(matches["key_hash"].to_numpy()[is_open]), union()
