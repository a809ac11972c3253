"""The pages that bear each name, as flat arrays that every worker of a machine can share."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import (
    Column,
    before,
    combined,
    hashes,
    highest,
    join,
    mask,
    name_keys,
    positions,
    short_hashes,
    shortened,
    spread,
)
from harvest.facts.cues import cues_of
from harvest.facts.entities import flattened
from harvest.facts.offices import COUNTRIES
from harvest.text import notation as n

OWN, OTHER_NAME, DOUBTFUL = range(3)  # how a page bears a name; a doubtful one is never the default
MOST_CANDIDATES = 50  # a name that more pages bear is linked only where one of them is its default


def names_of(directory: pa.Table) -> pa.Table:
    """Each `name` under which a `page` may be mentioned, with its `standing` there."""
    pages = np.arange(len(directory))
    is_qualified = mask(pc.not_equal(directory["qualifier"], ""))
    is_junior = mask(pc.match_substring_regex(directory["key"], r" (jr|sr|ii|iii|iv)$"))
    (fuller, names), (aliased, aliases) = flattened(directory["names"]), flattened(directory["aliases"])
    is_doubtful = (is_qualified | is_junior)[fuller] | ~mask(pc.match_substring(names, " "))
    has_region = mask(pc.match_substring(directory["name"], ", ")) & (directory["sort"].to_numpy() != n.PERSON)
    regional, forms = np.flatnonzero(has_region), positions(pa.array(list(COUNTRIES.values())), directory["id"])
    parts = [
        (directory["key"], pages, np.where(is_qualified, DOUBTFUL, OWN)),
        (names, fuller, np.where(is_doubtful, DOUBTFUL, OTHER_NAME)),
        (aliases, aliased, np.full(len(aliased), DOUBTFUL)),
        (name_keys(before(directory["name"].take(regional), ", ")), regional, np.full(len(regional), DOUBTFUL)),
        (pa.array(list(COUNTRIES)).filter(forms >= 0), forms[forms >= 0], np.full((forms >= 0).sum(), OTHER_NAME)),
    ]
    return pa.concat_tables(pa.table({"name": a, "page": b, "standing": c}) for a, b, c in parts).combine_chunks()


def _places(ordered: np.ndarray, texts: Column) -> np.ndarray:
    """Where each text stands among sorted hashes, or -1."""
    wanted = hashes(texts)
    if not len(ordered):
        return np.full(len(wanted), -1)
    places = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[places] == wanted, places, -1)


@dataclass(frozen=True)
class Gazetteer:
    """Pages go by their row in the directory. `cues` and `marks` are the words of each page and of its qualifier."""

    names: np.ndarray  # sorted hashes
    starts: np.ndarray  # of each name's `bearers`, of which the first `counts` are its candidates
    counts: np.ndarray
    bearers: np.ndarray
    is_default: np.ndarray
    claims: np.ndarray  # sorted hashes, and the page of each
    claimants: np.ndarray
    ids: np.ndarray  # sorted hashes
    keys: np.ndarray  # each page's short hash
    sorts: np.ndarray
    born: np.ndarray
    is_described: np.ndarray
    cues: np.ndarray
    marks: np.ndarray
    stream: np.ndarray  # the bytes of `pages`

    @classmethod
    def of(cls, directory: pa.Table) -> "Gazetteer":
        borne = names_of(directory)
        distinct, names = np.unique(hashes(borne["name"]), return_inverse=True)
        pages, standings, count = borne["page"].to_numpy(), borne["standing"].to_numpy(), len(distinct)
        order = np.argsort(combined(names, pages, standings))
        order = order[np.diff(combined(names, pages)[order], prepend=-1) != 0]
        names, pages, standings = names[order], pages[order], standings[order]
        is_best = standings == -highest(names, -standings, count, -DOUBTFUL)[names]
        is_default = is_best & (standings < DOUBTFUL) & (np.bincount(names, is_best, count)[names] == 1)
        sizes, by_name = np.bincount(names, minlength=count), np.argsort(combined(names, ~is_default), kind="stable")

        (owners, cues), (claimants, claims) = flattened(directory["cues"]), flattened(directory["claims"])
        by_claim = np.argsort(claimed := hashes(claims))
        regions = pc.replace_substring_regex(directory["name"], "^[^,]*", "")
        shown = directory.select(["id", "name", "key", "qualifier", "names"]).combine_chunks()
        with pa.ipc.new_stream(sink := pa.BufferOutputStream(), shown.schema) as writer:
            writer.write(shown)
        return cls(
            names=distinct,
            starts=np.append(0, np.cumsum(sizes)),
            counts=np.append(np.where(sizes <= MOST_CANDIDATES, sizes, np.bincount(names[is_default], None, count)), 0),
            bearers=pages[by_name],
            is_default=is_default[by_name],
            claims=claimed[by_claim],
            claimants=claimants[by_claim],
            ids=np.sort(hashes(directory["id"])),
            keys=short_hashes(directory["key"]),
            sorts=directory["sort"].to_numpy(),
            born=directory["born"].to_numpy(),
            is_described=pc.list_value_length(directory["cues"]).to_numpy() > 0,
            cues=owners << 32 | np.asarray(cues),
            marks=cues_of(join(directory["qualifier"], " ", regions), np.arange(len(directory))),
            stream=np.frombuffer(sink.getvalue(), np.uint8),
        )

    @classmethod
    def from_arrays(cls, arrays: Any) -> "Gazetteer":
        return cls(*(arrays[field.name] for field in fields(cls)))

    def arrays(self) -> Mapping[str, np.ndarray]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def pages(self) -> pa.Table:
        """The id, name, key, qualifier and further names of each."""
        return pa.ipc.open_stream(pa.py_buffer(self.stream)).read_all()

    def candidates(self, keys: Column) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Pairs of a key's row and a page, sorted by row, and whether the page is that key's default."""
        names = _places(self.names, keys)
        rows, at = spread(self.starts[names], self.counts[names])
        return rows, self.bearers[at], self.is_default[at]

    def claimed(self, claims: Column) -> np.ndarray:
        """The page of each claim, or -1."""
        return np.append(self.claimants, -1)[_places(self.claims, claims)]

    def has(self, ids: Column) -> np.ndarray:
        return _places(self.ids, ids) >= 0

    def bearings(self) -> tuple[np.ndarray, np.ndarray]:
        """The short hashes of each name and of the key of each of its bearers, in pairs."""
        return np.repeat(shortened(self.names), np.diff(self.starts)), self.keys[self.bearers]
