"""Fixtures for every folder: a Spark context, and one small knowledge base."""

import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

import harvest
from harvest.cli.demo import FILES

# The same examples on every run, and no time limit, since the first call of a kernel compiles it.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class SharedSpark:
    """A process may have one context, and a pipeline starts its own: so this one stops when a test has no use for it.

    The JVM outlives it, which makes starting again cheap.
    """

    def __init__(self) -> None:
        self._context = None
        self._stack = ExitStack()

    def start(self, log: Path):
        from harvest.spark.session import spark_context

        if self._context is None:
            self._context = self._stack.enter_context(spark_context("local[2]", {}, log))
        return self._context

    def stop(self) -> None:
        self._context = None
        self._stack.close()


_SPARK = SharedSpark()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    if "spark" not in getattr(item, "fixturenames", ()):
        _SPARK.stop()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Tests that share something costly go to one worker: those of the search server, or else those of one folder."""
    for item in items:
        needs_server = "server" in getattr(item, "fixturenames", ()) or item.path.name == "test_store_contract.py"
        item.add_marker(pytest.mark.xdist_group("server" if needs_server else item.path.parent.name))


def pytest_sessionfinish() -> None:
    _SPARK.stop()


@pytest.fixture
def spark(tmp_path_factory: pytest.TempPathFactory):
    """A SparkContext, which neighbouring tests share. A test that runs a pipeline must not ask for it."""
    return _SPARK.start(tmp_path_factory.getbasetemp() / "spark.log")


@pytest.fixture(scope="session")
def demo_kb(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The demo corpus, harvested with the shipped relations and the taught `mouth`. To change it, use `kb_copy`."""
    from harvest.spark import pipeline
    from harvest.spark.workers import InProcess

    out = tmp_path_factory.mktemp("demo") / "kb"
    pipeline.run(pipeline.Job([str(FILES / "corpus.jsonl")], out, [FILES / "mouth.csv"], session=InProcess()))
    return out


@pytest.fixture
def kb_copy(demo_kb: Path, tmp_path: Path) -> Path:
    return shutil.copytree(demo_kb, tmp_path / "kb", symlinks=True)


@pytest.fixture
def answerer(demo_kb: Path):
    return harvest.open(demo_kb)


@pytest.fixture(scope="session")
def model():
    from harvest.text.model import shipped_model

    return shipped_model()


@pytest.fixture(scope="session")
def documents():
    """Makes a batch from texts, or from pairs of a title and a text. The ids are "0", "1" and so on."""
    import pyarrow as pa

    from harvest.corpus import DOCUMENTS

    def documents(*texts: str | tuple[str | None, str]) -> pa.RecordBatch:
        pairs = [(None, text) if isinstance(text, str) else text for text in texts]
        rows = [{"id": str(number), "title": title, "text": text} for number, (title, text) in enumerate(pairs)]
        return pa.RecordBatch.from_pylist(rows, DOCUMENTS)

    return documents


@pytest.fixture(scope="session")
def match(model, documents):
    """Gives the table of matches of written patterns, `{relation: [pattern, ...]}`, which no weights filter."""
    from harvest.matching.matcher import Matcher
    from harvest.matching.matches import find_matches
    from harvest.relations.relation import Pattern, Relation

    def match(patterns: dict[str, list[str]], *texts: str | tuple[str | None, str]):
        relations = [Relation(name, patterns=tuple(Pattern(p, 0.9) for p in each)) for name, each in patterns.items()]
        return find_matches(documents(*texts), Matcher(relations, model.lexicon), model)

    return match


@pytest.fixture(scope="session")
def released(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """What release 0.1 stored and replied, as `released/make_stores.txt` shows. To change it, use `released_kb`."""
    folder = tmp_path_factory.mktemp("released")
    shutil.unpack_archive(Path(__file__).parent / "released" / "stores.tar.xz", folder, filter="data")
    return folder


@pytest.fixture
def released_kb(released: Path, tmp_path: Path) -> Path:
    return shutil.copytree(released / "kb", tmp_path / "kb")
