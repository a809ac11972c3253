"""Reading a task's pieces, whatever their formats and whatever goes wrong in one of them."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from harvest.corpus import formats
from harvest.corpus.documents import NO_TEXT, Document, batch_documents, digest_of
from harvest.corpus.source import Piece, ReadOptions, Source
from harvest.corpus.tally import Tally
from harvest.errors import HarvestError


def read_documents(pieces: Iterable[Piece], options: ReadOptions, tally: Tally) -> Iterator[pa.RecordBatch]:
    """Batches with the schema `DOCUMENTS` and up to 2 MB of text. A document over 1 MB takes several rows.

    No file raises: one that cannot be read to its end, or has no text field, is named in `tally.damaged`.
    """
    return batch_documents((item for piece in pieces for item in _read(Source(piece, options, tally))), tally)


def _read(source: Source) -> Iterator[Document | pa.RecordBatch]:
    try:
        if reason := formats.reason_to_ignore(source):
            source.skip(reason)
            return
        for item in formats.reader(formats.recognise(source)).read(source):
            if isinstance(item, Document) and not item.redirect and (not item.text or item.text.isspace()):
                source.skip(NO_TEXT, count=int(not item.continued))
            elif isinstance(item, Document):
                digest = digest_of(source.head) if item.id == source.name else item.digest
                yield item._replace(digest=digest, file=source.name)
            else:
                yield item
    except HarvestError as error:
        source.report_damage(str(error))
    except Exception as error:  # each library has its own errors for a broken file, and none may end the run
        source.report_damage(f"{type(error).__name__}: {error}")
