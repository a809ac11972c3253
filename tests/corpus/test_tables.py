import csv
import datetime
import io
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harvest.errors import HarvestError


def parquet(table, **options):
    stored = io.BytesIO()
    pq.write_table(pa.table(table), stored, **options)
    return stored.getvalue()


def test_parquet_columns_of_any_type(read):
    table = {
        "text": pa.array(["A", None, "", "B\0"], pa.large_string()),
        "id": [1, 2, 3, None],
        "title": pa.array(["T"] * 4).dictionary_encode(),
        "date": [datetime.date(2020, 1, 2)] * 4,
        "meta": [{"url": "u", "other": [1]}] * 4,
    }
    result = read("no-suffix", parquet(table))
    assert [list(row.values())[:6] for row in result.rows] == [
        ["1", "T", "u", "2020-01-02", "A", None],
        ["no-suffix:4", "T", "u", "2020-01-02", "B ", None],
    ]
    assert result.tally.skipped == {"document without text": 2}


def test_parquet_is_split_by_row_group(read):
    whole = read("a.parquet", parquet({"text": [f"Text {n}" for n in range(1000)]}, row_group_size=70))
    split = read("a.parquet", task_bytes=5000)
    assert split.tasks > 3
    assert len(whole.rows) == 1000
    assert split.rows == whole.rows


def test_parquet_faults(read):
    assert "--encoding" in read("a.parquet", parquet({"text": [b"Jos\xe9"]})).damage
    assert read("a.parquet", encoding="cp1252").texts == ["José"]
    assert not read("a.parquet", parquet({"text": ["", ""]})).rows
    assert "cut short" in read("a.parquet", parquet({"text": ["A"]})[:-20]).damage
    with pytest.raises(HarvestError, match="fields found: story"):
        read("a.parquet", parquet({"story": ["A"]}))


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_csv_gives_back_what_was_written(read, small_limits, delimiter):
    generator = random.Random(delimiter)
    texts = ["A" + "".join(generator.choices('ab ,;\t|"\né', k=30)) + "." for _ in range(200)]
    stored = io.StringIO()
    csv.writer(stored, delimiter=delimiter).writerows([["Text"], [], ["ID", " Text "], *enumerate(texts)])
    result = read("a.csv", "\ufeff" + stored.getvalue())
    assert result.texts == texts
    assert result.column("id") == [str(number) for number in range(200)]


def test_stray_quotes_do_not_swallow_rows(read):
    texts = ['"Open and never closed.', "Plain.", '"Hello," she said.', '"Again.', "Last."]
    result = read("a.tsv", "title\ttext\n" + "".join(f"T\t{text}\n" for text in texts))
    assert result.texts == texts
    assert result.column("id") == [f"a.tsv:{line}" for line in range(2, 7)]


def test_csv_faults(read):
    result = read("a.csv", 'title,text\nA,one, two\nB\nC,Fine.\nD,"Cut sh')
    assert result.texts == ["Fine."]
    assert result.tally.skipped == {"row that does not fit the header": 2}
    assert "cut short inside the row at line 5" in result.damage
    with pytest.raises(HarvestError, match="fields found: a, b"):
        read("a.csv", "a;b\n1;2\n")
    assert read("a.csv", text_field="b").texts == ["2"]
    assert read("a.csv", "text\nOne, two.\n").texts == ["One, two."]
