"""More ways to ask for a taught relation, and in the other direction, from the wordings of its seeds."""

import re
from collections.abc import Iterator

from harvest.facts.forms import PREPOSITIONS
from harvest.questions.wordings import as_question
from harvest.relations.relation import Relation

_PARTS = {
    "WH": r"(?:what|which|who|whom|where|when|how)(?: [\w-]+){0,2}?",
    "IS": "(?:is|was|are|were)",
    "VERB": r"(?!(?:is|was|are|were|the) )([\w-]+)",
    "LINK": f"({'|'.join(PREPOSITIONS)})",
    "NOUN": r"([\w-]+(?: [\w-]+){0,2})",
}
_ADVERBS = ("where", "when")  # if the seeds ask so, "Where is the seat of X?" does too
_OF_A_NOUN = (
    "(ASKING) is (name of|) {0} of <NAME>",
    "(ASKING) is (name of|) <NAME>'s {0}",
    "whose {0} is <ANSWER>",
    "(what|who) CLASS is <ANSWER> (a|an|) {0} of",
    "(what|who) CLASS (has|had|have) <ANSWER> as (a|an|its|his|her|their|) {0}",
)
_WITH_SUBJECT_FIRST = (
    "(what|who) CLASS (does|can) <NAME> {0}",
    "(what|who) CLASS is {0} by <NAME>",
    "(what|who) CLASS (can|) {0} <ANSWER>",
    "(what|who) is <ANSWER> {0} by",
)
_WITH_SUBJECT_LAST = tuple(
    wording.replace("<NAME>", "<>").replace("<ANSWER>", "<NAME>").replace("<>", "<ANSWER>")
    for wording in _WITH_SUBJECT_FIRST
)
# The first shape that a wording has, and the wordings that follow from it.
_SHAPES = {
    "WH IS (?:the|an?) NOUN of <name>": _OF_A_NOUN,
    "WH IS <name>'s NOUN": _OF_A_NOUN,
    "WH (?:does|did|do|can) <name> VERB": _WITH_SUBJECT_FIRST,
    "WH (?:does|did|do|can) <name> VERB LINK": (
        "(what|who) CLASS does <NAME> {0} {1}",
        "(what|who) CLASS {0} {1} <ANSWER>",
    ),
    "WH IS <name> VERB by": _WITH_SUBJECT_LAST,
    "WH IS <name> VERB LINK": ("(what|who) CLASS is {0} {1} <ANSWER>",),
    "WH IS <name> VERB": ("(what|who) CLASS is {0} (in|at|on) <ANSWER>",),
    "WH IS VERB by <name>": _WITH_SUBJECT_FIRST,
    "WH IS VERB LINK <name>": ("(what|who) CLASS is <ANSWER> {0} {1}",),
    "WH VERB LINK <name>": ("(what|who) CLASS does <ANSWER> {0} {1}",),
    "WH VERB <name>": (
        *_WITH_SUBJECT_LAST,
        "(what|who) CLASS (is|) {0} (in|at|on) <ANSWER>",
        "(in|at|on) what CLASS (is|does) <NAME> {0}",
        "what CLASS (is|does) <NAME> {0} (in|at|on)",
    ),
}
_COMPILED = {
    re.compile(re.sub(r"[A-Z]+", lambda part: _PARTS[part[0]], shape)): made for shape, made in _SHAPES.items()
}


def _from_name(words: str) -> str:
    """The question that a relation's name suggests: "causes", "work for", "acquired by"."""
    return f"what {'is' if words.split()[0].endswith('ed') else 'does'} <name> {words}"


def _turned(question: str) -> Iterator[str]:
    for shape, wordings in _COMPILED.items():
        if found := shape.fullmatch(question):
            yield from (wording.format(*found.groups()) for wording in wordings)
            return


def further_wordings(relation: Relation) -> list[str]:
    """ "What does <NAME> cause?" gives "what causes <ANSWER>", and "what is caused by <NAME>" among others."""
    words = " ".join(re.findall(r"[^\W_]+", relation.name.lower())) or "answer"
    questions = filter(None, map(as_question, relation.wordings))
    asked = [re.sub(r"\b(?:the|an?) <name>", "<name>", question.lower().rstrip("?")) for question in questions]
    as_noun = f"what is the {words} of <name>"
    if asked in ([], [as_noun]) and (words.endswith("s") or words.split()[-1] in PREPOSITIONS):
        asked.append(_from_name(words))
    # "The causes of X" are not what X causes.
    if not any(question.endswith(f"<name> {words[:end]}") for question in asked for end in (-1, -2)):
        asked.append(as_noun)
    asking = "|".join(
        dict.fromkeys(("what", "who", *(word for word in _ADVERBS for each in asked if each.startswith(word))))
    )
    return list(dict.fromkeys(made.replace("ASKING", asking) for question in asked for made in _turned(question)))
