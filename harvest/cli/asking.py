"""harvest ask"""

import json
from argparse import Namespace
from typing import Any

from harvest.cli.arguments import Commands, add_command, at_least


def print_reply(reply: dict[str, Any]) -> None:
    lines = [reply["profile"]] if "profile" in reply else []
    if reply["reason"]:
        lines.append(reply["reason"])
    for answer in reply["answers"] or reply.get("unsure", []):
        evidence, period = answer["evidence"][0], f", {answer['period']}" if answer.get("period") else ""
        lines += [f"{answer['text']}{period}  ({answer['confidence']:.2f})", f"    {evidence['sentence']}"]
        lines.append(f"    {evidence['url'] or evidence['document']}")
    if reply.get("suggestions"):
        lines.append(f"Did you mean {' or '.join(reply['suggestions'])}?")
    if namesakes := reply.get("namesakes"):
        lines.append(
            "See also: " + "; ".join(e["name"] + (e["qualifier"] and f" ({e['qualifier']})") for e in namesakes[:5])
        )
    # A corpus must not be able to send commands to the terminal.
    print("\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines))


def ask(args: Namespace) -> None:
    """Answer a question."""
    from harvest.questions.answering import Answerer
    from harvest.store.opening import open_store

    reply = Answerer(open_store(args.store)).ask(" ".join(args.question), args.limit)
    if args.json:
        print(json.dumps(reply, indent=1))
    else:
        print_reply(reply)


def register(commands: Commands) -> None:
    parser = add_command(commands, "ask", ask)
    parser.add_argument("store", metavar="STORE")
    parser.add_argument("question", nargs="+", metavar="QUESTION")
    parser.add_argument("--limit", type=at_least(1), default=3, help="the most answers to give (%(default)s)")
    parser.add_argument("--json", action="store_true", help="print the reply as the API gives it")
