"""Office files, mail, archives and articles: each reader's rate beside a bare library's, and its memory.

    python -m benchmarks.documents CORPUS [--megabytes 2] [--only xlsx mbox] [--no-memory]

The corpus's text is written out in each format. A peer only takes the text out, and the first peer of each format is
the library under Harvest's reader; odfpy and python-pptx must be installed for theirs. Each ratio is given for the
reader alone, and in brackets with the tidying and batching that follow it. Memory is the growth of a new process, on
that much text and on ten times as much.
"""

import argparse
import email
import io
import mailbox
import multiprocessing
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path

import psutil
import pyarrow as pa
from fastwarc.warc import ArchiveIterator
from lxml import etree
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree

from benchmarks.readers import OPTIONS, batches, best_time, docx_paragraphs, ours
from benchmarks.written_as import WRITERS
from harvest.corpus import Piece, Tally, find_inputs
from harvest.corpus.compression import zstd
from harvest.corpus.reading import read_source
from harvest.corpus.source import Source

Peer = Callable[[Path], object]


def lxml_parts(ending: str, tag: str, path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if ending in name and name.endswith(".xml"):
                lxml_texts(tag, archive.open(name))


def lxml_texts(tag: str, file: object) -> None:
    for _, element in etree.iterparse(file, tag=[f"{{*}}{name}" for name in tag.split()]):
        "".join(element.itertext())
        element.clear()


def openpyxl_rows(path: Path) -> None:
    import openpyxl

    for sheet in openpyxl.load_workbook(path, read_only=True):
        for _ in sheet.iter_rows(values_only=True):
            pass


def odfpy_paragraphs(path: Path) -> None:
    from odf import opendocument, teletype, text

    for paragraph in opendocument.load(str(path)).getElementsByType(text.P):
        teletype.extractText(paragraph)


def pptx_shapes(path: Path) -> list[str]:
    import pptx

    return [shape.text_frame.text for slide in pptx.Presentation(str(path)).slides for shape in slide.shapes]


def resiliparse_chapters(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name.endswith(".xhtml"):
                extract_plain_text(HTMLTree.parse(archive.read(name).decode()))


def email_texts(folder: Path) -> None:
    for path in folder.iterdir():
        email.message_from_bytes(path.read_bytes()).get_payload(decode=True).decode()


def mailbox_texts(path: Path) -> None:
    for message in mailbox.mbox(path):
        message.get_payload(decode=True).decode()


def zip_texts(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        for info in archive.infolist():
            archive.read(info).decode()


def tar_texts(path: Path) -> None:
    with tarfile.open(path, "r|gz") as archive:
        for info in archive:
            archive.extractfile(info).read().decode()


def arrow_texts(path: Path) -> None:
    for batch in pa.ipc.open_stream(pa.OSFile(str(path))):
        batch["text"].to_pylist()


def fastwarc_pages(path: Path) -> None:
    content = path.read_bytes()
    start = 8 + int.from_bytes(content[4:8], "little")
    for record in ArchiveIterator(
        zstd.ZstdFile(io.BytesIO(content[start:]), zstd_dict=zstd.ZstdDict(content[8:start]))
    ):
        extract_plain_text(HTMLTree.parse(record.reader.read().decode()), main_content=True)


PEERS: dict[str, dict[str, Peer]] = {
    "docx": {"lxml": partial(lxml_parts, "word/document", "p"), "python-docx": docx_paragraphs},
    "odt": {"lxml": partial(lxml_parts, "content", "p"), "odfpy": odfpy_paragraphs},
    "pptx": {"lxml": partial(lxml_parts, "slides/", "p"), "python-pptx": pptx_shapes},
    "xlsx": {"lxml": partial(lxml_parts, "xl/", "c si"), "openpyxl": openpyxl_rows},
    "epub": {"Resiliparse": resiliparse_chapters},
    "eml": {"email": email_texts},
    "mbox": {"mailbox": mailbox_texts},
    "pubmed.xml": {"lxml": partial(lxml_texts, "PubmedArticle")},
    "nxml": {"lxml": partial(lxml_texts, "p")},
    "zip": {"zipfile": zip_texts},
    "tar.gz": {"tarfile": tar_texts},
    "arrow": {"pyarrow.ipc": arrow_texts},
    "warc.zst": {"FastWARC + Resiliparse": fastwarc_pages},
}


def reader_alone(path: Path) -> None:
    for file in find_inputs([str(path)], OPTIONS):
        for _ in read_source(Source(Piece.all_of(file), OPTIONS, Tally())):
            pass


def memory_growth(small: Path, path: Path) -> int:
    """In MB, after a small file has loaded the libraries."""
    ours(small)
    process = psutil.Process()
    before = process.memory_info().rss
    return (max(process.memory_info().rss for _ in batches(path)) - before) >> 20


def first_texts(corpus: Path, size: int) -> list[str]:
    texts: list[str] = []
    for batch in cycle(batches(corpus)):
        for text in filter(None, batch["text"].to_pylist()):
            texts.append(text)
            if (size := size - len(text)) < 0:
                return texts
    raise SystemExit("the corpus holds no text")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--megabytes", type=float, default=2)
    parser.add_argument("--only", nargs="+", choices=PEERS, default=PEERS)
    parser.add_argument("--no-memory", action="store_true")
    arguments = parser.parse_args()
    pa.set_cpu_count(1)
    usual = first_texts(arguments.corpus, int(arguments.megabytes * 1e6))
    large = [] if arguments.no_memory else first_texts(arguments.corpus, int(arguments.megabytes * 1e7))
    for name in arguments.only:
        with tempfile.TemporaryDirectory() as folder:
            small, path, larger = (Path(folder, f"{size}.{name}") for size in ("small", "usual", "large"))
            WRITERS[name](usual, path)
            size, seconds = sum(batch["text"].nbytes for batch in batches(path)), best_time(ours, path)
            alone, peers = (
                best_time(reader_alone, path),
                {label: best_time(f, path) for label, f in PEERS[name].items()},
            )
            ratios = [f"{peer / alone:.2f} ({peer / seconds:.2f}) of {label}" for label, peer in peers.items()]
            line = f"{name:11}{size / seconds / 1e6:7.1f} MB/s  {', '.join(ratios):56}"
            if large:
                WRITERS[name](usual[:50], small)
                WRITERS[name](large, larger)
                with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
                    grown = pool.starmap(memory_growth, [(small, path), (small, larger)], 1)
                line += "memory grew {} MB, and {} MB at ten times the size".format(*grown)
            print(line, flush=True)


if __name__ == "__main__":
    main()
