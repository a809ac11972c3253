"""The time of each feature through each interface, on a small and a large input, beside a plainer way to do it.

The rows `extract`, `exports` and `routes` are in CPU seconds. The others start processes and are in wall-clock seconds,
so leave the machine idle.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from fastapi.testclient import TestClient
from harvest_api.app import create_app

import harvest
from benchmarks import corpora, written_as
from benchmarks.timing import HARVEST, MB, cpu_seconds, print_header, print_row
from harvest.exports.choices import FORMATS
from harvest.exports.selection import Selection
from harvest.given.seeds import write_seeds
from harvest.jobs.settings import JobSettings
from harvest.kb.folder import KnowledgeBase
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.relation import THRESHOLD, shipped_relations
from harvest.text.model import shipped_model

SMALL_DOCUMENTS, TERMS, SEEDS, CHECKED = 100, 10_000, 30, (1, 100)  # the last are sentences
AT_REST = 0.02  # CPU seconds in a second
CORPUS, OFFICE, TERMS_FILE, SEED_FILE = "corpus.parquet", "office", "terms.txt", "described_as.csv"
Rows = Iterator[tuple[str, str, float, str, float]]  # the feature, the input, its seconds, the peer, and its seconds


def wall_seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def command_seconds(*words: object) -> float:
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    return wall_seconds(subprocess.run, [*HARVEST, *map(str, words)], check=True, **quiet)


def client_of(kb: Path, files: Path) -> TestClient:
    app = create_app(str(kb), jobs=JobSettings(files))
    return TestClient(app, base_url="http://localhost", client=("127.0.0.1", 1))


def finish(client: TestClient, path: str, request: object, follow: str) -> None:
    """Send a request, and wait for the end of the work that it starts."""
    begun = client.post(path, json=request).raise_for_status().json()
    while (found := client.get(follow.format(**begun)).json())["state"] in ("queued", "running", "working"):
        time.sleep(0.05)
    assert not found["error"], found["error"]


@dataclass
class Input:
    size: str
    table: pa.Table
    folder: Path
    served: Path | None = None

    def new(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    @cached_property
    def files(self) -> Path:
        """A jobs folder with the texts, the same as office files, terms, and seeds that the texts state."""
        (office := (files := self.new()) / OFFICE).mkdir()
        pq.write_table(self.table, files / CORPUS, row_group_size=1000)
        texts, writers = self.table["text"].to_pylist(), (written_as.docx, written_as.odt, written_as.epub)
        for number, write in enumerate(writers):
            write(texts[number :: len(writers)], office / f"texts.{write.__name__}")
        (files / TERMS_FILE).write_text("".join(f"compound {number}\n" for number in range(TERMS)))
        seeds = [(fact["subject"], fact["object"]) for fact in self.facts if fact["relation"] == "is_a"]
        write_seeds(files, Path(SEED_FILE).stem, seeds[:SEEDS])
        return files

    @cached_property
    def facts(self) -> list[dict]:
        return harvest.extract(self.table.slice(0, 10 * SMALL_DOCUMENTS))

    @cached_property
    def kb(self) -> Path:
        harvest.run(self.table, kb := self.new())
        return kb


def extract(given: Input) -> Rows:
    from harvest.corpus import Tally
    from harvest.corpus.documents import batch_documents
    from harvest.given.documents import document_batches

    model, table = shipped_model(), given.table
    matcher = Matcher(shipped_relations(), model.lexicon)
    batches = list(batch_documents(document_batches(table, None, None), Tally()))
    ways = {
        "a list of dicts": partial(harvest.extract, table.to_pylist()),
        "pandas": partial(harvest.extract, table.to_pandas()),
        "Arrow": partial(harvest.extract, table),
        f"Arrow, with {TERMS:,} terms": partial(harvest.extract, table, terms=given.files / TERMS_FILE),
    }
    peer = cpu_seconds(lambda: [find_matches(batch, matcher, model, THRESHOLD) for batch in batches])
    for name, work in ways.items():
        harvest.extract(table.slice(0, 1), **work.keywords)
        yield f"`extract`, {name}", given.size, cpu_seconds(work), "text to matches", peer


def runs(given: Input) -> Rows:
    """Plain, with terms, and from office files."""
    files, plain = given.files, command_seconds("run", given.files / CORPUS, "--out", given.new())
    yield (
        "`harvest.run`, pandas",
        given.size,
        wall_seconds(harvest.run, given.table.to_pandas(), given.new()),
        "`harvest run`",
        plain,
    )
    for feature, corpus, terms in (("run", CORPUS, None), ("terms", CORPUS, TERMS_FILE), ("readers", OFFICE, None)):
        with client_of(given.new(), files) as client:
            ways = {"job": wall_seconds(finish, client, "/jobs", {"inputs": [corpus], "terms": terms}, "/jobs/{id}")}
        ways["Python"] = wall_seconds(harvest.run, files / corpus, given.new(), terms=terms and files / terms)
        if feature != "run":
            options = ("--terms", files / terms) if terms else ()
            ways["command"] = command_seconds("run", files / corpus, "--out", given.new(), *options)
        yield from ((f"{feature}, {way}", given.size, taken, "`harvest run`", plain) for way, taken in ways.items())


def teaching(given: Input) -> Rows:
    corpus, seeds, start = given.files / CORPUS, given.files / SEED_FILE, time.perf_counter()
    teacher = harvest.teach(corpus, seeds)
    doubts = teacher.doubts()
    first = time.perf_counter() - start
    teacher.label(doubts[0], False)
    yield "first doubts, Python", given.size, first, "`extract`", wall_seconds(harvest.extract, given.table)
    seconds = command_seconds("teach", corpus, "--seeds", seeds, "--out", given.new())
    yield "first doubts, command", given.size, seconds, "Python", first
    with client_of(given.new(), given.files) as client:
        request, path = {"name": seeds.stem, "inputs": [CORPUS], "seed_file": SEED_FILE}, f"/teaching/{seeds.stem}"
        yield (
            "first doubts, HTTP",
            given.size,
            wall_seconds(finish, client, "/teaching", request, path),
            "Python",
            first,
        )
        verdicts = [{"id": client.get(f"{path}/doubts").json()["doubts"][0]["id"], "right": False}]
        seconds = wall_seconds(finish, client, f"{path}/verdicts", {"verdicts": verdicts}, path)
        yield "a verdict, HTTP", given.size, seconds, "Python", wall_seconds(teacher.doubts)


def questions(given: Input) -> Rows:
    """Following links and checking claims, each beside a plain look-up through the same interface."""
    kb, client = harvest.open(given.kb), client_of(given.kb, given.files)
    stages = kb.catalogue.manifest["seconds"]
    if stages["matching"]:  # a manifest has tenths of a second
        yield "grouping and linking, in a run", given.size, stages["grouping"], "matching", stages["matching"]
    name, sentences = given.facts[0]["subject"], [fact["evidence"][0]["sentence"] for fact in given.facts]
    text = " ".join(sentences[: CHECKED[len(given.table) > SMALL_DOCUMENTS]])[:20_000]
    ways = {
        "Python": (partial(kb.facts, name), partial(kb.neighbours, name), partial(kb.check, text)),
        "HTTP": (
            partial(client.get, "/facts", params={"subject": name}),
            partial(client.get, "/entities/neighbours", params={"name": name}),
            partial(client.post, "/check", json={"text": text}),
        ),
    }
    times = {way: [min(wall_seconds(work) for _ in range(3)) for work in works] for way, works in ways.items()}
    verbs = {"facts": name, "neighbours": name, "check": text}
    times["command"] = [command_seconds(verb, given.kb, "--", about) for verb, about in verbs.items()]
    for way, (peer, linked, checked) in times.items():
        yield f"neighbours, {way}", given.size, linked, "facts", peer
        yield f"check {len(text):,} characters, {way}", given.size, checked, "facts", peer


def exports(given: Input) -> Rows:
    kb, out, client = harvest.open(given.kb), given.new(), client_of(given.kb, given.files)
    size = f"{sum(kb.catalogue.manifest['facts'].values()):,} facts"
    peer = cpu_seconds(lambda: sum(len(fact.evidence[:]) for fact in Selection(KnowledgeBase(given.kb)).facts()))
    ways = {name: partial(kb.export, out / name, "facts", name) for name in FORMATS}
    ways["the table"] = partial(kb.export, out / "table.parquet", "table")
    ways |= {"`to_pandas`": kb.to_pandas, "`/export`": partial(client.get, "/export")}
    for name, work in ways.items():
        yield f"export, {name}", size, cpu_seconds(work), "reading the facts", peer
    seconds = command_seconds("export", given.kb, "--out", out / "facts.jsonl")
    yield "export, command (wall clock)", size, seconds, "reading the facts", peer


def routes(given: Input) -> Rows:
    """The first request of each kind, once the service is at rest. `benchmarks.workbench` has the other routes."""
    with client_of(given.served or given.kb, given.files) as client:
        size = f"{sum(client.get('/summary').json()['facts'].values()):,} facts"
        peer, starting = "`/facts`", 0.0
        while (busy := cpu_seconds(partial(time.sleep, 1))) > AT_REST:
            starting += busy
        theirs = min(cpu_seconds(partial(client.get, "/facts")) for _ in range(3))
        yield "indexing the table, in the background", size, starting, peer, theirs
        tables = ("", "?offset=50&limit=100", "?q=ma", "?sort=name", "?sort=birth_date", "?sort=is_a&descending=true")
        for path in ("/service", "/files", "/jobs", "/teaching", *(f"/table{query}" for query in tables)):
            yield f"`{path}`", size, cpu_seconds(lambda path=path: client.get(path).raise_for_status()), peer, theirs


def frames(given: Input) -> Rows:
    """On one core, and last, since it leaves Java running."""
    from pyspark.sql import SparkSession

    settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}
    settings |= dict.fromkeys(("spark.driver.host", "spark.driver.bindAddress"), "127.0.0.1")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    session = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    frame, alone = session.read.parquet(str(given.files / CORPUS)), wall_seconds(harvest.extract, given.table)
    harvest.spark.extract(frame.limit(1)).count()
    seconds = wall_seconds(harvest.spark.extract(frame).write.format("noop").mode("overwrite").save)
    yield "`harvest.spark.extract`", given.size, seconds, "`extract`", alone
    seconds, peer = (wall_seconds(harvest.run, corpus, given.new()) for corpus in (frame, given.files / CORPUS))
    yield "`harvest.run`, DataFrame", given.size, seconds, "its file, in the same session", peer


ROWS = {row.__name__: row for row in (extract, runs, teaching, questions, exports, routes, frames)}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("corpus", nargs="+", metavar="CORPUS")
    parser.add_argument("--kb", type=Path, help="the large knowledge base for `routes`")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--megabytes", type=float, default=5, help="the large input (%(default)s)")
    args = parser.parse_args()
    large = pa.Table.from_batches(corpora.sample(args.corpus, args.megabytes * MB)).select(["id", "title", "text"])
    large = large.take(sorted(range(len(large)), key=lambda row: row % SMALL_DOCUMENTS))  # any slice is a fair one
    with tempfile.TemporaryDirectory(prefix="harvest-benchmark-") as folder:
        inputs = (
            Input(f"{SMALL_DOCUMENTS} documents", large.slice(0, SMALL_DOCUMENTS), Path(folder)),
            Input(f"{large.nbytes / MB:.0f} MB", large, Path(folder), args.kb),
        )
        print_header("feature", "input", "seconds", "peer", "the peer's seconds", "times as long")
        for name in sorted(args.rows, key=list(ROWS).index):
            for feature, size, seconds, peer, theirs in (row for given in inputs for row in ROWS[name](given)):
                print_row(feature, size, f"{seconds:.3g}", peer, f"{theirs:.3g}", f"{seconds / theirs:.1f}")


if __name__ == "__main__":
    main()
