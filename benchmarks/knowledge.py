"""Measure the taxonomy, concepts and triples, or draw samples of them to label."""

import argparse
import heapq
import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import ahocorasick
import pyarrow.compute as pc

import harvest
from benchmarks import corpora
from benchmarks.timing import HARVEST, MB, print_header, print_row, run_command
from harvest.facts.forms import singular_keys
from harvest.facts.names import name_key
from harvest.kb.folder import KnowledgeBase
from harvest.kb.tables import scan
from harvest.relations.relation import IS_A, THRESHOLD

TOP = 15
_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
EXTRAS = ("--with", "concepts", "--with", "triples")


def _rows(kb: Path, table: str, *conditions: Any) -> Iterator[Any]:
    return (row for rows in scan(KnowledgeBase(kb).current(), table, *conditions) for row in rows)


def _draw(rows: Iterable[Any], size: int, seed: int) -> list[Any]:
    rng = random.Random(seed)
    return heapq.nsmallest(size, rows, key=lambda _: rng.random())


def _mentioned(corpus: Sequence[str], terms: Sequence[str]) -> set[str]:
    """The terms that stand in the corpus as whole words, in any letter case."""
    automaton, found = ahocorasick.Automaton(), set()
    for term in terms:
        for key in (name_key(term), name_key(term) + "s"):
            automaton.add_word(f" {key} ", [*automaton.get(f" {key} ", ()), term])
    automaton.make_automaton()
    for task in corpora.tasks_of(corpus):
        for batch in task:
            words = pc.utf8_lower(batch["text"]).to_pylist()
            text = f" {' '.join(words)} ".encode().translate(_SPACES).decode()
            found.update(term for _, meant in automaton.iter(text) for term in meant)
    return found


def hypernyms(args: argparse.Namespace) -> None:
    """MRR on JSON Lines of `term` and `hypernyms`, beside always guessing the commonest hypernyms."""
    rows = [json.loads(line) for line in args.gold.read_text("utf-8").splitlines()]
    knowledge = harvest.open(args.kb).knowledge
    commonest = [name for name, _ in Counter(name for row in rows for name in row["hypernyms"]).most_common(TOP)]
    found = {row["term"]: [item["text"] for item in knowledge.hypernyms(row["term"], TOP)] for row in rows}
    mentioned = _mentioned(args.corpus, list(found))

    def rank(row: dict, guesses: list[str]) -> float:
        gold = {name.lower() for name in row["hypernyms"]}
        return next((1 / place for place, guess in enumerate(guesses, 1) if guess in gold), 0)

    print_header("terms", "number", "MRR", "MRR of the commonest")
    for name, kept in (
        ("all", found),
        ("that the corpus mentions", mentioned),
        ("with an answer", {t for t in found if found[t]}),
    ):
        if chosen := [row for row in rows if row["term"] in kept]:
            ours, guessed = fmean(rank(r, found[r["term"]]) for r in chosen), fmean(rank(r, commonest) for r in chosen)
            print_row(name, f"{len(chosen):,}", f"{ours:.3f}", f"{guessed:.3f}")


def _concept_names(kb: Path) -> set[tuple[str, str]]:
    """Each term whose main sense has a name other than the term itself, with that name."""
    names = {concept.id: concept.name for concept in _rows(kb, "concepts")}
    pairs = ((sense.term, names[sense.concept]) for sense in _rows(kb, "senses") if sense.rank == 0)
    return {(term, name) for term, name in pairs if name and name not in singular_keys(name_key(term))}


def concepts(args: argparse.Namespace) -> None:
    """Count and sample the is-a pairs of patterns, and the pairs of a term and its main sense's name."""
    stated = {(fact.subject, fact.head) for fact in _rows(args.kb, "facts", THRESHOLD, [IS_A]) if fact.head}
    for name, pairs in (("patterns", stated), ("clusters", _concept_names(args.kb))):
        print(f"# {name}: {len(pairs):,} pairs")
        for number, pair in enumerate(_draw(sorted(pairs), args.size, args.seed), 1):
            print(number, *pair, sep="\t", flush=True)


def triples(args: argparse.Namespace) -> None:
    """Print random triples, each with its sentence and its document's title."""
    for number, row in enumerate(_draw(_rows(args.kb, "triples"), args.size, args.seed), 1):
        item = row.evidence[0]
        print(number, f"{row.subject} | {row.predicate} | {row.object}", item["title"], item["sentence"], sep="\t")


def sizes(args: argparse.Namespace) -> None:
    """Harvest random samples of a corpus, and do for each what `concepts` does."""
    for megabytes in args.megabytes:
        with tempfile.TemporaryDirectory(prefix="harvest-benchmark-") as folder:
            sample, kb = Path(folder, "sample.jsonl"), Path(folder, "kb")
            corpora.write_json_lines(corpora.sample(args.corpus, megabytes * MB), sample)
            run_command(*HARVEST, "extract", sample, "--out", kb, "--with", "concepts")
            print(f"# {megabytes} MB")
            concepts(argparse.Namespace(kb=kb, size=args.size, seed=args.seed))


def cost(args: argparse.Namespace) -> None:
    """Time a run without and with concepts and triples."""
    print_header("run", "seconds", "GB", "by stage")
    seeds = ("--seeds", args.seeds) if args.seeds else ()
    for name, options in (("default", ()), (" ".join(EXTRAS), EXTRAS)):
        with tempfile.TemporaryDirectory(prefix="harvest-benchmark-") as folder:
            usage = run_command(*HARVEST, "run", *args.corpus, "--out", folder, *seeds, *options)
            stages = KnowledgeBase(folder).current().manifest()["seconds"]
            print_row(name, f"{usage.seconds:.0f}", f"{usage.memory / 1e9:.1f}", json.dumps(stages))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.knowledge", description=__doc__)
    commands = parser.add_subparsers(required=True)
    for act in (hypernyms, concepts, triples, sizes, cost):
        command = commands.add_parser(act.__name__, help=act.__doc__)
        command.set_defaults(act=act)
        if act in (hypernyms, concepts, triples):
            command.add_argument("kb", type=Path, metavar="KB")
        if act is hypernyms:
            command.add_argument("gold", type=Path, metavar="GOLD")
        if act in (hypernyms, sizes, cost):
            command.add_argument("corpus", nargs="+", metavar="CORPUS")
        if act in (concepts, triples, sizes):
            command.add_argument("--size", type=int, default=100)
            command.add_argument("--seed", type=int, default=0)
        if act is sizes:
            command.add_argument("--megabytes", type=float, nargs="+", default=[1.5, 15, 150])
        if act is cost:
            command.add_argument("--seeds", type=Path)
    args = parser.parse_args()
    args.act(args)


if __name__ == "__main__":
    main()
