"""harvest ask, facts, neighbours, paths and check"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from harvest.cli.arguments import Commands, add_command, at_least, share
from harvest.cli.printing import entity_line, evidence_lines, print_facts, print_json, print_rest, say
from harvest.relations.relation import THRESHOLD

if TYPE_CHECKING:
    from harvest.questions.answering import Answerer

Reply = dict[str, Any]
SHOWN_NAMESAKES = 5


def open_answerer(args: Namespace) -> "Answerer":
    from harvest.questions.answering import Answerer
    from harvest.store.opening import open_store

    return Answerer(open_store(args.store))


def _suggest(reply: Reply) -> None:
    if reply.get("suggestions"):
        say(f"Did you mean {' or '.join(reply['suggestions'])}?")


def print_reply(reply: Reply) -> None:
    say(*filter(None, (reply.get("profile"), reply["reason"])))
    if reply["answers"] and reply.get("namesakes") and "profile" not in reply:
        say(f"About {entity_line(reply['entity'])}:")
    for answer in reply["answers"] or reply.get("unsure", []):
        notes = [answer["text"], answer.get("period"), answer["status"] != "stated" and answer["status"]]
        evidence = answer["evidence"][: len(answer.get("steps", "1"))]
        say(f"{', '.join(filter(None, notes))}  ({answer['confidence']:.2f})", *evidence_lines(evidence))
    _suggest(reply)
    if namesakes := reply.get("namesakes", [])[:SHOWN_NAMESAKES]:
        names = [entity_line(each) + ", who has an answer" * each.get("has_answer", False) for each in namesakes]
        more = reply["namesakes_total"] - len(names)
        say("See also: " + "; ".join(names) + f"; and {more} more" * (more > 0))


def _show(args: Namespace, reply: Reply, print_text: Callable[[Reply], None]) -> None:
    (print_json if args.json else print_text)(reply)


def _check_relation(answerer: "Answerer", name: str | None) -> str | None:
    from harvest.workbench.correcting import relation_named

    return name and relation_named(answerer.catalogue.relations, name).name


def ask(args: Namespace) -> None:
    """Answer a question."""
    _show(args, open_answerer(args).ask(" ".join(args.question), args.limit, args.context, args.entity), print_reply)


def facts(args: Namespace) -> None:
    """List facts with the patterns and sentences behind them."""

    def print_page(page: Reply) -> None:
        print_facts(page["facts"], most_evidence=None)
        print_rest(page, len(page["facts"]))
        say(*["No fact fits."] * (not page["facts"]))

    answerer = open_answerer(args)
    options = {name: getattr(args, name) for name in ("entity", "min_confidence", "after", "limit")}
    _show(
        args, answerer.facts(args.subject, _check_relation(answerer, args.relation), args.object, **options), print_page
    )


def neighbours(args: Namespace) -> None:
    """List the entities that a fact joins to an entity."""

    def print_page(page: Reply) -> None:
        print_facts(neighbour["fact"] for neighbour in page["neighbours"])
        print_rest(page, len(page["neighbours"]))
        if not page["entity"]:
            say(f'Nothing is known about "{args.name}".')
        elif not page["neighbours"]:
            say(f"No fact joins {entity_line(page['entity'])} to another entity.")
        _suggest(page)

    answerer = open_answerer(args)
    given = {"id" if args.id else "name": args.name, "relation": _check_relation(answerer, args.relation)}
    _show(args, answerer.neighbours(**given, after=args.after, limit=args.limit), print_page)


def paths(args: Namespace) -> None:
    """Find the shortest chains of facts between two entities."""

    def print_paths(reply: Reply) -> None:
        for path in reply["paths"]:
            say(f"{' - '.join(map(entity_line, path['entities']))}  ({path['confidence']:.2f})")
            say(*evidence_lines(fact["evidence"][0] for fact in path["facts"]))
        say(*filter(None, [reply["reason"]]))
        _suggest(reply)

    ends = {side + "_id" * args.id: getattr(args, side) for side in ("source", "target")}
    _show(args, open_answerer(args).paths(**ends, steps=args.steps, limit=args.limit), print_paths)


def check(args: Namespace) -> None:
    """Say which of a text's claims the store supports or contradicts."""
    from harvest.workbench import checking

    def print_claims(reply: Reply) -> None:
        for claim in reply["claims"]:
            said = f"{claim['verdict']}: {claim['subject']} / {claim['relation']} / {claim['object']}"
            say(said, *evidence_lines(claim["evidence"][:2]))
        say(*["The store's relations find no claim in the text."] * (not reply["claims"]))

    text = sys.stdin.read(checking.LONGEST_TEXT + 1) if args.text == "-" else args.text
    _show(args, checking.check(open_answerer(args), text, args.title), print_claims)


def add_paging(parser: ArgumentParser, limit: int, is_paged: bool = True) -> None:
    parser.add_argument("--limit", type=at_least(1), default=limit, help="the most to give (%(default)s)")
    if is_paged:
        parser.add_argument("--after", metavar="NEXT", help="go on from an earlier page")
    parser.add_argument("--json", action="store_true", help="print the reply as the API gives it")


def register(commands: Commands) -> None:
    def command(act: Callable[[Namespace], None]) -> ArgumentParser:
        parser = add_command(commands, act.__name__, act)
        parser.add_argument("store", metavar="STORE")
        return parser

    parser = command(ask)
    parser.add_argument("question", nargs="+", metavar="QUESTION")
    parser.add_argument("--context", metavar="TEXT", help="of several namesakes, take the one that fits this text")
    parser.add_argument("--entity", metavar="ID", help="of several namesakes, take the one with this id")
    add_paging(parser, 3, is_paged=False)
    parser = command(facts)
    parser.add_argument("subject", nargs="?", metavar="SUBJECT")
    parser.add_argument("--entity", metavar="ID", help="the subject's id")
    parser.add_argument("--relation")
    parser.add_argument("--object")
    parser.add_argument("--min-confidence", type=share, default=THRESHOLD, metavar="P", help="(%(default)s)")
    add_paging(parser, 20)
    parser = command(neighbours)
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("--id", action="store_true", help="NAME is an id")
    parser.add_argument("--relation")
    add_paging(parser, 20)
    parser = command(paths)
    parser.add_argument("source", metavar="FROM")
    parser.add_argument("target", metavar="TO")
    parser.add_argument("--id", action="store_true", help="FROM and TO are ids")
    parser.add_argument("--steps", type=at_least(1), default=4, help="the most facts in a path (%(default)s)")
    add_paging(parser, 3, is_paged=False)
    parser = command(check)
    parser.add_argument("text", metavar="TEXT", help="or - to read it from standard input")
    parser.add_argument("--title", help="what the text is about, for a text that opens with a pronoun")
    parser.add_argument("--json", action="store_true", help="print the reply as the API gives it")
