"""The rows of the speed table. Each gives the path, our figure, the peer, its figure and how the two compare."""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import harvest
from benchmarks import peers
from benchmarks.asking import milliseconds_each, questions_about
from benchmarks.setting import Setting
from benchmarks.timing import HARVEST, MB, Usage, in_turn, run_command, spread
from harvest.corpus import ReadOptions
from harvest.kb.folder import KnowledgeBase
from harvest.matching.matcher import Matcher
from harvest.relations.pattern import PatternError, parse_pattern
from harvest.relations.relation import Pattern, Relation, shipped_relations
from harvest.spark.corpus import Corpus
from harvest.spark.kernels import warm_kernels
from harvest.spark.matching import write_matches
from harvest.spark.session import spark_context
from harvest.text.analysis import analyse
from harvest.text.display import show_lines
from harvest.text.model import shipped_model

Rows = Iterator[tuple[str, str, str, str, str]]
RATE = "MB/s"
FEW_PATTERNS, MANY_PATTERNS = 100, 100_000
QUESTIONS, READER_QUESTIONS = 3000, 12
SHORT_REPEATS = 3  # times as many repeats for what takes under a second

EMPTY_SPARK_JOB = """
import os, sys, pyspark
os.environ["PYSPARK_PYTHON"] = sys.executable
conf = pyspark.SparkConf().set("spark.driver.host", "127.0.0.1").set("spark.ui.enabled", "false")
with pyspark.SparkContext("local[*]", conf=conf) as context:
    context.parallelize([0]).count()
"""
FIRST_RESULT = "import harvest; assert harvest.extract('Yara Mensah is a Ghanaian architect.')"
LATER_RESULTS = f"""{FIRST_RESULT}
import timeit
print(timeit.timeit(lambda: harvest.extract("Thomas Reed was born in Boston on 4 May 1902."), number=300) / 300)
"""


def text(setting: Setting) -> Rows:
    warm_kernels()
    ours, *theirs = setting.rates
    names = "spaCy `en_core_web_sm` with Hearst patterns", "spaCy's tokeniser with 20 patterns"
    for name, rate in zip(names, theirs, strict=True):
        yield "text to matches, one core", spread(ours, RATE), name, spread(rate, RATE), spread(ours / rate, "times")


def _drawn_patterns(setting: Setting) -> list[str]:
    """Distinct stretches of the sample's own lines, from one chunk to another, so that each of them hits."""
    found: dict[str, None] = {}
    for batch in setting.batches:
        for line in show_lines(analyse(batch["text"], batch["title"], shipped_model())):
            terms = [place.term for place in line]
            kinds = [term.partition(":")[0] for term in terms]
            chunks = [at for at, kind in enumerate(kinds) if kind in ("NAME", "NP", "DATE")]
            for first, last in ((a, b) for i, a in enumerate(chunks) for b in chunks[i + 1 : i + 4] if 1 < b - a < 7):
                pattern = f"<NAME:{kinds[first]}> {' '.join(terms[first + 1 : last])} <ANSWER:{kinds[last]}>"
                try:
                    parse_pattern(pattern)
                except PatternError:
                    continue
                found[pattern] = None
        if len(found) >= 2 * MANY_PATTERNS:
            break
    return np.random.default_rng(0).permutation(np.array(list(found), object)).tolist()


def patterns(setting: Setting) -> Rows:
    drawn, model = _drawn_patterns(setting), shipped_model()
    relations = [
        Relation("drawn", patterns=tuple(Pattern(pattern, 0.9) for pattern in drawn[:count]))
        for count in (MANY_PATTERNS, FEW_PATTERNS)
    ]
    last = setting.batches[-1]
    view = analyse(last["text"], last["title"], model).view
    many_named, few_named = (
        f"{len(relation.patterns):,} patterns "
        f"({len(Matcher([relation], model.lexicon).automaton.find(view)) * MB / last['text'].nbytes:,.0f} hits per MB)"
        for relation in relations
    )
    many, few = in_turn(setting.repeats, *(setting.our_rate([relation]) for relation in relations))
    yield f"the same with {many_named}", spread(many, RATE), few_named, spread(few, RATE), spread(100 * many / few, "%")


def spark(setting: Setting) -> Rows:
    """Reading, decompressing and writing Parquet are inside Spark's figure and outside the one-core rate."""
    corpus, relations = Corpus.find(setting.corpus, ReadOptions()), shipped_relations()
    folder = setting.folder / "warm"
    with (
        KnowledgeBase(folder).new_version() as version,
        spark_context(f"local[{setting.cores}]", {}, folder / "spark.log") as context,
    ):

        def rate() -> float:
            start = time.perf_counter()
            tally = write_matches(context, corpus, relations, version, "benchmark")[0]
            return tally.text_bytes / MB / (time.perf_counter() - start) / setting.cores

        version.write_relations(relations)
        rate()
        warm, alone = in_turn(setting.repeats, rate, setting.our_rate(relations))
    compared = spread(100 * warm / alone, "%")
    yield "Spark extraction, warm, per core", spread(warm, RATE), "our one-core rate", spread(alone, RATE), compared


