"""Pages: documents that are about one named thing. What they say of it is what mentions elsewhere are compared with."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import (
    Column,
    among,
    codes,
    combined,
    each_distinct,
    first_given,
    lists_of,
    mask,
    short_hashes,
    values,
    whole,
    with_columns,
)
from harvest.facts.cues import LOW, cues_of, held
from harvest.facts.dates import iso_date, year_of
from harvest.facts.entities import SURE_ALIAS, further_names, name_lists, shorter_names, with_trait
from harvest.facts.forms import FUNCTION, VAGUE
from harvest.facts.names import PARTICLES, is_peer
from harvest.facts.nouns import denoted
from harvest.facts.redirects import REDIRECT
from harvest.relations.relation import LEAST_ANSWER, THRESHOLD, Relation
from harvest.text import notation as n
from harvest.text.model import Lexicon

# `sentence` is the row of its first match, and in a source that sentence's number. `address` is its URL's hash, or 0.
# `sort` is the kind of chunk that its description denotes. `born` and `died` are years, or 0. `heads` are those of its
# opening descriptions, `names` the keys of its fuller and shorter names, and `aliases` those of other names.
PAGES = pa.schema(
    dict.fromkeys(("subject", "qualifier", "key"), pa.string())
    | dict.fromkeys(("document_hash", "site", "address"), pa.uint32())
    | {"has_title": pa.bool_(), "sentence": pa.int64(), "sort": pa.int8(), "born": pa.int32(), "died": pa.int32()}
    | dict.fromkeys(("heads", "names", "aliases"), pa.list_(pa.string()))
    | {"cues": pa.list_(pa.uint32())}
)
MOST_CUES = 200
LONGER_THAN_A_NAME = 5  # words that a title may have beyond its topic's name
_READ = ["relation", "subject", "subject_kind", "mention", "way", "pattern", "position", "confidence"]
_READ += ["object", "object_key", "object_kind", "phrase", "head"]
_NAMING = ("lead", "title", "itself")
_IN_NAMES = FUNCTION | PARTICLES


def _is_headline(title: str, name: str, kind: str) -> bool:
    """ "Reed wins in Ohio" only speaks of Tom Reed. "Tom Reed, 2nd Earl of Lyme" and "Song dynasty" are names."""
    words, named = title.split(), name.lower().split()
    said = [word for word in words if word.islower() and word.isalpha() and word not in _IN_NAMES and word not in named]
    is_long = len(words) - len(named) >= LONGER_THAN_A_NAME
    return not is_peer(title) and (is_long or (kind == "person" and bool(said) and len(words) > 2))


def without_headlines(matches: pa.Table) -> pa.Table:
    """What is said of a headline's topic is said of the name in the text, and the document is not that name's page."""
    is_long = pc.count_substring(matches["subject"], " ").to_numpy() > 1
    titled = np.flatnonzero(is_long & mask(matches["qualifier"].is_valid()) & mask(matches["title"].is_valid()))
    topics = matches.select(["document", "subject", "mention", "subject_kind", "way"]).take(titled)
    documents = codes(topics["document"])
    sizes = among(topics["way"], (*_NAMING, "surname")) * pc.binary_length(topics["mention"]).to_numpy()
    order = np.lexsort((-sizes, documents))
    fullest = order[np.diff(documents[order], prepend=-1) != 0]
    columns = (values(topics[name].take(fullest)) for name in ("subject", "mention", "subject_kind"))
    is_headline = np.fromiter(map(_is_headline, *columns), bool, len(fullest))
    # Where only pronouns stand for the title there is no name to go by, and only a sentence is taken for a headline.
    is_headline &= (sizes[fullest] > 0) | (pc.count_substring(topics["subject"].take(fullest), " ").to_numpy() > 6)
    if not is_headline.any():
        return matches
    moved, names = np.zeros(len(matches), bool), pc.if_else(sizes[fullest] > 0, topics["mention"].take(fullest), "")
    moved[titled] = is_headline[documents]
    subjects = pc.replace_with_mask(whole(matches["subject"]), moved, whole(names.take(documents[moved[titled]])))
    return with_columns(matches, subject=subjects, qualifier=pc.if_else(moved, None, matches["qualifier"]))


def without_owners(matches: pa.Table) -> pa.Table:
    """What the page "Funeral of Tom Reed" says of Tom Reed by that name is not said of its topic."""
    is_topic = mask(matches["qualifier"].is_valid()) & mask(pc.equal(matches["subject_kind"], "person"))
    rows = np.flatnonzero(is_topic & mask(pc.match_substring(matches["subject"], " of ")))
    named = zip(*(values(matches[name].take(rows)) for name in ("subject", "mention")), strict=True)
    moved = np.zeros(len(matches), bool)
    moved[rows] = [" " in name and title.endswith((f" of {name}", f" of the {name}")) for title, name in named]
    if not moved.any():
        return matches
    subjects = pc.if_else(moved, matches["mention"], matches["subject"])
    return with_columns(matches, subject=subjects, qualifier=pc.if_else(moved, None, matches["qualifier"]))


def years_of(matches: pa.Table, relations: Sequence[Relation], trait: str) -> np.ndarray:
    """The year that each match surely gives for the start or the end of a life, or 0."""
    dated = among(matches["relation"], with_trait(relations, trait)) & mask(pc.equal(matches["object_kind"], "date"))
    dates = pc.if_else(dated & (matches["confidence"].to_numpy() >= THRESHOLD), matches["object"], None)
    return np.asarray(each_distinct(dates, lambda text: int(year_of(iso_date(text) or "0")), pa.int32()).fill_null(0))


def described(matches: pa.Table, relations: Sequence[Relation]) -> np.ndarray:
    """Whether each match says what its subject is, with a noun that tells something."""
    describes = among(matches["relation"], with_trait(relations, "describes")) & ~among(matches["head"], {*VAGUE, ""})
    return np.asarray(describes & (matches["confidence"].to_numpy() >= LEAST_ANSWER))


def _cues(topics: pa.Table, pages: np.ndarray, firsts: np.ndarray, leads: np.ndarray, openings: Column) -> pa.ListArray:
    """The words of a page's first sentence and of what it says of its topic, without those of the topic's name."""
    sure = np.flatnonzero(topics["confidence"].to_numpy() >= LEAST_ANSWER)
    said = pa.concat_arrays([whole(topics["phrase"].take(sure)), whole(openings)])
    cues = cues_of(said, np.concatenate([pages[sure], np.arange(len(firsts))]))
    names = pa.concat_arrays([whole(topics["subject"].take(firsts)), whole(topics["mention"].take(leads))])
    cues = cues[~held(cues_of(names, np.concatenate([np.arange(len(firsts)), pages[leads]])), cues)]
    cues = cues[np.arange(len(cues)) - np.searchsorted(cues, cues >> 32 << 32) < MOST_CUES]
    return lists_of(cues >> 32, (cues & LOW).astype(np.uint32), len(firsts))


def find_pages(matches: pa.Table, relations: Sequence[Relation], lexicon: Lexicon) -> pa.Table:
    """The PAGES of matches that have their text and their keys."""
    rows = np.flatnonzero(mask(matches["qualifier"].is_valid()))
    numbers = combined(*(codes(matches[name].take(rows)) for name in ("document", "key")))
    rows = rows[order := np.lexsort((matches["position"].to_numpy()[rows], numbers))]
    topics = matches.select(_READ).take(rows).combine_chunks()
    opens = np.diff(numbers[order], prepend=-1) != 0
    pages, firsts, count = np.cumsum(opens) - 1, np.flatnonzero(opens), int(opens.sum())
    own, source = (matches.select(names).take(rows[firsts]) for names in (PAGES.names[:5], ["url", "title"]))
    found = [short_hashes(source["url"]) * mask(source["url"].is_valid()), source["title"].is_valid(), rows[firsts]]
    born, died = (
        first_given(pages, years_of(topics, relations, trait), count) for trait in ("begins_life", "ends_life")
    )

    opening = np.flatnonzero(described(topics, relations) & (topics["position"].to_numpy() <= 1))
    heads, kinds = topics["head"].take(opening), topics["subject_kind"].take(firsts)
    sorts = np.where(born != 0, n.PERSON, first_given(pages[opening], denoted(heads, lexicon), count)).astype(np.int8)
    is_person = mask(pc.equal(kinds, "person"))
    is_lead = mask(pc.equal(topics["way"], "lead")) & mask(pc.not_equal(topics["mention"], topics["subject"]))
    leads = np.flatnonzero(is_lead)
    leads = leads[np.unique(combined(pages[leads], codes(topics["mention"].take(leads))), return_index=True)[1]]
    redirects = np.flatnonzero(mask(pc.equal(topics["pattern"], REDIRECT)))
    names = [
        (pages[redirects], topics["object_key"].take(redirects)),
        shorter_names(own["subject"], own["key"], is_person),
        further_names(pages[leads], topics["mention"].take(leads), own["key"], is_person),
    ]
    is_alias = among(topics["relation"], with_trait(relations, "names"))
    aliases = np.flatnonzero(is_alias & (topics["confidence"].to_numpy() >= SURE_ALIAS))
    lists = [
        lists_of(pages[opening], whole(heads), count),
        name_lists(own["key"], names),
        name_lists(own["key"], [(pages[aliases], topics["object_key"].take(aliases))]),
        _cues(topics, pages, firsts, leads, matches["sentence"].take(rows[firsts])),
    ]
    return pa.table([*own.columns, *found, sorts, born, died, *lists], schema=PAGES)
