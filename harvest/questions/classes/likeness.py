"""The class that a term's own words suggest, for where no sentence gives one."""

from collections import Counter

from harvest.facts.forms import FUNCTION, VAGUE
from harvest.facts.names import name_key
from harvest.questions.classes.chains import Chain
from harvest.questions.entities import PERSON
from harvest.questions.plans import Plan
from harvest.store.queries import Classes, Entities

MOST_ALIKE, LONGEST_NAME = 12, 4  # entities; words in a person's name
LEAST_MEMBERS, MANY_MEMBERS = 2, 10  # of a class that is a word of the term; that only ends one
LEAST_SHARE, SHORTEST_PART = 0.5, 3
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
    words = [word for word in key.partition(" of ")[0].split() if word not in FUNCTION]
    if not words:
        return []
    # A common noun has its head at its end, also within a word: a stationmaster is a master.
    endings = [words[-1][at:] for at in (0, *range(SHORTEST_PART, len(words[-1]) - SHORTEST_PART))]
    candidates = [word for word in (endings if term.islower() else words[::-1]) if word != key and word not in VAGUE]
    [classes] = yield [Classes(names=candidates)]
    sizes = {row.name: row.members for row in classes}
    heads = [word for word in candidates if sizes.get(word, 0) >= (LEAST_MEMBERS if word in words else MANY_MEMBERS)]
    chains = [Chain((term, head), BY_HEAD, BY_HEAD / place, inferred=True) for place, head in enumerate(heads, 1)]
    typed = term.split()
    is_name = 1 < len(typed) <= LONGEST_NAME and typed[0][0].isupper() and typed[-1][0].isupper()
    if is_name and (share := (yield from _share_of_people(key))) >= LEAST_SHARE:
        chains.append(Chain((term, PERSON), share * BY_HEAD, share, inferred=True))
    return chains
