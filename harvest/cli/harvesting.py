"""The verbs that read a corpus: run, learn, extract and load."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harvest.cli import knowledge
from harvest.cli.arguments import Commands, add_command, at_least
from harvest.errors import HarvestError
from harvest.learning.options import LearningOptions

if TYPE_CHECKING:
    from harvest.spark.pipeline import Job


def _job(args: Namespace) -> "Job":
    from harvest.corpus import ReadOptions
    from harvest.spark.pipeline import Job

    reading = ReadOptions(args.format, args.text_field)
    learning = LearningOptions(
        args.rounds, args.background, "alignment" not in args.without, "filter" not in args.without
    )
    names = ("seeds", "patterns", "master", "keep_going", "add", "fresh", "to", "extras")
    given = {name: getattr(args, name) for name in names}
    if args.task_kb:
        given["task_bytes"] = args.task_kb << 10
    return Job(args.corpus, args.out, reading=reading, learning=learning, conf=dict(args.conf), **given)


def print_summary(manifest: dict[str, Any], out: str | Path) -> None:
    read = manifest["read"]
    size = f"{read['text_bytes'] / 1e6:,.1f} MB"
    print(f"Read {read['documents']:,} documents ({size}) from {len(manifest['inputs']):,} files.")
    if manifest["reused"]:
        print(f"  {manifest['reused']:,} of them had not changed, and were not read again")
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


def run(args: Namespace) -> None:
    """Learn from any seeds, harvest a corpus and index the facts."""
    from harvest.spark import pipeline

    print_summary(pipeline.run(_job(args)), f"{args.out} and {args.to}" if args.to else args.out)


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
    from harvest.spark import pipeline

    if args.check:
        _print_findings(pipeline.check_seeds(_job(args)))
        return
    for relation in pipeline.learn(_job(args)):
        seeds = relation.report["seeds"]
        stated = sum(bool(seed["lines"]) for seed in seeds)
        print(f"{relation.name}: {len(relation.patterns)} patterns; the corpus states {stated} of {len(seeds)} seeds.")


def extract(args: Namespace) -> None:
    """Harvest a corpus with the shipped and any given patterns, without indexing."""
    from harvest.spark import pipeline

    print_summary(pipeline.run(_job(args), index=False), args.out)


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
    from harvest.store.opening import roll_back

    print(f"{roll_back(args.store)} is now current.")


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError("must be NAME=VALUE")
    return name, value


def _add_job_arguments(parser: ArgumentParser, out: str, learns: bool, applies: bool) -> None:
    usual = LearningOptions()
    parser.set_defaults(seeds=[], patterns=[], rounds=usual.rounds, background=usual.background, without=[])
    parser.set_defaults(add=False, fresh=False, to=None, extras=[])
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="files, folders or globs")
    parser.add_argument("--out", required=applies, metavar=out)
    if learns:
        parser.add_argument(
            "--seeds",
            type=Path,
            action="append",
            required=not applies,
            metavar="PATH",
            help="a seed file or a folder of them",
        )
        parser.add_argument("--rounds", type=at_least(0), help="the most bootstrapping rounds (%(default)s)")
        parser.add_argument(
            "--background", type=at_least(1), metavar="N", help="random documents to learn from (%(default)s)"
        )
        parser.add_argument(
            "--without", action="append", choices=("alignment", "filter"), help="leave a part of the learner out"
        )
    if applies:
        knowledge.add_extras(parser)
        parser.add_argument(
            "--patterns", type=Path, action="append", metavar="FOLDER", help="also apply patterns learned elsewhere"
        )
        parser.add_argument("--add", action="store_true", help="keep the inputs and taught relations that KB has")
        parser.add_argument("--fresh", action="store_true", help="read everything, even what earlier runs have read")
    parser.add_argument("--format", help="the corpus format, if it is not recognised")
    parser.add_argument("--text-field", metavar="NAME", help="the field or column that holds the text")
    parser.add_argument(
        "--keep-going", action="store_true", help="go on past damaged files and seeds that give no pattern"
    )
    parser.add_argument("--task-kb", type=at_least(1), metavar="N", help="kilobytes of text for each task (65536)")
    _add_spark_arguments(parser)


def _add_spark_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--master", metavar="URL", help="the Spark master (all local cores)")
    parser.add_argument(
        "--conf", type=_setting, action="append", default=[], metavar="NAME=VALUE", help="a Spark setting"
    )


def register(commands: Commands) -> None:
    running, learning = add_command(commands, "run", run), add_command(commands, "learn", learn)
    _add_job_arguments(running, "KB", learns=True, applies=True)
    _add_job_arguments(learning, "FOLDER", learns=True, applies=False)
    learning.add_argument("--check", action="store_true", help="only report which seeds the corpus states")
    _add_job_arguments(add_command(commands, "extract", extract), "KB", learns=False, applies=True)
    loading = add_command(commands, "load", load)
    loading.add_argument("kb", metavar="KB")
    _add_spark_arguments(loading)
    for parser in (running, loading):
        parser.add_argument("--to", metavar="URL", help="a search server and alias: https://HOST:9200/ALIAS")
    add_command(commands, "rollback", rollback).add_argument("store", metavar="STORE")
