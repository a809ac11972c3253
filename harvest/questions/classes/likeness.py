"""The class that a term's own words suggest, for where no sentence gives one."""

from collections import Counter

from harvest.facts.forms import FUNCTION, VAGUE
from harvest.facts.names import name_key
from harvest.questions.classes.chains import Chain
from harvest.questions.entities import PERSON
from harvest.questions.plans import Plan
from harvest.store.queries import Classes, Entities

MOST_ALIKE, LONGEST_NAME = 12, 4  # entities; words in a person's name
LEAST_MEMBERS, LEAST_SHARE = 3, 0.5
BY_HEAD = 0.45  # under what an answer needs


def _share_of_people(key: str) -> Plan[float]:
    """Of the entities that have the name's first word as theirs, or its last as a surname."""
    first, last = key.partition(" ")[0], key.rpartition(" ")[2]
    forenamed, surnamed = yield [Entities(starting=first + " ", limit=MOST_ALIKE), Entities(names=[last], limit=3)]
    kinds = Counter(each.kind for each in (*forenamed, *surnamed) if " " in each.key)
    return kinds[PERSON] / (kinds.total() + 0.5)


def suggested(term: str) -> Plan[list[Chain]]:
    """ "Orrin Glacier" is likely a glacier, "Hurricane Ida" a hurricane, and "Ida Holm" a person as other Idas are."""
    key = name_key(term)
    words = [word for word in key.partition(" of ")[0].split() if word not in FUNCTION | VAGUE]
    if " " not in key or not words:
        return []
    [classes] = yield [Classes(names=words)]
    sizes = {row.name: row.members for row in classes}
    heads = [word for word in reversed(words[-1:] if term.islower() else words) if sizes.get(word, 0) >= LEAST_MEMBERS]
    chains = [Chain((term, head), BY_HEAD, BY_HEAD / place, inferred=True) for place, head in enumerate(heads, 1)]
    is_name = (
        all(word[0].isupper() for word in term.split()[:: len(term.split()) - 1 or 1]) and key.count(" ") < LONGEST_NAME
    )
    if is_name and (share := (yield from _share_of_people(key))) >= LEAST_SHARE:
        chains.append(Chain((term, PERSON), share * BY_HEAD, share, inferred=True))
    return chains
