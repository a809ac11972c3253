import bz2
import gzip
import json
import lzma
import random

import pytest

from harvest.corpus import json_lines
from harvest.corpus.compression import zstd
from harvest.errors import HarvestError

CODECS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def numbered(count):
    generator = random.Random(1)
    return [{"text": f"Text {number} is é{generator.getrandbits(200):x}."} for number in range(count)]


@pytest.mark.parametrize("codec", CODECS)
def test_compression_is_recognised_by_content_and_streams_may_be_joined(read, codec):
    content = CODECS[codec](lines([{"text": "One."}])) + CODECS[codec](lines([{"text": "Two."}]))
    assert read("a.jsonl", content).texts == ["One.", "Two."]


@pytest.mark.parametrize("codec", CODECS)
def test_a_truncated_file_keeps_its_whole_records_and_is_named(read, codec):
    records = numbered(600)
    content = CODECS[codec](lines(records[:300])) + CODECS[codec](lines(records[300:]))[:-2000]
    result = read(f"a.jsonl.{codec}", content)
    assert 300 <= len(result.rows) < 600
    assert result.texts == [record["text"] for record in records[: len(result.rows)]]
    assert "cut short" in result.damage


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"text": "T", "timestamp": "2019-04-21", "url": "u"}, ("a.json:1", None, "u", "2019-04-21")),
        ({"id": 7, "text": "T", "created": "d", "metadata": {"url": "u", "title": "N"}}, ("7", "N", "u", "d")),
        ({"Content": ["T"], "_id": "x", "Headline": "N"}, ("x", "N", None, None)),
        ({"title": "N", "url": "w?curid=1", "text": "N\n\nT"}, ("a.json:1", "N", "w?curid=1", None)),
    ],
)
@pytest.mark.parametrize("copies", [1, 100])
def test_usual_field_names(read, record, expected, copies):
    rows = read("a.json", lines([record] * copies)).rows
    assert len(rows) == copies
    assert tuple(rows[0][name] for name in ("id", "title", "url", "date", "text")) == (*expected, "T")


def test_text_field_may_be_nested(read):
    assert read("a.jsonl", lines([{"text": "no", "a": {"b": {"c": "yes"}}}]), text_field="a.b.c").texts == ["yes"]


def test_no_text_field_names_the_fields_found(read):
    with pytest.raises(HarvestError, match=r"a\.jsonl: no text field \(fields found: id, story\).*--text-field"):
        read("a.jsonl", lines([{"id": 1, "story": "T"}]))


def test_one_file_without_a_text_field_does_not_stop_the_others(read, tmp_path):
    (tmp_path / "a.json").write_text('{"note": "It was late."}')
    (tmp_path / "about.json").write_text('{"licence": "CC0"}')
    (tmp_path / "b.jsonl").write_bytes(lines([{"text": "T"}]))
    result = read(".")
    assert result.texts == ["T"]
    assert "fields found: note" in result.damage
    assert result.tally.skipped["data file without sentences"] == 1


def test_bad_lines_are_counted_with_their_place(read, tmp_path):
    content = b'\xef\xbb\xbf{"text": "A"}\r\n\n{"text": \n{"other": 1}\n{"text": " "}\n' + b"[" * 100_000
    result = read("a.jsonl", content + b'\n{"text": "B"}')
    assert result.column("id") == ["a.jsonl:1", "a.jsonl:7"]
    assert result.tally.examples[json_lines.NOT_JSON] == [f"{tmp_path}/a.jsonl:3", f"{tmp_path}/a.jsonl:6"]
    assert sorted(result.tally.skipped.values()) == [1, 1, 2]
    assert not result.damage


@pytest.mark.parametrize("copies", [1, 100])
@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (rb"Good text. a\ud800b", "Good text."),
        (b"Good text. a\xffb", "Good text."),
        (rb"a\u0000b", "a b"),
        (rb"a\r\nb", "a\nb"),
        (b"a\tb", "a\tb"),
    ],
)
def test_text_is_always_valid(read, written, expected, copies):
    result = read("a.jsonl", b'{"text": "ok"}\n' + b'{"text": "%b"}\n' % written * copies)
    assert result.texts == ["ok"] + [expected] * copies


@pytest.mark.parametrize("numbered_bytes", [0, 1 << 20])
@pytest.mark.parametrize("seed", range(8))
def test_documents_and_ids_depend_neither_on_splitting_nor_on_the_parser(read, monkeypatch, seed, numbered_bytes):
    monkeypatch.setattr(json_lines, "NUMBERED_BYTES", numbered_bytes)
    generator = random.Random(seed)
    records = [{"id": None, "title": "", "redirect": None, **record} for record in numbered(400)]
    oddities = [{"text": ""}, {"id": 5}, {"id": "x"}, {"url": "u"}, {"text": None}, {"text": "", "redirect": "R"}]
    for oddity in generator.sample(oddities, 2):
        generator.choice(records).update(oddity)
    whole = read("a.jsonl", lines(records))
    split = read("a.jsonl", task_bytes=generator.randrange(500, 20_000))
    monkeypatch.setattr(json_lines, "FEWEST_LINES", 10**9)
    by_line = read("a.jsonl")
    assert split.tasks > 1
    assert whole.rows == split.rows == by_line.rows
    assert whole.tally.skipped == split.tally.skipped == by_line.tally.skipped


def test_a_line_over_the_limit_costs_only_itself(read, small_limits):
    result = read("a.jsonl", lines([{"text": "A"}, {"text": "x" * 90_000}, {"text": "B"}]))
    assert result.column("id") == ["a.jsonl:1", "a.jsonl:3"]
    assert result.tally.skipped == {"record over the size limit": 1}


def test_a_plain_file_that_ends_inside_a_record_is_named(read):
    result = read("a.jsonl", '{"text": "A"}\n{"text": "B')
    assert result.texts == ["A"]
    assert "cut short" in result.damage


@pytest.mark.parametrize(
    "write",
    [
        json.dumps,
        lambda records: "\r".join(map(json.dumps, records)),
        lambda records: json.dumps(records, indent=2, ensure_ascii=False),
        lambda records: "\n".join(json.dumps(record, indent=1) for record in records),
        lambda records: json.dumps([record["text"] for record in records]),
    ],
)
def test_arrays_and_indented_records_stream(read, small_limits, write):
    records = numbered(2000)
    result = read("a.json", write(records))
    assert result.texts == [record["text"] for record in records]
    assert not result.damage


@pytest.mark.parametrize("value", [{"data": [{"text": "A"}, {"text": "B"}]}, {"x": {"text": "A"}, "y": {"text": "B"}}])
def test_records_inside_one_object(read, value):
    assert read("a.json", json.dumps(value)).texts == ["A", "B"]


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ('{"text": "B', "cut short"),
        ("", "cut short"),
        ('{"text" "B"}' + " " * 50, "line 2"),
        ('{"a":' * 500_000, "deep"),
    ],
    ids=range(4),
)
def test_a_broken_array_keeps_its_start(read, ending, cause):
    result = read("a.json", '[{"text": "A"},\n' + ending)
    assert result.texts == ["A"]
    assert cause in result.damage
