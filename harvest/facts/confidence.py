"""How sure a fact is, and how telling."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import expit, logit

from harvest.facts.columns import among, codes, mask, repeats, with_columns
from harvest.facts.plausibility.signals import log_odds_shift
from harvest.facts.plausibility.standing import Standing
from harvest.facts.shuffle import MOST_EVIDENCE
from harvest.relations.relation import LEAST_ANSWER, THRESHOLD, Relation
from harvest.text.words import word_lists

# What a further sentence counts for: from another site, from another document of one site, from the same document.
OTHER_SITE, SAME_SITE, SAME_DOCUMENT = 0.7, 0.45, 0.25
CEILING = 0.99
# The most that is left to a fact that must not be listed, and to one that must not answer a question either.
UNLISTED, UNANSWERED = 0.95 * THRESHOLD, 0.9 * LEAST_ANSWER
# Wrong facts are commoner where slots are loose, so a relation with such a trait must be this sure before it is listed.
LISTED_FROM = {"describes": 0.84, "elaborates": 0.88, "names": 0.9, "makes": 0.9, "contains": 0.91}
# What raises a fact among its entity's facts.
LEAD_DESCRIPTION, DEFINITION, VAGUE_DESCRIPTION, CALLING, LEAD_FACT = 2.0, 1.0, -3.0, 0.5, 0.3
DEFINITION_OPENS = 40  # characters that may stand before the subject of a definition: "In linguistics, a"
PLACES_PER_POINT = 10_000


def _combined(matches: pa.Table, firsts: np.ndarray) -> np.ndarray:
    """A noisy-or in which sentences after the first count for less: a pattern's mistakes repeat themselves."""
    facts = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(matches)))
    same = [repeats(facts, codes(matches[name])) for name in ("document_hash", "site")]
    confidence = matches["confidence"].to_numpy().astype(np.float64)
    shares = np.select(same, [SAME_DOCUMENT, SAME_SITE], OTHER_SITE) * confidence**2
    shares[firsts] = confidence[firsts]
    return np.minimum(1 - np.multiply.reduceat(1 - shares, firsts), CEILING)


def standing_of(matches: pa.Table, firsts: np.ndarray, facts: pa.Table, relations: Sequence[Relation]) -> Standing:
    """Copies of a sentence are no support, as far as the evidence that is kept can tell them."""
    kept = np.diff(firsts, append=len(matches))
    support = np.where(kept < MOST_EVIDENCE, kept, facts["support"].to_numpy())
    return Standing(with_columns(facts, support=support), _combined(matches, firsts), relations)


def _cautious(confidence: np.ndarray, facts: Standing) -> np.ndarray:
    """Stretched so that THRESHOLD falls on the bar of LISTED_FROM. What may answer a question stays as it was."""
    for trait, bar in LISTED_FROM.items():
        stretched = np.interp(confidence, (0, LEAST_ANSWER, bar, 1), (0, LEAST_ANSWER, THRESHOLD, 1))
        confidence = np.where(facts.has(trait), stretched, confidence)
    return confidence


def _most_allowed(facts: Standing) -> np.ndarray:
    """Of rival answers only one is listed, and none about some "Mary". A second year of birth is no answer at all."""
    is_date = facts.equals("object_kind", "date")
    is_declared = facts.declares(lambda relation: relation.answer_kinds)
    is_void = is_date & (facts.is_outvoted | np.isnan(facts.year))
    is_void |= facts.is_time_for_place | facts.is_of_another_life
    return np.select(
        [is_declared & is_void, is_declared & (facts.is_outvoted | facts.is_anyone)], [UNANSWERED, UNLISTED], CEILING
    )


def _telling(facts: Standing) -> np.ndarray:
    """For a description, how well it says what its subject is."""
    is_person, starts = facts.equals("subject_kind", "person"), facts.numbers("subject_start")
    defines = ~is_person & (starts <= DEFINITION_OPENS) & (starts < facts.numbers("object_start"))
    is_vague = among(facts.facts["head"], word_lists()["vague"]) & (is_person | ~(facts.is_lead | defines))
    return (
        LEAD_DESCRIPTION * facts.is_lead
        + DEFINITION * defines * (1 + (facts.numbers("position") == 1)) / 2
        + 0.2 * np.log1p(facts.votes)
        + CALLING * np.maximum(facts.calling, -0.5) * is_person
        + VAGUE_DESCRIPTION * is_vague
    )


def judge(
    matches: pa.Table, firsts: np.ndarray, facts: pa.Table, relations: Sequence[Relation]
) -> tuple[np.ndarray, np.ndarray]:
    """Each fact's confidence and its rank among its entity's facts. `facts` holds the strongest match of each."""
    standing = standing_of(matches, firsts, facts, relations)
    confidence = _cautious(expit(logit(standing.confidence) + log_odds_shift(standing)), standing)
    confidence = np.minimum(confidence, _most_allowed(standing))
    # Of answers that agree, the fullest comes first: a day before its year, a town with its region.
    detail = pc.utf8_length(facts["value"]).fill_null(0).to_numpy() / 100
    detail += 0.06 * mask(pc.match_substring(facts["object"], ","))
    score = standing.score + confidence - standing.confidence + 0.1 * standing.strength + detail
    score += np.where(standing.has("describes"), _telling(standing), LEAD_FACT * standing.is_lead)
    return confidence.round(3), np.round(-score * PLACES_PER_POINT).astype(np.int64)
