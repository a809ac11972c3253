"""The `harvest` command. Each module adds its verbs, and imports what they need only when one runs."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence

from harvest.cli import (
    asking,
    correcting,
    demo,
    exporting,
    harvesting,
    inspecting,
    knowledge,
    patterns,
    reviewing,
    serving,
    teaching,
)
from harvest.errors import HarvestError

MODULES = (
    harvesting,
    inspecting,
    asking,
    serving,
    teaching,
    patterns,
    correcting,
    reviewing,
    knowledge,
    exporting,
    demo,
)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="harvest", description="Harvest facts, with evidence, from English text.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in MODULES:
        module.register(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(arguments)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("harvest").setLevel(logging.INFO)
    try:
        args.act(args)
    except BrokenPipeError:  # the reader has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (HarvestError, OSError) as error:
        print(f"harvest: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
