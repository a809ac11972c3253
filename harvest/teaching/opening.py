"""Start or resume teaching: read the lesson, and read the corpus once for a sample."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from harvest.corpus import ReadOptions, Tally, find_inputs, plan_tasks, read_documents
from harvest.corpus.tally import check_reading
from harvest.errors import HarvestError
from harvest.learning.gathering import gather
from harvest.learning.learner import blank_relation, request_for, sample_for
from harvest.learning.options import LearningOptions
from harvest.matching.vocabulary import model_for
from harvest.relations.lesson import Lesson, Seed, read_lessons, relation_name
from harvest.relations.terms import read_terms, write_terms
from harvest.relations.verdicts import SUFFIX, latest
from harvest.relations.wordings import SUBJECT
from harvest.teaching.teacher import Teacher

FilePath = str | os.PathLike[str]
TASK_BYTES = 64 << 20
PASSAGES_PER_WORD = 300  # of the question, when there are no seeds to choose passages by
_ASKING = re.compile("who|whom|what|which|where|when|how|is|was|are|were|do|does|did|the")


def _name_in(question: str) -> str:
    """`What does <NAME> cause?` -> `cause`"""
    words = re.findall(r"\w+", question.replace(SUBJECT, " ").lower())
    return "_".join(word for word in words if not _ASKING.fullmatch(word)).removesuffix("_of")


def _lesson(seeds: FilePath | None, question: str | None, name: str | None) -> Lesson:
    if question is not None and question.count(SUBJECT) != 1:
        raise HarvestError(f'A question has {SUBJECT} once, where the subject goes: "What does {SUBJECT} cause?"')
    if seeds is None and question is None:
        raise HarvestError(f'Give seeds, or a question such as "What does {SUBJECT} cause?"')
    lessons = read_lessons([Path(seeds).expanduser()]) if seeds else [Lesson(_name_in(question or ""), ())]
    if len(lessons) > 1 and len(lessons := [lesson for lesson in lessons if lesson.name == name]) != 1:
        raise HarvestError(f"{seeds} holds the seeds of several relations, and a teacher learns one. Name its file.")
    wordings = dict.fromkeys([*([question] if question else []), *lessons[0].wordings])
    if not (chosen := relation_name(name or lessons[0].name)):
        raise HarvestError("Give the relation a name, such as founder.")
    return replace(lessons[0], name=chosen, wordings=tuple(wordings))


def _joined(given: Lesson, saved: Lesson) -> Lesson:
    """A seed that was given again replaces the saved one."""
    seeds = tuple({seed.subject: seed for seed in (*saved.seeds, *given.seeds)}.values())
    lists: dict[str, Any] = {
        name: tuple(dict.fromkeys(getattr(given, name) + getattr(saved, name)))
        for name in ("wordings", "backward", "patterns")
    }
    declared = {**saved.declared, **given.declared}
    return replace(given, seeds=seeds, verdicts=latest(given.verdicts + saved.verdicts), declared=declared, **lists)


def teach(
    corpus: FilePath | Sequence[FilePath],
    seeds: FilePath | None = None,
    *,
    question: str | None = None,
    name: str | None = None,
    terms: FilePath | None = None,
    reading: ReadOptions = ReadOptions(),  # noqa: B008 (it is frozen)
    keep_going: bool = False,
    resume: Path | None = None,
    options: LearningOptions = LearningOptions(),  # noqa: B008
) -> Teacher:
    """`seeds` is a seed file, or a folder that `Teacher.save` wrote.

    What was saved for the relation in the folder `resume` is added, if anything was.
    """
    lesson = _lesson(seeds or (None if question else resume), question, name)
    if resume and (resume / lesson.name / f"{lesson.name}{SUFFIX}").exists():
        lesson = _joined(lesson, *read_lessons([resume / lesson.name]))
    model = model_for(write_terms(read_terms(Path(terms))) if terms else None)
    paths = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    tasks, tally = plan_tasks(find_inputs([os.fspath(path) for path in paths], reading), reading, TASK_BYTES), Tally()
    request = request_for([lesson], options)
    asked = tuple(Seed(word, ()) for word in blank_relation(lesson, model).alike["question"])
    request = replace(
        request, seeds=request.seeds + asked, per_seed=request.per_seed if request.seeds else PASSAGES_PER_WORD
    )
    passages = gather(
        read_documents((piece for task in tasks for piece in task), reading, tally), request, model.lexicon
    )
    check_reading(tally, keep_going)
    return Teacher(lesson, sample_for([lesson], passages, model))
