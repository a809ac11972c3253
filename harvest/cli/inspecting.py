"""The verb `inspect`, and the options that say how a corpus is read."""

import json
import os
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING

from harvest.cli.arguments import Commands, add_command

if TYPE_CHECKING:
    from harvest.corpus import ReadOptions
    from harvest.corpus.inspection import Kind

# Rough costs of a run with the shipped relations, taken from encyclopedia text, which is rich in facts.
STARTING_SECONDS, SPARK_SECONDS = 4, 15  # one task runs without Spark
CORE_SECONDS_PER_MB = 0.22
STORED_PER_BYTE = 0.9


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


def inspect(args: Namespace) -> None:
    """Show how a corpus would be read, from a sample of each kind of file."""
    from harvest.corpus import find_inputs
    from harvest.corpus.inspection import inspect_corpus
    from harvest.corpus.tasks import share_out

    options = reading_options(args)
    inputs = find_inputs(args.corpus, options)
    kinds, tasks = inspect_corpus(inputs, options), len(share_out(inputs))
    text_bytes, cores = sum(kind.text_bytes for kind in kinds), min(os.cpu_count() or 1, tasks)
    work = sum(kind.reading_seconds for kind in kinds) + text_bytes / 1e6 * CORE_SECONDS_PER_MB
    seconds = round(STARTING_SECONDS + SPARK_SECONDS * (tasks > 1) + work / cores)
    stored = round(text_bytes * STORED_PER_BYTE)
    if args.json:
        estimate = {"text_bytes": text_bytes, "seconds": seconds, "cores": cores, "knowledge_base_bytes": stored}
        print(json.dumps({"kinds": list(map(asdict, kinds)), "estimate": estimate}, indent=2))
        return
    for kind in kinds:
        # A document's text must not be able to send commands to the terminal.
        print(*("".join(c if c.isprintable() else " " for c in line) for line in _describe(kind)), "", sep="\n")
    if not text_bytes:
        print("The sample holds no text to harvest.")
        return
    time = f"{seconds} seconds" if seconds < 120 else f"{seconds / 60:,.0f} minutes"
    print(f"There is about {_size(text_bytes)} of text.")
    print(f"A run would take roughly {time} on {cores} of this machine's cores, and store roughly {_size(stored)}.")


def _describe(kind: "Kind") -> list[str]:
    read = kind.read
    lines = [f"{kind.suffix or 'other names'}: {kind.files:,} file{'s' * (kind.files > 1)}, {_size(kind.stored_bytes)}"]
    facts = {
        "sample": f"{read.documents:,} document{'s' * (read.documents != 1)} from {kind.sampled} of them",
        "format": ", ".join(kind.formats),
        "fields": ", ".join(kind.fields),
        "using": ", ".join(f"{name} as {role}" for role, name in kind.roles.items()),
        **{"kept" if name == "fields" else name: value for name, value in (kind.first or {}).items()},
    }
    lines += [f"  {name:<8} {value.replace(chr(10), ' ¶ ')}" for name, value in facts.items() if value]
    lines += [f"  skipped  {n:,}: {reason} (such as {read.examples[reason][0]})" for reason, n in read.skipped.items()]
    if kind.foreign:
        lines.append(f"  no facts {len(kind.foreign):,}: another language, or no prose (such as {kind.foreign[0]})")
    return lines + [f"  damaged  {path}: {cause}" for path, cause in read.damaged.items()]


def _size(size: float) -> str:
    unit, scale = next(((u, s) for u, s in (("GB", 1e9), ("MB", 1e6)) if size >= s), ("kB", 1e3))
    return f"{size / scale:,.1f} {unit}"


def register(commands: Commands) -> None:
    parser = add_command(commands, "inspect", inspect)
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="files, folders or globs")
    add_reading_options(parser)
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
