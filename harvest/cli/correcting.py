"""harvest correct"""

import sys
from argparse import Namespace
from pathlib import Path

from harvest.cli.arguments import Commands, add_command
from harvest.cli.printing import say
from harvest.errors import HarvestError

# The actions of `harvest.corrections.notation`, which is not imported until one is used.
ACTIONS = {
    "reject": ("SUBJECT RELATION OBJECT", "Hide a wrong fact."),
    "withdraw": ("SOURCE", "Hide what a document (by id or URL), the URLs under a folder/ or a whole site says."),
    "forget": ("NAME", "Hide every fact and sentence that names a person."),
    "disable": ("RELATION PATTERN", "Hide what a pattern found, and leave it out of later runs."),
    "add": ("RELATION PATTERN", "Apply a pattern of your own, from the next run on."),
}


def correct(args: Namespace) -> None:
    """Reject a fact, withdraw a source, forget a person, or disable or add a pattern."""
    from harvest.corrections.notation import ADD, WITHDRAW, make_correction
    from harvest.store.opening import is_search_url, open_store
    from harvest.workbench import correcting

    correction = make_correction(args.action, (getattr(args, name) for name in ACTIONS[args.action][0].split()))
    store = open_store(args.store)
    if args.undo:
        correcting.undo(store, correction)
        say(f"Undone: {correction}", "If a run has applied it since, its effect lasts until the next run.")
        return
    say(*map(str, correcting.correct(store, correction)))
    if args.action == ADD:
        say("The pattern applies from the next run.")
    elif args.action == WITHDRAW and not is_search_url(args.store):
        from harvest.workbench.withdrawal import matches_from

        count = matches_from(args.store, args.SOURCE)
        say(f"Matches hidden: {count:,}." if count else "No match comes from that source so far. Is it spelt right?")


def list_corrections(args: Namespace) -> None:
    """Print the file of corrections."""
    from harvest.corrections.notation import NOTE, edit_corrections
    from harvest.store.opening import open_store

    sys.stdout.write(open_store(args.store).read_note(NOTE) or edit_corrections(None))


def load(args: Namespace) -> None:
    """Put a file of corrections in the place of the store's."""
    from harvest.store.opening import open_store
    from harvest.workbench.correcting import replace_corrections

    try:
        text = args.file.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise HarvestError(f"{args.file} is not in UTF-8.") from error
    say(f"{len(replace_corrections(open_store(args.store), text, str(args.file))):,} corrections are in force.")


def register(commands: Commands) -> None:
    parser = add_command(commands, "correct", correct)
    parser.add_argument("store", metavar="STORE")
    verbs = parser.add_subparsers(metavar="ACTION", dest="action", required=True)
    for action, (arguments, about) in ACTIONS.items():
        parser = verbs.add_parser(action, help=about, description=about)
        for name in arguments.split():
            parser.add_argument(name)
        parser.add_argument("--undo", action="store_true", help="take this correction back")
    add_command(verbs, "list", list_corrections)
    add_command(verbs, "load", load).add_argument("file", type=Path, metavar="FILE")
