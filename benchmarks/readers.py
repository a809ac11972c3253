"""Each reader's rate beside that of the bare library under it, in CPU time on one core.

    python benchmarks/readers.py TEXT.jsonl.zst --dump DUMP.xml.bz2 --wet A.wet --warc A.warc.gz --pdf A.pdf \\
        --html FOLDER --truth BODIES.json --scale

TEXT is any corpus file; its documents are written out again in each tabular and plain format.
"""

import argparse
import bz2
import csv
import gzip
import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.json
import pyarrow.parquet as pq
from fastwarc.warc import ArchiveIterator, WarcRecordType
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import detect_encoding
from resiliparse.parse.html import HTMLTree

from harvest.corpus import ReadOptions, Tally, find_inputs, plan_tasks, read_documents
from harvest.corpus.html import encoding_of, extract

OPTIONS = ReadOptions()
TASK_BYTES = 32 << 20
REPEATS = 3

Case = tuple[str, Path, str, Callable[[Path], object]]


def batches(path: Path) -> Iterator[pa.RecordBatch]:
    tally = Tally()
    for task in plan_tasks(find_inputs([str(path)], OPTIONS), OPTIONS, TASK_BYTES):
        yield from read_documents(task, OPTIONS, tally)


def ours(path: Path) -> int:
    return sum(map(len, batches(path)))


def children_seconds() -> float:
    """The CPU time of child processes, both running and ended."""
    me = psutil.Process()
    return sum(sum(child.cpu_times()[:2]) for child in me.children()) + sum(me.cpu_times()[2:4])


def best_time(function: Callable[[Path], object], path: Path) -> float:
    times = []
    for _ in range(REPEATS):
        children, start = children_seconds(), time.process_time()
        function(path)
        times.append(time.process_time() - start + children_seconds() - children)
    return min(times)


def arrow_json(path: Path) -> None:
    for _ in pyarrow.json.open_json(pa.input_stream(path), pyarrow.json.ReadOptions(use_threads=False)):
        pass


def arrow_parquet(path: Path) -> None:
    for _ in pq.ParquetFile(path).iter_batches(1024, use_threads=False):
        pass


def python_csv(path: Path) -> None:
    csv.field_size_limit(1 << 30)
    with path.open(encoding="utf-8", newline="") as file:
        for _ in csv.reader(file):
            pass


def main_text(page: bytes) -> str:
    tree = HTMLTree.parse_from_bytes(page, detect_encoding(page, from_html_meta=True) or "utf-8")
    return extract_plain_text(tree, main_content=True)


