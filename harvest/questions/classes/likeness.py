"""The class that a term's own words suggest, for where no sentence gives a good one."""

from collections import Counter
from collections.abc import Sequence

from harvest.facts.forms import FUNCTION, VAGUE, singular_keys
from harvest.facts.names import name_key
from harvest.questions.classes.chains import Chain
from harvest.questions.entities import PERSON
from harvest.questions.plans import Plan
from harvest.records import Entity
from harvest.store.queries import Classes, Entities
from harvest.text.words import word_meanings

MOST_ALIKE, LONGEST_NAME = 12, 4  # entities; words in a person's name
LEAST_MEMBERS, MANY_MEMBERS = 2, 10  # of a class that is a word of the term; that only ends one
LEAST_SHARE, SHORTEST_PART = 0.5, 3
BY_HEAD, BY_ENDING, BY_KIND = 0.45, 0.4, 0.3  # under what an answer needs
_ENDINGS = word_meanings(__package__, "endings.txt")["endings"]
_USUAL = {PERSON: (PERSON,), "place": ("city", "town", "place"), "org": ("company", "organization")}  # for a kind


def _share_of_people(key: str) -> Plan[float]:
    """Of the entities that have the name's first word as theirs, or its last as a surname."""
    first, last = key.partition(" ")[0], key.rpartition(" ")[2]
    forenamed, surnamed = yield [Entities(starting=first + " ", limit=MOST_ALIKE), Entities(names=[last], limit=3)]
    kinds = Counter(each.kind for each in (*forenamed, *surnamed) if " " in each.key)
    return kinds[PERSON] / (kinds.total() + 0.5)


def _heads(words: Sequence[str], is_noun: bool) -> dict[str, int]:
    """The words that may name the term's class, the likeliest first, each with the members that it must have."""
    if not is_noun:
        return {key: LEAST_MEMBERS for word in reversed(words) for key in singular_keys(word)}
    if len(words) > 1:
        return {words[-1]: 0}
    # A head may end a word, too: a stationmaster is a master.
    return {words[0][at:]: MANY_MEMBERS for at in range(SHORTEST_PART, len(words[0]) - SHORTEST_PART)}


def _by_ending(term: str) -> list[Chain]:
    """A "flautist" is likely a person, and "gastritis" a disease."""
    word = term.rpartition(" ")[2]
    endings = (word[at:] for at in range(SHORTEST_PART, len(word)))
    name = next(filter(None, map(_ENDINGS.get, endings)), None) if word.islower() else None
    return [Chain((term, name), BY_ENDING, 2 * BY_ENDING, inferred=True)] if name else []


def suggested(term: str, entity: Entity | None) -> Plan[list[Chain]]:
    """ "Orrin Glacier" is likely a glacier, "Hurricane Ida" a hurricane, and "Ida Holm" a person as other Idas are."""
    key, typed = name_key(term), term.split()
    words = [word for word in key.partition(" of ")[0].split() if word not in FUNCTION and not word.isdigit()]
    if not words:
        return []
    candidates = _heads(words, typed[-1].islower())
    [classes] = yield [Classes(names=list(candidates))]
    sizes = Counter({row.name: row.members for row in classes})
    heads = [word for word, least in candidates.items() if sizes[word] >= least and word != key and word not in VAGUE]
    chains = [
        Chain((term, head), BY_HEAD, 3 * BY_HEAD / place, inferred=True) for place, head in enumerate(heads[:2], 1)
    ]
    is_name = 1 < len(typed) <= LONGEST_NAME and typed[0][0].isupper() and typed[-1][0].isupper()
    if is_name and (share := (yield from _share_of_people(key))) >= LEAST_SHARE:
        chains.append(Chain((term, PERSON), share * BY_HEAD, 3 * share, inferred=True))
    usual = _USUAL.get(entity.kind, ()) if entity and not term.islower() else ()
    chains += [Chain((term, name), BY_KIND, BY_KIND / (2 + place), inferred=True) for place, name in enumerate(usual)]
    return chains + _by_ending(term)
