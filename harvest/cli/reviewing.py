"""harvest review and harvest evaluate"""

import getpass
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from harvest.cli.arguments import Commands, add_command, at_least, share
from harvest.cli.printing import Record, evidence_lines, fact_line, print_json, print_table, say, span
from harvest.cli.teaching import CHOICES, choice
from harvest.errors import HarvestError
from harvest.relations.relation import THRESHOLD

if TYPE_CHECKING:
    from harvest.store.protocol import Store

VERDICTS = {name: shown for name, shown in CHOICES.items() if name != "mend"}


def _reviewer(given: str | None) -> str:
    try:
        return given or getpass.getuser()
    except (KeyError, OSError) as error:
        raise HarvestError("Say who is reviewing, with --reviewer NAME.") from error


def _label(args: Namespace, store: "Store") -> None:
    from harvest.workbench.labels import add_label, labels_of
    from harvest.workbench.review import draw_sample, label_of

    reviewer = _reviewer(args.reviewer)
    done = {label.fact for label in labels_of(store) if label.reviewer == reviewer}
    drawn = draw_sample(args.kb, args.relation, args.size, args.min_confidence, args.draw)
    waiting = [fact for fact in drawn if fact.id not in done]
    say(f"Drew {len(drawn):,} facts; {len(waiting):,} are still to be labelled by {reviewer}.")
    for number, fact in enumerate(waiting, 1):
        shown: Record = {**fact.public(), "confidence": None}  # it would sway the verdict
        say("", f"{number}/{len(waiting)}  {fact_line(shown)}", *evidence_lines(shown["evidence"][:1]))
        if (verdict := choice(VERDICTS)) == "quit":
            break
        if verdict != "skip":
            add_label(store, label_of(fact, reviewer, verdict))
    say("")


def _print_summary(summary: Record) -> None:
    rows = [(r["relation"], r["facts"], r["precision"], span(r)) for r in summary["relations"]]
    print_table(("relation", "facts", "precision", "interval"), rows) if rows else say("No fact has a label yet.")
    for pair in summary["agreement"]:
        kappa = "undefined, as every verdict is the same" if pair["kappa"] is None else f"{pair['kappa']:.2f}"
        say(f"Kappa of {' and '.join(pair['reviewers'])}, on {pair['facts']:,} facts: {kappa}")


def review(args: Namespace) -> None:
    """Label a random sample of facts, report their precision, and learn from the labels."""
    from harvest.store.opening import open_store
    from harvest.workbench.feedback import feed_back, reject_wrong
    from harvest.workbench.labels import labels_of, summarise

    store = open_store(args.kb)
    if not (args.report or args.feed or args.reject):
        _label(args, store)
    labels = [label for label in labels_of(store) if label.relation in (args.relation or [label.relation])]
    _print_summary(summarise(labels))
    if args.reject:
        say(f"Rejected {reject_wrong(store, labels):,} facts.")
    if args.feed and labels:
        say(*(f"Wrote {path}." for path in feed_back(store, labels, args.seeds, args.feed)))
        say(f"To learn from them, pass --seeds {args.feed} to `harvest run`.")


def evaluate(args: Namespace) -> None:
    """Score a store against your own questions."""
    import harvest
    from harvest.workbench.evaluation import evaluate
    from harvest.workbench.questions import read_questions

    questions = read_questions(args.questions, args.answer_patterns, args.regex)
    report = evaluate(harvest.open(args.store), questions)
    if args.json:
        print_json(report)
        return
    columns = ("questions", "answered", "accuracy", "mrr", "precision")
    for heading, rows in (("relation", report["relations"] | {"ALL": report["all"]}), ("source", report["sources"])):
        if rows:
            print_table((heading, *columns), ((name, *(row[c] for c in columns)) for name, row in rows.items()))
            say("")
    for miss in report["misses"] if args.misses else ():
        say(miss["question"], f"    expected {miss['expected']}", f"    got {miss['answer'] or miss['why']}")


def register(commands: Commands) -> None:
    parser = add_command(commands, "review", review)
    parser.add_argument("kb", metavar="KB")
    parser.add_argument("--relation", action="append", default=[], help="only this relation; can be repeated")
    parser.add_argument("--size", type=at_least(1), default=20, help="facts for each relation (%(default)s)")
    parser.add_argument("--min-confidence", type=share, default=THRESHOLD, metavar="P", help="(%(default)s)")
    parser.add_argument("--draw", type=at_least(0), default=0, metavar="N", help="another number draws other facts")
    parser.add_argument("--reviewer", metavar="NAME", help="by default your login name")
    parser.add_argument("--report", action="store_true", help="only report on the labels so far")
    parser.add_argument("--reject", action="store_true", help="reject the facts that were labelled wrong")
    parser.add_argument("--feed", type=Path, metavar="FOLDER", help="write seed files that include the labels")
    parser.add_argument(
        "--seeds", type=Path, action="append", default=[], metavar="PATH", help="the seeds that --feed builds on"
    )
    parser = add_command(commands, "evaluate", evaluate)
    parser.add_argument("store", metavar="STORE")
    parser.add_argument("questions", type=Path, metavar="QUESTIONS", help="questions and answers, as in a seed file")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--regex", action="store_true", help="the answers are regular expressions")
    kinds.add_argument(
        "--answer-patterns", type=Path, metavar="FILE", help="TREC answer patterns, for numbered TREC questions"
    )
    parser.add_argument("--misses", action="store_true", help="also list the questions that were not answered right")
    parser.add_argument("--json", action="store_true", help="print JSON, with the misses")
