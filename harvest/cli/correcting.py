"""harvest correct"""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from harvest.cli.arguments import Commands, add_command
from harvest.cli.printing import say
from harvest.errors import HarvestError

# The actions of `harvest.corrections.notation`, which is not imported until one is used.
ACTIONS = {
    "reject": ("SUBJECT RELATION OBJECT", "Hide a wrong fact or triple."),
    "withdraw": ("SOURCE", "Hide what a document (by id or URL), the URLs under a folder/ or a whole site says."),
    "forget": ("NAME", "Hide every fact and sentence about a person. The next run erases them."),
    "disable": ("RELATION PATTERN", "Hide what a pattern found, and leave it out of later runs."),
    "add": ("RELATION PATTERN", "Apply a pattern of your own, from the next run on."),
}


def _line(correction: dict[str, Any]) -> str:
    from harvest.corrections.notation import Correction

    shown = Correction(correction["action"], tuple(correction["arguments"]))
    return str(shown.with_pins(title=correction["title"], url=correction["url"]))


def _say_hidden(reply: dict[str, Any]) -> None:
    hides = reply["hides"]
    say(*map(_line, reply["corrections"]))
    if reply["corrections"][0]["action"] == "add":
        say("The pattern applies from the next run.")
        return
    counts = ", ".join(f"{name}: {hides[name]:,}" for name in ("facts", "triples", "sentences", "documents"))
    say(f"This hides {'' if hides['is_exact'] else 'at least '}the following. {counts.capitalize()}.")
    if hides["names"]:
        say(*(f"  {sentence}" for sentence in hides["examples"]), "The next run erases these sentences.")
    if spared := [f"{e['name']} ({e['qualifier']})" if e["qualifier"] else e["name"] for e in hides["spared"]]:
        say(f"These namesakes stay: {'; '.join(spared)}.")


def _say_undone(reply: dict[str, Any]) -> None:
    say(*[f"Undone: {_line(line)}" for line in reply["undone"]] or ["There was no such correction."])
    if reply["needs_run"]:
        say("A run has applied it, so the undo takes effect with the next run: harvest run --add --out KB")


def correct(args: Namespace) -> None:
    """Reject a fact, withdraw a source, forget a person, or disable or add a pattern."""
    from harvest.corrections.notation import FORGET, make_correction
    from harvest.store.opening import open_store
    from harvest.workbench import correcting

    def agrees(reply: dict[str, Any]) -> bool:
        _say_hidden(reply)
        must_ask = args.action == FORGET and not args.yes and sys.stdin.isatty()
        if args.preview or (must_ask and input("Forget? [y/N] ").strip().lower() not in ("y", "yes")):
            say("Nothing was changed.")
            return False
        return True

    correction = make_correction(args.action, (getattr(args, name) for name in ACTIONS[args.action][0].split()))
    if args.undo:
        _say_undone(correcting.undo(open_store(args.store), correction))
    else:
        correcting.correct(open_store(args.store), correction, args.entity, args.force, agrees)


def undo(args: Namespace) -> None:
    """Take back the correction with this id."""
    from harvest.store.opening import open_store
    from harvest.workbench import correcting

    _say_undone(correcting.undo(open_store(args.store), args.id))


def list_corrections(args: Namespace) -> None:
    """Print the file of corrections."""
    from harvest.corrections.notation import NOTE, edit_corrections
    from harvest.store.opening import open_store

    text = open_store(args.store).read_note(NOTE) or edit_corrections(None)
    sys.stdout.write(text.encode(errors="replace").decode())


def load(args: Namespace) -> None:
    """Put a file of corrections in the place of the store's."""
    from harvest.store.opening import open_store
    from harvest.workbench.correcting import replace_corrections

    try:
        text = args.file.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise HarvestError(f"{args.file} is not in UTF-8.") from error
    corrections, dropped = replace_corrections(open_store(args.store), text, str(args.file), args.force)
    if dropped["undone"]:
        _say_undone(dropped)
    say(f"{len(corrections):,} corrections are in force.")


def register(commands: Commands) -> None:
    parser = add_command(commands, "correct", correct)
    parser.add_argument("store", metavar="STORE")
    verbs = parser.add_subparsers(metavar="ACTION", dest="action", required=True)
    for action, (arguments, about) in ACTIONS.items():
        parser = verbs.add_parser(action, help=about, description=about)
        for name in arguments.split():
            parser.add_argument(name)
        parser.add_argument("--undo", action="store_true", help="take this correction back")
        parser.add_argument("--preview", action="store_true", help="only say what it would hide")
        parser.add_argument("--force", action="store_true", help="keep it though it matches nothing, for text to come")
        parser.set_defaults(entity=None)
        if action in ("reject", "forget"):
            parser.add_argument("--entity", metavar="ID", help="which bearer of the name is meant")
        if action == "forget":
            parser.add_argument("--yes", action="store_true", help="do not ask first")
    add_command(verbs, "undo", undo).add_argument("id", metavar="ID")
    add_command(verbs, "list", list_corrections)
    loading = add_command(verbs, "load", load)
    loading.add_argument("file", type=Path, metavar="FILE")
    loading.add_argument("--force", action="store_true", help="keep lines that match nothing, for text to come")
