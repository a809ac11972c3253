"""harvest.run, harvest.learn and harvest.teach. Each imports PySpark or Numba only if it needs them."""

import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from harvest.corpus import ReadOptions
from harvest.errors import HarvestError
from harvest.given.documents import Texts, is_spark_frame, named_paths
from harvest.given.relations import FilePath, Patterns, given_relations, given_terms
from harvest.given.seeds import Seeds, seed_files
from harvest.given.staging import staged_table, write_staged
from harvest.kb.folder import KnowledgeBase, fresh_name
from harvest.kb.inputs import STAGED
from harvest.kb.places import Place, remove_folder
from harvest.learning.options import LearningOptions
from harvest.python.opening import Harvested, open
from harvest.relations.lesson import read_lessons
from harvest.relations.relation import Relation, write_relations

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

    from harvest.teaching import Teacher

Corpus: TypeAlias = "FilePath | Sequence[FilePath] | Texts | DataFrame"


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="harvest-") as folder:
        yield Path(folder)


@contextmanager
def _as_files(corpus: Any, folder: Place, reading: ReadOptions) -> Iterator[tuple[list[str], ReadOptions]]:
    """The corpus as paths, and how to read them. What had to be written to `folder` is removed afterwards."""
    if (paths := named_paths(corpus)) is not None:
        yield paths, reading
        return
    write: Callable[[Place], None]
    if is_spark_frame(corpus):
        from harvest.spark.frames import stage_frame

        name, write = fresh_name(), partial(stage_frame, corpus, reading.text_field, reading.keep_fields)
    else:
        name, table = staged_table(corpus, reading.text_field, reading.keep_fields)
        write = partial(write_staged, table, name)
    try:
        (folder / name).mkdir(parents=True, exist_ok=True)
        write(folder / name)
        yield [str(folder / name)], replace(reading, format=None, text_field=None)
    finally:
        remove_folder(folder / name)


def _where(corpus: Any, master: str | None, conf: Mapping[str, str] | None) -> dict[str, Any]:
    """A job's fields that say which Spark it runs on: the caller's own, if there is one."""
    from harvest.spark.workers import running_session

    session = corpus.sparkSession if is_spark_frame(corpus) else running_session()
    if session and (master or conf):
        raise HarvestError("Harvest uses the Spark session that is running. Leave out master and conf, or stop it.")
    return {"session": session, "master": master, "conf": conf or {}}


