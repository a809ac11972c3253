"""How sure a fact is, and how telling."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.dates import year_of
from harvest.facts.roles import COUNTRIES
from harvest.facts.shuffle import changes, codes, each_distinct, repeats
from harvest.relations.relation import IS_A, LOCATION
from harvest.text.model import shipped_model
from harvest.text.words import word_lists

# What a further sentence counts for: from another site, from another document of one site, from the same document.
OTHER_SITE, SAME_SITE, SAME_DOCUMENT = 0.7, 0.45, 0.25
CEILING = 0.99
OUTVOTED_DATE, OUTVOTED = 0.45, 0.85  # what is left of the confidence of an answer that another one beats
LEAD_DESCRIPTION, VAGUE_DESCRIPTION, CALLING, LEAD_FACT = 2.0, -3.0, 0.5, 0.3
NO_PERSON = 0.55  # the same for a person who is called something that people are not
SAYS_LITTLE, PARTICULAR = 0.78, 0.9
COUNTRY_IN_COUNTRY = 0.55
PLACES_PER_POINT = 10_000
_VAGUE, _COUNTRIES = pa.array(word_lists()["vague"]), pa.array(list(COUNTRIES))


def _combined(matches: pa.Table, firsts: np.ndarray) -> np.ndarray:
    """A noisy-or in which sentences after the first count for less: a pattern's mistakes repeat themselves."""
    facts = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(matches)))
    sites = pc.coalesce(
        pc.struct_field(pc.extract_regex(matches["url"], r"//(?:www\.)?(?P<site>[^/]+)"), 0), matches["document"]
    )
    same = [repeats(facts, codes(column)) for column in (matches["document"], sites)]
    confidence = matches["confidence"].to_numpy().astype(np.float64)
    shares = np.select(same, [SAME_DOCUMENT, SAME_SITE], OTHER_SITE) * confidence**2
    shares[firsts] = confidence[firsts]
    return np.minimum(1 - np.multiply.reduceat(1 - shares, firsts), CEILING)


def judge(
    matches: pa.Table, firsts: np.ndarray, facts: pa.Table, single_valued: Collection[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Each fact's confidence and its place among its entity's facts. `facts` holds the strongest match of each."""
    callings = shipped_model().lexicon.callings | {"": 0.0}  # a word outside the lexicon may be anything
    confidence = _combined(matches, firsts)
    bonus = facts["strength"].to_numpy() - facts["confidence"].to_numpy()
    questions = np.cumsum(changes(facts, ("entity", "relation"))) - 1
    # Facts that agree lend each other weight: dates of one year, descriptions with one head, places with one town.
    years = each_distinct(facts["value"].fill_null(""), year_of, pa.string())
    towns = pc.list_element(pc.split_pattern(facts["object"], ",", max_splits=1), 0)
    gist = pc.if_else(pc.not_equal(years, ""), years, pc.if_else(pc.not_equal(facts["head"], ""), facts["head"], towns))
    answers = np.unique(questions << 32 | codes(gist), return_inverse=True)[1]
    votes = np.bincount(answers, confidence**2 * np.sqrt(facts["support"].to_numpy()))[answers]
    surest = np.zeros(answers.max() + 1)
    np.maximum.at(surest, answers, confidence + bonus)
    score = surest[answers] + 0.1 * np.log1p(votes)

    winning = np.zeros(questions[-1] + 1)
    np.maximum.at(winning, questions, score)
    is_date, is_single = (
        pc.equal(facts["object_kind"], "date").to_numpy(),
        pc.is_in(facts["relation"], pa.array(list(single_valued), pa.string())).to_numpy(),
    )
    confidence *= np.where(is_single & (score < winning[questions]), np.where(is_date, OUTVOTED_DATE, OUTVOTED), 1)
    confidence *= np.where(is_date & pc.is_null(facts["value"]).to_numpy(), OUTVOTED_DATE, 1)  # a day without a year
    is_abroad = pc.and_(*(pc.is_in(facts[name], _COUNTRIES) for name in ("key", "object_key")))
    confidence *= np.where(pc.and_(is_abroad, pc.equal(facts["relation"], LOCATION)), COUNTRY_IN_COUNTRY, 1)

    detail = (
        pc.utf8_length(facts["value"]).fill_null(0).to_numpy() / 100
        + 0.06 * pc.match_substring(facts["object"], ",").to_numpy()
    )
    describes = pc.equal(facts["relation"], IS_A).to_numpy()
    is_person = pc.equal(facts["subject_kind"], "person").to_numpy()
    calling = each_distinct(facts["head"], lambda head: callings.get(head, -1.0), pa.float64()).to_numpy()
    is_lead = pc.is_valid(facts["qualifier"]).to_numpy() & (facts["position"].to_numpy() == 1)
    confidence *= np.where(describes & is_person & ~is_lead & (calling < 0), NO_PERSON, 1)
    is_vague = pc.is_in(facts["head"], _VAGUE).to_numpy()
    is_style = pc.equal(pc.list_element(pc.split_pattern(facts["key"], " ", max_splits=1), 0), facts["object_key"])
    says_little = is_vague & ~pc.match_substring(facts["object"], " of ").to_numpy() | is_style.to_numpy()
    # A common noun outside a definition is often one particular thing: "the result was a success".
    is_particular = pc.equal(facts["subject_kind"], "np").to_numpy() & ~is_lead
    confidence *= np.where(describes & says_little, SAYS_LITTLE, np.where(describes & is_particular, PARTICULAR, 1))
    is_vague = is_vague & (is_person | ~is_lead)
    telling = (
        LEAD_DESCRIPTION * is_lead
        + 0.2 * np.log1p(votes)
        + CALLING * np.maximum(calling, -0.5) * is_person
        + VAGUE_DESCRIPTION * is_vague
    )
    score += 0.1 * (confidence + bonus) + detail + np.where(describes, telling, LEAD_FACT * is_lead)
    return confidence.round(3), np.round(-score * PLACES_PER_POINT).astype(np.int64)
