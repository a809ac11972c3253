"""The stages in their order, as the command and the `spark-submit` applications run them."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from threading import Thread
from typing import Any

from pyspark import SparkContext

from harvest.corpus import Input, ReadOptions, Tally
from harvest.corrections.notation import NOTE, parse_corrections
from harvest.corrections.patterns import correct_relations
from harvest.corrections.sieve import Sieve
from harvest.errors import HarvestError
from harvest.kb.folder import KnowledgeBase, Version
from harvest.kb.notes import Notes
from harvest.kb.places import S3Path, place
from harvest.kb.receipts import fingerprint, keep_learned, recall_learned, take_over
from harvest.kb.tables import index_version
from harvest.learning.options import LearningOptions
from harvest.relations.lesson import Lesson, read_lessons
from harvest.relations.relation import Relation, read_relations, shipped_relations, write_relations
from harvest.spark.corpus import TASK_BYTES, Corpus, check_reading
from harvest.spark.session import spark_context

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """What to read, what to learn and apply, and where to run.

    `add` keeps the inputs and taught relations that `out` has. `fresh` takes over no work from earlier runs.
    `to` is the URL of a search server, which then serves in place of a SQLite index.
    """

    corpus: Sequence[str]
    out: str | Path
    seeds: Sequence[Path] = ()
    patterns: Sequence[Path] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)
    learning: LearningOptions = field(default_factory=LearningOptions)
    master: str | None = None
    conf: Mapping[str, str] = field(default_factory=dict)
    keep_going: bool = False
    add: bool = False
    fresh: bool = False
    to: str | None = None
    task_bytes: int = TASK_BYTES
    extras: Sequence[str] = ()  # of "concepts" and "triples"

    def find_corpus(self) -> Corpus:
        return Corpus.find(self.corpus, self.reading, self.task_bytes)


@contextmanager
def _timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    log.info("%s...", stage.capitalize())
    start = time.monotonic()
    yield
    seconds[stage] = round(time.monotonic() - start, 1)


@contextmanager
def _spark(job: Job, log_file: Path | None = None) -> Iterator[SparkContext]:
    """The modules that need Numba are imported late, so that loading or compiling it overlaps the start of Java."""
    warm: Future[None] = Future()

    def warm_up() -> None:
        try:
            from harvest.spark.kernels import warm_kernels

            warm.set_result(warm_kernels())  # type: ignore[func-returns-value]
        except Exception as error:
            warm.set_exception(error)

    Thread(target=warm_up, daemon=True).start()  # a daemon, so that an error or Ctrl-C need not wait for the compiler
    with spark_context(job.master, job.conf, log_file) as context:
        warm.result()
        yield context


def _learn(context: SparkContext, corpus: Corpus, lessons: Sequence[Lesson], job: Job) -> list[Relation]:
    from harvest.spark.learn import learn_relations

    return learn_relations(context, corpus, lessons, job.learning, job.keep_going)


def _with_patterns(relations: Sequence[Relation], job: Job) -> list[Relation]:
    failures = [_why_no_patterns(relation) for relation in relations if not relation.patterns]
    if failures and not job.keep_going:
        raise HarvestError(
            "\n".join([*failures, "Add seeds that the corpus states, or pass --keep-going to go on without."])
        )
    for failure in failures:
        log.warning("%s", failure)
    return [relation for relation in relations if relation.patterns]


def _why_no_patterns(relation: Relation) -> str:
    lines = [f"The seeds of {relation.name} gave no pattern. Two seeds must be stated in similar words."]
    lines += [f"  {seed['subject']} / {seed['answers'][0]}: {seed['finding']}" for seed in relation.report["seeds"]]
    return "\n".join(lines)


def check_seeds(job: Job) -> dict[str, list[dict[str, Any]]]:
    """For each relation, which of its seeds the corpus states. One quick pass, and nothing is written."""
    lessons, corpus = read_lessons(job.seeds), job.find_corpus()
    with _spark(job) as context:
        from harvest.spark.learn import find_seeds

        return find_seeds(context, corpus, lessons, job.keep_going)


def learn(job: Job) -> list[Relation]:
    """Learn from the job's seeds, and write a folder of patterns for each relation."""
    if isinstance(out := place(job.out), S3Path):
        raise HarvestError("Patterns are written to a folder on disk. `harvest run --seeds` keeps them in S3 too.")
    lessons, corpus = read_lessons(job.seeds), job.find_corpus()
    with _spark(job) as context:
        relations = _with_patterns(_learn(context, corpus, lessons, job), job)
    write_relations(relations, out)
    return relations