def page_bytes(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def decoded(page: bytes) -> str:
    return page.decode(encoding_of(page) or "utf-8", "replace")


def resiliparse_pages(folder: Path) -> None:
    for path in folder.iterdir():
        main_text(page_bytes(path))


def fastwarc_pages(path: Path) -> None:
    with path.open("rb") as file:
        for record in ArchiveIterator(file, record_types=WarcRecordType.response, auto_decode="all"):
            main_text(record.reader.read())


def fastwarc_texts(path: Path) -> None:
    with path.open("rb") as file:
        for record in ArchiveIterator(file, record_types=WarcRecordType.conversion):
            record.reader.read().decode("utf-8", "replace")


def pdfium_pages(path: Path) -> None:
    import pypdfium2

    for page in pypdfium2.PdfDocument(path):
        page.get_textpage().get_text_bounded()


def docx_paragraphs(path: Path) -> list[str]:
    import docx

    return [paragraph.text for paragraph in docx.Document(str(path)).paragraphs]


def wikiextractor(path: Path, options: tuple[str, ...] = ()) -> None:
    command = [sys.executable, "-m", "wikiextractor.WikiExtractor", *options, "--processes", "1", "-o", "-"]
    subprocess.run([*command, str(path)], check=True, capture_output=True)


def strip_code(path: Path) -> None:
    from xml.etree import ElementTree

    import mwparserfromhell

    with bz2.open(path) if path.suffix == ".bz2" else path.open("rb") as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag.endswith("}text"):
                mwparserfromhell.parse(element.text).strip_code()


def json_lines(rows: list[dict[str, str]]) -> bytes:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def rewritten_cases(rows: list[dict[str, str]], folder: Path) -> Iterator[Case]:
    import docx

    for name in ("a.jsonl", "a.jsonl.zst", "a.jsonl.gz"):
        with pa.output_stream(folder / name) as stream:
            stream.write(json_lines(rows))
        yield name[2:], folder / name, "pyarrow.json", arrow_json
    paragraphs = [line for row in rows for line in row["text"].split("\n")]
    (folder / "short.jsonl").write_bytes(json_lines([{"id": str(n), "text": p} for n, p in enumerate(paragraphs)]))
    yield "jsonl, a paragraph a record", folder / "short.jsonl", "pyarrow.json", arrow_json
    (folder / "a.json").write_text(json.dumps(rows, ensure_ascii=False), "utf-8")
    yield "json array", folder / "a.json", "json.loads", lambda path: json.loads(path.read_bytes())
    pq.write_table(pa.Table.from_pylist(rows), folder / "a.parquet", compression="zstd")
    yield "parquet", folder / "a.parquet", "pyarrow.parquet", arrow_parquet
    with (folder / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    yield "csv", folder / "a.csv", "csv.reader", python_csv
    for name in ("a.txt", "a.md"):
        (folder / name).write_text("\n\n".join(paragraphs), "utf-8")
        yield name[2:], folder / name, "bytes.decode", lambda path: path.read_bytes().decode()
    document = docx.Document()
    for paragraph in paragraphs[:3000]:
        document.add_paragraph(paragraph)
    document.save(str(folder / "a.docx"))
    yield "docx", folder / "a.docx", "python-docx", docx_paragraphs


def sample_cases(arguments: argparse.Namespace) -> Iterator[Case]:
    if arguments.dump:
        if find_spec("wikiextractor"):
            yield "mediawiki", arguments.dump, "WikiExtractor", wikiextractor
            bare = partial(wikiextractor, options=("--no-templates",))
            yield "mediawiki", arguments.dump, "WikiExtractor --no-templates", bare
        yield "mediawiki", arguments.dump, "mwparserfromhell", strip_code
    given: list[Case] = [
        ("html", arguments.html, "Resiliparse", resiliparse_pages),
        ("warc", arguments.warc, "FastWARC + Resiliparse", fastwarc_pages),
        ("wet", arguments.wet, "FastWARC", fastwarc_texts),
        ("pdf", arguments.pdf, "pypdfium2", pdfium_pages),
    ]
    yield from (case for case in given if case[1])


def report_rates(cases: Iterator[Case]) -> None:
    print(f"{'format':28}{'MB of text/s':>13}{'ours/peer':>11}  peer")
    for name, path, peer, function in cases:
        size = sum(batch.column("text").nbytes for batch in batches(path))
        seconds = best_time(ours, path)
        print(f"{name:28}{size / seconds / 1e6:13.1f}{best_time(function, path) / seconds:11.2f}  {peer}", flush=True)


def report_html_quality(folder: Path, truth: Path) -> None:
    """Word-level F1, averaged over pages, before and after the filter that leaves out menus and other languages."""

    def score(text: str, body: str) -> float:
        got, wanted = (Counter(re.findall(r"\w+", each)) for each in (text, body))
        return 2 * (got & wanted).total() / (got.total() + wanted.total())

    bodies = {name: entry["articleBody"] for name, entry in json.loads(truth.read_bytes()).items()}
    unfiltered = {path.name.partition(".")[0]: extract(decoded(page_bytes(path)), "").text for path in folder.iterdir()}
    found = {row["id"].partition(".")[0]: row["text"] for batch in batches(folder) for row in batch.to_pylist()}
    for label, texts in (("unfiltered", unfiltered), ("filtered", found)):
        mean = sum(score(text, bodies[name]) for name, text in texts.items()) / len(texts)
        print(f"HTML F1, {label}: {mean:.3f} on {len(texts)} of {len(bodies)} pages")


def report_scale(rows: list[dict[str, str]], folder: Path) -> None:
    content, path = json_lines(rows), folder / "huge.jsonl"
    with path.open("wb") as file:
        for size in (128 << 20, 2 << 30):
            while file.tell() < size:
                file.write(content)
            file.flush()
            inputs = find_inputs([str(path)], OPTIONS)
            whole = plan_tasks(inputs, OPTIONS, 1 << 50)[0]
            before = psutil.Process().memory_info().rss
            peak = max(psutil.Process().memory_info().rss for _ in read_documents(whole, OPTIONS, Tally()))
            tasks = len(plan_tasks(inputs, OPTIONS, TASK_BYTES))
            print(f"{size >> 20} MB of JSON Lines: {tasks} tasks; read as one, memory grew {(peak - before) >> 20} MB")
    (folder / "tiny").mkdir()
    for number in range(100_000):
        (folder / "tiny" / f"{number}.txt").write_text(rows[number % len(rows)]["text"][:300], "utf-8")
    start = time.process_time()
    planned = plan_tasks(find_inputs([str(folder / "tiny")], OPTIONS), OPTIONS, TASK_BYTES)
    middle = time.process_time()
    files = sum(len(batch) for task in planned for batch in read_documents(task, OPTIONS, Tally()))
    planning, reading = middle - start, time.process_time() - middle
    print(f"{files} files: {len(planned)} tasks; {planning:.1f} s to plan, {reading:.1f} s to read")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text", type=Path, nargs="?")
    for name in ("dump", "html", "truth", "warc", "wet", "pdf"):
        parser.add_argument(f"--{name}", type=Path)
    parser.add_argument("--scale", action="store_true", help="also read a 2 GB file and 100,000 tiny ones")
    arguments = parser.parse_args()
    pa.set_cpu_count(1)
    if arguments.text:
        columns = ["id", "title", "url", "text"]
        rows = [row for batch in batches(arguments.text) for row in batch.select(columns).to_pylist()]
        with tempfile.TemporaryDirectory() as folder:
            report_rates(rewritten_cases(rows, Path(folder)))
            if arguments.scale:
                report_scale(rows, Path(folder))
    report_rates(sample_cases(arguments))
    if arguments.html and arguments.truth:
        report_html_quality(arguments.html, arguments.truth)


if __name__ == "__main__":
    main()
