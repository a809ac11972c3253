import gzip
import pickle
import subprocess
import sys

import pytest

from harvest.corpus import Input, ReadOptions, Tally, find_inputs, limits, plan_tasks, read_documents
from harvest.corpus.compression import zstd
from harvest.errors import HarvestError

OPTIONS = ReadOptions()


@pytest.fixture
def tree(tmp_path, monkeypatch):
    for name in ("a/x.txt", "a/deep/y.md", "a/.hidden", "a/.git/z", "b/x.txt", "b/[1].txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("Text.")
    (tmp_path / "a/deep/loop").symlink_to(tmp_path / "a")
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["a", "a/x.txt"], ["deep/y.md", "x.txt"]),
        (["*/x.txt"], ["a/x.txt", "b/x.txt"]),
        (["b/[1].txt"], ["[1].txt"]),
    ],
)
def test_files_folders_and_globs(tree, paths, names):
    assert [file.name for file in find_inputs(paths, OPTIONS)] == names


def test_files_of_one_name_get_different_ids(tree):
    assert len({file.name for file in find_inputs(["a/x.txt", "b/x.txt"], OPTIONS)}) == 2


@pytest.mark.parametrize(
    ("path", "cause"),
    [("c", "no such file"), ("*.pdf", "no file matches"), ("empty", "holds no files"), ("ftp://a/b", "download it")],
)
def test_a_path_that_names_nothing_is_an_error(tree, path, cause):
    with pytest.raises(HarvestError, match=cause):
        find_inputs(["a", path], OPTIONS)


def test_lists_of_paths(tree, read):
    (tree / "b/wet.paths.gz").write_bytes(gzip.compress(b"a/x.txt\n\nb/x.txt\n"))
    assert [file.path for file in find_inputs(["b/wet.paths.gz"], OPTIONS)] == [f"{tree}/a/x.txt", f"{tree}/b/x.txt"]
    assert read("b").tally.skipped == {"list of paths inside a folder": 1}
    assert read("list.txt", "a/x.txt\n").texts == ["a/x.txt\n"]
    assert read("list.txt", format="paths").texts == ["Text."]
    with pytest.raises(HarvestError, match=r"list\.txt:2: no such file: gone"):
        read("list.txt", "a/x.txt\ngone\n", format="paths")


def test_formats_mix_and_what_is_not_read_is_counted(read, tmp_path):
    files = {"a.txt": "A.", "b.jsonl": '{"text": "B."}', "c.csv": "text\nC.", "d.png": "x", "e.txt": ""}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    (tmp_path / "f.txt").symlink_to(tmp_path / "gone")
    result = read(".")
    assert result.texts == ["A.", "B.", "C."]
    assert result.tally.skipped == {"file that is not a document": 1, "empty file": 1}
    assert list(result.tally.damaged) == [f"{tmp_path}/f.txt"]
    assert read("b.jsonl", format="text").texts == ['{"text": "B."}']


def test_tiny_files_are_grouped(tree):
    inputs = [Input(f"{tree}/a/x.txt", 500, 0.0)] * 100_000
    tasks = plan_tasks(inputs, OPTIONS, 32 << 20)
    assert 2 <= len(tasks) <= 10
    assert sum(piece.size for task in tasks for piece in task) == 500 * len(inputs)
    assert pickle.loads(pickle.dumps(tasks[0][0])) == tasks[0][0]


@pytest.mark.parametrize(("unit", "copies"), [("A sentence is here. ", 2_500_000), ("語", 1_000_000)])
def test_a_huge_document_comes_whole_in_bounded_batches(tmp_path, unit, copies):
    (tmp_path / "a.jsonl").write_text(f'{{"id": "big", "text": "{unit * copies}"}}\n', "utf-8")
    tally = Tally()
    (task,) = plan_tasks(find_inputs([str(tmp_path)], OPTIONS), OPTIONS, 1 << 30)
    batches = list(read_documents(task, OPTIONS, tally))
    assert max(batch.column("text").nbytes for batch in batches) <= limits.BATCH_BYTES
    texts = [text for batch in batches for text in batch.column("text").to_pylist()]
    assert all(text.endswith(unit) for text in texts)
    assert (tally.documents, tally.text_bytes, sum(map(len, texts))) == (
        1,
        len(unit.encode()) * copies,
        len(unit) * copies,
    )


@pytest.mark.parametrize("compress", [gzip.compress, zstd.compress])
def test_a_decompression_bomb_is_refused(read, monkeypatch, compress):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", limits.MB)
    result = read("a.jsonl", compress(b'{"text": "A."}\n' + b" " * (20 * limits.MB)))
    assert result.texts == ["A."]
    assert "decompression bomb" in result.damage


def test_tallies_merge_and_keep_a_few_examples():
    first, second = Tally(documents=1), Tally(documents=2, damaged={"b": "cut short"})
    first.skip("bad", "a", count=5)
    for line in range(1, 10):
        second.skip("bad", "b", line)
    merged = Tally.from_json(first.merge(second).to_json())
    assert merged == Tally(3, 0, {"bad": 14}, {"bad": ["a", "b:1", "b:2"]}, {"b": "cut short"})


def test_importing_loads_no_heavy_library():
    heavy = "{'pyspark', 'numba', 'resiliparse', 'fastwarc', 'openpyxl', 'pyarrow.parquet', 'pyarrow.fs'}"
    code = f"import sys, harvest.corpus, harvest.relations.seed_file; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
