import pytest

from harvest.relations.relation import THRESHOLD


def objects(matches, relation, subject, least=0.0):
    rows = matches.to_pylist()
    return [
        m["object"] for m in rows if (m["relation"], m["subject"]) == (relation, subject) and m["confidence"] >= least
    ]


@pytest.mark.parametrize(
    ("text", "subject", "description"),
    [
        ("Ines Moberg was the first director of the museum.", "Ines Moberg", "first director of the museum"),
        ("Tolby is the largest port on the coast.", "Tolby", "largest port on the coast"),
        ("Kestrel is a division of Swedish retailer Ikea.", "Kestrel", "division of Swedish retailer Ikea"),
        ("Ines Moberg was a Danish botanist who taught in Lund.", "Ines Moberg", "Danish botanist"),
        ("He met many famous painters, such as Karl Tiedemann.", "Karl Tiedemann", "painter"),
        ("They flew to European cities such as Tolby and Paris.", "Tolby", "European city"),
    ],
)
def test_a_description_is_whole_and_in_the_singular(shipped_matches, text, subject, description):
    assert objects(shipped_matches(text, floor=0), "is_a", subject) == [description]


def test_a_definition_keeps_what_sets_its_subject_apart(shipped_matches):
    text = "The mantle is a layer of rock that surrounds the core of a planet."
    [match] = [m for m in shipped_matches(("Mantle", text)).to_pylist() if m["relation"] == "is_a"]
    assert match["phrase"] == "layer of rock that surrounds the core of a planet"


@pytest.mark.parametrize(
    ("text", "relation", "subject"),
    [
        ("After dining with several lawyers, Edith Sandell left the hotel.", "is_a", "Edith Sandell"),
        ("Current members: Edith Sandell", "is_a", "Edith Sandell"),
        ("Edith Sandell is known for her work.", "known_for", "Edith Sandell"),
    ],
)
def test_what_says_nothing_alone_is_not_listed(shipped_matches, text, relation, subject):
    assert objects(shipped_matches(text), relation, subject, THRESHOLD) == []


def test_what_someone_is_known_for_is_more_than_an_empty_word(shipped_matches):
    matches = shipped_matches('Edith Sandell is best known for her performance in "Cold River".')
    assert objects(matches, "known_for", "Edith Sandell", THRESHOLD) == ['performance in "Cold River"']


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ('Edith Sandell is known for her film, "Cold River".', 'film, "Cold River"'),
        ('Edith Sandell is known for her work on such films as "Varn".', 'work on such films as "Varn"'),
    ],
)
def test_what_someone_is_known_for_runs_on_to_its_name(shipped_matches, text, claim):
    assert objects(shipped_matches(text), "known_for", "Edith Sandell") == [claim]


def test_a_firm_is_described_by_the_noun_before_it(shipped_matches):
    matches = shipped_matches("Kestrel is a subsidiary of Swedish truck maker Scania.")
    assert objects(matches, "is_a", "Scania", THRESHOLD) == ["Swedish truck maker"]


def test_offsets_count_characters_and_cover_the_whole_description(shipped_matches):
    [match] = shipped_matches("Åsa Öberg was the first mayor of the town.").to_pylist()
    assert match["sentence"][match["object_start"] : match["object_end"]] == "first mayor of the town"


def test_the_phrase_of_a_birthplace_names_what_holds_it(shipped_matches):
    matches = shipped_matches("Karl Tiedemann was born at Visby on the island of Gotland in 1802.").to_pylist()
    assert [m["phrase"] for m in matches if (m["relation"], m["object"]) == ("birth_place", "Visby")] == [
        "Visby on the island of Gotland"
    ]
