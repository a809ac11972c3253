"""Store each sentence once, and refer to it by number."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import changes, codes, combined, join, values, whole, with_columns
from harvest.kb.blocks import ITEM, Blocks
from harvest.kb.packing import Packer, unpack
from harvest.records import OFFSETS

DOCUMENT = ("document", "digest", "title", "url", "date", "fields", "file")  # as matches name them
TEXTS = (*DOCUMENT, "place", "sentence")
_STORED = ("id", *DOCUMENT[1:])


class Texts:
    """The sentences and documents of one source. A document's row says which sentences are its own."""

    def __init__(self) -> None:
        self.packers = self._sentences, self._documents = Packer("sentences"), Packer("documents")

    def numbers(self, rows: pa.Table) -> np.ndarray:
        """Store the TEXTS of these rows, and give the number of each one's sentence."""
        rows = rows.select(TEXTS).combine_chunks()
        opens = changes(pa.table({name: rows[name].fill_null("") for name in DOCUMENT}), DOCUMENT)
        runs, seen = rows.select(DOCUMENT).filter(opens), dict[tuple[str, ...], int]()
        numbered = [seen.setdefault(run, len(seen)) for run in zip(*map(values, runs.columns), strict=True)]
        documents = np.array(numbered, np.int64)[np.cumsum(opens) - 1]
        order = combined(documents, codes(rows["place"]), codes(rows["sentence"]))
        _, firsts, numbers = np.unique(order, return_index=True, return_inverse=True)
        start, counts = self._sentences.rows, np.bincount(documents[firsts])
        sentences = rows.select(["place", "sentence"]).take(firsts)
        self._sentences.add(sentences.add_column(0, "document", [documents[firsts] + self._documents.rows]))
        distinct = runs.take(np.unique(np.array(numbered, np.int64), return_index=True)[1]).rename_columns(_STORED)
        self._documents.add(with_columns(distinct, first=start + np.cumsum(counts) - counts, count=counts))
        return np.asarray(start + numbers)


def texts_of(sentences: Blocks, documents: Blocks, numbers: np.ndarray, wanted: tuple[str, ...] = DOCUMENT) -> pa.Table:
    """The sentence of each number, with its place and these columns of its document."""
    said = unpack(sentences, {"document": pa.int64(), "place": pa.string(), "sentence": pa.string()}, numbers)
    types = {_STORED[DOCUMENT.index(name)]: pa.string() for name in wanted}
    about = unpack(documents, types, said["document"].to_numpy()).rename_columns(wanted)
    return with_columns(about, place=said["place"], sentence=said["sentence"])


def citations(matches: pa.Table, firsts: np.ndarray | None = None) -> dict[str, pa.Array]:
    """The cells of evidence for each run of matches, or for each match. Their `sentence` is a number."""
    bounds = np.arange(len(matches) + 1) if firsts is None else np.append(firsts, len(matches))
    parts = [*(matches[name].cast(pa.string()) for name in OFFSETS), matches["qualifiers"]]
    slots = pc.binary_join_element_wise(*parts, ",", null_handling="skip")

    def joined(column: pa.ChunkedArray, mark: str) -> pa.Array:
        return pc.binary_join(pa.ListArray.from_arrays(bounds.astype(np.int32), whole(column)), mark)

    return {
        "sentences": joined(matches["sentence"].cast(pa.string()), " "),
        "patterns": joined(matches["pattern"], ITEM),
        "slots": join("[[", joined(slots, "],["), "]]"),
    }


def cites(rows: Blocks, sentences: np.ndarray) -> np.ndarray:
    """Whether each stored row has one of these sentences as evidence."""
    lists = whole(pc.split_pattern(unpack(rows, {"sentences": pa.string()})["sentences"], " "))
    found = np.isin(np.asarray(lists.flatten().cast(pa.int64())), sentences)
    return np.bincount(np.asarray(pc.list_parent_indices(lists))[found], minlength=rows.rows) > 0
