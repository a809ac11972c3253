"""Learn relations from the seeds of a job, and say why some gave no pattern."""

import logging
from collections.abc import Sequence
from typing import Any

from harvest.errors import HarvestError
from harvest.kb.places import S3Path, place
from harvest.relations.lesson import Lesson, read_lessons
from harvest.relations.relation import Relation, write_relations
from harvest.spark.corpus import Corpus
from harvest.spark.job import Job
from harvest.spark.workers import Spark

log = logging.getLogger(__name__)


def learn_lessons(
    spark: Spark, corpus: Corpus, lessons: Sequence[Lesson], job: Job, terms: bytes | None
) -> list[Relation]:
    from harvest.spark.learn import learn_relations

    if not corpus.inputs:
        raise HarvestError("There is no text to learn from: every input of the knowledge base has been deleted.")
    return learn_relations(spark, corpus, lessons, job.learning, job.keep_going, terms=terms)


def with_patterns(relations: Sequence[Relation], job: Job) -> list[Relation]:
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
    lessons, corpus, terms = read_lessons(job.seeds), job.find_corpus(), job.stored_terms()
    with job.spark(is_small=len(corpus.tasks) < 2) as spark:
        from harvest.spark.learn import find_seeds

        return find_seeds(spark, corpus, lessons, job.keep_going, terms=terms)


def learn(job: Job) -> list[Relation]:
    """Learn from the job's seeds. If it has an `out`, write a folder of patterns there for each relation."""
    if isinstance(out := place(job.out) if job.out else None, S3Path):
        raise HarvestError("Patterns are written to a folder on disk. `harvest run --seeds` keeps them in S3 too.")
    lessons, corpus, terms = read_lessons(job.seeds), job.find_corpus(), job.stored_terms()
    with job.spark(is_small=len(corpus.tasks) < 2) as spark:
        relations = with_patterns(learn_lessons(spark, corpus, lessons, job, terms), job)
    if out:
        write_relations(relations, out)
    return relations
