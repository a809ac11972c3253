"""Decide whom each name in a match means: the topic of a page, or nobody who has one.

A name's candidates are the pages that bear it. One may be its default: the page under just that name. A mention goes
there unless its words speak for a namesake or against that page; without a default it needs words in a page's favour.
The decision rests only on the mention's own document and on its name's candidates, so added text changes no other.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import (
    Column,
    among,
    before,
    codes,
    each_distinct,
    highest,
    join,
    mask,
    name_keys,
    spread,
    whole,
    with_columns,
)
from harvest.facts.cues import LOW, cues_of, held
from harvest.facts.directory import LIFETIME_APART, NEVER, claims
from harvest.facts.entities import OBJECTS, OTHER_MENTIONS, with_trait
from harvest.facts.gazetteer import Gazetteer
from harvest.facts.nouns import denoted
from harvest.facts.pages import described, years_of
from harvest.facts.shuffle import page_ids
from harvest.relations.relation import THRESHOLD, Relation
from harvest.text import notation as n
from harvest.text.model import Lexicon

QUALIFIER_WORD = 3  # what a word of the title's qualifier counts for, against any other word of the page
ENOUGH, CLEAR_LEAD = 2, 3  # words in a page's favour, without a default; more than the default has
NAME_KINDS = ("person", "place", "org", "name", "term")
_DESCRIBING = r"^[a-z]{4,} |\b[a-z]{5,} [a-z]{5,}\b"  # as no name is: "de Gaulle", "Ming dynasty"
Context = Callable[[np.ndarray], Column]  # from rows of the matches to their sentences and titles


def towns_of(matches: pa.Table) -> pa.Array:
    """The key of a named object before its comma, as in "Paris, France", or null."""
    has_region = mask(pc.match_substring(matches["object"], ", ")) & among(matches["object_kind"], ("place", "name"))
    towns = name_keys(before(matches["object"].filter(has_region), ", "))
    return pc.replace_with_mask(pa.nulls(len(matches), pa.string()), has_region, towns)


@dataclass(frozen=True)
class _Mentions:
    """Groups of rows that stand or fall together. `sort` and `born` are what a group says of itself, or 0."""

    rows: np.ndarray
    groups: np.ndarray
    keys: pa.Array
    sort: np.ndarray
    born: np.ndarray
    heads: np.ndarray  # the cues of the nouns that describe each group
    is_object: bool


def _shared(said: np.ndarray, groups: np.ndarray, known: np.ndarray, pages: np.ndarray) -> np.ndarray:
    """For pairs of a group and a page, how many of the group's cues the page has."""
    starts = np.searchsorted(said, groups << 32)
    pairs, at = spread(starts, np.searchsorted(said, groups + 1 << 32) - starts)
    return np.bincount(pairs, held(known, pages[pairs] << 32 | said[at] & LOW), len(groups)).astype(np.int64)


