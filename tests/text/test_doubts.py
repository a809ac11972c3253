from harvest import extract


def stated(text):
    return {(fact["subject"], fact["relation"], fact["object"]) for fact in extract(text, min_confidence=0.5)}


def test_a_list_is_no_apposition():
    assert stated("They invited Rosa Tilbrook, a cellist, and left.") == {("Rosa Tilbrook", "is_a", "cellist")}
    assert not stated("They invited Rosa Tilbrook, a cellist and three dancers.")


def test_the_next_titled_name_of_a_list_is_no_description():
    found = stated("They met President Tom Vale, Secretary of State John Marsh, Senator Ida Holm and others.")
    assert {fact[2] for fact in found if fact[0] == "Tom Vale"} == {"President"}


def test_respectively_reaches_into_a_description():
    found = stated("Lima and Quito are the capitals of Peru and Ecuador, respectively.")
    assert ("Lima", "is_a", "capital of Peru") in found
    assert not [fact for fact in found if fact[0] == "Quito" and "Peru" in fact[2]]


def test_a_term_of_office_is_no_life():
    found = stated("The next mayors were Owen Sayle (1951-1958) and Ivor Plumb (1958-61).")
    assert not [fact for fact in found if fact[1].endswith("_date")]


def test_years_far_enough_apart_are_a_life():
    found = stated("Owen Sayle (1901-1978) was a Welsh painter.")
    assert {("Owen Sayle", "birth_date", "1901"), ("Owen Sayle", "death_date", "1978")} <= found


def test_examples_follow_their_class():
    assert ("Lisbon", "is_a", "city") in stated("They toured several cities, e.g. Lisbon and Porto.")
