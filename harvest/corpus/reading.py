"""Reading a task's pieces, whatever their formats and whatever goes wrong in one of them."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from harvest.corpus import formats, places
from harvest.corpus.documents import DOCUMENTS, NO_TEXT, Document, batch_documents
from harvest.corpus.fields import Unsuited
from harvest.corpus.s3 import Unavailable
from harvest.corpus.source import Member, Piece, ReadOptions, Source, options_for
from harvest.corpus.tally import Tally
from harvest.errors import HarvestError

NO_SENTENCES = "data file without sentences"

Items = Iterator[Document | pa.RecordBatch]


def read_documents(pieces: Iterable[Piece], options: ReadOptions, tally: Tally) -> Iterator[pa.RecordBatch]:
    """Batches with the schema `DOCUMENTS` and up to 2 MB of text. A document over 1 MB takes several rows.

    No file raises: one that cannot be read to its end, or has no text field, is named in `tally.damaged`.
    Storage that stops answering does raise.
    """
    sources = (Source(piece, options_for(piece.file, options), tally) for piece in pieces)
    return batch_documents((item for source in sources for item in read_source(source)), tally)


def read_source(source: Source) -> Items:
    try:
        for item in _read(source):
            if not isinstance(item, Document):
                yield item
            elif item.redirect or (item.text and not item.text.isspace()):
                yield item._replace(file=source.file)
            else:
                source.skip(NO_TEXT, count=int(not item.continued))
    except Unavailable:
        raise
    except HarvestError as error:
        if isinstance(error, Unsuited) and not error.has_sentences:
            source.skip(NO_SENTENCES)
        else:
            source.report_damage(str(error))
    except Exception as error:  # each library has its own errors for a broken file, and none may end the run
        source.report_damage(f"{type(error).__name__}: {error}")


def read_member(member: Member, place: str) -> Items:
    """The documents of a file inside another, with their places inside this `place`."""
    for item in read_source(member):
        if isinstance(item, Document):
            yield item._replace(place=places.inside(place, item.place))
        else:
            column = pc.binary_join_element_wise(places.inside(place, None), item["place"], ", ", null_handling="skip")
            yield item.set_column(DOCUMENTS.get_field_index("place"), "place", column)


def _read(source: Source) -> Items:
    """A file that was split by its name, and proves not to be of a kind that splits, falls to its first piece."""
    piece = source.piece
    if reason := formats.reason_to_ignore(source):
        source.skip(reason, count=int(not piece.start))
        return
    name, source = formats.recognise(source)
    if piece.size < piece.file.size and not formats.can_split(name, source):
        if piece.start:
            return
        source.piece = Piece.all_of(piece.file)
    yield from formats.reader(name).read(source)
