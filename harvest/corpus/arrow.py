"""Arrow files: the stream form, in which Hugging Face saves a dataset, and the file form, also called Feather."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from harvest.corpus import limits
from harvest.corpus.columns import Columns
from harvest.corpus.source import Source
from harvest.corpus.streams import as_file
from harvest.errors import HarvestError

FILE_MARK = b"ARROW1\0\0"  # the file form is the stream form between this and an index


def read(source: Source) -> Iterator[pa.RecordBatch]:
    stream, row = as_file(source.chunks()), 1
    try:
        stream.read(len(FILE_MARK) * source.head.startswith(FILE_MARK))
        batches = pa.ipc.open_stream(stream, options=pa.ipc.IpcReadOptions(use_threads=False))
        columns = Columns(source, batches.schema)
        for batch in batches:
            batch.validate()
            source.count_expansion(size := batch.get_total_buffer_size())
            rows = 1 + limits.BATCH_BYTES * len(batch) // max(size, 1)
            for part in (batch.slice(first, rows) for first in range(0, len(batch), rows)):
                yield columns.documents(part, ":", row + np.arange(len(part)))
                row += len(part)
    except (OSError, pa.ArrowException) as error:
        raise HarvestError(f"it is cut short at row {row}, or is not an Arrow file ({error})") from error
