"""What the harvest as a whole says for or against a fact: a garden has no spouse, and the living have not died.

Each signal is zero unless a relation's declarations give it a meaning. Its weight, in log odds, is fitted on labelled
matches when the library is rebuilt.
"""

import csv
from collections.abc import Mapping
from functools import cache

import numpy as np
import pyarrow.compute as pc

from harvest.facts.columns import among, before, mask
from harvest.facts.offices import COUNTRIES
from harvest.facts.plausibility.standing import Standing
from harvest.relations.relation import LEAST_ANSWER, library_folder

WEIGHTS_FILE = "plausibility.tsv"
LONGEST_LIFE, SHORTEST_LIFE = 115, 0  # years
WELL_KNOWN = 5  # matches about an entity, from which on a fact that is stated once stands out

Signals = dict[str, np.ndarray]


def _kind_signals(facts: Standing) -> Signals:
    """An entity is the kind of thing that its descriptions say, whatever its name looks like."""
    describes, head = facts.has("describes"), facts.calling
    weight = describes * ~facts.equals("head", "") * facts.own_votes * (1 + 2 * facts.is_lead)
    as_person, as_thing = (facts.of_entity(own) - own for own in (weight * (head >= 0), weight * (head < 0)))
    is_person, is_thing = (votes / (as_person + as_thing + 1) for votes in (as_person, as_thing))
    wants_person = facts.declares(lambda relation: relation.subject_kinds == ("person",))
    wants_thing = facts.declares(lambda relation: relation.subject_kinds and "person" not in relation.subject_kinds)
    return {
        "person_expected.is_thing": wants_person * is_thing**2,
        "person_expected.is_person": wants_person * is_person,
        "thing_expected.is_person": wants_thing * is_person**2,
        "thing_expected.is_thing": wants_thing * is_thing,
        "work_expected.is_person": facts.has("makes") * is_person**2,
        "description.other_kind": describes * np.where(head < 0, is_person, is_thing) ** 2,
        "description.same_kind": describes * np.where(head < 0, is_thing, is_person),
    }


def _life_signals(facts: Standing) -> Signals:
    begins, ends = facts.has("begins_life"), facts.has("ends_life")
    is_dated = ~np.isnan(facts.year) & (facts.confidence >= LEAST_ANSWER)
    birth, death = (facts.best(facts.entity, is_dated & end) for end in (begins, ends))
    # A page that opens with a birth and no death is about someone who is alive.
    is_alive = (birth >= 0) & facts.is_lead[birth] & (facts.of_entity(ends & facts.is_lead) == 0)
    other = np.where(begins, death, birth)
    age = np.where(begins, 1, -1) * (facts.year[other] - facts.year)
    is_impossible = (other >= 0) & ((age < SHORTEST_LIFE) | (age > LONGEST_LIFE))
    return {
        "life.ends_while_alive": ends & is_alive,
        "life.ends_while_active": ends & ~facts.is_lead & (facts.last_active > facts.year + 1),
        "life.impossible_span": (begins | ends) & is_impossible & (facts.score <= facts.score[other]),
    }


def _attestation_signals(facts: Standing) -> Signals:
    """The more a corpus says about something, the more of what it says only once is a misreading."""
    support = facts.numbers("support")
    fame = np.log(np.maximum(facts.of_entity(support) / WELL_KNOWN, 1))
    is_alone = (support == 1) & ~facts.is_lead
    has_page = facts.of_entity(facts.on_page) > 0
    agreement = np.log1p(np.maximum(facts.votes - facts.own_votes, 0))
    groups = {
        "description": facts.has("describes"),
        "life": facts.has("begins_life") | facts.has("ends_life"),
        "place": facts.declares(
            lambda relation: "place" in relation.subject_kinds and "place" in relation.answer_kinds
        ),
        "partner": facts.declares(lambda relation: relation.symmetric),
        "work": facts.has("makes"),
    }
    signals = {}
    for name, holds in groups.items():
        signals[f"{name}.once_of_well_known"] = holds * is_alone * fame
        signals[f"{name}.has_page_elsewhere"] = holds & has_page & ~facts.on_page
        signals[f"{name}.agreement"] = holds * agreement
        signals[f"{name}.repeated"] = holds * np.log(np.minimum(support, 8))
    return signals


def signals(facts: Standing) -> Signals:
    """By name, a number for each fact."""
    key, answer = facts.facts["key"], facts.facts["object_key"]
    is_country = facts.has("contains") & among(key, COUNTRIES)
    return {
        **_kind_signals(facts),
        **_life_signals(facts),
        **_attestation_signals(facts),
        "place.country_in_country": is_country & among(answer, COUNTRIES),
        "place.country_in_anything": is_country & ~facts.on_page,
        "description.repeats_name": facts.has("describes") & mask(pc.equal(before(key, " "), answer)),
        "outvoted": facts.is_outvoted & facts.declares(lambda relation: relation.answer_kinds),
    }


@cache
def shipped_weights() -> dict[str, float]:
    with (library_folder() / WEIGHTS_FILE).open(encoding="utf-8") as file:
        return {row["signal"]: float(row["weight"]) for row in csv.DictReader(file, delimiter="\t")}


def weights_text(weights: Mapping[str, float]) -> str:
    return "signal\tweight\n" + "".join(f"{name}\t{weight:.2f}\n" for name, weight in weights.items())


def log_odds_shift(facts: Standing) -> np.ndarray:
    weights = shipped_weights()
    return np.sum([weights.get(name, 0) * values for name, values in signals(facts).items()], axis=0)
