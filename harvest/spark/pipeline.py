"""The stages of a run in their order, as the command and the `spark-submit` applications run them."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from pathlib import Path
from typing import Any

from harvest.corpus import Tally
from harvest.corrections.notation import NOTE, Correction, keep_pins, parse_corrections
from harvest.corrections.patterns import correct_relations
from harvest.corrections.sieve import Sieve
from harvest.corrections.taught import erase_relation, erase_terms
from harvest.corrections.traces import without_traces
from harvest.errors import HarvestError
from harvest.gate.following import Map, follow
from harvest.gate.pinning import pin_rejections
from harvest.kb.extras import TRIPLES
from harvest.kb.folder import KnowledgeBase
from harvest.kb.memory import Memory, recall
from harvest.kb.notes import Notes
from harvest.kb.places import remove_folder
from harvest.kb.receipts import fingerprint, keep_learned, recall_learned, recipe_of, take_over
from harvest.kb.tables import index_version
from harvest.kb.version import DamagedVersion, Version
from harvest.relations.lesson import Lesson, read_lessons
from harvest.relations.relation import Relation, shipped_relations
from harvest.spark.corpus import Corpus, check_reading
from harvest.spark.erasing import erase, forgotten_by
from harvest.spark.job import Job as Job
from harvest.spark.keeping import keep_gone
from harvest.spark.lessons import check_seeds as check_seeds
from harvest.spark.lessons import learn as learn
from harvest.spark.lessons import learn_lessons, with_patterns
from harvest.spark.progress import announce
from harvest.spark.workers import Spark, run_tasks

log = logging.getLogger(__name__)


def _plan(job: Job, kb: KnowledgeBase) -> Memory:
    """What the knowledge base remembers, less what the job drops, and with what it gives."""
    recalled = recall(kb, may_start_over=job.fresh and not job.add)
    memory = reduce(Memory.without, dict.fromkeys(job.drop), recalled).with_relations(job.all_relations())
    inputs = memory.inputs.after(job.corpus, job.reading, job.add, kb.path)
    if left_out := memory.inputs.left_out_of(inputs):
        log.warning("%s files of %s are not in this corpus, so their facts go. --add keeps them.", left_out, kb.path)
    extras, terms = sorted({*memory.extras, *job.extras}), job.stored_terms() or memory.terms
    return replace(memory, inputs=inputs, extras=extras, terms=terms)


def _corrections(kb: KnowledgeBase) -> list[Correction]:
    """A file that was lost is not taken for an undo of all its lines."""
    text, applied = Notes(kb.path).read(NOTE), 0
    with suppress(DamagedVersion):
        applied = sum(len(version.manifest().get("corrections", ())) for version in kb.published()[:1])
    if text is None and applied:
        raise HarvestError(
            f"{kb.path / NOTE} is missing, and a run would bring back what its {applied:,} corrections hid. "
            "Put it back, or make an empty one to undo them all."
        )
    return parse_corrections(text)


@dataclass
class _Run:
    """One run, from the moment that it has a version to fill."""

    job: Job
    kb: KnowledgeBase
    version: Version
    memory: Memory
    corrections: Sequence[Correction]
    seconds: dict[str, float] = field(default_factory=dict)

    @cached_property
    def corpus(self) -> Corpus:
        present = [file for file in self.memory.inputs.files if not file.is_gone]
        return Corpus(list(present), self.job.reading, self.job.task_bytes)

    @property
    def is_small(self) -> bool:
        return sum(file.size for file in self.memory.inputs.files) <= self.job.task_bytes and len(self.corpus.tasks) < 2

    @cached_property
    def earlier(self) -> list[Version]:
        return [] if self.job.fresh else [other for other in self.kb.versions() if other != self.version]

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        announce(stage)
        start = time.monotonic()
        yield
        self.seconds[stage] = round(time.monotonic() - start, 1)

    @cached_property
    def forgetting(self) -> Sieve:
        return Sieve(list(forgotten_by(self.corrections).values()), ())

    def cleared(self, taught: Sequence[Relation]) -> list[Relation]:
        return [erase_relation(relation, self.forgetting) for relation in taught]

    def clear_memory(self) -> None:
        terms = self.memory.terms
        if terms and forgotten_by(self.corrections):
            terms, pinned = erase_terms(terms, self.corrections)
            self.corrections = keep_pins(Notes(self.kb.path).change, self.corrections, pinned)
        self.memory = replace(self.memory, taught=self.cleared(self.memory.taught), terms=terms)

    def learn(self, spark: Spark, lessons: Sequence[Lesson]) -> list[Relation]:
        terms, lessons = self.memory.terms, list(map(self.forgetting.lesson, lessons))
        key = fingerprint(lessons, self.job.learning, self.corpus.inputs, terms, sorted(forgotten_by(self.corrections)))
        learned = recall_learned(self.earlier, key) or learn_lessons(spark, self.corpus, lessons, self.job, terms)
        keep_learned(self.version, key, self.cleared(learned))
        # Read back, so that a first run and a resumed one apply the very same numbers.
        return with_patterns(recall_learned([self.version], key) or [], self.job)

    def match(self, spark: Spark, relations: Sequence[Relation]) -> dict[str, Any]:
        """Read what no earlier run has read with these patterns. Gives the manifest's account of it."""
        from harvest.spark.matching import write_matches

        files, terms, triples = self.memory.inputs.files, self.memory.terms, TRIPLES in self.memory.extras
        recipe = recipe_of(relations, self.job.task_bytes, terms, triples)
        receipts = take_over(self.earlier, self.version, recipe, self.corpus.inputs, forgotten_by(self.corrections))
        left = replace(self.corpus, done={piece for receipt in receipts for piece in receipt.pieces})
        tally, matches = Tally(), 0
        if left.tasks:
            tally, matches = write_matches(spark, left, relations, self.version, recipe, terms=terms, triples=triples)
        if gone := [file for file in files if file.is_gone]:
            receipts += keep_gone(spark, self.kb.current(), self.version, gone, [r.name for r in relations])
        for receipt in receipts:
            tally.merge(receipt.tally)
        check_reading(tally, self.job.keep_going)
        return {
            "reused": len(files) - len({piece.file for task in left.tasks for piece in task}),
            "read": tally.to_json(),
            "matches": matches
            + sum(receipt.matches for receipt in receipts)
            - erase(spark, self.version, self.corrections),
        }

    def pinned(self, corrections: Sequence[Correction], run: Map) -> Sequence[Correction]:
        """Carry what corrections meant in the current version over to this one."""
        change = Notes(self.kb.path).change
        for old in self.kb.published()[:1]:
            with suppress(DamagedVersion):  # then the lines stay as they are
                corrections = keep_pins(change, corrections, pin_rejections(old, corrections, run))
                corrections = keep_pins(change, corrections, follow(old, self.version, corrections, run))
        return corrections

    def pin_latecomers(self) -> None:
        """The corrections that were made on the current version while this one was being built."""
        with suppress(HarvestError):  # a mistake in the file must not cost the whole run
            now = parse_corrections(Notes(self.kb.path).read(NOTE))
            self.pinned([line for line in now if line not in self.corrections], map)

    def clear_folder(self) -> None:
        """Of forgotten people, outside its versions."""
        if self.forgetting:
            notes = Notes(self.kb.path)
            self.forgetting.clear_notes(notes.names(), notes.change)
            for folder in self.memory.inputs.left_behind_in(self.kb.path):
                remove_folder(folder)

    def harvest(self, spark: Spark, lessons: Sequence[Lesson]) -> dict[str, Any]:
        """Fill the version, except for its index. Gives its manifest."""
        from harvest.spark.knowledge import build_knowledge

        self.clear_memory()
        version, memory = self.version, self.memory
        if lessons:
            with self.timed("learning"):
                memory = memory.with_relations(self.learn(spark, lessons))
        shipped = (without_traces(relation, self.forgetting) for relation in shipped_relations())
        by_name = {relation.name: relation for relation in (*shipped, *memory.taught)}
        relations = correct_relations((by_name[name] for name in sorted(by_name)), self.corrections)
        version.write_relations(relations)
        manifest = memory.write(version)
        with self.timed("matching"):
            manifest |= self.match(spark, relations)
            self.corrections = self.pinned(self.corrections, partial(run_tasks, spark, "Following corrections"))
        self.clear_folder()
        sieve = Sieve(self.corrections, relations)
        manifest["corrections"] = {line.id: line.key for line in self.corrections}
        manifest["forgotten"] = sorted(forgotten_by(self.corrections))
        manifest["basis"] = fingerprint(recipe_of(relations), sieve.key, memory.extras)
        base = next((old for old in self.kb.published()[:1] if self.may_build_on(old, manifest["basis"])), None)
        manifest |= build_knowledge(spark, self.corpus, version, base, relations, memory.extras, sieve, self.timed)
        return manifest | {"seconds": self.seconds}

    def may_build_on(self, old: Version, basis: str) -> bool:
        """Whether a version is whole, and was grouped with the same relations and corrections."""
        return not self.job.fresh and old.manifest().get("basis") == basis and not old.faults()


