"""The text layer of a PDF, with its lines joined into paragraphs."""

import atexit
import importlib.util
import pickle
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from harvest.corpus import limits
from harvest.corpus.documents import Document
from harvest.corpus.plain import typical_width, unwrap
from harvest.corpus.source import Source
from harvest.errors import HarvestError

NO_TEXT_LAYER = "PDF page without text"

_WORKER = Path(__file__).with_name("pdf_worker.py")
_PAGE_NUMBER = re.compile(r"(?i)\s*(?:page )?\d{1,4}(?: of \d+)?\s*")
_PLACEHOLDER_TITLE = re.compile(r"(?i)untitled|microsoft word.*|.*\.(?:docx?|pdf|dvi|tex|indd)")
_SOFT_HYPHEN = re.compile("[\x02\u00ad\ufffe](?:\r?\n)?")  # PDFium's marks for a word broken across lines

_idle: list[subprocess.Popen[bytes]] = []


def read(source: Source) -> Iterator[Document]:
    if not importlib.util.find_spec("pypdfium2"):
        raise HarvestError("reading PDF needs the `documents` extra: pip install '.[documents]'")
    title = ""
    lines: list[str] = []
    messages = _extract(source.content(limits.PACKAGE_BYTES))
    try:
        title = next(messages).strip()
        for number, text in enumerate(messages, 1):
            page = _SOFT_HYPHEN.sub("", text).strip().splitlines()
            source.skip(NO_TEXT_LAYER, number, count=int(not page))
            edges = (0, len(page) - 1)
            lines += [line for at, line in enumerate(page) if at not in edges or not _PAGE_NUMBER.fullmatch(line)]
    except HarvestError as error:
        source.report_damage(str(error))
    if not lines:
        raise HarvestError("the PDF has no text layer; if it is a scan, run OCR on it first")
    yield Document(
        source.name, unwrap(lines, typical_width(lines)), None if _PLACEHOLDER_TITLE.fullmatch(title) else title or None
    )


def _extract(content: bytes) -> Iterator[str]:
    """The title and then each page's text, from a worker that is kept for the next file if all went well."""
    pipe = subprocess.PIPE
    command = [sys.executable, "-P", str(_WORKER)]
    worker = _idle.pop() if _idle else subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    assert worker.stdin and worker.stdout
    sound = False
    try:
        pickle.dump(content, worker.stdin)
        worker.stdin.flush()
        while isinstance(message := pickle.load(worker.stdout), str):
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
