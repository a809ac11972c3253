"""Matches to confirm when there is only a question: spans that the question's words join."""

import re
from dataclasses import replace

from harvest.learning.learner import Learned
from harvest.learning.sample import Sample
from harvest.learning.suffixes import ANY_ROUTE
from harvest.matching.slots import USUAL
from harvest.matching.spans import SpanMatcher
from harvest.relations.pattern import show_pattern
from harvest.relations.relation import STATUSES, Pattern, Relation

FLOOR = 0.002
PLAIN = {
    "bias": -4.5, "question": 3.5, "question.nearby": 1.0, "subject": 0.7, "answer": 0.7, "distance": -0.3,
    "route": -1.0, "subject.rivals": -0.3, "answer.rivals": -0.3,
}  # fmt: skip
# What a question's opening says of its answer, and what its form says of the order of the slots.
KINDS = {"who": ("PERSON", "ORG", "NAME"), "where": ("PLACE",), "when": ("DATE",), "how (much|many|long)": ("NUMBER",)}
FORWARD = {"order=subject_first": 1.0, "subject_first.last=by": -2.0, "answer_first.last=by": 1.0}
BACKWARD = {"order=answer_first": 1.0, "answer_first.last=by": -2.0, "subject_first.last=by": 1.0}
ORDERS = {
    r".*\b(does|did|do|is|was|are|were) (the )?<name> \w": FORWARD,
    r"(?!.*\b(is|was|are|were|does|did|do)\b).* <name>\W*$": BACKWARD,
    r".* of (the )?<name>\W*$": {"answer_first.last=of": 1.0, "subject_first.first='s": 1.0},
}


def first_guesses(blank: Relation, sample: Sample) -> Learned:
    question = blank.wordings[0].lower()
    weights = PLAIN | {f"{side}_span.{name}": w for side in ("subject", "answer") for name, w in USUAL.items()}
    for opening, kinds in KINDS.items():
        if re.match(opening, question):
            weights |= {"answer_span.bias": -1.4} | {f"answer_span.kind={kind}": 2.0 for kind in kinds}
    weights |= next((leanings for form, leanings in ORDERS.items() if re.match(form, question)), {})
    patterns = tuple(Pattern(show_pattern(terms), 0, origin="any") for terms in ANY_ROUTE)
    relation = replace(blank, patterns=patterns, weights=weights, statuses=STATUSES, floors={"pair": -3.5})
    return Learned(relation, SpanMatcher([relation], sample.lexicon).find(sample.analysis, sample.model, FLOOR)[1])
