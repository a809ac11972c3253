"""harvest export"""

import sys
from argparse import Namespace
from pathlib import Path

from harvest.cli.arguments import Commands, add_command, share
from harvest.errors import HarvestError
from harvest.relations.relation import THRESHOLD

FORMATS = ("jsonl", "csv", "parquet", "nt")


def export(args: Namespace) -> None:
    """Write the facts of a knowledge base."""
    from harvest.kb.export import WRITERS, read_facts
    from harvest.kb.folder import KnowledgeBase
    from harvest.kb.places import writing

    suffix = args.out.suffix[1:].lower() if args.out else ""
    chosen = args.format or (suffix if suffix in FORMATS else "jsonl")
    facts = read_facts(KnowledgeBase(args.kb), args.relation, args.min_confidence)
    if not args.out:
        if chosen == "parquet" and sys.stdout.isatty():
            raise HarvestError("Parquet is not text. Name a file with --out.")
        WRITERS[chosen](facts, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return
    is_special = args.out.exists() and not args.out.is_file()
    with args.out.open("wb") if is_special else writing(args.out.resolve()) as out:
        WRITERS[chosen](facts, out)


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", export)
    parser.add_argument("kb", metavar="KB")
    parser.add_argument("--format", choices=FORMATS, help="by default that of the file's name, or jsonl")
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default standard output")
    parser.add_argument("--relation", action="append", default=[], help="only this relation; can be repeated")
    parser.add_argument("--min-confidence", type=share, default=THRESHOLD, metavar="P", help="(%(default)s)")
