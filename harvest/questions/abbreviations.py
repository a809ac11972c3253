"""What an abbreviation stands for, by the texts that define it."""

import re
from collections import defaultdict

from harvest.facts.names import name_key, term_key
from harvest.questions.findings import Asked, Finding
from harvest.questions.interpretation import Reading
from harvest.questions.plans import Plan
from harvest.questions.ranking import MOST_EVIDENCE, inferred_answer
from harvest.records import Abbreviation
from harvest.relations.relation import LEAST_ANSWER
from harvest.store.queries import Abbreviations

STANDS_FOR = "stand for"
_SHORT = "(?:abbreviation|acronym|initials|letters)"
_QUESTION = re.compile(
    rf"what (?:do|does|did) (?:the )?(?:{_SHORT} )?(.+) stands? for"
    rf"|what (?:do|does) the {_SHORT} (.+) mean"
    rf"|what is (.+) (?:short|an? {_SHORT}|the {_SHORT}) for"
)


def abbreviation_in(text: str) -> str | None:
    found = _QUESTION.fullmatch(text)
    return found[found.lastindex or 0] if found else None


def spells(short: str, text: str) -> bool:
    """Whether a longer text has the letters of the abbreviation in their order, the first at its start."""
    letters, key = name_key(short).replace(" ", ""), name_key(text)
    rest = iter(key)
    return key[:1] == letters[:1] and len(key) > 2 * len(letters) and all(letter in rest for letter in letters)


def long_forms(asked: Asked, short: str) -> Plan[Finding | None]:
    """The form that most documents define comes first. Rivals make each less surely the one meant."""
    [rows] = yield [Abbreviations(short_keys=[term_key(short)])]
    groups: dict[str, list[Abbreviation]] = defaultdict(list)
    for row in rows:
        groups[row.long_key].append(row)
    answers = []
    for group in sorted(groups.values(), key=len, reverse=True)[: asked.limit]:
        confidence = LEAST_ANSWER + (group[0].confidence - LEAST_ANSWER) * len(group) / len(rows)
        answers.append(inferred_answer(group[0].long, confidence, [row.evidence[0] for row in group[:MOST_EVIDENCE]]))
    return Finding(Reading(STANDS_FOR, short), answers) if answers else None