def run(job: Job, index: bool = True) -> dict[str, Any]:
    """Learn from any seeds, harvest with all patterns, and publish a new version. Gives its manifest.

    Without `index`, or with a search server to load, an index is built only if the knowledge base has one now.
    """
    if not job.out:
        raise HarvestError("A run needs a folder for its knowledge base.")
    kb, lessons = KnowledgeBase(job.out), read_lessons(job.seeds)
    started_from, memory = kb.published()[:1] if kb.exists() else [], _plan(job, kb)
    if job.to:
        from harvest.spark.load import destination, load_version
        from harvest.store.search_notes import share_corrections

        address = destination(job.to)
    with ExitStack() as stack:
        with kb.new_version() as version:
            if kb.published()[:1] != started_from:  # another run has ended since
                memory = _plan(job, kb)
            if job.to:
                share_corrections(address, Notes(kb.path), memory.origin)
            this = _Run(job, kb, version, memory, _corrections(kb))
            spark = stack.enter_context(job.spark(kb.spark_log, is_small=this.is_small))
            version.write_manifest(manifest := this.harvest(spark, lessons))
            was_indexed = any(current.has_index for current in kb.published()[:1])
            if isinstance(kb.path, Path) and (was_indexed or (index and not job.to)):
                if not job.to:
                    stack.close()
                with this.timed("indexing"):
                    index_version(version)
                version.write_manifest(manifest)
            this.pin_latecomers()
        if job.to:
            announce("loading")
            load_version(spark, kb, version, address)
    return version.manifest()