def run(setting: Setting) -> Rows:
    seconds, peer = np.array([usage.seconds for usage in setting.runs]), setting.rates[1]
    manifest = KnowledgeBase(setting.harvested).current().manifest()
    size, memory = manifest["read"]["text_bytes"] / MB, max(usage.memory for usage in setting.runs) / 1e9
    yield (
        f"`harvest run` on {size:,.0f} MB, {setting.cores} cores",
        f"{spread(seconds, 's')}, {memory:.1f} GB; the last by stage: {json.dumps(manifest['seconds'])}",
        "the spaCy pipeline",
        spread(peer, RATE),
        spread(size / seconds / setting.cores / np.median(peer), "times per core"),
    )


def learning(setting: Setting) -> Rows:
    if setting.seeds:
        plain = np.array([usage.seconds for usage in setting.runs])
        taught = np.array([setting.run("taught", "--seeds", setting.seeds).seconds for _ in plain])
        added = spread(taught / np.median(plain) - 1, "runs more")
        yield "`harvest run --seeds`", spread(taught, "s"), "`harvest run`", spread(plain, "s"), added
    else:
        yield "`harvest run --seeds`", "not run: pass --seeds", "", "", ""


def question(setting: Setting) -> Rows:
    """The reader searches only the sample, which flatters it."""
    questions, answerer = questions_about(setting.kb, QUESTIONS), harvest.open(setting.kb)
    answered = sum(bool(answerer.ask(each)["answers"]) for each in questions) / QUESTIONS
    path, peer = f"one question, in process ({answered:.0%} have an answer)", "BM25 and DistilBERT"
    measures = [milliseconds_each(answerer.ask, questions)]
    if setting.with_reader:
        measures.append(milliseconds_each(peers.neural_reader(setting.paragraphs), questions[:READER_QUESTIONS]))
    ours, *theirs = in_turn(setting.repeats, *measures)
    compared = (spread(theirs[0], "ms"), spread(theirs[0] / ours, "times")) if theirs else ("not run: --reader", "")
    yield path, spread(ours, "ms"), peer, *compared


def _seconds_in_turn(repeats: int, *commands: Callable[[], Usage]) -> list[np.ndarray]:
    """After one turn that fills the caches."""
    measures = (lambda command=command: command().seconds for command in commands)
    return [seconds[1:] for seconds in in_turn(repeats + 1, *measures)]


def start(setting: Setting) -> Rows:
    verbs = {"ask": ("ask", setting.kb, *questions_about(setting.kb, 1)), "--help": ("--help",)}
    verbs["patterns list"] = ("patterns", "list")
    commands = (sys.executable, "-c", "pass"), *((*HARVEST, *words) for words in verbs.values())
    bare, *ours = _seconds_in_turn(
        SHORT_REPEATS * setting.repeats, *(partial(run_command, *words) for words in commands)
    )
    for verb, each in zip(verbs, ours, strict=True):
        more = spread(each - bare, "s more")
        yield f"`harvest {verb}`, whole process", spread(each, "s"), "`python -c pass`", spread(bare, "s"), more


def library(setting: Setting) -> Rows:
    warm_kernels()
    scripts = (
        partial(run_command, sys.executable, "-c", script) for script in (FIRST_RESULT, "import numba, numpy, pyarrow")
    )
    first, imports = _seconds_in_turn(SHORT_REPEATS * setting.repeats, *scripts)
    peer, compared = "importing Numba, NumPy and PyArrow", spread(first / imports, "times as long")
    yield "`harvest.extract`, first result", spread(first, "s"), peer, spread(imports, "s"), compared
    later = [1000 * float(run_command(sys.executable, "-c", LATER_RESULTS).output) for _ in range(setting.repeats)]
    yield "`harvest.extract`, later results", spread(later, "ms"), "", "", ""


def demo(setting: Setting) -> Rows:
    """The later ones have compiled kernels, as after any larger run."""
    warm_kernels()
    ours, empty = _seconds_in_turn(
        setting.repeats, lambda: setting.harvest("demo"), partial(run_command, sys.executable, "-c", EMPTY_SPARK_JOB)
    )
    compared = spread(ours / empty, "times as long")
    yield "`harvest demo`", spread(ours, "s"), "an empty Spark job", spread(empty, "s"), compared
    with tempfile.TemporaryDirectory() as new:
        first = run_command("env", f"NUMBA_CACHE_DIR={new}/kernels", *HARVEST, "demo", "--out", f"{new}/kb").seconds
    compared = spread(first / ours, "times as long")
    yield "the first `harvest demo` on a machine", f"{first:.1f} s", "later ones", spread(ours, "s"), compared


ROWS = {row.__name__: row for row in (text, patterns, spark, run, learning, question, start, library, demo)}
