"""The index's SQLite files give back their postings, or the damage is named."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest

from harvest.errors import HarvestError
from harvest.kb.folder import KnowledgeBase
from harvest.kb.tables import index_version, verify_file
from harvest.store.index_file import BLOCK_POSTINGS, Database, IndexFile, write_index_file
from harvest.store.opening import open_store
from harvest.store.postings import LAST_TERM, RANK_BITS
from harvest.store.queries import Facts


@pytest.mark.parametrize("seed", range(4))
def test_a_range_of_terms_gets_all_its_postings_and_few_others(tmp_path, seed):
    chance = np.random.default_rng(seed)
    terms = np.array([0, *np.sort(chance.integers(1, LAST_TERM, 60)), LAST_TERM], np.uint64)[seed % 2 : 62 - seed // 2]
    repeated = np.repeat(terms, chance.choice([1, 2, BLOCK_POSTINGS, 5 * BLOCK_POSTINGS], len(terms)))
    postings = repeated << np.uint64(RANK_BITS) | np.arange(len(repeated), dtype=np.uint64)
    write_index_file(path := tmp_path / "some.sqlite", {}, {}, {"a": postings, "none": postings[:0], "b": postings})
    file, asked = IndexFile(Database(path)), [0, 5, *terms.tolist(), LAST_TERM]
    assert not file.postings("none")
    assert not file.postings("none", 5, 5)
    for first, last in [*zip(asked, asked, strict=True), *np.sort(chance.choice(asked, (40, 2))).tolist()]:
        found, wanted = file.postings("a", first, last).tolist(), postings[(repeated >= first) & (repeated <= last)]
        assert [posting for posting in found if first <= posting >> RANK_BITS <= last] == wanted.tolist()
        assert len(found) <= len(wanted) + 4 * BLOCK_POSTINGS or first not in terms or last not in terms


def changing(statement):
    def change(path):
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(statement)

    return change


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.unlink(), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:40_000]), "is damaged"),
        (lambda path: path.write_text("something else" * 100), "is damaged"),
        (changing("PRAGMA user_version = 9"), "format 9, and this release reads format 3"),
    ],
)
def test_a_segment_that_cannot_be_read_is_named_and_built_again(kb_copy, damage, message):
    version, [before] = KnowledgeBase(kb_copy).current(), open_store(kb_copy).fetch([Facts()])
    damage(version.path / "index-settled-0.sqlite")
    with pytest.raises(HarvestError, match=message):
        open_store(kb_copy)
    index_version(version)
    assert open_store(kb_copy).fetch([Facts()]) == [before]


def test_verifying_finds_a_changed_posting(kb_copy):
    verify_file(path := KnowledgeBase(kb_copy).current().path / "index-settled-0.sqlite")
    changing("UPDATE postings SET block = zeroblob(length(block)) WHERE key = (SELECT min(key) FROM postings)")(path)
    with pytest.raises(HarvestError, match="has changed"):
        verify_file(path)
