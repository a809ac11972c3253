"""Spark's extraction beside the same work in one process, and the time and memory of a whole run.

python benchmarks/spark_stages.py CORPUS [--seeds PATH] [--only rate|run] [--rounds 3]
"""

import argparse
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from servers import HARVEST, Process
from serving import spread

from harvest.corpus import ReadOptions, Tally, read_documents
from harvest.kb.folder import KnowledgeBase
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.relation import shipped_relations
from harvest.spark.corpus import Corpus
from harvest.spark.extract import write_matches
from harvest.spark.kernels import warm_kernels
from harvest.spark.session import spark_context
from harvest.text.model import shipped_model


def cpu_of_children() -> float:
    return sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children(recursive=True))


def one_core_rate(corpus: Corpus) -> float:
    """Text to matches, without the reading and writing that Spark's figure includes."""
    matcher, tally, seconds = Matcher(shipped_relations(), shipped_model().lexicon), Tally(), 0.0
    for batch in read_documents([piece for task in corpus.tasks for piece in task], corpus.options, tally):
        start = time.process_time()
        find_matches(batch, matcher, shipped_model())
        seconds += time.process_time() - start
    return tally.text_bytes / 1e6 / seconds


def compare_rates(paths: list[str], folder: Path, rounds: int) -> None:
    corpus, cores, figures = Corpus.find(paths, ReadOptions()), os.cpu_count() or 1, []
    warm_kernels()
    with spark_context(None, {}, None) as context, KnowledgeBase(folder / "rates").new_version() as version:
        version.write_relations(shipped_relations())
        for _ in range(1 + rounds):
            start, cpu = time.perf_counter(), cpu_of_children()
            megabytes = write_matches(context, corpus, shipped_relations(), version, "rates")[0].text_bytes / 1e6
            by_clock, by_cpu = megabytes / (time.perf_counter() - start) / cores, megabytes / (cpu_of_children() - cpu)
            figures.append((by_clock, by_cpu, one_core_rate(corpus)))
    figures = figures[1:]
    print("one process, MB per CPU second:", spread([row[2] for row in figures], ".1f"))
    for column, name in enumerate(("per core and second", "per CPU second")):
        ratio = spread([row[column] / row[2] for row in figures], ".0%")
        print(f"Spark, MB {name}: {spread([row[column] for row in figures], '.1f')}; ratio {ratio}")


def whole_run(arguments: list[str], kb: Path) -> None:
    start, peak, driver_peak, cpu = time.perf_counter(), 0, 0, {}
    with Process([*HARVEST, "run", *arguments, "--out", kb]) as run:
        driver = psutil.Process(run.popen.pid)
        while run.popen.poll() is None:
            with suppress(psutil.Error):
                family = [driver, *driver.children(recursive=True)]
                sizes = [process.memory_full_info().pss for process in family]
                peak, driver_peak = max(peak, sum(sizes)), max(driver_peak, sizes[0])
                cpu |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
            time.sleep(0.25)
        run.finish()
    version = KnowledgeBase(kb).current()
    print(
        f"whole run: {time.perf_counter() - start:.0f} s, {sum(cpu.values()):.0f} CPU s;", version.manifest()["seconds"]
    )
    print(f"peak memory: {peak / 1e9:.2f} GB in all, {driver_peak / 1e9:.2f} GB in the driver's Python")
    for name in ("matches", "facts", "entities"):
        print(f"{name}: {sum(path.stat().st_size for path in Path(str(version.table(name))).iterdir()) / 1e6:.0f} MB")
    print(f"index: {version.index.stat().st_size / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", nargs="+")
    parser.add_argument("--seeds")
    parser.add_argument("--only", choices=("rate", "run"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--out", type=Path, help="keep the run's knowledge base in this new folder")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if args.only != "run":
            compare_rates(args.corpus, Path(folder), args.rounds)
        if args.only != "rate":
            whole_run([*args.corpus, *(("--seeds", args.seeds) if args.seeds else ())], args.out or Path(folder, "kb"))


if __name__ == "__main__":
    main()
