"""harvest export"""

import sys
from argparse import Namespace
from pathlib import Path

from harvest.cli.arguments import Commands, add_command
from harvest.errors import HarvestError
from harvest.relations.relation import THRESHOLD

FORMATS = ("jsonl", "csv", "parquet", "nt")


def export(args: Namespace) -> None:
    """Write the facts of a knowledge base."""
    from harvest.kb.export import WRITERS, read_facts
    from harvest.kb.folder import KnowledgeBase

    version = KnowledgeBase(args.kb).current()
    if unknown := set(args.relation) - (known := version.manifest()["facts"].keys()):
        raise HarvestError(f"There is no relation {min(unknown)}. There are: {', '.join(known)}.")
    suffix = args.out.suffix[1:].lower() if args.out else ""
    write = WRITERS[args.format or (suffix if suffix in FORMATS else "jsonl")]
    with args.out.open("wb") if args.out else sys.stdout.buffer as out:
        write(read_facts(version, args.relation, args.min_confidence), out)


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", export)
    parser.add_argument("kb", type=Path, metavar="KB")
    parser.add_argument("--format", choices=FORMATS, help="by default that of the file's name, or jsonl")
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default standard output")
    parser.add_argument("--relation", action="append", default=[], help="only this relation; can be repeated")
    parser.add_argument("--min-confidence", type=float, default=THRESHOLD, metavar="P", help="(%(default)s)")
