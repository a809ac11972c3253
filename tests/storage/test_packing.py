"""Rows come back as they went in, or the damage is named."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harvest.errors import HarvestError
from harvest.kb.arrays import Arrays, DamagedFile
from harvest.kb.blocks import Blocks
from harvest.kb.folder import KnowledgeBase
from harvest.kb.packing import unpack, write_tables
from harvest.kb.tables import verify_file
from harvest.store.opening import open_store
from harvest.store.queries import Facts

TEXT = st.text(st.sampled_from('a"\\,=\t\n\r\x00\x1b\x1f\x7f\ufeff é𝒵J'), min_size=1, max_size=6)


@settings(max_examples=40)
@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=40))
def test_any_text_survives(tmp_path_factory, rows):
    table, path = pa.table(list(zip(*rows, strict=True)), ["a", "b"]), tmp_path_factory.getbasetemp() / "any.rows"
    write_tables(path, {"some": table})
    blocks, types, backwards = (
        Blocks(Arrays(path), "some"),
        dict.fromkeys("ab", pa.string()),
        np.arange(len(rows))[::-1],
    )
    assert [tuple(blocks.cells(row)) for row in range(len(rows))] == rows
    assert unpack(blocks, types) == table
    assert unpack(blocks, types, backwards) == table.take(backwards)


def test_a_changed_byte_is_an_error_and_never_an_answer(kb_copy):
    path = KnowledgeBase(kb_copy).current().path / "facts" / "settled-00000.rows"
    content = bytearray(path.read_bytes())
    content[40] ^= 1
    path.write_bytes(content)
    with pytest.raises(DamagedFile):
        verify_file(path)
    with pytest.raises(HarvestError, match="is damaged"):
        open_store(kb_copy).fetch([Facts(least_confidence=0)])
