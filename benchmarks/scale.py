"""Harvest a corpus, then a synthetic one several times its size, then one in which a single name is everywhere.

Each copy of the corpus spells the rarer names differently, so that distinct facts grow with the text. After each run,
1% more text is added with --add. --check compares the result with a full run on the same text, and --to loads both the
run and the addition into a search server. The spaCy pipeline is timed on a sample of the corpus just before each run.
"""

import argparse
import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import harvest
from benchmarks.asking import milliseconds_each, questions_about
from benchmarks.corpora import tasks_of, thin, write_json_lines
from benchmarks.faults import digest_of, served_digest
from benchmarks.setting import Setting
from benchmarks.timing import HARVEST, MB, in_turn, print_header, print_row, run_command
from harvest.cli.arguments import at_least
from harvest.corpus import DOCUMENTS
from harvest.kb.folder import KnowledgeBase
from harvest.kb.places import sizes_under
from harvest.text import notation as n
from harvest.text.analysis import read_tokens
from harvest.text.model import shipped_model

LETTERS = 26
FAMOUS_PER_FILE = 250_000
ADDED = 0.01
SAMPLE_MB = 5


def respell(texts: pa.Array, copy: int) -> pa.Array:
    """Shift the second and third letters of surnames and of capitalised words that the lexicon lacks."""
    lexicon, filled = shipped_model().lexicon, texts.fill_null("")
    data, tokens, _ = read_tokens(filled, lexicon)
    data, entries = data.copy(), lexicon.entries[tokens["entry"]]
    is_surname = (entries["named"] == n.PERSON) & (entries["gender"] == 0) & (entries["flags"] == 0)
    is_rare = (tokens["shape"] == n.CAPITAL) & ((tokens["entry"] == 0) | is_surname)
    starts = tokens["start"][is_rare & (tokens["end"] - tokens["start"] > 2)]
    for places, shift in ((starts + 1, copy % LETTERS), (starts + 2, copy // LETTERS % LETTERS)):
        places = places[(data[places] >= ord("a")) & (data[places] <= ord("z"))]
        data[places] = (data[places] - ord("a") + shift) % LETTERS + ord("a")
    offsets = np.cumsum([0, *(pc.binary_length(filled).to_numpy() + 2)], dtype=np.int32)  # each follows a blank line
    headed = pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(data))
    return pc.if_else(texts.is_valid(), pc.utf8_slice_codeunits(headed, 2), None)


def copy_of(batch: pa.RecordBatch, copy: int) -> pa.RecordBatch:
    changed = {name: respell(batch[name], copy) for name in ("title", "text")}
    changed["id"] = pc.binary_join_element_wise(str(copy), batch["id"], "/")
    return pa.record_batch([changed.get(name, batch[name]) for name in DOCUMENTS.names], schema=DOCUMENTS)


def famous_sentences(numbers: range) -> Iterator[pa.RecordBatch]:
    sentences = ("Thomas Reed is an English boxer with {} fans.", "Thomas Reed was born in Boston, {} miles away.")
    rows = [{"id": f"famous/{i}", "text": sentences[i % 2].format(f"{i + 3000:,}")} for i in numbers]
    yield pa.RecordBatch.from_pylist(rows, DOCUMENTS)


def write_corpora(corpus: list[str], copies: int, famous: int, folder: Path) -> dict[str, list[Path]]:
    """The folders of each run, and last what is added. The original is rewritten too, so that all read one format."""
    folders = [folder / f"copy-{copy}" for copy in range(copies)]
    added = {count: folder / f"added-to-{count}" for count in (1, copies)}
    for path in (*folders, *added.values(), folder / "famous"):
        path.mkdir()
    for number, task in enumerate(tasks_of(corpus)):
        batches = list(task)
        for copy, path in enumerate(folders):
            write_json_lines((copy_of(batch, copy) for batch in batches), path / f"{number}.jsonl.zst")
        for count, path in added.items():
            more = filter(len, thin(batches, count * ADDED, number))
            write_json_lines((copy_of(batch, copies) for batch in more), path / f"more-{number}.jsonl.zst")
    for start in range(0, famous, FAMOUS_PER_FILE):
        batches = famous_sentences(range(start, min(start + FAMOUS_PER_FILE, famous)))
        write_json_lines(batches, folder / "famous" / f"{start}.jsonl.zst")
    runs = {"original": [folders[0], added[1]]}
    if copies > 1:
        runs[f"{copies} copies (synthetic)"] = [*folders, added[copies]]
    if famous:
        runs[f"original and one name {famous:,} times"] = [folders[0], folder / "famous", added[1]]
    return runs


def task_figures(events: Path) -> dict[str, float]:
    """From Spark's event log. The tasks that read the shuffle are those that one name could stall."""
    lines = (line for path in events.iterdir() for line in path.read_text("utf-8").splitlines())
    tasks = [event["Task Metrics"] for event in map(json.loads, lines) if event["Event"] == "SparkListenerTaskEnd"]
    blocks = ("Local Blocks Fetched", "Remote Blocks Fetched")
    grouping = [t["Executor Run Time"] / 1000 for t in tasks if any(t["Shuffle Read Metrics"][b] for b in blocks)]
    return {
        "shuffle, MB": sum(task["Shuffle Write Metrics"]["Shuffle Bytes Written"] for task in tasks) / MB,
        "median task after a shuffle, s": float(np.median(grouping)),
        "slowest task after a shuffle, s": max(grouping),
    }


def measure_addition(inputs: list[Path], kb: Path, full: float, args: argparse.Namespace) -> dict[str, float]:
    usage = run_command(*HARVEST, "run", inputs[-1], "--add", "--out", kb, *run_options(args))
    figures = {"adding 1%, s": usage.seconds, "adding 1%, in % of the full run": 100 * usage.seconds / full}
    version = KnowledgeBase(kb).current()
    figures |= {f"adding 1%, {stage}, s": seconds for stage, seconds in version.manifest()["seconds"].items()}
    sizes = [
        sum(file.stat().st_size for file in version.path.glob(f"facts/{stem}-*")) for stem in ("recent", "settled")
    ]
    figures["adding 1%, facts written again, in %"] = 100 * sizes[0] / sizes[1]
    if args.check:
        run_command(*HARVEST, "run", *inputs, "--out", (again := kb.with_name("full")), "--master", args.master)
        facts = served_digest(args.to) if args.to else digest_of(kb)
        figures["the same facts as a full run (1 is yes)"] = facts == digest_of(again)
    return figures


def run_options(args: argparse.Namespace) -> list[str]:
    return ["--master", args.master, *(["--to", args.to] if args.to else [])]


def measure(inputs: list[Path], folder: Path, args: argparse.Namespace) -> dict[str, float]:
    (events := folder / "events").mkdir(parents=True)
    log = {"enabled": "true", "dir": events.as_uri(), "compress": "false", "rolling.enabled": "false"}
    conf = (f"--conf=spark.eventLog.{name}={value}" for name, value in log.items())
    _, peer, _ = Setting(args.corpus, None, None, SAMPLE_MB, args.repeats, args.cores, False, folder).rates
    usage = run_command(*HARVEST, "run", *inputs[:-1], "--out", folder / "kb", *run_options(args), *conf)
    version = KnowledgeBase(folder / "kb").current()
    manifest = version.manifest()
    ask = harvest.open(args.to or folder / "kb").ask
    [asking] = in_turn(3, milliseconds_each(ask, questions_about(folder / "kb", 3000)))
    text, sizes, tasks = manifest["read"]["text_bytes"], sizes_under(version.path), task_figures(events)
    return {
        "text, MB": text / MB,
        "matches": manifest["matches"],
        "facts": sum(manifest["facts"].values()),
        "start to finish, s": usage.seconds,
        "the spaCy pipeline, kB/s": 1000 * float(np.median(peer)),
        "times spaCy, per core": text / MB / usage.seconds / args.cores / float(np.median(peer)),
        **{f"{stage}, s": seconds for stage, seconds in manifest["seconds"].items()},
        "driver's Python, MB": usage.own_memory / MB,
        "JVM, MB": usage.jvm_memory / MB,
        "all processes, MB": usage.memory / MB,
        **tasks,
        "shuffle, in % of the text": 100 * tasks["shuffle, MB"] * MB / text,
        **{
            f"{part}, MB": sum(size for name, size in sizes.items() if name.startswith(part)) / MB
            for part in ("matches", "facts", "index")
        },
        "on disk, in % of the text": 100 * sum(sizes.values()) / text,
        "one question in process, µs": 1000 * float(np.median(asking)),
        **measure_addition(inputs, folder / "kb", usage.seconds, args),
    }


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.scale", description=__doc__)
    parser.add_argument("corpus", nargs="+", metavar="CORPUS")
    parser.add_argument("--copies", type=at_least(1), default=10)
    parser.add_argument("--famous", type=at_least(0), default=1_000_000, help="sentences about one name (%(default)s)")
    parser.add_argument("--master", default="local[*]")
    parser.add_argument("--cores", type=at_least(1), default=os.cpu_count(), help="that the master has (%(default)s)")
    parser.add_argument("--repeats", type=at_least(1), default=3, help="of the spaCy pipeline (%(default)s)")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new one, for the corpora and knowledge bases")
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--to", metavar="URL")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="harvest-scale-") as name:
        (folder := (args.keep or Path(name)).absolute()).mkdir(parents=True, exist_ok=True)
        runs = write_corpora(args.corpus, args.copies, args.famous, folder)
        run_command(*HARVEST, "demo", "--out", folder / "demo")  # compiles the kernels
        first, *others = (measure(paths, folder / str(i), args) for i, paths in enumerate(runs.values()))
    print_header("", *runs)
    for figure, base in first.items():
        grown = (f"{other[figure]:,.1f} ({other[figure] / (base or np.nan):.2f} times)" for other in others)
        print_row(figure, f"{base:,.1f}".removesuffix(".0"), *(cell.replace(".0 (", " (") for cell in grown))


if __name__ == "__main__":
    main()
