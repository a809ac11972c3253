"""A relation's question, turned into statements: a few dozen seeds may never use its very words."""

import re
from collections.abc import Callable

from harvest.learning.suffixes import Terms
from harvest.relations.pattern import ANSWER_SLOT, SUBJECT_SLOT, Term, parse_pattern

# A form of question, and the statements that answer it, with S for the subject, A for the answer and W for its word.
_FORMS = {
    r"(?:who|what) (?:is|was|are|were) (?:the |a |an )?(?:\w+ )?(\w+) of <name>|.*<name>'s (\w+)": (
        "A is NP:W of S",
        "A , NP:W of S",
        "S 's NP:W A",
        "S 's NP:W , A",
        "S 's NP:W is A",
    ),
    r"(?:who|what|which)(?: \w+)? (?:does|did|do) <name> (\w+(?: \w+)?)": ("S W A",),
    r"where (?:is|was|does|did) <name> (\w+)": ("S W in A",),
    r"(?:who|what \w+|which \w+) (\w+(?:ed|s)) <name>": ("A W S", "S W by A"),
}


def restatements(wording: str, subject: str, answer: str, spelling: Callable[[str], str]) -> list[Terms]:
    """`Who founded <NAME>?` -> `<ANSWER> founded <NAME>`, `<NAME> founded by <ANSWER>`, with slots of these kinds."""
    slots = {"S": str(Term(subject, slot=SUBJECT_SLOT)), "A": str(Term(answer, slot=ANSWER_SLOT))}
    for form, statements in _FORMS.items():
        found = re.fullmatch(form, wording.lower().rstrip("?").replace("the <name>", "<name>"))
        words = found[found.lastindex or 0].split() if found else []
        if words and not {"is", "was", "does", "the"} & set(words):
            spelt = " ".join(map(spelling, words))
            texts = (" ".join(slots.get(term, term.replace("W", spelt)) for term in s.split()) for s in statements)
            return list(map(parse_pattern, texts))
    return []
