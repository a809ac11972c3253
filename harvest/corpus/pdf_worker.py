"""The process that runs PDFium, so that a file on which it crashes, hangs or swells costs only that file.

It is run as a script, and so imports nothing of Harvest's. For each PDF pickled to its input, it pickles to its output
the title, then the text of each page, then None. An exception in place of any of these ends that PDF.
"""

import faulthandler
import pickle
import sys
from collections.abc import Iterator

import pypdfium2

SECONDS_PER_PAGE = 30
MEMORY_BYTES = 3 << 30


def _messages(content: bytes) -> Iterator[str | Exception | None]:
    try:
        with pypdfium2.PdfDocument(content) as pdf:
            yield pdf.get_metadata_value("Title")
            for page in pdf:
                text = page.get_textpage().get_text_bounded()
                page.close()
                yield text
        yield None
    except Exception as error:
        yield ValueError(str(error))


def main() -> None:
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    while True:
        try:
            content = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        faulthandler.dump_traceback_later(SECONDS_PER_PAGE, exit=True)
        for message in _messages(content):
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(message, sys.stdout.buffer)
            sys.stdout.buffer.flush()
            faulthandler.dump_traceback_later(SECONDS_PER_PAGE, exit=True)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
