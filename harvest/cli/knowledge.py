"""The verbs of the taxonomy, concepts and triples."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harvest.cli.arguments import Commands, add_command
from harvest.cli.asking import add_paging, open_answerer
from harvest.cli.printing import evidence_lines, print_json, print_rest, say
from harvest.kb.extras import EXTRAS

if TYPE_CHECKING:
    from harvest.questions.knowledge import Items, Knowledge

Item = dict[str, Any]


def add_extras(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--with", dest="extras", action="append", choices=EXTRAS, help="also build these; can be repeated"
    )


def print_built(built: dict[str, Any]) -> None:
    counts = [f"{built[name]:,} {name}" for name in ("classes", "links", "concepts", "triples") if name in built]
    print(f"Built {', '.join(counts)}.")


def _open(args: Namespace) -> "Knowledge":
    return open_answerer(args).knowledge


def _show(args: Namespace, name: str, items: "Items", lines: Callable[[Item], Iterable[str]]) -> None:
    if args.json:
        print_json(items.public(name))
    else:
        say(*[line for item in items for line in lines(item)] or ["Nothing was found."])
        print_rest(items.public(name), len(items))


def _stated(title: str, item: Item) -> list[str]:
    return [f"{title}  ({item['confidence']:.2f})", *evidence_lines(item.get("evidence", ())[:3], sources=False)]


def _link(item: Item) -> list[str]:
    return _stated(" > ".join(item.get("path") or [item["text"]]) + " (inferred)" * item.get("inferred", False), item)


def hypernyms(args: Namespace) -> None:
    """List the classes of a term."""
    _show(args, "hypernyms", _open(args).hypernyms(args.term, args.limit, args.inferred, args.after), _link)


def hyponyms(args: Namespace) -> None:
    """List the members and kinds of a class."""
    _show(args, "hyponyms", _open(args).hyponyms(args.term, args.limit, args.inferred, args.like, args.after), _link)


def senses(args: Namespace) -> None:
    """List the concepts that a term belongs to."""

    def lines(sense: Item) -> list[str]:
        return [*_stated(sense["name"], sense), *(f"    {'; '.join(sense[part])}" for part in ("members", "templates"))]

    _show(args, "senses", _open(args).senses(args.term, args.limit, args.after), lines)


def similar(args: Namespace) -> None:
    """List the terms that are used most like a term."""
    _show(
        args,
        "similar",
        _open(args).similar(args.term, args.limit, args.after),
        lambda item: _stated(item["text"], item),
    )


def triples(args: Namespace) -> None:
    """Search the triples by subject, verb or object."""
    found = _open(args).triples(args.subject, args.verb, args.object, args.limit, args.after)
    _show(args, "triples", found, lambda t: _stated(f"{t['subject']} | {t['verb']} | {t['object']}", t))


def verbs(args: Namespace) -> None:
    """Suggest relations worth teaching, from the verbs that most often join two names."""

    def lines(verb: Item) -> list[str]:
        return [f"{verb['pattern']}  ({verb['matches']:,})", *(f"    {a} / {b}" for a, b in verb["examples"])]

    _show(args, "verbs", _open(args).verbs(args.limit, args.after), lines)


def synonyms(args: Namespace) -> None:
    """Replace a store's table of synonyms with that in a file, or print it."""
    from harvest.store.opening import open_store
    from harvest.triples.synonyms import NOTE, read_synonyms

    store = open_store(args.store)
    if args.file:
        note = read_synonyms(args.file)
        store.change_note(NOTE, lambda _: note)
        print(f"Loaded {len(note.splitlines()) - 1:,} lines of synonyms.")
    else:
        print(store.read_note(NOTE) or "", end="")


def register(commands: Commands) -> None:
    for act in (hypernyms, hyponyms, senses, similar, triples, verbs):
        parser = add_command(commands, act.__name__, act)
        parser.add_argument("store", metavar="STORE")
        if act is triples:
            for part in ("subject", "verb", "object"):
                parser.add_argument(f"--{part}")
        elif act is not verbs:
            parser.add_argument("term", metavar="TERM")
        if act in (hypernyms, hyponyms):
            parser.add_argument("--inferred", action="store_true", help="include what only the concepts suggest")
        if act is hyponyms:
            parser.add_argument("--like", metavar="MEMBER", help="grow the class from this member, through lists")
        add_paging(parser, 10)
    parser = add_command(commands, "synonyms", synonyms)
    parser.add_argument("store", metavar="STORE")
    parser.add_argument("file", type=Path, nargs="?", metavar="FILE", help="CSV or TSV, a set of synonyms to a line")
