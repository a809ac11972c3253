"""harvest demo"""

import tempfile
from argparse import Namespace
from pathlib import Path

from harvest.cli.arguments import Commands, add_command
from harvest.cli.asking import print_reply
from harvest.cli.harvesting import print_summary

FILES = Path(__file__).parent / "demo_files"
QUESTIONS = (
    "Who is Ada Lovelace?",
    "Where was Marie Curie born?",
    "who invented the stethoscope",
    "What does the Rhine flow into?",
    "Who is Sherlock Holmes?",
)


def demo(args: Namespace) -> None:
    """Learn a relation, harvest a small bundled corpus and answer some questions."""
    from harvest.questions.answering import Answerer
    from harvest.spark import pipeline
    from harvest.store.opening import open_store

    out = args.out or Path(tempfile.mkdtemp(prefix="harvest-demo-"))
    print_summary(pipeline.run(pipeline.Job([str(FILES / "corpus.jsonl")], out, [FILES / "mouth.csv"])), out)
    answerer = Answerer(open_store(out))
    for question in QUESTIONS:
        print(f"\n> {question}")
        print_reply(answerer.ask(question, 1))
    print(f'\nNow try: harvest ask {out} "When did Chopin die?"')


def register(commands: Commands) -> None:
    add_command(commands, "demo", demo).add_argument(
        "--out", type=Path, metavar="KB", help="by default a temporary folder"
    )
