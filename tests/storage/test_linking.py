"""Who is who, from text to stored facts."""

import pytest

from harvest.kb.tables import scan

PAGES = [
    ("Tom Reed (poet)", "Tom Reed (born 1950) is an Irish poet and translator. He is known for his sonnets."),
    ("Tom Reed (boxer)", "Tom Reed (1901–1960) was an English boxer and heavyweight champion."),
    ("Ida Holm", "Ida Marie Holm (born 1931) is a Danish astronaut and pilot."),
    ("Ida Holm", "Ida Holm (1790–1852) was a Swedish revolutionary and politician."),
    ("Karl Dorn", "Karl Josef Dorn (1940–2001) was an Austrian painter."),
    ("Karl Dorn Jr.", "Karl Dorn Jr. (born 1970) is an Austrian banker."),
    ("Funeral of Nora Quill", "Nora Quill (1900–1980) was an Irish judge."),
    ("Orlava", "Orlava is a city in Moravia."),
    ("Orlava, Texas", "Orlava is a town in Texas."),
    ("Karl Dorn wins a prize after years of neglect", "Karl Dorn was born in Orlava. He is a painter."),
]
MENTIONS = [
    "Anna Greve married Tom Reed, the heavyweight boxer.",
    "Karl J. Dorn died in Odense.",
    "Lena Varga married Tom Reed.",
    "The Irish poet Tom Reed was born in Orlava, Texas.",
    "Nora Quill was born in Orlava, Peru. She married the painter Karl Dorn.",
    "The war went on. Karl Dorn (born 1720) was a Prussian general.",
    'Omar Tesfay was born in 1950. He is best known for playing Rusk in the "Iron Coast" movies.',
]


def rows(version, table):
    return [row for batch in scan(version, table) for row in batch]


def test_mentions_go_to_the_right_bearer_or_to_none(harvested):
    version = harvested(PAGES + MENTIONS)
    facts = {(fact.entity, fact.relation, fact.object): fact.object_entity for fact in rows(version, "facts")}
    expected = {
        ("anna greve", "spouse", "Tom Reed"): "tom reed#boxer",
        ("lena varga", "spouse", "Tom Reed"): None,
        ("tom reed#poet", "birth_place", "Orlava, Texas"): "orlava texas",
        ("nora quill", "birth_place", "Orlava, Peru"): "orlava peru",
        ("nora quill", "spouse", "Karl Dorn"): "karl dorn",
        ("karl dorn", "birth_place", "Orlava"): "orlava",
        ("karl dorn#other mentions", "is_a", "Prussian general"): None,
        ("nora quill", "is_a", "Irish judge"): None,
        ("karl dorn", "death_place", "Odense"): "odense",
        ("karl dorn jr", "is_a", "Austrian banker"): None,
        ("omar tesfay", "birth_date", "1950"): None,
        ("omar tesfay", "known_for", 'playing Rusk in the "Iron Coast" movies'): None,
        ("ida holm#astronaut", "is_a", "pilot"): None,
        ("ida holm#revolutionary", "is_a", "politician"): None,
    }
    assert {said: facts.get(said, "missing") for said in expected} == expected
    entities = {entity.id for entity in rows(version, "entities")}
    assert entities == {entity for entity, _, _ in facts} | set(filter(None, facts.values()))
    assert [e.names for e in rows(version, "entities") if e.id == "orlava texas"] == [["orlava", "orlava texas"]]
    assert not any("wins" in entity for entity in entities)


@pytest.mark.parametrize("step", [1, -1])
def test_an_id_never_passes_to_someone_else(harvested, step):
    first, second = PAGES[2:4][::step]
    assert "ida holm" in {entity.id for entity in rows(harvested([first]), "entities")}
    ids = {entity.id for entity in rows(harvested([second], add=True), "entities") if entity.has_page}
    assert ids == {"ida holm#astronaut", "ida holm#revolutionary"}
