"""The entities of a bucket, and the keys that find each."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import (
    Column,
    among,
    before,
    changes,
    combined,
    lists_of,
    mask,
    name_keys,
    positions,
    ranks,
    values,
    whole,
    with_columns,
)
from harvest.facts.forms import singulars
from harvest.facts.names import COMPANY_FORMS, NUMERALS, SUFFIXES, name_key, shorter_keys, surname
from harvest.records import PAGE_WEIGHT
from harvest.relations.relation import Relation

ENTITIES = pa.schema(
    dict.fromkeys(("id", "name", "key", "qualifier", "kind"), pa.string())
    | {"has_page": pa.bool_(), "weight": pa.float64(), "names": pa.list_(pa.string())}
)
OBJECTS = pa.schema(dict.fromkeys(("id", "name", "key", "kind"), pa.string()))  # what facts have as `object_entity`
OTHER_MENTIONS = "other mentions"  # the qualifier of what is said under a page's name, but not of its topic
SURE_ALIAS = 0.8
Names = tuple[np.ndarray, pa.Array]  # rows, and a key for each


def with_trait(relations: Sequence[Relation], trait: str) -> list[str]:
    return [relation.name for relation in relations if trait in relation.traits]


def _flat(rows: np.ndarray, keys: list[list[str]]) -> Names:
    return np.repeat(rows, [len(each) for each in keys]), pa.array([key for each in keys for key in each], pa.string())


def _last_words(keys: Column) -> Column:
    return pc.list_element(
        pc.split_pattern(pc.binary_join_element_wise("", keys, " "), " ", max_splits=1, reverse=True), 1
    )


def shorter_names(names: Column, keys: Column, is_person: np.ndarray) -> Names:
    """The `shorter_keys` of the few names that have any."""
    spaces = pc.count_substring(keys, " ").to_numpy()
    rows = np.flatnonzero(np.where(is_person, spaces > 1, (spaces > 0) & among(_last_words(keys), COMPANY_FORMS)))
    return _flat(rows, list(map(shorter_keys, values(names.take(rows)), is_person[rows].tolist())))


def further_names(rows: np.ndarray, others: Column, keys: Column, is_person: np.ndarray) -> Names:
    """The keys of other names for these rows. Someone who goes by a middle name is not known by the first."""

    def forms(other: str, key: str, person: bool) -> list[str]:
        full = name_key(other)
        return [full] if key.partition(" ")[0] in full.split()[1:-1] else [full, *shorter_keys(other, person)]

    return _flat(rows, list(map(forms, values(others), values(keys.take(rows)), is_person[rows].tolist())))


def _surnames(keys: pa.Array, is_person: np.ndarray) -> list[Names]:
    lasts, spaces = _last_words(keys), pc.count_substring(keys, " ").to_numpy()
    is_plain = (spaces == 1) & ~among(lasts, SUFFIXES | NUMERALS)
    plain, others = np.flatnonzero(is_person & is_plain), np.flatnonzero(is_person & (spaces > 1))
    return [(plain, lasts.take(plain)), _flat(others, [[surname(key) or key] for key in values(keys.take(others))])]


def _towns(names: pa.Array, is_town: np.ndarray) -> Names:
    """ "South Bend, Indiana" is also found as "south bend"."""
    rows = np.flatnonzero(is_town & mask(pc.match_substring_regex(names, r"^[^,]+, \p{Lu}")))
    return rows, name_keys(before(names.take(rows), ", "))


def name_lists(keys: Column, found: Sequence[Names]) -> pa.ListArray:
    """For each row, its distinct keys besides its own, sorted."""
    rows, names = np.concatenate([rows for rows, _ in found]), pa.concat_arrays([whole(each) for _, each in found])
    other = mask(pc.not_equal(names, keys.take(rows))) & mask(pc.not_equal(names, ""))
    rows, names = rows[other], names.filter(other)
    kept = np.unique(combined(rows, ranks(names)), return_index=True)[1]
    return lists_of(rows[kept], names.take(kept), len(keys))


def flattened(lists: Column) -> Names:
    lists = whole(lists)
    return np.asarray(pc.list_parent_indices(lists)).astype(np.int64), lists.flatten()


def _subjects(matches: pa.Table) -> pa.Table:
    """Each subject under the name and kind of its strongest match, which is from its page if it has one."""
    opens = changes(matches, ("entity",))
    numbers, on_page = np.cumsum(opens) - 1, mask(matches["qualifier"].is_valid())
    best = np.lexsort((-matches["strength"].to_numpy(), ~on_page, numbers))[opens]
    said = matches["confidence"].to_numpy() * np.sqrt(np.maximum(matches["support"].to_numpy(), 1))
    chosen = matches.select(["entity", "subject", "key", "subject_kind", "qualifier"]).take(best)
    weights = (np.bincount(numbers, said) + PAGE_WEIGHT * on_page[best]).round(2)
    return with_columns(chosen.rename_columns([*OBJECTS.names, "qualifier"]), weight=weights)


def _only_objects(objects: pa.Table, subjects: pa.Table) -> pa.Table:
    new = objects.filter(positions(objects["id"], subjects["id"]) < 0).sort_by(
        [(name, "ascending") for name in OBJECTS.names]
    )
    new = new.filter(changes(new, ("id",)))
    return with_columns(new, qualifier=pa.nulls(len(new), pa.string()), weight=np.zeros(len(new)))


def find_entities(
    matches: pa.Table, relations: Sequence[Relation], objects: pa.Table | None = None, pages: pa.Table | None = None
) -> pa.Table:
    """The subjects of capped matches in their order, and then the other `objects`. Their `names` lack their own key.

    An entity that is among the `pages` takes its name, its qualifier and its further names from there.
    """
    found = _subjects(matches)
    if objects is not None:
        found = pa.concat_tables([found, _only_objects(objects, found)])
    ids, names, keys, kinds, qualifiers, weights = map(whole, found.columns)
    is_person, is_noun = mask(pc.equal(kinds, "person")), mask(pc.equal(kinds, "np"))
    has_page, others = mask(qualifiers.is_valid()), []
    if pages is not None:
        page = np.full(len(ids), -1)
        places = positions(pages["id"], ids)
        page[places[places >= 0]] = np.flatnonzero(places >= 0)
        own = pages.select(["name", "qualifier", "names"]).take(pa.array(page, mask=page < 0))
        names, qualifiers = whole(pc.coalesce(own["name"], names)), whole(pc.coalesce(own["qualifier"], qualifiers))
        others.append(flattened(own["names"]))
    qualifiers = pc.if_else(pc.ends_with(ids, f"#{OTHER_MENTIONS}"), OTHER_MENTIONS, qualifiers.fill_null(""))

    is_alias = among(matches["relation"], with_trait(relations, "names")) & mask(matches["qualifier"].is_valid())
    aliases = matches.select(["entity", "object"]).filter(is_alias & (matches["confidence"].to_numpy() >= SURE_ALIAS))
    plurals = np.flatnonzero(is_noun & mask(pc.ends_with(keys, "s")))
    unlisted = pc.if_else(is_noun | (has_page & (pages is not None)), "", keys)
    others += [
        shorter_names(names, unlisted, is_person),
        further_names(positions(aliases["entity"], ids), aliases["object"], keys, is_person),
        _flat(plurals, list(map(singulars, values(keys.take(plurals))))),
        *_surnames(keys, is_person),
        _towns(names, ~is_person & ~is_noun),
    ]
    return pa.table([ids, names, keys, qualifiers, kinds, has_page, weights, name_lists(keys, others)], schema=ENTITIES)
