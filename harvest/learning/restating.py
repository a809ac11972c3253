"""A relation's question, turned into statements: a few dozen seeds may never use its very words."""

import re
from collections.abc import Sequence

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


def restatements(wordings: Sequence[str], subject: str, answer: str) -> list[Terms]:
    """`Who founded <NAME>?` -> `<ANSWER> founded <NAME>`, `<NAME> founded by <ANSWER>`, with slots of these kinds."""
    slots = {"S": str(Term(subject, slot=SUBJECT_SLOT)), "A": str(Term(answer, slot=ANSWER_SLOT))}
    patterns = []
    for wording in wordings:
        for form, statements in _FORMS.items():
            found = re.fullmatch(form, wording.lower().rstrip("?").replace("the <name>", "<name>"))
            if (
                found
                and (word := found[found.lastindex or 0]) not in ("is", "was", "does")
                and "the" not in word.split()
            ):
                for statement in statements:
                    patterns.append(" ".join(slots.get(term, term.replace("W", word)) for term in statement.split()))
    return [parse_pattern(pattern) for pattern in dict.fromkeys(patterns)]
