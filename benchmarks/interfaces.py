"""The time of each feature through each interface, on a small and a large input, beside a plainer way to do it.

The rows `extract`, `exports` and `routes` are in CPU seconds. The others start processes and are in wall-clock seconds,
so leave the machine idle. `exports`, `routes` and `check` read KB, and `teaching` needs --seeds.
"""

import argparse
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
from benchmarks import corpora
from benchmarks.timing import HARVEST, MB, cpu_seconds, print_header, print_row, run_command
from harvest.exports.choices import FORMATS
from harvest.exports.selection import Selection
from harvest.jobs.settings import JobSettings
from harvest.kb.folder import KnowledgeBase
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.relation import THRESHOLD, shipped_relations
from harvest.text.model import shipped_model

SMALL_DOCUMENTS, TERMS = 20, 10_000
CLAIM = "Marie Curie was born in Warsaw. She died in 1934. "
Rows = Iterator[tuple[str, str, float, str, float]]  # the feature, the input, its seconds, the peer, and its seconds


def wall_seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@dataclass
class Inputs:
    args: argparse.Namespace
    folder: Path

    @cached_property
    def tables(self) -> dict[str, pa.Table]:
        batches = corpora.sample(self.args.corpus, self.args.megabytes * MB)
        large = pa.Table.from_batches(batches).select(["id", "title", "text"])
        return {f"{SMALL_DOCUMENTS} documents": large.slice(0, SMALL_DOCUMENTS), f"{large.nbytes / MB:.0f} MB": large}

    def files(self) -> Iterator[tuple[str, pa.Table, Path]]:
        for size, table in self.tables.items():
            path = self.new() / "corpus.parquet"
            pq.write_table(table, path, row_group_size=1000)
            yield size, table, path

    def new(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))


def extract(inputs: Inputs) -> Rows:
    from harvest.corpus import Tally
    from harvest.corpus.documents import batch_documents
    from harvest.given.documents import document_batches

    model = shipped_model()
    matcher, terms = Matcher(shipped_relations(), model.lexicon), inputs.new() / "terms.txt"
    terms.write_text("".join(f"compound {number}\n" for number in range(TERMS)))
    for size, table in inputs.tables.items():
        batches = list(batch_documents(document_batches(table, None, None), Tally()))
        ways = {
            "a list of dicts": partial(harvest.extract, table.to_pylist()),
            "pandas": partial(harvest.extract, table.to_pandas()),
            "Arrow": partial(harvest.extract, table),
            f"Arrow, with {TERMS:,} terms": partial(harvest.extract, table, terms=terms),
        }
        for name, work in ways.items():
            harvest.extract(table.slice(0, 1), **work.keywords)
            peer = cpu_seconds(lambda some=batches: [find_matches(b, matcher, model, THRESHOLD) for b in some])
            yield f"`extract`, {name}", size, cpu_seconds(work), "text to matches", peer


def exports(inputs: Inputs) -> Rows:
    kb, out = harvest.open(inputs.args.kb), inputs.new()
    client = TestClient(create_app(str(inputs.args.kb)))
    for relations in (["capital"], []):
        selection = Selection(KnowledgeBase(inputs.args.kb), relations)
        size = f"{sum(map(len, selection.batches('facts'))):,} facts"
        peer = (
            "reading the facts",
            cpu_seconds(lambda chosen=selection: sum(len(f.evidence[:]) for f in chosen.facts())),
        )
        ways = {name: partial(kb.export, out / name, "facts", name, relations) for name in FORMATS}
        ways["--table"] = partial(kb.export, out / "table.parquet", "table", None, relations)
        ways["`to_pandas`"] = partial(kb.to_pandas, "facts", relations)
        ways["`/export`"] = partial(client.get, "/export", params={"relation": relations})
        for name, work in ways.items():
            yield f"export, {name}", size, cpu_seconds(work), *peer


def routes(inputs: Inputs) -> Rows:
    """The first request of each kind builds what later ones use, so each is sent twice."""
    app = create_app(str(inputs.args.kb), jobs=JobSettings(inputs.new()))
    client = TestClient(app, base_url="http://localhost", client=("127.0.0.1", 1))
    client.get("/facts")
    tables = ("", "?offset=50", "?q=ma", "?sort=name", "?sort=birth_date", "?sort=is_a&descending=true")
    for path in ("/service", "/files", "/jobs", "/teaching", *(f"/table{query}" for query in tables)):
        for turn in ("first request", "second request"):
            seconds = cpu_seconds(lambda path=path: client.get(path).raise_for_status())
            yield f"`{path}`", turn, seconds, "`/facts`", cpu_seconds(partial(client.get, "/facts"))


