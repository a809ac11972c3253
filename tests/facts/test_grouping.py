from collections import defaultdict

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harvest.facts.columns import with_columns
from harvest.facts.grouping import group_matches
from harvest.facts.redirects import redirect_matches
from harvest.facts.shuffle import MOST_EVIDENCE, cap_evidence, deal, with_keys
from harvest.relations.relation import shipped_relations

PATTERNS = {"birth_place": ["<NAME> born in <ANSWER>"], "birth_date": ["<NAME> born PREP <ANSWER:DATE>"]}
ROW = st.fixed_dictionaries(
    {
        "subject": st.sampled_from(["Ines Varga", "INES VARGA", "Tom Reed"]),
        "object": st.sampled_from(["Oslo", "Oslo", "Brno"]),
        "sentence": st.sampled_from("abcdefghij"),
        "confidence": st.sampled_from([0.5, 0.75, 0.875]),
        "document": st.sampled_from("12"),
    }
).map(lambda row: row | {"subject_start": int(row["subject"].isupper())})


@pytest.fixture(scope="module")
def keyed(match):
    """Makes keyed matches that differ from a real one in the given columns."""
    real = match(PATTERNS, "Ines Varga was born in Oslo.")
    return lambda rows: with_keys(pa.Table.from_pylist([real.to_pylist()[0] | row for row in rows], real.schema))


@pytest.fixture(scope="module")
def facts(match):
    def facts(*texts) -> list[dict]:
        grouped = group_matches(with_keys(pa.table(match(PATTERNS, *texts))), shipped_relations())
        return [fact.public() for fact in sorted(grouped.records(), key=lambda fact: fact.rank)]

    return facts


@settings(max_examples=50)
@given(st.lists(st.tuples(ROW, st.integers(0, 3)), min_size=10, max_size=80))
def test_capping_parts_and_then_the_whole_is_capping_the_whole(keyed, placed):
    whole = cap_evidence(keyed([row for row, _ in placed])).to_pylist()
    parts = [cap_evidence(keyed([row for row, at in placed if at == part])) for part in {at for _, at in placed}]
    assert cap_evidence(pa.concat_tables(parts)).to_pylist() == whole

    groups = defaultdict(list)
    for row, _ in placed:
        groups[row["subject"].lower(), row["object"]].append(row)
    for fact, rows in groups.items():
        best = {row["sentence"]: row["confidence"] for row in sorted(rows, key=lambda row: row["confidence"])}
        kept = [row for row in whole if (row["entity"], row["object"]) == fact]
        assert [row["confidence"] for row in kept] == sorted(best.values(), reverse=True)[:MOST_EVIDENCE]
        assert len({row["sentence"] for row in kept}) == len(kept)
        assert sum(row["support"] for row in kept) == len(rows)


def test_a_name_goes_to_one_bucket_and_a_famous_one_is_capped_before_the_shuffle(match, monkeypatch):
    monkeypatch.setattr("harvest.facts.shuffle.CROWD", 50)
    names = ["Ines Varga", "Ines Várga", "Tom Reed", "Pavel Dorn", "Anna Greve"]
    texts = [f"{name} was born in Oslo in {year}." for name in names for year in range(1500, 1600)]
    dealt = [table["key"].to_pylist() for _, table in deal(pa.table(match(PATTERNS, *texts)), 3)]
    assert sum(len(set(keys)) for keys in dealt) == 4
    assert sum(map(len, dealt)) == 4 * MOST_EVIDENCE


def test_of_two_equal_readings_the_first_is_kept(match):
    texts = [f"Ines Varga was born in {1500 + number * 7 % 400}." for number in range(400)]
    once = with_keys(pa.table(match(PATTERNS, *texts)))
    again = with_columns(once, pattern=pa.repeat("another", len(once)))
    assert cap_evidence(pa.concat_tables([once, again]))["pattern"] == cap_evidence(once)["pattern"]


def test_a_second_sentence_adds_confidence_and_a_copy_does_not(facts):
    text = "Ines Varga was born in Oslo."
    [once], [copied], [twice] = facts(text), facts(*[text] * 9), facts(text, "Ines Varga was born in Oslo in 1902.")
    assert copied["confidence"] == pytest.approx(once["confidence"], abs=0.01)
    assert copied["confidence"] + 0.01 < twice["confidence"] < 1
    assert {item["document"] for item in twice["evidence"]} == {"0", "1"}
    assert once["id"] == twice["id"]


def test_the_better_attested_date_wins_and_its_fullest_form_comes_first(facts):
    found = facts(*(f"Ines Varga was born {when}." for when in ("in 1877", "in 1902", "on 4 May 1902")))
    assert [fact["value"] for fact in found] == ["1902-05-04", "1902", "1877"]
    assert found[2]["confidence"] < found[0]["confidence"]


def test_namesakes_with_pages_stay_apart(facts):
    found = facts(("Tom Reed (poet)", "Tom Reed was born in Oslo."), ("Tom Reed (boxer)", "Tom Reed was born in Rome."))
    assert len({fact["entity"] for fact in found}) == 2
    assert found[0]["confidence"] == found[1]["confidence"]


def test_no_matches_give_no_facts(facts):
    assert facts("Nothing happened.") == []


def test_a_redirect_is_an_alias_unless_it_leads_to_a_section(documents):
    batch = documents(("Buck Reed", ""), ("Reed's youth", ""), ("Tom Reed", "A page."))
    batch = batch.set_column(
        batch.schema.get_field_index("redirect"), "redirect", pa.array(["Tom Reed (boxer)", "Tom Reed#Youth", None])
    )
    [row] = redirect_matches(batch, shipped_relations()).to_pylist()
    assert (row["subject"], row["qualifier"], row["object"]) == ("Tom Reed", "boxer", "Buck Reed")
    assert row["sentence"][row["object_start"] : row["object_end"]] == "Buck Reed"
