import pyarrow as pa
import pytest

from harvest.facts.grouping import group_matches
from harvest.facts.shuffle import with_keys
from harvest.relations.relation import LEAST_ANSWER, THRESHOLD, shipped_relations


@pytest.fixture(scope="module")
def confidences(shipped_matches):
    """For one relation, each object's confidence once the texts are harvested together."""
    relations = shipped_relations()

    def judge(relation, subject, *texts):
        facts = group_matches(with_keys(pa.table(shipped_matches(*texts))), relations).facts.to_pylist()
        return {f["object"]: f["confidence"] for f in facts if (f["relation"], f["subject"]) == (relation, subject)}

    return judge


def test_someone_whose_page_knows_no_death_has_not_died(confidences):
    page = ("Karl Tiedemann", "Karl Tiedemann (born 4 May 1961) is a Danish lawyer.")
    stray = "Karl Tiedemann died in 1982."
    assert confidences("death_date", "Karl Tiedemann", stray)["1982"] >= THRESHOLD
    assert confidences("death_date", "Karl Tiedemann", page, stray)["1982"] < LEAST_ANSWER


def test_someone_who_acts_later_did_not_die_then(confidences):
    stray, later = "Karl Tiedemann died in 1982.", "Karl Tiedemann married Edith Sandell in 2016."
    assert confidences("death_date", "Karl Tiedemann", stray, later)["1982"] < THRESHOLD


def test_a_garden_has_no_spouse(confidences):
    page = ("Tolby Hale", "Tolby Hale is a garden in Kent. Tolby Hale is a public park.")
    stray = "Tolby Hale married Edith Sandell."
    assert confidences("spouse", "Tolby Hale", stray)["Edith Sandell"] >= THRESHOLD
    assert confidences("spouse", "Tolby Hale", page, stray)["Edith Sandell"] < THRESHOLD


def test_a_country_has_one_listed_capital(confidences):
    texts = "Oslo is the capital of Norway.", "The capital of Norway is Oslo.", "Bergen is the capital of Norway."
    found = confidences("capital", "Norway", *texts)
    assert found["Oslo"] >= THRESHOLD > found["Bergen"]


def test_a_death_before_the_birth_is_not_listed(confidences):
    texts = "Karl Tiedemann (1861 - 1932) was a Danish lawyer.", "Karl Tiedemann died in 1820."
    found = confidences("death_date", "Karl Tiedemann", *texts)
    assert found["1932"] >= THRESHOLD
    assert found["1820"] < LEAST_ANSWER


@pytest.mark.parametrize(
    ("relation", "text"),
    [("death_date", "Karl Tiedemann died Tuesday."), ("death_place", "Karl Tiedemann died in World War II.")],
)
def test_a_weekday_is_no_date_and_a_war_no_place(confidences, relation, text):
    assert all(confidence < LEAST_ANSWER for confidence in confidences(relation, "Karl Tiedemann", text).values())


def test_copies_of_a_sentence_add_nothing(confidences):
    text = "Karl Tiedemann founded Kestrel Press."
    assert confidences("founder", "Kestrel Press", *[text] * 4) == confidences("founder", "Kestrel Press", text)


def test_the_death_of_a_father_of_the_same_name_is_not_the_son_s(confidences):
    son = "Karl Tiedemann is a Danish lawyer. Tiedemann was born on 4 May 1961. "
    page = ("Karl Tiedemann", son + "His parents were Karl Tiedemann (1921–1999) and Edith Sandell.")
    assert confidences("death_date", "Karl Tiedemann", page)["1999"] < LEAST_ANSWER
    assert confidences("birth_date", "Karl Tiedemann", page)["4 May 1961"] >= THRESHOLD
