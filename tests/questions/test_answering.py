"""From a question to a reply."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvest.questions.answering import Answerer
from harvest.questions.plans import run
from harvest.questions.seeds import Expectation
from harvest.relations.relation import Relation
from harvest.store.queries import Entities, Facts


def texts(reply: dict) -> list[str]:
    return [answer["text"] for answer in reply["answers"]]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who is Inés Varga?", "Hungarian poet"),
        ("who was ines varga", "Hungarian poet"),
        ("Ines Maria Varga", "Hungarian poet"),
        ("Who is Varga?", "Hungarian poet"),
        ("Who is John Brannick?", "Irish actor"),
        ("Who is Thomas Reed (painter)?", "American painter"),
        ("Who is Thomas Reed (boxer)?", "English boxer"),
        ("What is a varnometer?", "instrument"),
        ("When was Ines Varga born?", "4 May 1902"),
        ("When did Ines Varga die?", "9 June 1971"),
        ("Where was Ines Varga born?", "Budapest"),
        ("Where did Ines Varga die?", "Paris"),
        ("Who invented the varnometer?", "Anna Greve"),
        ("What did Anna Greve invent?", "Varnometer"),
        ("Who is the president of Peru?", "Helen Dorn"),
        ("Who is Colin Greve's manager?", "Nora Quill"),
        ("Who is Hugo Lind Jr.?", "Swedish businessman"),
        ("Who is Hugo Lind (singer)?", "Swedish singer"),
        ("What are varnometers?", "instrument"),
        ("Who founded the Corvus Films studio?", "Inés Varga"),
        ("What does Tarvex Forte cause?", "deafness"),
        ("What is caused by tarvex forte?", "deafness"),
        ("What causes nausea?", "Zolpatin"),
        ("Which drug causes nausea?", "Zolpatin"),
        ("What is nausea caused by?", "Zolpatin"),
        ("Whose mentor was Ines Varga?", "Lena Ostrow"),
        ("What does Orrin Railway Bridge span?", "Lake Venn"),
        ("what does orrin railway bridge span", "Lake Venn"),
        ("Where was the poet Ines Varga born?", "Budapest"),
        ("What is a varnometre?", "instrument"),
        ("What was the name of the mentor of Lena Ostrow?", "Inés Varga"),
        ("What is Orrinland's capital?", "Lisbon"),
        ("What is NVB?", "National Varnometer Board"),
        ("Who is President Dorn?", "president of Peru"),
        ("Corvus Films was founded by whom?", "Inés Varga"),
        ("Tell me where Ines Varga was born", "Budapest"),
        ("Which Hungarian poet founded Corvus Films?", "Inés Varga"),
        ("When was Corvus Films founded?", "1930"),
        ("Where was Corvus Films founded?", "Lyon"),
        ("When did Ines Varga found Corvus Films?", "1930"),
    ],
)
def test_the_first_answer_and_its_evidence(answerer, pages, question, expected):
    first = answerer.ask(question)["answers"][0]
    assert first["text"].lower().startswith(expected.lower())
    assert any(expected.lower() in item["sentence"].lower() for item in first["evidence"])
    assert all(item["sentence"] in pages[item["document"]] and item["pattern"] for item in first["evidence"])


@pytest.mark.parametrize(
    ("question", "why"),
    [
        ("Who is Martin Quill?", "unknown_name"),
        ("Who is Martin Varga?", "unknown_name"),
        ("Who is John Xavier Brannick?", "unknown_name"),
        ("Who is David Greve?", "unknown_name"),
        ("Where was Peter Varga born?", "no_fact"),
        ("Where was John Brannick born?", "no_fact"),
        ("When did Thomas Reed (boxer) die?", "no_fact"),
        ("When did Hugo Lind die?", "no_fact"),
        ("Who is Hugo Lind (actor)?", "unknown_name"),
        ("Who is Peter Varga Jr.?", "unknown_name"),
        ("Who is Ida Adams?", "unknown_name"),
        ("Who is Olav II of Aragon?", "unknown_name"),
        ("Who is the mayor of Lisbon?", "no_fact"),
        ("who is ida adams", "unknown_name"),
        ("What causes Zolpatin?", "no_fact"),
        ("What is the budget of Corvus Films?", "unknown_relation"),
        ("Where was the founder of Nowhere Films born?", "unknown_name"),
        ("Who killed the founder of Corvus Films?", "not_understood"),
        ("When did Lena Ostrow found Corvus Films?", "no_fact"),
        ("When was the varnometer invented?", "no_fact"),
        ("Where is Ines Varga buried?", "not_understood"),
        ("What nationality is Ines Varga?", "not_understood"),
        ("How tall is Ines Varga?", "not_understood"),
        ("", "not_understood"),
        ("Who is " + "very " * 5000, "not_understood"),
    ],
    ids=lambda value: value[:40],
)
def test_silence_has_a_reason(answerer, question, why):
    reply = answerer.ask(question)
    assert (reply["answers"], reply["why"]) == ([], why)
    assert reply["reason"]


def test_other_peoples_facts_are_not_given(answerer):
    assert "Vienna" not in texts(answerer.ask("Where was Ines Varga born?"))
    assert "Robert Holloway" not in texts(answerer.ask("Who is the president of Peru?"))


@pytest.mark.parametrize(
    ("question", "offered"),
    [
        ("Who is Peter Vargo?", "Who is Peter Varga?"),
        ("Who is Ida Adams?", "Who is Ida Adam?"),
        ("Lna Ostrow", "Lena Ostrow"),
        ("Who is Sotrow?", "Who is Lena Ostrow?"),
        ("Where is Pudapest?", "Where is Budapest?"),
        ("Who is Lena Istrow?", "Who is Lena Ostrow?"),
        ("What did Kena Ostrow write?", "What did Lena Ostrow write?"),
        ("Where was the founder of Corvus Flims born?", "Where was the founder of Corvus Films born?"),
        ("Who is Hugo Lind (actor)?", "Who is Hugo Lind?"),
    ],
)
def test_a_near_name_is_offered_in_the_same_question(answerer, question, offered):
    reply = answerer.ask(question)
    assert (reply["answers"], reply["near"][0]["question"]) == ([], offered)
    assert reply["suggestions"][0] == reply["near"][0]["name"]


@pytest.mark.parametrize("question", ["What is the budget of Corvus Films?", "How old is Corvus Films?"])
def test_what_can_be_asked_instead_has_answers(answerer, question):
    reply = answerer.ask(question)
    assert "Who founded Corvus Films?" in reply["can_ask"]
    assert all(answerer.ask(other)["answers"] for other in reply["can_ask"])


@pytest.mark.parametrize(
    ("question", "relation"),
    [("Which city in Portugal was tom quimby born in?", "birth_place"), ("What is tom of Lisbon's job?", "is_a")],
)
def test_a_known_name_beside_an_unknown_one_does_not_change_the_reading(answerer, question, relation):
    reply = answerer.ask(question)
    assert (reply["why"], reply["interpretation"]["relation"]) == ("unknown_name", relation)


def test_a_question_is_read_back_in_plain_words(answerer):
    assert answerer.ask("hugo lind (planter)'s date of death")["interpretation"]["text"] == (
        "When did Hugo Lind (planter) die?"
    )
    assert answerer.ask("Is a zorblax quimby")["interpretation"] is None


def test_a_namesake_is_offered_and_never_answers_instead(answerer):
    reply = answerer.ask("When did Hugo Lind die?")
    other = reply["namesakes"][0]
    assert (reply["entity"]["qualifier"], other["qualifier"], other["has_answer"]) == ("", "planter", True)
    assert texts(answerer.ask("When did Hugo Lind die?", entity=other["id"])) == ["1892"]


@pytest.mark.parametrize(
    ("context", "qualifier"), [("boxing", "boxer"), ("His landscape hangs in an American gallery.", "painter")]
)
def test_context_picks_the_namesake(answerer, context, qualifier):
    assert answerer.ask("Who is Thomas Reed?", context=context)["entity"]["qualifier"] == qualifier
    assert answerer.namesakes("Thomas Reed", context)["entities"][0]["qualifier"] == qualifier


def test_context_that_says_nothing_changes_nothing(answerer):
    assert answerer.ask("Who is Hugo Lind?", context="Zebras gallop.") == answerer.ask("Who is Hugo Lind?")


@pytest.mark.parametrize(
    ("question", "expected"),
    [("Who is Lena Ostrow married to?", "Peter Varga"), ("Who was Ines Varga's pupil?", "Lena Ostrow")],
)
def test_symmetric_and_inverse_relations_answer_both_ways(answerer, question, expected):
    [answer] = answerer.ask(question)["answers"]
    stored = {fact["id"]: fact for fact in answerer.facts(min_confidence=0.5, limit=1000)["facts"]}
    fact = stored[answer["fact"]]
    assert (answer["text"], answer["entity"]) in {
        (fact["subject"], fact["entity"]),
        (fact["object"], fact["object_entity"]),
    }
    assert answer["text"] == expected


@pytest.mark.parametrize(
    ("question", "relations", "expected"),
    [
        ("Where was the founder of Corvus Films born?", ["founder", "birth_place"], "Budapest"),
        ("When was the wife of Peter Varga born?", ["spouse", "birth_date"], "3 March 1961"),
        ("When did Corvus Films's founder die?", ["founder", "death_date"], "9 June 1971"),
        ("Where was the woman who founded Corvus Films born?", ["founder", "birth_place"], "Budapest"),
        ("Who was the mentor of the wife of Peter Varga?", ["spouse", "mentor"], "Inés Varga"),
        ("Where did the mentor of the wife of Peter Varga die?", ["spouse", "mentor", "death_place"], "Paris"),
    ],
)
def test_steps_are_followed_with_a_sentence_for_each(answerer, question, relations, expected):
    answer = answerer.ask(question)["answers"][0]
    assert (answer["text"], [step["relation"] for step in answer["steps"]]) == (expected, relations)
    assert len({item["sentence"] for item in answer["evidence"]}) == len(relations)


@pytest.mark.parametrize("question", ["What does Tarvex Forte cause?", "What causes nausea?", "Where was Varga born?"])
def test_an_answer_is_as_sure_as_its_fact(answerer, question):
    answer = answerer.ask(question)["answers"][0]
    stored = {fact["id"]: fact for fact in answerer.facts(min_confidence=0, limit=1000)["facts"]}
    assert answer["confidence"] == stored[answer["fact"]]["confidence"]


@pytest.mark.parametrize(
    "question",
    [
        "Who is Varga?",
        "Where was Ines Varga born?",
        "When did Hugo Lind die?",
        "Who is Peter Vargo?",
        "Who is the president of Peru?",
        "What did Anna Greve invent?",
        "What is the budget of Corvus Films?",
    ],
)
def test_a_question_about_a_name_takes_two_round_trips(answerer, question):
    trips = []

    class Counting:
        catalogue = answerer.store.catalogue

        def fetch(self, queries):
            trips.append(queries)
            return answerer.store.fetch(queries)

    assert Answerer(Counting()).ask(question) == answerer.ask(question)
    assert len(trips) <= 2


@pytest.mark.parametrize(
    ("subject", "found", "given"),
    [
        ("ida adam", {"Lyon": 0.3}, ["Lyon"]),
        ("ida adam", {"Lyon": 0.3, "4 May 1902": 0.29, "Oslo": 0.1}, ["Lyon"]),
        ("ida adam", {"Lena Ostrow": 0.3}, []),
        ("ida adam", {"Lyon": 0.3, "Oslo": 0.28}, []),
        ("ida adam", {"Lyon": 0.04}, []),
        ("ida adam", {"Lisbon": 0.06, "Lena Ostrow": 0.2}, ["Lisbon"]),
        ("ida adam", {"Quimby": 0.2}, []),
        ("ida adam", {"home": 0.4}, []),
        ("corvus films", {"Lyon": 0.3}, []),
    ],
)
def test_a_doubtful_fact_answers_only_if_it_is_like_the_seeds_and_has_no_rival(answerer, subject, found, given):
    seeds = [{"subject": "Peter Varga", "answers": ["Lisbon"]}, {"subject": "Lena Ostrow", "answers": ["Budapest"]}]
    [fact], [entity] = answerer.store.fetch([Facts(relations=["spans"]), Entities(ids=[subject])])
    facts = [fact._replace(object=o, object_key=o.lower(), object_entity=None, confidence=c) for o, c in found.items()]
    plan = Expectation(Relation("home", report={"seeds": seeds}), ["birth_date"]).doubtful(entity, facts)
    assert [fact.object for fact in run(answerer.store, plan)] == given


@pytest.mark.parametrize(
    ("noun", "confidence", "given"), [("bass oboe", 0.15, 1), ("poet", 0.15, 0), ("harp", 0.35, 1)]
)
def test_a_doubtful_noun_needs_more_if_no_seed_has_it(answerer, noun, confidence, given):
    seeds = [{"subject": "Peter Varga", "answers": ["oboe"]}, {"subject": "Lena Ostrow", "answers": ["viola"]}]
    [fact], [entity] = answerer.store.fetch([Facts(relations=["spans"]), Entities(ids=["ida adam"])])
    facts = [fact._replace(object=noun, object_key=noun, object_entity=None, confidence=confidence)]
    plan = Expectation(Relation("plays", report={"seeds": seeds}), ["birth_date"]).doubtful(entity, facts)
    assert len(run(answerer.store, plan)) == given


def test_namesakes_are_listed(answerer):
    reply = answerer.ask("Who is Thomas Reed?")
    assert {entity["qualifier"] for entity in (reply["entity"], *reply["namesakes"])} == {"boxer", "painter"}


def test_a_profile_is_composed_of_facts(answerer):
    profile = answerer.ask("Who is Ines Varga?")["profile"]
    assert all(part in profile for part in ("Inés Varga", "1902", "1971", "poet", "Budapest"))


@given(st.sampled_from(["", "Who is ", "What did ", "Who is the president of "]), st.text(st.characters()))
def test_any_question_gets_a_reply(answerer, opening, rest):
    reply = answerer.ask(opening + rest)
    assert reply["answers"] or reply["reason"]