def check(inputs: Inputs) -> Rows:
    kb, client = harvest.open(inputs.args.kb), TestClient(create_app(str(inputs.args.kb)))
    for text in (CLAIM, CLAIM * 300):
        size, ways = f"{len(text):,} characters", {"Python": partial(kb.check, text)}
        ways["`/check`"] = partial(client.post, "/check", json={"text": text})
        for name, work in ways.items():
            work(), harvest.extract(text)
            yield f"check, {name}", size, wall_seconds(work), "`extract`", wall_seconds(partial(harvest.extract, text))


def _service(inputs: Inputs, corpus: Path) -> TestClient:
    app = create_app(str(inputs.new()), jobs=JobSettings(corpus.parent))
    return TestClient(app, base_url="http://localhost", client=("127.0.0.1", 1))


def _finish(client: TestClient, path: str, request: object, follow: str = "") -> float:
    """From a request to the end of the work that it starts."""
    start = time.perf_counter()
    begun = client.post(path, json=request).raise_for_status().json()
    while (found := client.get(follow.format(**begun)).json())["state"] in ("queued", "running", "working"):
        time.sleep(0.05)
    assert not found["error"], found["error"]
    return time.perf_counter() - start


def runs(inputs: Inputs) -> Rows:
    for size, documents, path in inputs.files():
        peer = "`harvest run`", run_command(*HARVEST, "run", path, "--out", inputs.new()).seconds
        with _service(inputs, path) as client:
            yield "a job over HTTP", size, _finish(client, "/jobs", {"inputs": ["."]}, "/jobs/{id}"), *peer
        yield (
            "`harvest.run`, pandas",
            size,
            wall_seconds(partial(harvest.run, documents.to_pandas(), inputs.new())),
            *peer,
        )


def teaching(inputs: Inputs) -> Rows:
    seeds = inputs.args.seeds
    size, _, path = list(inputs.files())[-1]
    start = time.perf_counter()
    teacher = harvest.teach(path, seeds)
    doubt = teacher.doubts()[0]
    first, _ = time.perf_counter() - start, teacher.label(doubt, False)
    with _service(inputs, path) as client:
        client.put(f"/files?path={seeds.name}", content=seeds.read_bytes())
        request = {"name": "taught", "inputs": [path.name], "seed_file": seeds.name}
        yield "first doubts over HTTP", size, _finish(client, "/teaching", request, "/teaching/taught"), "Python", first
        verdicts = [{"id": client.get("/teaching/taught/doubts").json()["doubts"][0]["id"], "right": False}]
        seconds = _finish(client, "/teaching/taught/verdicts", {"verdicts": verdicts}, "/teaching/taught")
        yield "a verdict over HTTP", size, seconds, "Python", wall_seconds(teacher.doubts)


def frames(inputs: Inputs) -> Rows:
    """On one core, and last, since it leaves Java running."""
    from pyspark.sql import SparkSession

    session = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
    for size, documents, path in inputs.files():
        frame = session.read.parquet(str(path))
        harvest.spark.extract(frame.limit(1)).count(), harvest.extract("")
        seconds = wall_seconds(harvest.spark.extract(frame).write.format("noop").mode("overwrite").save)
        yield "`harvest.spark.extract`", size, seconds, "`extract`", wall_seconds(partial(harvest.extract, documents))
        seconds, peer = (wall_seconds(partial(harvest.run, corpus, inputs.new())) for corpus in (frame, path))
        yield "`harvest.run`, DataFrame", size, seconds, "its file, in the same session", peer
    session.stop()


ROWS = {row.__name__: row for row in (extract, exports, routes, check, runs, teaching, frames)}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("corpus", nargs="+", metavar="CORPUS")
    parser.add_argument("--kb", type=Path, required=True)
    parser.add_argument("--seeds", type=Path, help="a seed file whose relation the corpus states")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--megabytes", type=float, default=20, help="the large input (%(default)s)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="harvest-benchmark-") as folder:
        inputs = Inputs(args, Path(folder))
        print_header("feature", "input", "seconds", "peer", "the peer's seconds", "times as long")
        for name in args.rows:
            if name != "teaching" or args.seeds:
                for feature, size, seconds, peer, theirs in ROWS[name](inputs):
                    print_row(feature, size, f"{seconds:.3g}", peer, f"{theirs:.3g}", f"{seconds / theirs:.1f}")


if __name__ == "__main__":
    main()
