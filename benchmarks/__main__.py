"""The speed of each path beside its peer, as a Markdown table of medians with the least and the most in brackets.

Rates on one core and questions are in CPU time; whole commands and Spark are in wall-clock time, so leave the machine
idle. The rows `text` and `run` need spaCy and its `en_core_web_sm`.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.rows import ROWS
from benchmarks.setting import Setting
from benchmarks.timing import print_header, print_row
from harvest.cli.arguments import at_least


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("corpus", nargs="+", metavar="CORPUS")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--seeds", type=Path, help="for the row `learning`")
    parser.add_argument("--kb", type=Path, help="ask this knowledge base, rather than one harvested from CORPUS")
    parser.add_argument("--megabytes", type=float, default=30, help="the sample for one-core rates (%(default)s)")
    parser.add_argument("--repeats", type=at_least(1), default=3)
    parser.add_argument("--cores", type=at_least(1), default=os.cpu_count())
    parser.add_argument("--reader", action="store_true", help="time the neural reader; needs torch and transformers")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="harvest-benchmark-") as folder:
        setting = Setting(
            args.corpus, args.seeds, args.kb, args.megabytes, args.repeats, args.cores, args.reader, Path(folder)
        )
        print_header("path", "Harvest", "peer", "the peer's figure", "compared")
        for name in args.rows:
            for cells in ROWS[name](setting):
                print_row(*cells)


if __name__ == "__main__":
    main()
