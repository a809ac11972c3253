"""The learner over a made-up corpus, with a plain loop in place of Spark."""

import itertools
import random

import pytest

from harvest.learning.gathering import Request, gather, merge
from harvest.learning.learner import learn
from harvest.learning.options import LearningOptions
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.lesson import Lesson, Seed
from harvest.relations.relation import THRESHOLD, Relation

PEOPLE = [
    " ".join(names)
    for names in itertools.product(
        ("Anna", "Peter", "Maria", "Thomas", "Helen", "Robert"), ("Varga", "Dorn", "Greve", "Holloway", "Brannick")
    )
]
CITIES = ("Oslo", "Vienna", "Dublin", "Lisbon", "Prague", "Madrid", "Boston", "Toronto", "Sydney", "Berlin", "Rome")
GRAVES = {person: CITIES[number % len(CITIES)] for number, person in enumerate(PEOPLE)}
SEEDS = tuple(Seed(person, (GRAVES[person],)) for person in PEOPLE[:12])
LESSON = Lesson("grave", SEEDS, ("Where is <NAME> buried?",))


@pytest.fixture(scope="module")
def corpus(documents):
    rng, pages = random.Random(0), []
    for person, city in GRAVES.items():
        other, third = rng.sample([c for c in CITIES if c != city], 2)
        verb = rng.choice(("was buried in", "was interred in"))
        pages.append((person, f"{person} was a painter. {person} worked in {other}. {person} {verb} {city}."))
        pages.append(f"The fair opened in {third}. {person} travelled to {other} in 1920.")
    return documents(*pages)


@pytest.fixture(scope="module")
def teach(corpus, model):
    def teach(lesson: Lesson = LESSON, parts: int = 1, **options) -> Relation:
        size = len(corpus) // parts

        def one_pass(request: Request):
            starts = reversed(range(0, len(corpus), size))
            return merge([gather([corpus.slice(at, size)], request, model.lexicon) for at in starts], request)

        return learn([lesson], one_pass, model, LearningOptions(**options))[0]

    return teach


@pytest.fixture(scope="module")
def apply(model, documents):
    def apply(relation: Relation, text: str) -> list[tuple[str, str]]:
        found = find_matches(documents(text), Matcher([relation], model.lexicon), model, THRESHOLD)
        return [(row["subject"], row["object"]) for row in found.to_pylist()]

    return apply


def test_what_is_learned_applies_to_strangers_and_only_where_it_is_said(teach, apply):
    relation = teach()
    for verb in ("buried", "interred"):
        assert apply(relation, f"Martin Quill was {verb} in Paris.") == [("Martin Quill", "Paris")]
    assert not apply(relation, "Martin Quill worked in Paris. Martin Quill travelled to Paris in 1920.")
    assert not apply(relation, "Martin Quill was not buried in Paris.")


def test_an_answer_can_be_a_word_inside_a_noun_phrase(model, documents, apply):
    nations, callings = ("Danish", "French", "Irish", "Polish", "Swedish", "Italian"), ("poet", "chemist", "judge")
    people = list(zip(PEOPLE, itertools.cycle(nations), itertools.cycle(callings * 3 + ("painter",))))
    corpus = documents(
        *(f"{who} was a famous {nation} {calling}. {who} won a medal." for who, nation, calling in people)
    )
    seeds = tuple(Seed(who, (nation,)) for who, nation, _ in people[:15])
    lesson = Lesson("nationality", seeds, ("What nationality is <NAME>?",))
    [relation] = learn([lesson], lambda request: gather([corpus], request, model.lexicon), model, LearningOptions())
    assert apply(relation, "Martin Quill was a young Danish sculptor.") == [("Martin Quill", "Danish")]
    assert not apply(relation, "Martin Quill was a young sculptor.")


def test_learning_does_not_depend_on_how_the_corpus_is_cut(teach):
    assert teach(parts=1, background=25).to_files() == teach(parts=6, background=25).to_files()


def test_a_relation_holds_no_text_of_the_corpus_and_survives_its_files(teach):
    relation = teach()
    assert "travelled to" not in relation.to_files()["relation.json"]
    assert Relation.from_files(relation.to_files()).to_files() == relation.to_files()


def test_a_wrong_seed_does_not_teach_its_wording(teach, apply):
    wrong = tuple(Seed(person, ("1920",)) for person in PEOPLE[12:14])
    relation = teach(Lesson("grave", SEEDS + wrong, LESSON.wordings))
    assert not apply(relation, "Martin Quill travelled to Paris in 1920.")


@pytest.mark.parametrize(
    ("subject", "answer", "reason", "nearest"),
    [
        ("Martin Quill", "Paris", "not in the corpus", None),
        ("Anna Varga", "Nairobi", "no document holds both", "Anna Varga met Ida Holm."),
        ("Anna Varga", "Bergen", "no sentence holds both", "The ship reached Bergen."),
        ("Ida Holm", "Cork", "deny or ask it", "Ida Holm was not buried in Cork."),
        ("Varn Lake", "Varn", "share their words", "Varn Lake is deep."),
    ],
)
def test_a_seed_that_teaches_nothing_says_why(model, documents, subject, answer, reason, nearest):
    corpus = documents(
        "Anna Varga met Ida Holm. The ship reached Bergen.", "Ida Holm was not buried in Cork.", "Varn Lake is deep."
    )
    lesson = Lesson("grave", (Seed(subject, (answer,)),), LESSON.wordings)
    [relation] = learn([lesson], lambda request: gather([corpus], request, model.lexicon), model, LearningOptions())
    [seed] = relation.report["seeds"]
    assert not relation.patterns and relation.report["precision"] is None
    assert reason in seed["finding"] and seed["nearest"] == nearest


def test_what_is_gathered_is_bounded_by_the_request(model, documents):
    corpus = documents(*[f"Anna Varga visited Oslo {number} times." for number in range(500)])
    assert len(gather([corpus], Request(SEEDS[:1], per_seed=5, background=7), model.lexicon)) == 12
