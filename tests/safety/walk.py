"""Call every route, command and Python method that there is, with values made up from what each declares.

Each function gives a name, what it was called with, and all that it showed or wrote. `known` has the values to try for
the name of a parameter. Those that are `left_out` are named but not called.
"""

import argparse
import inspect
import shutil
import typing
from dataclasses import dataclass
from itertools import islice, product

import harvest
from harvest.cli import main
from tests.safety.traces import readable

MOST_REQUESTS = 25


@dataclass(frozen=True)
class Parameter:
    name: str
    tries: list
    is_required: bool


def requests(parameters):
    """Every choice of the required parameters, and then with each other parameter in turn."""
    required = [p for p in parameters if p.is_required]
    assert all(p.tries for p in required), f"`known` has nothing for {[p.name for p in required if not p.tries]}"
    for optional in [[], *([p] for p in parameters if not p.is_required and p.tries)]:
        given = required + optional
        choices = islice(product(*(p.tries for p in given)), MOST_REQUESTS)
        yield from ({p.name: value for p, value in zip(given, choice, strict=True)} for choice in choices)


def written(place):
    """Which is then removed."""
    found = b"".join(readable(file.read_bytes()) for file in (place, *place.rglob("*")) if file.is_file())
    shutil.rmtree(place) if place.is_dir() else place.unlink(missing_ok=True)
    return found.decode(errors="replace")


def _with_both_ends(parameters):
    """Each end of a path is optional, since it can be a name or an id."""
    return [Parameter(p.name, p.tries, p.is_required or p.name in ("source", "target")) for p in parameters]


def _route_parameters(schema, path, route, known):
    def resolved(part):
        return schema["components"]["schemas"][part["$ref"].rpartition("/")[2]] if "$ref" in part else part

    def tries(name, part):
        return resolved(part).get("enum") or known.get(name, [])

    yield Parameter("/", sorted({path.replace("{name}", relation) for relation in known["relation"]}), True)
    for p in (p for p in route.get("parameters", ()) if p["in"] == "query"):
        yield Parameter(p["name"], tries(p["name"], p["schema"]), p.get("required", False))
    for content in route.get("requestBody", {}).get("content", {}).values():
        body = resolved(content["schema"])
        for name, part in body["properties"].items():
            yield Parameter(name, tries(name, part), name in body.get("required", ()))


def route_replies(client, known, left_out):
    schema = client.app.openapi()
    for path, method in ((path, method) for path, methods in schema["paths"].items() for method in methods):
        if (name := f"{method.upper()} {path}") in left_out:
            yield name, {}, ""
            continue
        for given in requests(_with_both_ends(_route_parameters(schema, path, schema["paths"][path][method], known))):
            reply = client.request(method, given.pop("/"), **{"params" if method == "get" else "json": given})
            assert reply.status_code < 500, (path, given)
            yield name, given, readable(reply.content).decode(errors="replace")


def _commands(parser, words=()):
    if not (verbs := [a for a in parser._actions if isinstance(a, argparse._SubParsersAction)]):
        yield words, parser
    for name, command in verbs[0].choices.items() if verbs else ():
        yield from _commands(command, (*words, name))


def _option(action, known):
    name = action.option_strings[-1] if action.option_strings else action.dest
    keys = (*action.option_strings, action.metavar, action.dest)
    tries = list(action.choices or ()) or next((known[key] for key in keys if key in known), [])
    is_required = action.required or action.metavar == "SOURCE" or name == "--out"
    return Parameter(name, [True] * (name != "--help") if action.nargs == 0 else tries, is_required)


def command_replies(site, known, left_out):
    for words, parser in _commands(main.build_parser()):
        if (name := " ".join(("harvest", *words))) in left_out:
            yield name, {}, ""
            continue
        for given in requests([_option(action, known) for action in parser._actions]):
            arguments = [part for key, value in given.items() for part in [key] * (key[0] == "-") + [value]]
            site.type("y\n" * 3)
            printed = site.harvest(*words, *(part for part in arguments if part is not True), status=None)
            yield name, given, printed + written(known["out"][0])


def _argument(parameter, known):
    choices = [typing.get_args(each) for each in (parameter.annotation, *typing.get_args(parameter.annotation))]
    words = next((list(each) for each in choices if each and all(isinstance(word, str) for word in each)), None)
    return Parameter(parameter.name, words or known.get(parameter.name, []), parameter.default is parameter.empty)


def _shown(result):
    """All of a table, which would print only its corners."""
    for method in ("to_pylist", "to_csv"):
        if hasattr(result, method):
            return repr(getattr(result, method)())
    return repr(result) + getattr(result, "_repr_html_", str)()


def python_replies(opened, known, left_out):
    for prefix, owner in (("harvest", harvest), ("kb", opened), ("kb.knowledge", opened.knowledge)):
        for each in (each for each in dir(owner) if not each.startswith("_")):
            if (name := f"{prefix}.{each}") in left_out:
                yield name, {}, ""
            elif not callable(member := getattr(owner, each)):
                yield name, {}, repr(member)
            else:
                tries = known | known.get(prefix, {})
                parameters = [_argument(p, tries) for p in inspect.signature(member).parameters.values()]
                for given in requests(_with_both_ends(parameters)):
                    try:
                        yield name, given, _shown(member(**given)) + written(known["out"][0])
                    except harvest.HarvestError as error:
                        yield name, given, str(error)
