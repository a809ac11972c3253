"""The options that say how a corpus is read."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harvest.corpus import ReadOptions


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument("--format", help="the corpus format, if it is not recognised")
    parser.add_argument("--text-field", metavar="NAME", help="the field or column that holds the text")
    parser.add_argument("--encoding", metavar="NAME", help="that of text files that are not UTF-8, such as cp1252")
    parser.add_argument(
        "--keep-field",
        action="append",
        default=[],
        dest="keep_fields",
        metavar="NAME",
        help="a field or column to keep with the evidence",
    )


def reading_options(args: Namespace) -> "ReadOptions":
    from harvest.corpus import ReadOptions

    return ReadOptions(args.format, args.text_field, args.encoding, args.keep_fields)
