"""The text layer of a PDF, as one text whose place tells where each page starts."""

import atexit
import importlib.util
import pickle
import re
import subprocess
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from harvest.corpus import limits, places
from harvest.corpus.documents import Document, digest_of, in_parts
from harvest.corpus.hyphens import HYPHENS, Hyphens
from harvest.corpus.pdf_layout import Line, Margins, Run, lines_of
from harvest.corpus.pdf_paragraphs import paragraphs
from harvest.corpus.source import Source
from harvest.corpus.tidying import tidy
from harvest.corpus.typography import real_title
from harvest.errors import HarvestError

NO_TEXT_LAYER = "PDF page without text"
SCAN = "PDF without text, such as a scan that needs OCR"
PAGES_COMPARED = 40  # at a time, to find running heads

_WORKER = Path(__file__).with_name("pdf_worker.py")
_PAGE_MARK = re.compile("\x1a(\\d+)\x1a")  # keeps a page's start in place while the text is tidied
_STRAY = re.compile("[\0-\x1f\ufffe\uf0a7\uf0b7]")
_UNSPACED = re.compile(r" (?<=[\u3040-\u9fff] )(?=[\u3040-\u9fff])")  # Chinese and Japanese, when justified
# TeX draws an accent and then its letter.
_ACCENTS = dict(
    zip("´¨ˆ˜¸˚ˇ˘˝¯˙`", "\u0301\u0308\u0302\u0303\u0327\u030a\u030c\u0306\u030b\u0304\u0307\u0300", strict=True)
)
_ACCENTED = re.compile(rf"(?!´[st]\b|(?<!\w)`)([{''.join(_ACCENTS)}])([A-Za-zı])")

_idle: list[subprocess.Popen[bytes]] = []


def read(source: Source) -> Iterator[Document]:
    if not importlib.util.find_spec("pypdfium2"):
        raise HarvestError("reading PDF needs the `documents` extra: pip install '.[documents]'")
    content, hyphens = source.content(limits.PACKAGE_BYTES), Hyphens()
    messages = _extract(content)
    document = Document(source.name, "", real_title(next(messages)), digest=digest_of(content))
    texts = _texts(paragraphs(_lines(source, messages, hyphens)), hyphens)
    page = "1"
    for part in in_parts(document, texts):
        if not part.text:
            source.skip(SCAN, count=int(source.path not in source.tally.damaged))
            return
        first, *rest = _PAGE_MARK.split(tidy(part.text))
        starts, offset = [(0, f"page {page}")] * bool(first), len(first)
        for page, text in zip(rest[::2], rest[1::2], strict=True):
            starts.append((offset, f"page {page}"))
            offset += len(text)
        yield part._replace(text="".join([first, *rest[1::2]]), place=places.several(starts))


def _lines(source: Source, pages: Iterator[list[Run]], hyphens: Hyphens) -> Iterator[Line]:
    def with_text() -> Iterator[list[Line]]:
        try:
            for number, runs in enumerate(pages, 1):
                if lines := lines_of(runs, number):
                    yield lines
                else:
                    source.skip(NO_TEXT_LAYER, number)
        except HarvestError as error:
            source.report_damage(str(error))

    margins, remaining = Margins(), with_text()
    while group := list(islice(remaining, PAGES_COMPARED)):
        for lines in group:
            margins.note(lines)
            hyphens.note([line.text for line in lines])
        for lines in group:
            yield from margins.body(lines)


def _texts(groups: Iterable[list[Line]], hyphens: Hyphens) -> Iterator[str]:
    page = 0
    for lines in groups:
        parts = []
        for line, following in zip(lines, [*lines[1:], None], strict=True):
            text = hyphens.join(line.text, following.text) if following else line.text
            if not text.isascii() or "`" in text:
                text = _UNSPACED.sub("", _ACCENTED.sub(_composed, text))
            if not text.isprintable():
                text = _STRAY.sub(lambda stray: "-" if stray[0] in HYPHENS else " ", text)
            parts.append(text if line.page == page else f"\x1a{line.page}\x1a{text}")
            page = line.page
        yield "".join(parts)


def _composed(found: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])
    return letter if len(letter) == 1 else found[0]


def _extract(content: bytes) -> Iterator[Any]:
    """The title and then each page's runs, from a worker that is kept for the next file if all went well."""
    pipe = subprocess.PIPE
    command = [sys.executable, "-P", str(_WORKER)]
    worker = _idle.pop() if _idle else subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    assert worker.stdin and worker.stdout
    sound = False
    try:
        pickle.dump(content, worker.stdin)
        worker.stdin.flush()
        while isinstance(message := pickle.load(worker.stdout), str | list):
            yield message
        sound = True
        if message:
            raise HarvestError(f"the PDF is damaged or needs a password ({message})")
    except (EOFError, OSError, pickle.UnpicklingError) as error:
        raise HarvestError("a page of the PDF took too long or too much memory, or crashed its reader") from error
    finally:
        if sound:
            _idle.append(worker)
        else:
            _stop(worker)


def _stop(worker: subprocess.Popen[bytes]) -> None:
    worker.kill()
    worker.communicate()


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _stop(_idle.pop())
