"""Work on a whole column of Arrow strings at once."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from harvest.facts.names import LONGEST_KEY, name_key, term_key

Column: TypeAlias = pa.Array | pa.ChunkedArray
SAME = "="
# A column that mostly repeats another is stored as SAME there. Each comes after those that it may repeat.
_REPEATS: dict[str, tuple[tuple[str, ...], Callable[[Column], Column]]] = {
    "key": (("subject", "name"), pc.ascii_lower),
    "object_key": (("object",), pc.ascii_lower),
    "phrase": (("object",), lambda same: same),
    "object_entity": (("object_key",), lambda same: same),
    "entity": (("subject",), pc.ascii_lower),
    "id": (("key",), lambda same: same),
}
_UNUSUAL = r"[^\x00-\x7f]|[+#&_]|\b\w\. ?\w\b"  # accents, marks that stay, and initials


def whole(column: Column) -> pa.Array:
    if isinstance(column, pa.Array):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def mask(flags: Column) -> np.ndarray:
    """Null counts as false."""
    return np.asarray(whole(flags).fill_null(False).to_numpy(zero_copy_only=False))


def among(column: Column, values: Any) -> np.ndarray:
    return mask(pc.is_in(column, pa.array(list(values), pa.string())))


def positions(column: Column, values: Column) -> np.ndarray:
    """Where each row's text stands among the values, or -1."""
    return np.asarray(whole(pc.index_in(column, whole(values))).fill_null(-1)).astype(np.int64)


def join(*parts: Column | str) -> Column:
    return pc.binary_join_element_wise(*parts, "")


def before(column: Column, mark: str) -> Column:
    return pc.list_element(pc.split_pattern(column, mark, max_splits=1), 0)


