"""harvest export"""

import sys
from argparse import Namespace
from pathlib import Path

from harvest.cli.arguments import Commands, add_command, share
from harvest.errors import HarvestError
from harvest.exports.choices import FORMATS, WHATS
from harvest.relations.relation import THRESHOLD


def export(args: Namespace) -> None:
    """Write the facts of a knowledge base, or another part of it, as a table or a graph."""
    from harvest.exports.export import stream_of, write_export
    from harvest.exports.selection import Selection, exportable

    selection = Selection(exportable(args.kb), args.relation, args.min_confidence)
    if args.out:
        write_export(selection, args.out, args.what, args.format)
        return
    if args.format in ("parquet", "neo4j") and sys.stdout.isatty():
        raise HarvestError(f"The {args.format} format is not text. Say where to write it with --out.")
    sys.stdout.buffer.writelines(stream_of(selection, args.what, args.format or "jsonl"))
    sys.stdout.buffer.flush()


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", export)
    parser.add_argument("kb", metavar="KB")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--what", choices=WHATS, default="facts", help="(%(default)s)")
    what.add_argument(
        "--table", dest="what", action="store_const", const="table", help="a row for each entity, and typed columns"
    )
    parser.add_argument("--format", choices=FORMATS, help="by default that of the file's name, or jsonl")
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default standard output; for neo4j, a folder")
    parser.add_argument("--relation", action="append", default=[], help="only this relation; can be repeated")
    parser.add_argument("--min-confidence", type=share, default=THRESHOLD, metavar="P", help="(%(default)s)")
