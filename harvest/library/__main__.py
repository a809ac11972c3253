"""Rebuild the shipped relations: fit all their weights to the labelled matches that a corpus holds."""

import argparse
import csv
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from harvest.errors import HarvestError
from harvest.library.drawing import draw
from harvest.library.rebuilding import rebuild
from harvest.relations.relation import library_folder


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m harvest.library", description=__doc__)
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="dumps of the English and Simple English Wikipedia")
    parser.add_argument("--library", type=Path, default=library_folder(), help="its folder; by default the shipped one")
    parser.add_argument("--out", type=Path, help="where to write the relations; by default over the library's")
    parser.add_argument("--draw", metavar="RELATION", help="rebuild nothing, but print matches to label")
    parser.add_argument("--count", type=int, default=200, help="how many matches to draw (200)")
    args = parser.parse_args(arguments)
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    try:
        if args.draw:
            rows = draw(args.corpus, args.library, args.draw, args.count)
            csv.writer(sys.stdout, delimiter="\t", lineterminator="\n").writerows(rows)
        else:
            rebuild(args.corpus, args.library, args.out or args.library)
    except (HarvestError, OSError) as error:
        sys.exit(f"harvest: {error}")


if __name__ == "__main__":
    main()