def run(
    corpus: Corpus,
    out: FilePath,
    seeds: "Seeds | None" = None,
    patterns: Patterns = (),
    *,
    name: str | None = None,
    terms: FilePath | None = None,
    text_field: str | None = None,
    keep_fields: Sequence[str] = (),
    add: bool = False,
    triples: bool = False,
    concepts: bool = False,
    master: str | None = None,
    conf: Mapping[str, str] | None = None,
    format: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> Harvested:
    """Build a knowledge base in the folder `out`, as `harvest run` does, and open it.

    `corpus` is one or more paths, a list of texts or dicts, a pandas or Arrow table, or a Spark DataFrame.
    `seeds` is seed files, or `{relation: rows}`, or the rows of the one relation `name`; rows are pairs or a table.
    `patterns` adds relations that were taught before. The other arguments are the command's options, as are
    `keep_going`, `fresh`, `drop` and `to`. If a Spark session is running, the run uses it and leaves it as it was.
    """
    from harvest.spark import pipeline

    kb, relations = KnowledgeBase(os.fspath(out)), given_relations(patterns)
    if not (isinstance(kb.path, Path) or options.get("to")):
        raise HarvestError("A knowledge base in S3 is opened through a search server. Name one with to=URL.")
    extras = [extra for extra, is_wanted in (("concepts", concepts), ("triples", triples)) if is_wanted]
    job = pipeline.Job([], str(kb.path), relations=relations, add=add, extras=extras, **options)
    job = replace(job, terms=Path(terms) if terms else None, **_where(corpus, master, conf))
    if named_paths(corpus) is None:
        kb.create()
    with _scratch() as scratch:
        job = replace(job, seeds=seed_files(seeds, name, scratch))
        given = ReadOptions(format, text_field, encoding, tuple(keep_fields))
        with _as_files(corpus, kb.path / STAGED, given) as (paths, reading):
            pipeline.run(replace(job, corpus=paths, reading=reading))
    return open(job.to or out, kb=out)


def learn(
    corpus: Corpus,
    seeds: Seeds,
    out: FilePath | None = None,
    *,
    name: str | None = None,
    terms: FilePath | None = None,
    text_field: str | None = None,
    keep_going: bool = False,
    options: LearningOptions = LearningOptions(),  # noqa: B008 (it is frozen)
    master: str | None = None,
    conf: Mapping[str, str] | None = None,
) -> list[Relation]:
    """Learn relations from seeds, for the `patterns` of `run` and `extract`. They are also written to `out`, if given.

    `corpus` and `seeds` are as for `run`. Files are read on Spark; texts in memory are read where they are.
    """
    from harvest.spark import lessons
    from harvest.spark.frames import learn_from
    from harvest.spark.job import Job

    with _scratch() as scratch:
        job = Job(
            named_paths(corpus) or [],
            seeds=seed_files(seeds, name, scratch),
            terms=Path(terms) if terms else None,
            reading=ReadOptions(text_field=text_field),
            learning=options,
            keep_going=keep_going,
            **_where(corpus, master, conf),
        )
        if not job.seeds:
            raise HarvestError("There are no seeds to learn from.")
        if job.corpus:
            relations = lessons.learn(job)
        else:
            learned = learn_from(corpus, read_lessons(job.seeds), options, text_field, given_terms(terms))
            relations = lessons.with_patterns(learned, job)
    if out:
        write_relations(relations, Path(out).expanduser())
    return relations


def check_seeds(
    corpus: "FilePath | Sequence[FilePath] | Texts",
    seeds: Seeds,
    *,
    name: str | None = None,
    terms: FilePath | None = None,
    text_field: str | None = None,
) -> dict[str, list[dict[str, Any]]]:
    """For each relation, its seeds, with the number of `lines` that state each or else the `finding` why none does."""
    from harvest.spark import lessons
    from harvest.spark.job import Job

    with _scratch() as scratch, _as_files(corpus, scratch / STAGED, ReadOptions(text_field=text_field)) as given:
        job = Job(given[0], seeds=seed_files(seeds, name, scratch), reading=given[1], **_where(corpus, None, None))
        return lessons.check_seeds(replace(job, terms=Path(terms) if terms else None))


def teach(
    corpus: "FilePath | Sequence[FilePath] | Texts",
    seeds: "Seeds | None" = None,
    *,
    question: str | None = None,
    name: str | None = None,
    terms: FilePath | None = None,
    text_field: str | None = None,
    keep_going: bool = False,
) -> "Teacher":
    """Start to teach one relation, from seeds or from a question such as "Who leads <NAME>?". It needs no Spark.

    Ask the teacher for its `doubts`, `label` each, watch its `estimate`, and then `save` it or pass it as `patterns`.
    `seeds` may also be a folder that `save` wrote, to go on where that left off.
    """
    from harvest import teaching

    if is_spark_frame(corpus):
        raise HarvestError("Teaching works on a sample in memory. Pass frame.limit(100_000).toPandas().")
    with _scratch() as scratch, _as_files(corpus, scratch / STAGED, ReadOptions(text_field=text_field)) as given:
        files = seed_files(seeds, name, scratch)
        if len(files) > 1:
            raise HarvestError(f"A teacher learns one relation, and these seeds are of {len(files)}.")
        options: dict[str, Any] = {"question": question, "name": name, "terms": terms, "keep_going": keep_going}
        return teaching.teach(given[0], files[0] if files else None, reading=given[1], **options)
