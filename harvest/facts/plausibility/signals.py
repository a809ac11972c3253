"""What the harvest as a whole says for or against a fact: a garden has no spouse, and the living have not died.

Each signal is zero unless a relation's declarations give it a meaning. Its weight, in log odds, is fitted on labelled
matches when the library is rebuilt.
"""

import csv
from collections.abc import Mapping
from functools import cache

import numpy as np
import pyarrow.compute as pc
from scipy.special import logit

from harvest.facts.columns import among, before, mask
from harvest.facts.offices import COUNTRIES
from harvest.facts.plausibility.standing import Standing
from harvest.relations.relation import LEAST_ANSWER, library_folder

WEIGHTS_FILE = "plausibility.tsv"
SEVERAL = 8  # answers to one question
LONGEST_LIFE, SHORTEST_LIFE = 115, 0  # years
CONTINENT = r"^(\w+ )?(africa|america|asia|eurasia|europe|oceania)$"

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
        "life.ends_elsewhere_while_alive": ends & is_alive & (facts.of_entity(ends & facts.on_page) == 0),
        "life.ends_while_alive_and_well_known": (ends & is_alive) * facts.fame,
        "life.ends_while_active": ends & ~facts.on_page & (facts.last_active > facts.year + 1),
        "life.impossible_span": (begins | ends) & is_impossible & (facts.score <= facts.score[other]),
    }


def _attestation_signals(facts: Standing) -> Signals:
    """Misreadings grow with all that is said of a name, and scatter over many answers. True facts are repeated."""
    fame, own = facts.fame * ~facts.is_lead, logit(np.clip(facts.numbers("confidence"), 0.01, 0.99))
    answers = facts.of_question(np.ones(len(fame)))
    measures = {
        "well_known": fame,
        "once_of_well_known": fame * (facts.numbers("support") == 1),
        "pronoun_of_well_known": fame * among(facts.facts["way"], ("pronoun", "unsure_pronoun")),
        "many_answers": ~facts.is_lead * np.log(answers),
        "scattered": ~facts.on_page * np.log(np.maximum(answers / SEVERAL, 1)),
        "has_page_elsewhere": (facts.of_entity(facts.on_page) > 0) & ~facts.on_page,
        "agreement": np.log1p(np.maximum(facts.votes - facts.own_votes, 0)),
        "repeated": np.log(np.minimum(facts.numbers("support"), 8)),
        "corroboration": np.maximum(logit(facts.confidence) - own, 0),
    }
    groups = {
        "description": facts.has("describes"),
        "life": facts.has("begins_life") | facts.has("ends_life"),
        "place": facts.has("contains"),
        "partner": facts.is_partner,
        "work": facts.has("makes"),
    }
    return {f"{group}.{name}": holds * values for group, holds in groups.items() for name, values in measures.items()}


def signals(facts: Standing) -> Signals:
    """By name, a number for each fact."""
    key, answer = facts.facts["key"], facts.facts["object_key"]
    is_country = facts.has("contains") & among(key, COUNTRIES) & ~facts.is_lead
    return {
        **_kind_signals(facts),
        **_life_signals(facts),
        **_attestation_signals(facts),
        "place.country_in_less": is_country & ~mask(pc.match_substring_regex(answer, CONTINENT)),
        "place.in_country": facts.has("contains") & ~is_country & among(answer, COUNTRIES),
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
    return sum((weights.get(name, 0) * values for name, values in signals(facts).items()), np.zeros(len(facts.entity)))