def bytes_of(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of all the texts, and the offsets at which they start and end."""
    _, offsets, content = texts.buffers()
    if not len(texts):
        return np.zeros(0, np.uint8), np.zeros(1, np.int32)
    bounds = np.frombuffer(offsets, np.int32)[texts.offset : texts.offset + len(texts) + 1]
    return np.frombuffer(content or b"", np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def values(column: Column) -> list[Any]:
    """Several times as fast as `to_pylist`, for strings, and for numbers without nulls."""
    return list(column.to_numpy(zero_copy_only=False).tolist())


def with_columns(table: pa.Table, **columns: Any) -> pa.Table:
    """With these columns added or replaced."""
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)


def each_distinct(column: Column, function: Callable[[str], Any], kind: pa.DataType) -> pa.Array:
    encoded = whole(column).dictionary_encode()
    return pa.array(list(map(function, values(encoded.dictionary))), kind).take(encoded.indices)


def hashes(column: Column) -> np.ndarray:
    """64 bits for each text, which are the same in every process. Null hashes as empty text."""
    encoded = whole(column).fill_null("").dictionary_encode()
    distinct = encoded.dictionary.cast(pa.binary()).to_numpy(zero_copy_only=False)
    return np.fromiter(map(xxh3_64_intdigest, distinct), np.uint64, len(distinct))[np.asarray(encoded.indices)]


def shortened(numbers: np.ndarray) -> np.ndarray:
    """The first 32 bits of `hashes`."""
    return (numbers >> np.uint64(32)).astype(np.uint32)


def short_hashes(column: Column) -> np.ndarray:
    return shortened(hashes(column))


def is_in(numbers: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Several times as fast as NumPy's, which sorts."""
    return mask(pc.is_in(pa.array(numbers), pa.array(wanted)))


def _keys(texts: Column, function: Callable[[str], str], unusual: str) -> pa.Array:
    """Most texts need only lower case, and few need more than spaces for their marks. The others get the function."""
    texts = whole(texts)
    keys = pc.ascii_lower(texts)
    has_marks = mask(pc.match_substring_regex(keys, "[^a-z0-9 ]|  |^ | $|^(the|an?) "))
    marked, originals = keys.filter(has_marks), texts.filter(has_marks)
    is_unusual = mask(pc.match_substring_regex(marked, unusual))
    spaced = pc.ascii_trim(pc.replace_substring_regex(pc.replace_substring(marked, "'", ""), "[^a-z0-9]+", " "), " ")
    spaced = pc.replace_substring_regex(spaced, "^(the|an?) ", "", max_replacements=1)
    others = each_distinct(originals.filter(is_unusual), function, pa.string())
    keys = pc.replace_with_mask(keys, has_marks, pc.replace_with_mask(spaced, is_unusual, others))
    is_long = (pc.max(pc.binary_length(keys)).as_py() or 0) > LONGEST_KEY
    return pc.utf8_slice_codeunits(keys, 0, LONGEST_KEY) if is_long else keys


def name_keys(texts: Column) -> pa.Array:
    return _keys(texts, name_key, _UNUSUAL)


def term_keys(texts: Column) -> pa.Array:
    keys = _keys(pc.ascii_rtrim_whitespace(texts), term_key, f"{_UNUSUAL}|'s ")
    return pc.replace_substring(keys, " the ", " ")


def changes(table: pa.Table, columns: tuple[str, ...]) -> np.ndarray:
    """Whether each row differs from the one before it in any of these columns."""
    differs = np.zeros(len(table), bool)
    differs[:1] = True
    for name in columns:
        differs[1:] |= mask(pc.not_equal(table[name][1:], table[name][:-1]))
    return differs


def codes(column: Column) -> np.ndarray:
    """A number for each row, which equal values share."""
    return np.asarray(whole(column).dictionary_encode(null_encoding="encode").indices).astype(np.int64)


def ranks(column: Column) -> np.ndarray:
    """`codes` that rise as the values do."""
    encoded = whole(column).dictionary_encode(null_encoding="encode")
    places = np.empty(len(encoded.dictionary), np.int64)
    places[np.asarray(pc.sort_indices(encoded.dictionary))] = np.arange(len(places))
    return places[np.asarray(encoded.indices)]


def combined(*numbers: np.ndarray) -> np.ndarray:
    """One number for each row that sorts as these codes do, the first of them first."""
    result = np.zeros(len(numbers[0]), np.int64)
    for each in numbers:
        result = result * (int(each.max(initial=0)) + 1) + each
    return result


def repeats(groups: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Whether an earlier row of its group has each row's number."""
    repeated = np.ones(len(numbers), bool)
    repeated[np.unique(groups << 32 | numbers, return_index=True)[1]] = False
    return repeated


def highest(groups: np.ndarray, numbers: np.ndarray, count: int, least: int = 0) -> np.ndarray:
    """The highest number of each of `count` groups."""
    found = np.full(count, least, np.int64)
    np.maximum.at(found, groups, numbers.astype(np.int64))
    return found


def first_given(groups: np.ndarray, numbers: np.ndarray, count: int) -> np.ndarray:
    """Each group's first number that is not 0."""
    found, given = np.zeros(count, numbers.dtype), np.flatnonzero(numbers)[::-1]
    found[groups[given]] = numbers[given]
    return found


def spread(starts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each number of each range, after the range that it is from: [5, 9], [2, 1] -> [0, 0, 1], [5, 6, 9]."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(counts) + counts)[owners]


def lists_of(owners: np.ndarray, items: Any, count: int) -> pa.ListArray:
    """A list for each of `count` rows, from items that are sorted by the row that owns them."""
    return pa.ListArray.from_arrays(np.searchsorted(owners, np.arange(count + 1)).astype(np.int32), items)


def _repeating(table: pa.Table) -> list[tuple[str, str, Callable[[Column], Column]]]:
    present = table.column_names
    found = ((name, [s for s in sources if s in present], form) for name, (sources, form) in _REPEATS.items())
    return [(name, sources[0], form) for name, sources, form in found if name in present and sources]


def lean(table: pa.Table) -> pa.Table:
    """Without the text that only repeats another column. `filled` puts it back."""
    same = {name: mask(pc.equal(table[name], form(table[source]))) for name, source, form in _repeating(table)}
    return with_columns(table, **{name: pc.if_else(where, SAME, table[name]) for name, where in same.items()})


def filled(table: pa.Table) -> pa.Table:
    for name, source, form in _repeating(table):
        column = pc.if_else(mask(pc.equal(table[name], SAME)), form(table[source]), table[name])
        table = with_columns(table, **{name: column})
    return table
