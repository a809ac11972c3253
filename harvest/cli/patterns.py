"""harvest patterns"""

from argparse import Namespace

from harvest.cli.arguments import Commands, add_command
from harvest.errors import HarvestError


def list_patterns(args: Namespace) -> None:
    """List the patterns of a store, of a folder that `learn` wrote, or of the shipped library."""
    from harvest.store.opening import relations_at

    relations = relations_at(args.source)
    if args.relation and args.relation not in (names := [relation.name for relation in relations]):
        raise HarvestError(f"There is no relation {args.relation}. There are: {', '.join(names)}.")
    print(f"{'relation':<16}{'precision':>10}{'right':>7}{'wrong':>7}  {'origin':<9}pattern")
    for relation in relations:
        for p in relation.patterns if args.relation in (None, relation.name) else ():
            print(f"{relation.name:<16}{p.precision:>10.2f}{p.right:>7}{p.wrong:>7}  {p.origin:<9}{p.text}")


def register(commands: Commands) -> None:
    verbs = commands.add_parser("patterns", help="Inspect patterns.").add_subparsers(metavar="VERB", required=True)
    parser = add_command(verbs, "list", list_patterns)
    parser.add_argument("source", nargs="?", metavar="STORE_OR_FOLDER")
    parser.add_argument("--relation")
