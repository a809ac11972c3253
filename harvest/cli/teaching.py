"""harvest teach"""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harvest.cli.arguments import Commands, add_command, at_least
from harvest.cli.inspecting import add_reading_options, reading_options
from harvest.cli.printing import Record, say
from harvest.errors import HarvestError

if TYPE_CHECKING:
    from harvest.teaching import Teacher

CHOICES = {"yes": "[y]es", "no": "[n]o", "mend": "[m]end", "skip": "[s]kip", "quit": "[q]uit"}
MOST_IDLE = 20  # seeds that a report lists


def _estimate(name: str, report: Mapping[str, Any]) -> str:
    if report.get("precision") is None:
        return f"{name}: no match in the sample is sure enough to list yet."
    return f"{name}: estimated precision {report['precision']:.0%}, for {report['yield']:,} matches in the sample."


def report_lines(name: str, report: Mapping[str, Any]) -> Iterator[str]:
    """How learning went: the estimated precision, and why each seed that taught nothing did not."""
    seeds = report.get("seeds", ())
    idle = [seed for seed in seeds if not seed["lines"]]
    if "precision" in report:
        yield _estimate(name, report)
    if idle:
        yield f"  {len(idle)} of its {len(seeds)} seeds taught nothing:"
    for seed in idle[:MOST_IDLE]:
        yield f"    {seed['subject']} / {seed['answers'][0]}: {seed['finding']}"
        if seed.get("nearest"):
            yield f"      nearest: {seed['nearest']}"
    if len(idle) > MOST_IDLE:
        yield "    `harvest patterns show` lists the rest."


def choice(choices: Mapping[str, str]) -> str:
    """Ask until the answer opens one of the choices. The end of the input is "quit"."""
    while True:
        try:
            typed = input(f"Right? {', '.join(choices.values())}: ").strip().lower()
        except EOFError:
            return "quit"
        if typed and (chosen := next((name for name in choices if name.startswith(typed)), None)):
            return chosen


def _marked(evidence: Record) -> str:
    """The sentence, with [the subject] and {the object} marked."""
    text = evidence["sentence"]
    slots = [
        (evidence[f"{slot}_start"], evidence[f"{slot}_end"], marks)
        for slot, marks in (("subject", ("[", "]")), ("object", ("{", "}")))
    ]
    for start, end, (opening, closing) in sorted(slots, reverse=True):
        text = f"{text[:start]}{opening}{text[start:end]}{closing}{text[end:]}"
    return str(text)


def _judge(teacher: "Teacher", fact: Record) -> bool:
    """False if the person has had enough."""
    say("", f"{fact['subject']} | {fact['relation']} | {fact['object']}", f"    {_marked(fact['evidence'][0])}")
    while (chosen := choice(CHOICES)) == "mend":
        try:
            mended = {
                slot: input(f"The {slot}'s words (Enter keeps them): ").strip() or None
                for slot in ("subject", "object")
            }
            teacher.label(fact, True, **mended)
            return True
        except HarvestError as error:
            say(str(error))
        except EOFError:
            return False
    if chosen in ("yes", "no"):
        teacher.label(fact, chosen == "yes")
    return chosen != "quit"


def teach(args: Namespace) -> None:
    """Teach a relation by saying which matches are right. Run it again to go on where you stopped."""
    from harvest import teaching

    options = {name: getattr(args, name) for name in ("question", "name", "terms", "keep_going")}
    teacher = teaching.teach(args.corpus, args.seeds, reading=reading_options(args), resume=args.out, **options)
    say(*report_lines(teacher.lesson.name, teacher.relation.report))
    try:
        while (doubts := teacher.doubts(args.batch)) and all(_judge(teacher, fact) for fact in doubts):
            teacher.save(args.out)
            say("", _estimate(teacher.lesson.name, teacher.relation.report))
        say("" if doubts else "There is nothing left to ask about.")
    finally:
        saved = teacher.save(args.out)
    say(_estimate(teacher.lesson.name, teacher.relation.report), f"Saved in {saved}.")
    say(f"To apply it, pass --patterns {saved} to `harvest run`.")


def register(commands: Commands) -> None:
    add = (parser := add_command(commands, "teach", teach)).add_argument
    add("corpus", nargs="+", metavar="CORPUS", help="files, folders or globs")
    add("--seeds", type=Path, metavar="FILE", help="a seed file, or a relation that was saved before")
    add("--question", help='with no seeds, a question such as "What does <NAME> cause?"')
    add("--name", help="the relation's name; by default that of the seed file, or the question's words")
    add("--out", type=Path, required=True, metavar="FOLDER", help="where to keep the relation and your verdicts")
    add("--batch", type=at_least(1), default=10, metavar="N", help="verdicts before learning again (%(default)s)")
    add("--terms", type=Path, metavar="FILE", help="your own terms, one to a line, or a table of them")
    add("--keep-going", action="store_true", help="go on past damaged files")
    add_reading_options(parser)
