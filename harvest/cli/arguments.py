"""What the verbs share."""

import argparse
from collections.abc import Callable
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(commands: Commands, name: str, act: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
    """A verb, described by the docstring of the function that carries it out."""
    parser = commands.add_parser(name, help=act.__doc__, description=act.__doc__)
    parser.set_defaults(act=act)
    return parser


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"must be from 0 to 1, not {text}")
    return float(text)


def at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be {least} or more, not {text}")
        return int(text)

    return number
