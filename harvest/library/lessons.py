"""Bring a shipped relation up to date with its NAME.toml."""

from dataclasses import replace

from harvest.relations.lesson import Lesson
from harvest.relations.relation import Pattern, Relation

UNTRIED = 0.5  # the precision of a written pattern; its weights say what it is worth


def as_declared(relation: Relation, lesson: Lesson) -> Relation:
    """The relation's mined patterns, with the lesson's wordings, declarations and written patterns."""
    mined = [pattern for pattern in relation.patterns if pattern.origin != "written" or pattern.text in lesson.patterns]
    written = [Pattern(text, UNTRIED) for text in lesson.patterns if text not in {pattern.text for pattern in mined}]
    settings = {"wordings": lesson.wordings, "backward": lesson.backward, "many_answers": lesson.many_answers}
    return replace(relation, patterns=(*mined, *written), **settings, **lesson.declared)
