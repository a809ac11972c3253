"""What taught relations cost, in CPU time: matching with them, and learning again after ten verdicts.

    python -m benchmarks.teaching CORPUS --seeds FILE --patterns FOLDER

Set the time to learn again beside that of `harvest run`, which `python -m benchmarks --rows learning` gives.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import harvest
from benchmarks.setting import Setting
from benchmarks.timing import cpu_seconds, in_turn, spread
from harvest.relations.relation import read_relations, shipped_relations


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.teaching", description=__doc__)
    parser.add_argument("corpus", nargs="+", metavar="CORPUS")
    parser.add_argument("--seeds", type=Path, required=True, metavar="FILE", help="one relation's seeds")
    parser.add_argument("--patterns", type=Path, required=True, metavar="FOLDER", help="learned relations to match")
    parser.add_argument("--megabytes", type=float, default=30)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    shipped = shipped_relations()
    taught = [relation for relation in read_relations(args.patterns) if relation.spans]
    with TemporaryDirectory() as folder:
        setting = Setting(args.corpus, None, None, args.megabytes, args.repeats, 1, False, Path(folder))
        plain, more = in_turn(args.repeats, setting.our_rate(shipped), setting.our_rate([*shipped, *taught]))
    print(f"text to matches: {spread(plain, 'MB/s')}; with {len(taught)} taught relations {spread(more, 'MB/s')}")
    print(f"share of the speed that is kept: {spread(more / plain)}", flush=True)
    teacher, seconds = harvest.teach(args.corpus, args.seeds), []
    for _ in range(args.repeats):
        for number, fact in enumerate(teacher.doubts(10)):
            teacher.label(fact, right=number % 2 == 0)
        seconds.append(cpu_seconds(teacher.estimate))
    print(f"learning again after ten verdicts: {spread(seconds, 's')}")


if __name__ == "__main__":
    main()
