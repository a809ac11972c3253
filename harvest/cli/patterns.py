"""harvest patterns: list, show, try and compare."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import harvest
from harvest.cli.arguments import Commands, add_command, at_least
from harvest.cli.printing import Record, print_facts, print_json, print_table, say, span
from harvest.errors import HarvestError

SORTS = ("precision", "support", "yield")
SOURCE = "a store, or a folder that `learn` wrote"


def _print_patterns(patterns: Sequence[Record]) -> None:
    named = ("relation",) if any("relation" in p for p in patterns) else ()
    print_table(
        (*named, "precision", "interval", "right", "wrong", "yield", "round", "origin", "pattern"),
        (
            (
                *(p[name] for name in named),
                p["precision"],
                span(p),
                *(p[name] for name in ("right", "wrong", "yield", "round", "origin")),
                p["text"] + ("" if p["state"] == "active" else f"  ({p['state']})"),
            )
            for p in patterns
        ),
    )


def _unicode(argument: str) -> str:
    """The bytes of an argument that are not UTF-8 become question marks."""
    return argument.encode(errors="replace").decode()


def list_patterns(args: Namespace) -> None:
    """List the patterns of a store, of a folder that `learn` wrote, or of the shipped library."""
    patterns = harvest.patterns(args.source, args.relation)
    if args.sort:
        patterns.sort(key=lambda pattern: -(pattern[args.sort] or 0))
    (print_json if args.json else _print_patterns)(patterns)


def _print_relation(described: Record) -> None:
    facts = "" if described["facts"] is None else f", {described['facts']:,} facts"
    say(f"{described['name']}: {len(described['patterns'])} patterns{facts}", *described["wordings"][:1], "")
    print_table(
        ("seed", "answer", "when learned", "found here"),
        (
            (s["subject"], s["answers"][0], s["finding"], s["found"] and s["found"] + ("" if s["agrees"] else " (!)"))
            for s in described["seeds"]
        ),
    )
    say("")
    if described["rounds"]:  # of a relation that release 0.1 learned
        columns = ("round", "seeds", "stated", "patterns", "precision", "yield")
        print_table(columns, ([figures.get(name) for name in columns] for figures in described["rounds"]))
        say(*([f"Stopped at {described['stopped']}."] if described["stopped"] else []), "")
    _print_patterns(described["patterns"])


def _print_pattern(inspected: Record) -> None:
    _print_patterns([inspected["pattern"]])
    if seeds := inspected["pattern"]["seeds"]:
        say(f"Learned from {seeds}.")
    for part, heading in (("right", "Right"), ("wrong", "Wrong"), ("facts", "Its facts")):
        if inspected[part]:
            say("", f"{heading}:")
            print_facts(inspected[part])


def show(args: Namespace) -> None:
    """Show a relation's seeds and patterns, or one pattern's examples and facts."""
    from harvest.python.patterns import open_source
    from harvest.workbench.inspection import describe_relation, inspect_pattern

    [relation], store = open_source(args.source, args.relation)
    if args.pattern is None:
        (print_json if args.json else _print_relation)(describe_relation(store, relation))
    elif store is None:
        raise HarvestError("A pattern's examples come from an indexed store. Name one, or use `harvest patterns try`.")
    else:
        (print_json if args.json else _print_pattern)(inspect_pattern(store, relation, args.pattern, None, args.limit))


def try_patterns(args: Namespace) -> None:
    """Try a pattern, or a whole library, on some text, and show what patterns see in it."""
    from harvest.relations.pattern import parse_pattern

    if args.pattern is not None:
        parse_pattern(args.pattern)  # before waiting for the text
    text = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if args.text is None else args.text
    if not text.strip():
        raise HarvestError("There is no text. Give it with --text or on standard input.")
    options = {name: getattr(args, name) for name in ("source", "relation", "title", "terms")}
    result = harvest.try_patterns(text, args.pattern, **options)
    if args.json:
        print_json(result)
        return
    say(*(f"| {' '.join(shown['term'] for shown in line)} |" for line in result["lines"]), "")
    print_facts(result["matches"], sources=False)
    if not result["matches"]:
        say("No match.")


def compare(args: Namespace) -> None:
    """Show how two sets of patterns differ."""
    for d in harvest.compare_patterns(args.before, args.after, args.relation):
        if not (d.same or d.changed) and not (d.removed and d.added):
            say(f"{d.relation}: only in {args.before if d.removed else args.after}")
            continue
        say(f"{d.relation}: {d.same} same, {len(d.changed)} changed, {len(d.added)} added, {len(d.removed)} removed")
        say(*(f"  ~ {old.precision:.2f} -> {new.precision:.2f}  {old.text}" for old, new in d.changed))
        say(*(f"  {sign} {p.precision:.2f}  {p.text}" for sign, ps in (("+", d.added), ("-", d.removed)) for p in ps))


def register(commands: Commands) -> None:
    about = "Inspect, try and compare patterns."
    verbs = commands.add_parser("patterns", help=about, description=about).add_subparsers(metavar="VERB", required=True)
    listing = add_command(verbs, "list", list_patterns)
    listing.add_argument("source", nargs="?", metavar="SOURCE", help=f"{SOURCE}; by default the shipped library")
    listing.add_argument("--sort", choices=SORTS, help="highest first")
    showing = add_command(verbs, "show", show)
    showing.add_argument("source", metavar="SOURCE", help=f"{SOURCE}, or `shipped`")
    showing.add_argument("relation", metavar="RELATION")
    showing.add_argument("pattern", nargs="?", metavar="PATTERN")
    showing.add_argument("--limit", type=at_least(1), default=10, help="the most facts to list (%(default)s)")
    trying = add_command(verbs, "try", try_patterns)
    trying.add_argument("pattern", type=_unicode, nargs="?", metavar="PATTERN", help="by default all those of --source")
    trying.add_argument("--text", type=_unicode, help="by default standard input")
    trying.add_argument("--title", type=_unicode, help="the text's title, which pronouns may refer to")
    trying.add_argument("--terms", type=Path, metavar="FILE", help="your own terms, as for `harvest run`")
    trying.add_argument("--source", help=f"{SOURCE}; by default the shipped library")
    comparing = add_command(verbs, "compare", compare)
    for side in ("before", "after"):
        comparing.add_argument(side, metavar=side.upper(), help=f"{SOURCE}, or `shipped`")
    for parser in (listing, trying, comparing):
        parser.add_argument("--relation", help="only this relation")
    for parser in (listing, showing, trying):
        parser.add_argument("--json", action="store_true", help="print JSON")
