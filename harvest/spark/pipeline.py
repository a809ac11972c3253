"""The stages in their order, as the command and the `spark-submit` applications run them."""

import logging
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark import SparkContext

from harvest.corpus import ReadOptions, Tally
from harvest.errors import HarvestError
from harvest.kb.folder import KnowledgeBase
from harvest.kb.tables import index_version
from harvest.learning.options import LearningOptions
from harvest.relations.lesson import Lesson, read_lessons
from harvest.relations.relation import Relation, read_relations, shipped_relations, write_relations
from harvest.spark.corpus import Corpus, explain
from harvest.spark.extract import write_facts, write_matches
from harvest.spark.session import spark_context

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """What to read, what to learn and apply, and where to run."""

    corpus: Sequence[str]
    out: Path
    seeds: Sequence[Path] = ()
    patterns: Sequence[Path] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)
    learning: LearningOptions = field(default_factory=LearningOptions)
    master: str | None = None
    conf: Mapping[str, str] = field(default_factory=dict)
    keep_going: bool = False


@contextmanager
def _timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    log.info("%s...", stage.capitalize())
    start = time.monotonic()
    yield
    seconds[stage] = round(time.monotonic() - start, 1)


@contextmanager
def _spark(job: Job, folder: Path) -> Iterator[SparkContext]:
    with spark_context(job.master, job.conf, folder / "spark.log") as context:
        try:
            yield context
        except Py4JJavaError as error:
            raise explain(error) from error


def _learn(context: SparkContext, corpus: Corpus, lessons: Sequence[Lesson], job: Job) -> list[Relation]:
    from harvest.spark.learn import learn_relations  # SciPy is slow to import, and a run without seeds needs none

    relations = learn_relations(context, corpus, lessons, job.learning)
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


def _check_reading(tally: Tally, job: Job) -> None:
    if tally.damaged and not job.keep_going:
        named = [f"  {path}: {cause}" for path, cause in tally.damaged.items()]
        raise HarvestError(
            "\n".join(["Some inputs could not be read:", *named, "Pass --keep-going to keep what can be read."])
        )
    if not tally.documents:
        reasons = ", ".join(f"{count} skipped for {reason}" for reason, count in tally.skipped.items())
        raise HarvestError(f"The inputs hold no documents ({reasons or 'they are empty'}).")


def learn(job: Job) -> list[Relation]:
    """Learn from the job's seeds, and write a folder of patterns for each relation."""
    lessons, corpus = read_lessons(job.seeds), Corpus.find(job.corpus, job.reading)
    with _spark(job, Path(tempfile.mkdtemp(prefix="harvest-"))) as context:
        relations = _learn(context, corpus, lessons, job)
    write_relations(relations, job.out)
    return relations


def run(job: Job, index: bool = True) -> dict[str, Any]:
    """Learn from any seeds, harvest with all patterns, and publish a new version. Gives its manifest."""
    lessons, corpus = read_lessons(job.seeds), Corpus.find(job.corpus, job.reading)
    given = [relation for folder in job.patterns for relation in read_relations(folder)]
    shipped = shipped_relations()
    seconds: dict[str, float] = {}
    with KnowledgeBase(job.out).new_version() as version:
        with _spark(job, job.out) as context:
            if lessons:
                with _timed(seconds, "learning"):
                    given += _learn(context, corpus, lessons, job)
            relations = list({relation.name: relation for relation in (*shipped, *given)}.values())
            version.write_relations(relations)
            with _timed(seconds, "matching"):
                tally, matches = write_matches(context, corpus, relations, version)
            _check_reading(tally, job)
            with _timed(seconds, "grouping"):
                facts = write_facts(context, relations, version, matches)
        manifest = {
            "inputs": [asdict(found) for found in corpus.inputs],
            "read": tally.to_json(),
            "matches": matches,
            "facts": {relation.name: facts[relation.name] for relation in relations},
            "taught": [relation.name for relation in given],
            "seconds": seconds,
        }
        version.write_manifest(manifest)
        if index:
            with _timed(seconds, "indexing"):
                index_version(version)
            version.write_manifest(manifest)
    return version.manifest()
