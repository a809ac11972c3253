"""Whether a sentence uses a word as a common noun or as a name."""

from harvest.facts.forms import singular_keys
from harvest.facts.names import name_key
from harvest.records import Evidence

EITHER, AS_NAME = 0.7, 0.1  # a mention that could be a noun or a name; one of the sort not asked about
OPENING = 100  # characters of a sentence
DEFINITION = 3.0  # what the opening of a term's own page counts for, against any other sentence


def trust(item: Evidence, is_noun: bool) -> float:
    """What a fact counts for, by its first sentence. "A train is a vehicle", on the page about trains, counts most, and
    "Train is a band" says little about the noun."""
    before, mention = (
        item["sentence"][: item["subject_start"]],
        item["sentence"][item["subject_start"] : item["subject_end"]],
    )
    title, _, qualifier = (item["title"] or "").partition(" (")
    opens = bool(title) and item["subject_start"] < item["object_start"] < OPENING
    defines = opens and name_key(title) in singular_keys(name_key(mention))
    if mention.lower() in ("it", "he", "she") or (not before and mention[1:].islower()):
        use = AS_NAME if is_noun and qualifier else EITHER
    else:
        use = 1.0 if (mention.islower() or before in ("A ", "An ")) == is_noun else AS_NAME
    return use * (DEFINITION if defines else 1)
