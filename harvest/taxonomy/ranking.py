"""How strongly a class goes with a term."""

import math

import orjson

from harvest.facts.names import name_key
from harvest.taxonomy.english import VAGUE, singular_keys

PERSON = "person"
VAGUE_CLASS = 0.05
EITHER, AS_NAME = 0.7, 0.1  # a mention that could be a noun or a name; one of the sort not asked about
OPENING = 100  # characters of a sentence
DEFINITION = 3.0  # what the opening of a term's own page counts for, against any other sentence
LARGE_CLASS = 20_000  # members


def weight_of(confidence: float, support: int) -> float:
    """What a fact counts for. Its further sentences count for less, as they often copy the first."""
    return confidence**2 * math.sqrt(support)


def association(name: str, size: int) -> float:
    """From 0 to 1. As in discounted mutual information, a class says less the more members it has, and one with very
    few is probably a turn of phrase. Words such as "thing" and "example" say next to nothing at any size."""
    size = max(size, 1)
    return (
        size
        / (size + 1.5)
        / (1 + math.log1p(size / LARGE_CLASS))
        * (VAGUE_CLASS if name in VAGUE and name != PERSON else 1)
    )


def trust(evidence: str, is_noun: bool) -> float:
    """What a fact counts for, by its first sentence. "A train is a vehicle", on the page about trains, counts most, and
    "Train is a band" says little about the noun."""
    item = orjson.loads(evidence)[0]
    before, mention = (
        item["sentence"][: item["subject_start"]],
        item["sentence"][item["subject_start"] : item["subject_end"]],
    )
    title, _, qualifier = (item["title"] or "").partition(" (")
    defines = (
        name_key(title) in singular_keys(name_key(mention)) and item["subject_start"] < item["object_start"] < OPENING
    )
    if mention.lower() in ("it", "he", "she") or (not before and mention[1:].islower()):
        use = AS_NAME if is_noun and qualifier else EITHER
    else:
        use = 1.0 if (mention.islower() or before in ("A ", "An ")) == is_noun else AS_NAME
    return use * (DEFINITION if defines else 1)
