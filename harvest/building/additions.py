"""Which names a run that only adds text has to group again.

All that is known under one key is grouped together. A key is touched if a new match has it as its subject or object,
or if a new page changes whom an old mention means. Keys go by their short hashes, so a few more are grouped than need
to be, which changes no result.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.errors import HarvestError
from harvest.facts.columns import hashes, is_in, short_hashes
from harvest.facts.directory import build_directory
from harvest.facts.entities import flattened
from harvest.facts.gazetteer import Gazetteer, names_of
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
    try:
        if old.faults() or not (before := Layout.read(old)) or not (after := Layout.read(new)):
            return None
    except HarvestError:  # a version too damaged to be checked is no base for anything
        return None
    sources = ([name for name in layout.sources if name.startswith(MATCHES)] for layout in (before, after))
    has_same_sentences = all(a == b for a, b in zip(*sources, strict=False))
    bases = {version.manifest().get("basis") for version in (old, new)}
    if before.settled == after.settled and has_same_sentences and len(bases) == 1 and None not in bases:
        return np.setxor1d(before.regrouped, after.regrouped)
    return None


@dataclass(frozen=True)
class Unsettled:
    """The `names` that new pages bear, and those of them that as `objects` may now mean something else."""

    names: np.ndarray
    objects: np.ndarray

    @classmethod
    def by(cls, new_pages: pa.Table, old_pages: pa.Table, known: Gazetteer) -> "Unsettled":
        """A second page on France changes no "born in France", unless that name has rivals to be told from."""
        rivals = old_pages.filter(is_in(short_hashes(old_pages["key"]), short_hashes(new_pages["key"])))
        (names, old), (new_names, new) = (
            _claims(build_directory(pages), known) for pages in (rivals, pa.concat_tables([rivals, new_pages]))
        )
        changed = union(names[~is_in(old, new)], new_names[~is_in(new, old)])
        return cls(union(names, new_names, short_hashes(new_pages["key"])), changed)


def _claims(directory: pa.Table, known: Gazetteer) -> tuple[np.ndarray, np.ndarray]:
    """Each name that a page bears, and a hash of all that linking an object of that name reads of the page."""
    borne, (owners, cues) = names_of(directory), flattened(directory["cues"])
    pages, words = borne["page"].to_numpy(), np.bincount(owners, cues, len(directory)).astype(np.int64)
    rows, _, is_default = known.candidates(borne["name"])
    is_contested = np.bincount(rows, ~is_default, len(borne)) > 0
    read = (
        *borne.select(["name", "standing"]).columns,
        *directory.select(["id", "name", "qualifier", "sort"]).take(pages).columns,
        pa.array(np.where(is_contested, words[pages], words[pages] > 0)),
    )
    said = pc.binary_join_element_wise(*(column.cast(pa.string()) for column in read), "\n", null_handling="replace")
    return short_hashes(borne["name"]), hashes(said)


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


def touched_in(source: Source, is_new: bool, unsettled: Unsettled) -> tuple[np.ndarray, np.ndarray]:
    """The subjects whose facts may change, and the objects that may be new entities."""
    matches = pa.concat_tables(source.read("matches", HASHES))
    if is_new:
        return union(matches["key_hash"].to_numpy()), union(matches["object_hash"].to_numpy())
    is_open = _has(matches, "object_hash", unsettled.objects) | _has(matches, "town_hash", unsettled.names)
    return union(matches["key_hash"].to_numpy()[is_open]), union()
