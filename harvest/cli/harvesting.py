"""The verbs that read a corpus: run, learn and extract; and those that look after what they made."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harvest.cli import knowledge
from harvest.cli.arguments import Commands, add_command, at_least
from harvest.cli.inspecting import add_reading_options, reading_options
from harvest.cli.printing import say
from harvest.cli.teaching import report_lines
from harvest.errors import HarvestError
from harvest.learning.options import LearningOptions

if TYPE_CHECKING:
    from harvest.spark.job import Job


def _given(args: Namespace, kind: Any) -> dict[str, Any]:
    """The options that are named like fields of a dataclass. So a new option is a field there, and a line below."""
    return {f.name: value for f in fields(kind) if (value := getattr(args, f.name, None)) is not None}


def _job(args: Namespace) -> "Job":
    from harvest.spark.job import Job

    learning = LearningOptions(**_given(args, LearningOptions))
    given: dict[str, Any] = _given(args, Job) | {"conf": dict(args.conf)}
    return Job(**given, reading=reading_options(args), learning=learning)


def print_summary(manifest: dict[str, Any], out: str | Path) -> None:
    read = manifest["read"]
    size = f"{read['text_bytes'] / 1e6:,.1f} MB"
    print(f"Read {read['documents']:,} documents ({size}) from {len(manifest['inputs']):,} files.")
    if manifest["reused"]:
        print(f"  {manifest['reused']:,} of them had not changed, and were not read again")
    if gone := [file["path"] for file in manifest["inputs"] if file["is_gone"]]:
        print(f"  {len(gone):,} of them are gone, and their facts were kept (such as {gone[0]}; --drop removes them)")
    for reason, count in read["skipped"].items():
        print(f"  skipped {count:,}: {reason} (such as {', '.join(read['examples'].get(reason, [])[:2])})")
    for path, cause in read["damaged"].items():
        print(f"  damaged: {path}: {cause}")
    total = sum(manifest["facts"].values())
    print(f"Found {total:,} facts in {sum(manifest['seconds'].values()):,.0f} s, now in {out}.")
    for relation, count in manifest["facts"].items():
        if count or relation in manifest["taught"]:
            print(f"  {relation:<20}{count:>12,}")
    knowledge.print_built(manifest["knowledge"])
    if not total:
        print("No sentence matched a pattern with enough confidence. Harvest reads English prose, in mixed case.")


def _print_taught(manifest: dict[str, Any], kb: str) -> None:
    from harvest.store.opening import relations_at  # as corrections leave them, since a report quotes the corpus

    for relation in relations_at(kb) if manifest["taught"] else ():
        if relation.name in manifest["taught"]:
            say(*report_lines(relation.name, relation.report))


def run(args: Namespace) -> None:
    """Learn from any seeds, harvest a corpus and index the facts."""
    from harvest.spark import pipeline

    print_summary(manifest := pipeline.run(_job(args)), f"{args.out} and {args.to}" if args.to else args.out)
    _print_taught(manifest, args.out)


def _print_findings(findings: dict[str, list[dict[str, Any]]]) -> None:
    for relation, seeds in findings.items():
        print(f"{relation}: the corpus states {sum(bool(seed['lines']) for seed in seeds)} of {len(seeds)} seeds.")
        for seed in seeds:
            finding = f"stated ({seed['lines']})" if seed["lines"] else seed["finding"]
            print(f"  {seed['subject']} / {seed['answers'][0]}: {finding}")
    if weak := [relation for relation, seeds in findings.items() if sum(bool(s["lines"]) for s in seeds) < 2]:
        raise HarvestError(f"Too few seeds are stated to learn {', '.join(weak)}: it takes two at the very least.")


def learn(args: Namespace) -> None:
    """Learn patterns from seeds, and write them to a folder."""
    if not args.check and not args.out:
        raise HarvestError("Say where to write the patterns with --out FOLDER, or pass --check.")
    from harvest.spark import lessons

    if args.check:
        _print_findings(lessons.check_seeds(_job(args)))
        return
    for relation in lessons.learn(_job(args)):
        seeds = relation.report["seeds"]
        stated = sum(bool(seed["lines"]) for seed in seeds)
        print(f"{relation.name}: {len(relation.patterns)} patterns; the corpus states {stated} of {len(seeds)} seeds.")
        say(*report_lines(relation.name, relation.report))


def extract(args: Namespace) -> None:
    """Harvest a corpus with the shipped and any given patterns. Only a knowledge base with an index gets one."""
    from harvest.spark import pipeline

    print_summary(manifest := pipeline.run(_job(args), index=False), args.out)
    _print_taught(manifest, args.out)


def load(args: Namespace) -> None:
    """Index the facts of a knowledge base, in SQLite or in a search server."""
    if args.to:
        from harvest.spark.load import load as load_server

        print(f"Loaded {load_server(args.kb, args.to, args.master, dict(args.conf)):,} documents into {args.to}.")
        return
    from harvest.kb.folder import KnowledgeBase
    from harvest.kb.tables import index_version

    index_version(KnowledgeBase(args.kb).current())
    print(f"Indexed {args.kb}.")


def rollback(args: Namespace) -> None:
    """Serve the version before the current one. Doing it again undoes that."""
    from harvest.gate.rolling_back import roll_back

    print(f"{roll_back(args.store)} is now current.")


def verify(args: Namespace) -> None:
    """Read every file of a knowledge base, and say what is missing or damaged."""
    from harvest.kb.folder import KnowledgeBase
    from harvest.kb.verifying import verify as find_faults

    found = find_faults(KnowledgeBase(args.kb))
    for part, faults in found.items():
        print(f"{part}: {'damaged' if faults else 'whole'}", *(f"  {fault}" for fault in faults), sep="\n")
    if any(found.values()):
        raise HarvestError(
            f"{args.kb} is damaged. `harvest load` builds a new index, `harvest rollback` serves the previous "
            "version, and `harvest run --add --fresh` builds a new version."
        )


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError("must be NAME=VALUE")
    return name, value


def _kilobytes(text: str) -> int:
    return at_least(1)(text) << 10


def _add_corpus_arguments(parser: ArgumentParser, how_many: str) -> None:
    add = parser.add_argument
    add("corpus", nargs=how_many, metavar="CORPUS", help="files, folders or globs")
    add_reading_options(parser)
    add("--terms", type=Path, metavar="FILE", help="your own terms, one to a line, or a table of them")
    add("--keep-going", action="store_true", help="go on past damaged files and seeds that give no pattern")
    add("--task-kb", type=_kilobytes, dest="task_bytes", metavar="N", help="kilobytes of text for each task (65536)")
    _add_spark_arguments(parser)


def _add_learning_arguments(parser: ArgumentParser, needs_seeds: bool) -> None:
    add, usual = parser.add_argument, LearningOptions()
    add("--seeds", type=Path, action="append", required=needs_seeds, metavar="PATH", help="a seed file or a folder")
    add("--background", type=at_least(1), metavar="N", help=f"random documents to learn from ({usual.background})")


def _add_harvesting_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, metavar="KB")
    _add_corpus_arguments(parser, "*")
    knowledge.add_extras(parser)
    add("--patterns", type=Path, action="append", metavar="FOLDER", help="also apply patterns learned elsewhere")
    add("--add", action="store_true", help="keep the inputs that KB has")
    add("--drop", action="append", metavar="NAME", help="give up a taught relation, extra, option or input, or `terms`")
    add("--fresh", action="store_true", help="read everything, even what earlier runs have read")


def _add_spark_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--master", metavar="URL", help="the Spark master (all local cores)")
    parser.add_argument(
        "--conf", type=_setting, action="append", default=[], metavar="NAME=VALUE", help="a Spark setting"
    )


def register(commands: Commands) -> None:
    running, learning = add_command(commands, "run", run), add_command(commands, "learn", learn)
    _add_harvesting_arguments(running)
    _add_learning_arguments(running, needs_seeds=False)
    learning.add_argument("--out", metavar="FOLDER")
    _add_corpus_arguments(learning, "+")
    _add_learning_arguments(learning, needs_seeds=True)
    learning.add_argument("--check", action="store_true", help="only report which seeds the corpus states")
    _add_harvesting_arguments(add_command(commands, "extract", extract))
    loading = add_command(commands, "load", load)
    loading.add_argument("kb", metavar="KB")
    _add_spark_arguments(loading)
    for parser in (running, loading):
        parser.add_argument("--to", metavar="URL", help="a search server and alias: https://HOST:9200/ALIAS")
    add_command(commands, "rollback", rollback).add_argument("store", metavar="STORE")
    add_command(commands, "verify", verify).add_argument("kb", metavar="KB")