class Linker:
    def __init__(self, known: Gazetteer, relations: Sequence[Relation], lexicon: Lexicon) -> None:
        self._known, self._relations, self._lexicon = known, relations, lexicon

    def _is_ruled_out(self, said: _Mentions, groups: np.ndarray, pages: np.ndarray) -> np.ndarray:
        wanted, sort, born = said.sort[groups], self._known.sorts[pages], self._known.born[pages]
        is_word = ~mask(pc.match_substring(said.keys, " "))[groups]
        no_person = (sort == n.PLACE) | (is_word & (sort != n.PERSON) & self._known.is_described[pages])
        other_life = (said.born[groups] != 0) & (born != 0) & (abs(said.born[groups] - born) > LIFETIME_APART)
        return np.asarray(
            np.where(wanted == n.PERSON, no_person, (wanted == n.PLACE) & (sort == n.PERSON)) | other_life
        )

    def _choose(self, said: _Mentions, context: Context) -> tuple[np.ndarray, np.ndarray]:
        """Each group's page or -1, and whether any page bears its name."""
        count = len(said.keys)
        groups, pages, is_default = self._known.candidates(said.keys)
        is_borne = np.bincount(groups, minlength=count) > 0
        possible = ~self._is_ruled_out(said, groups, pages)
        groups, pages, is_default = groups[possible], pages[possible], is_default[possible]
        has_rivals = np.bincount(groups, ~is_default, count) > 0
        # Someone who is called what the page never calls them needs another word in common with it, unless it alone
        # has their full name: then it is nearly always them, in other words.
        is_word = ~mask(pc.match_substring(said.keys, " "))
        is_strange = ((np.bincount(said.heads >> 32, minlength=count) > 0) & (has_rivals | is_word))[groups]
        is_strange &= _shared(said.heads, groups, self._known.cues, pages) == 0
        needs_word = (
            is_default & (self._known.sorts[pages] == n.PERSON) & (is_strange | (has_rivals[groups] & said.is_object))
        )
        is_open = has_rivals | (np.bincount(groups, needs_word, count) > 0)
        read = is_open[said.groups]
        words = cues_of(context(said.rows[read]), said.groups[read])
        words = words[~held(cues_of(said.keys.filter(is_open), np.flatnonzero(is_open)), words)]
        fits = _shared(words, groups, self._known.cues, pages) + QUALIFIER_WORD * _shared(
            words, groups, self._known.marks, pages
        )

        is_default &= ~needs_word | (fits > 0)
        needed = highest(groups[is_default], fits[is_default] + CLEAR_LEAD, count, ENOUGH)
        is_best = fits == highest(groups, fits, count)[groups]
        wins = is_best & (fits >= needed[groups]) & (np.bincount(groups, is_best, count)[groups] == 1)
        chosen = np.full(count, -1)
        for taken in (is_default, wins):
            chosen[groups[taken]] = pages[taken]
        return chosen, is_borne

    def _declared(self, matches: pa.Table, slot: str) -> np.ndarray:
        """The sort of thing that each match's relation has in a slot, if it has only one."""
        sorts = {("person",): n.PERSON, ("place",): n.PLACE}
        declared = {relation.name: sorts.get(getattr(relation, slot), 0) for relation in self._relations}
        return np.asarray(each_distinct(matches["relation"], lambda name: declared.get(name, 0), pa.int64()))

    def _subjects(self, matches: pa.Table, context: Context) -> tuple[Column, Column]:
        """Each subject's id and key. All that one document says under one name goes to one bearer."""
        ids = page_ids(matches["key"], matches["qualifier"])
        on_page, page = mask(matches["qualifier"].is_valid()), np.full(len(matches), -1)
        page[on_page] = self._known.claimed(claims(ids.filter(on_page), matches["document_hash"].filter(on_page)))

        rows = np.flatnonzero(~on_page & among(matches["subject_kind"], NAME_KINDS))
        named = matches.select(
            ["relation", "key", "object", "object_kind", "head", "confidence", "document_hash"]
        ).take(rows)
        _, firsts, groups = np.unique(
            codes(named["key"]) << 32 | named["document_hash"].to_numpy(), return_index=True, return_inverse=True
        )
        count, describes = len(firsts), described(named, self._relations)
        is_sure = named["confidence"].to_numpy() >= THRESHOLD
        sorts = (
            np.where(describes, denoted(named["head"], self._lexicon), self._declared(named, "subject_kinds")) * is_sure
        )
        is_person, is_place = (np.bincount(groups, sorts == sort, count) > 0 for sort in (n.PERSON, n.PLACE))
        years = years_of(named, self._relations, "begins_life")
        born = highest(groups[years != 0], years[years != 0], count, -NEVER)
        said = _Mentions(
            rows,
            groups,
            whole(named["key"].take(firsts)),
            (is_person != is_place) * np.where(is_person, n.PERSON, n.PLACE),
            np.where(born > -NEVER, born, 0),
            cues_of(named["head"].filter(describes), groups[describes]),
            is_object=False,
        )
        chosen, is_borne = self._choose(said, context)
        page[rows] = chosen[groups]
        astray = np.flatnonzero((chosen < 0) & is_borne)
        is_other = np.zeros(len(matches), bool)
        is_other[rows] = np.isin(groups, astray[self._known.has(said.keys.take(astray))])
        found = self._known.pages.select(["id", "key"]).take(pa.array(page, mask=page < 0))
        ids = join(pc.coalesce(found["id"], ids), pc.if_else(is_other, f"#{OTHER_MENTIONS}", ""))
        return ids, pc.coalesce(found["key"], matches["key"])

    def _objects(self, matches: pa.Table, context: Context) -> pa.Table:
        """A row of OBJECTS for each match, with a null id where its object is nobody in particular."""
        describing = [name for trait in ("describes", "names") for name in with_trait(self._relations, trait)]
        is_name = among(matches["object_kind"], NAME_KINDS) & ~among(matches["relation"], describing)
        sorts, page, is_borne = self._declared(matches, "answer_kinds"), np.full(len(matches), -1), ~is_name
        towns, nothing = towns_of(matches), np.zeros(0, np.int64)

        def choose(rows: np.ndarray, keys: Column) -> np.ndarray:
            said = _Mentions(
                rows, np.arange(len(rows)), whole(keys.take(rows)), sorts[rows], np.zeros_like(rows), nothing, True
            )
            page[rows], borne = self._choose(said, context)
            return borne

        is_borne[is_name] = choose(np.flatnonzero(is_name), matches["object_key"])
        # "Paris, France" is the page Paris only if that speaks of France.
        choose(rows := np.flatnonzero(~is_borne & mask(towns.is_valid())), towns)
        rows = rows[page[rows] >= 0]
        regions, pairs = pc.replace_substring_regex(matches["object"].take(rows), "^[^,]*", ""), np.arange(len(rows))
        said = cues_of(regions, pairs)
        page[
            rows[sum(_shared(said, pairs, known, page[rows]) for known in (self._known.cues, self._known.marks)) == 0]
        ] = -1

        is_surname = mask(pc.equal(matches["object_kind"], "person")) & ~mask(
            pc.match_substring(matches["object_key"], " ")
        )
        found = self._known.pages.select(["id", "name", "key"]).take(pa.array(page, mask=page < 0))
        is_description = mask(pc.match_substring_regex(matches["object"], _DESCRIBING))
        is_description = is_description & ~among(matches["object_kind"], ["term"])
        own = pc.if_else(is_borne | is_description | (is_surname & (sorts != n.PLACE)), None, matches["object_key"])
        columns = (
            pc.coalesce(found[a], b) for a, b in zip(found.column_names, (own, matches["object"], own), strict=True)
        )
        return pa.table([*columns, matches["object_kind"]], schema=OBJECTS)

    def link(self, matches: pa.Table, context: Context) -> pa.Table:
        """With `entity` and its `entity_key`, and `object_entity` with its `object_name` and `object_entity_key`."""
        (entities, keys), objects = self._subjects(matches, context), self._objects(matches, context)
        linked = pc.if_else(mask(pc.equal(objects["id"], entities)), None, objects["id"])
        return with_columns(
            matches,
            entity=entities,
            entity_key=keys,
            object_entity=linked,
            object_name=objects["name"],
            object_entity_key=objects["key"],
        )


def parted(linked: pa.Table) -> tuple[pa.Table, pa.Table]:
    """The matches under their entities' keys, and the distinct OBJECTS that they link to."""
    named = ["object_entity", "object_name", "object_entity_key", "object_kind"]
    objects = linked.select(named).filter(linked["object_entity"].is_valid()).rename_columns(OBJECTS.names)
    keyed = with_columns(linked, key=linked["entity_key"], support=np.ones(len(linked), np.int64))
    return keyed.drop_columns(["entity_key", *named[1:3]]), objects.group_by(
        OBJECTS.names, use_threads=False
    ).aggregate([])
