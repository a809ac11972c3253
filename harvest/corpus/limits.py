"""Sizes that keep memory bounded whatever a file holds. docs/inputs.md states them for users."""

MB = 1 << 20

HEAD_BYTES = 1 << 16  # enough of a file to recognise its format
BLOCK_BYTES = MB  # read and parsed at a time
BATCH_BYTES = 2 * MB  # text in one batch
ROW_BYTES = MB  # a longer document is cut into several rows
FIELD_CHARACTERS = 4000  # kept of an id, title, URL or date, which every match of the document repeats

RECORD_BYTES = 128 * MB  # one JSON record, CSV row, wiki page or WET record
PAGE_BYTES = 32 * MB  # one HTML page, whose tree takes many times its size
PACKAGE_BYTES = 1024 * MB  # a PDF, one sheet, or a file that needs its index and is inside another
NESTING = 3  # archives and messages inside one another
FORWARDS = 20  # messages attached to one another
STYLE_DEPTH = 20  # styles based on one another

# Prose compresses 3 to 10 times and revision histories up to about 200 times.
MAX_EXPANSION = 500
EXPANSION_ALLOWANCE = 256 * MB
