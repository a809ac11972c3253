import pytest

from harvest.questions.interpretation import Interpreter, Reading
from harvest.relations.relation import Relation, shipped_relations

TAUGHT = [
    Relation("teacher", ("Who is <NAME>'s teacher?", "Who taught <NAME>?")),
    Relation("launch", ("When was <NAME> born?",)),
]


@pytest.fixture(scope="module")
def read():
    return Interpreter(shipped_relations(), []).read


@pytest.mark.parametrize(
    ("question", "relation"),
    [
        ("Who is Ines Varga?", "is_a"),
        ("who was ines varga", "is_a"),
        ("Who's Inés Varga??", "is_a"),
        ("whos  ines varga", "is_a"),
        ("Can you tell me who is Ines Varga, please?", "is_a"),
        ("What is Ines Varga’s profession?", "is_a"),
        ("When was Ines Varga born?", "birth_date"),
        ("What is the date of birth of Ines Varga?", "birth_date"),
        ("Where was Ines Varga born?", "birth_place"),
        ("In which city was Ines Varga born?", "birth_place"),
        ("What is Ines Varga's birthplace?", "birth_place"),
        ("When did Ines Varga die?", "death_date"),
        ("Where did Ines Varga die?", "death_place"),
        ("Why is Ines Varga famous?", "known_for"),
        ("Who is Ines Varga married to?", "spouse"),
        ("Who wrote Ines Varga?", "author"),
        ("Who founded Ines Varga?", "founder"),
        ("Where is Ines Varga?", "location"),
    ],
)
def test_wordings(read, question, relation):
    assert read(question)[0] == Reading(relation, "ines varga")


def test_a_question_can_run_backwards(read):
    assert read("What did Ines Varga invent?")[0] == Reading("inventor", "ines varga", backward=True)


@pytest.mark.parametrize("question", ["", "?", "How tall is Ines Varga?", "Does Ines Varga like soup?"])
def test_other_questions_have_no_reading(read, question):
    assert not read(question)


@pytest.mark.parametrize(
    ("question", "relation"),
    [
        ("Who is Ines Varga's teacher?", "teacher"),
        ("who was the teacher of ines varga", "teacher"),
        ("When was Ines Varga born?", "launch"),
        ("Who is Ines Varga?", "is_a"),
    ],
)
def test_a_taught_wording_wins(question, relation):
    interpreter = Interpreter([*shipped_relations(), *TAUGHT], [taught.name for taught in TAUGHT])
    assert interpreter.read(question)[0] == Reading(relation, "ines varga")


@pytest.mark.parametrize(
    ("name", "wording", "question"),
    [
        ("makes", "What does <NAME> make?", "Who made Varn?"),
        ("makes", "What does <NAME> make?", "What is Varn made by?"),
        ("employer", "Who does <NAME> work for?", "Who worked for Varn?"),
        ("buyer", "Who acquired <NAME>?", "Which company did Varn acquire?"),
        ("buyer", "Who was <NAME> acquired by?", "What did Varn acquire?"),
        ("seat", "Where is <NAME> based?", "Which firms are based in Varn?"),
        ("use", "What is <NAME> used for?", "What is used for Varn?"),
        ("father", "Who is <NAME>'s father?", "Who is Varn the father of?"),
        ("causes", "What is the causes of <NAME>?", "What causes Varn?"),
        ("caused_by", "What is the caused by of <NAME>?", "What does Varn cause?"),
    ],
)
def test_a_taught_relation_can_be_asked_backwards(name, wording, question):
    interpreter = Interpreter([*shipped_relations(), Relation(name, (wording,))], [name])
    assert interpreter.read(question)[0] == Reading(name, "varn", backward=True)


def test_the_causes_of_something_are_not_what_it_causes():
    interpreter = Interpreter([Relation("causes", ("What does <NAME> cause?",))], ["causes"])
    assert Reading("causes", "varn") not in interpreter.read("What are the causes of Varn?")
