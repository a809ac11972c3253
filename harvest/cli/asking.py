"""harvest ask and harvest facts"""

from argparse import Namespace
from typing import Any

from harvest.cli.arguments import Commands, add_command, at_least, share
from harvest.cli.printing import evidence_lines, print_facts, print_json, say
from harvest.relations.relation import THRESHOLD


def print_reply(reply: dict[str, Any]) -> None:
    lines = [reply["profile"]] if "profile" in reply else []
    if reply["reason"]:
        lines.append(reply["reason"])
    for answer in reply["answers"] or reply.get("unsure", []):
        period = f", {answer['period']}" if answer.get("period") else ""
        lines += [f"{answer['text']}{period}  ({answer['confidence']:.2f})", *evidence_lines(answer["evidence"][:1])]
    if reply.get("suggestions"):
        lines.append(f"Did you mean {' or '.join(reply['suggestions'])}?")
    if namesakes := reply.get("namesakes"):
        lines.append(
            "See also: " + "; ".join(e["name"] + (e["qualifier"] and f" ({e['qualifier']})") for e in namesakes[:5])
        )
    say(*lines)


def ask(args: Namespace) -> None:
    """Answer a question."""
    from harvest.questions.answering import Answerer
    from harvest.store.opening import open_store

    reply = Answerer(open_store(args.store)).ask(" ".join(args.question), args.limit)
    if args.json:
        print_json(reply)
    else:
        print_reply(reply)


def facts(args: Namespace) -> None:
    """List facts with the patterns and sentences behind them."""
    from harvest.questions.listing import list_facts
    from harvest.store.opening import open_store
    from harvest.workbench.correcting import relation_named

    store = open_store(args.store)
    page = list_facts(store, args.subject, args.relation, args.object, args.min_confidence, None, args.limit)
    if args.relation and not page["facts"]:
        relation_named(store.catalogue().relations, args.relation)
    if args.json:
        print_json(page)
        return
    print_facts(page["facts"], most_evidence=None)
    if page["next"] or not page["facts"]:
        say("There are more: raise --limit." if page["next"] else "No fact fits.")


def register(commands: Commands) -> None:
    parser = add_command(commands, "ask", ask)
    parser.add_argument("store", metavar="STORE")
    parser.add_argument("question", nargs="+", metavar="QUESTION")
    parser.add_argument("--limit", type=at_least(1), default=3, help="the most answers to give (%(default)s)")
    parser.add_argument("--json", action="store_true", help="print the reply as the API gives it")
    parser = add_command(commands, "facts", facts)
    parser.add_argument("store", metavar="STORE")
    parser.add_argument("subject", nargs="?", metavar="SUBJECT")
    parser.add_argument("--relation")
    parser.add_argument("--object")
    parser.add_argument("--min-confidence", type=share, default=THRESHOLD, metavar="P", help="(%(default)s)")
    parser.add_argument("--limit", type=at_least(1), default=20, help="the most facts to list (%(default)s)")
    parser.add_argument("--json", action="store_true", help="print the facts as the API gives them")