def _learn_once(
    context: SparkContext,
    corpus: Corpus,
    lessons: Sequence[Lesson],
    job: Job,
    earlier: Sequence[Version],
    version: Version,
) -> list[Relation]:
    key = fingerprint(lessons, job.learning, job.reading, corpus.inputs)
    keep_learned(version, key, recall_learned(earlier, key) or _learn(context, corpus, lessons, job))
    # Read back, so that a first run and a resumed one apply the very same numbers.
    return _with_patterns(recall_learned([version], key) or [], job)


def _match(
    context: SparkContext, corpus: Corpus, relations: Sequence[Relation], earlier: Sequence[Version], version: Version
) -> dict[str, Any]:
    """Read what no earlier run has read with these patterns. Gives the manifest's account of it."""
    from harvest.spark.extract import write_matches

    recipe = fingerprint([relation.to_files() for relation in relations], corpus.options, corpus.task_bytes)
    receipts = take_over(earlier, version, recipe, corpus.inputs)
    left = replace(corpus, done={piece for receipt in receipts for piece in receipt.pieces})
    tally, matches = write_matches(context, left, relations, version, recipe) if left.tasks else (Tally(), 0)
    for receipt in receipts:
        tally.merge(receipt.tally)
    return {
        "inputs": [asdict(found) for found in corpus.inputs],
        "reused": len(corpus.inputs) - len({piece.file for task in left.tasks for piece in task}),
        "read": tally.to_json(),
        "matches": matches + sum(receipt.matches for receipt in receipts),
    }


def _warn_of_dropped(kb: KnowledgeBase, corpus: Corpus) -> None:
    with suppress(HarvestError, FileNotFoundError):  # there is no version yet
        had = {file["path"] for file in kb.current().manifest()["inputs"]}
        if dropped := had - {file.path for file in corpus.inputs}:
            log.warning(
                "%s files of %s are not in this corpus, so their facts go. --add keeps them.", len(dropped), kb.path
            )


def _starting_point(job: Job, kb: KnowledgeBase) -> tuple[Corpus, list[Relation]]:
    """The corpus, and the relations that are given rather than shipped or learned."""
    corpus, given = job.find_corpus(), [relation for folder in job.patterns for relation in read_relations(folder)]
    if not job.add:
        _warn_of_dropped(kb, corpus)
        return corpus, given
    current = kb.current()
    manifest = current.manifest()
    taught = [relation for relation in current.relations() if relation.name in manifest["taught"]]
    return corpus.added_to([Input(**file) for file in manifest["inputs"]]), taught + given


def run(job: Job, index: bool = True) -> dict[str, Any]:
    """Learn from any seeds, harvest with all patterns, and publish a new version. Gives its manifest."""
    kb, lessons = KnowledgeBase(job.out), read_lessons(job.seeds)
    corpus, given = _starting_point(job, kb)
    corrections = parse_corrections(Notes(kb.path).read(NOTE))
    if job.to:
        from harvest.spark.load import destination, load_version

        address = destination(job.to)
    seconds: dict[str, float] = {}
    with ExitStack() as spark:
        with kb.new_version() as version:
            earlier = [] if job.fresh else [other for other in kb.versions() if other != version]
            context = spark.enter_context(_spark(job, kb.spark_log))
            from harvest.spark.extract import write_facts
            from harvest.spark.knowledge import built_extras, write_extras, write_taxonomy

            if lessons:
                with _timed(seconds, "learning"):
                    given += _learn_once(context, corpus, lessons, job, earlier, version)
            relations = list({relation.name: relation for relation in (*shipped_relations(), *given)}.values())
            relations = sorted(correct_relations(relations, corrections), key=lambda relation: relation.name)
            version.write_relations(relations)
            with _timed(seconds, "matching"):
                manifest = _match(context, corpus, relations, earlier, version)
            check_reading(Tally.from_json(manifest["read"]), job.keep_going)
            with _timed(seconds, "grouping"):
                facts = write_facts(context, relations, version, manifest["matches"], Sieve(corrections, ()))
            with _timed(seconds, "taxonomy"):
                knowledge = write_taxonomy(context, version)
            if extras := sorted({*job.extras, *(built_extras(kb.current()) if job.add else ())}):
                with _timed(seconds, " and ".join(extras)):
                    knowledge |= write_extras(context, corpus, version, extras, Sieve(corrections, ()))
            manifest |= {
                "knowledge": knowledge,
                "facts": {relation.name: facts[relation.name] for relation in relations},
                "taught": sorted({relation.name for relation in given}),
                "seconds": seconds,
            }
            version.write_manifest(manifest)
            if index and not job.to and isinstance(kb.path, Path):
                spark.close()
                with _timed(seconds, "indexing"):
                    index_version(version)
                version.write_manifest(manifest)
        if job.to:
            log.info("Loading...")
            load_version(context, kb, version, address)
    return version.manifest()
