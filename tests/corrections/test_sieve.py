"""Each rule is tried on a stored record and on a run's table, which must agree."""

import pyarrow as pa
import pytest

from harvest import records
from harvest.corrections.notation import parse_corrections
from harvest.corrections.sieve import _SIFTERS, Sieve
from harvest.corrections.sources import Sources
from harvest.corrections.statements import document_mark, mark
from harvest.facts.names import name_key
from harvest.relations.relation import Relation

RELATIONS = [
    *map(Relation, ("is_a", "capital", "leader", "child")),
    Relation("spouse", symmetric=True),
    Relation("parent", inverse="child"),
]
ITEM = {"document": "d", "digest": None, "title": None, "url": None, "pattern": "p", "sentence": "So it is."}


def stands(lines, subject, relation, answer, entity=None, object_entity=None, phrase=None, **item):
    sieve, item = Sieve(parse_corrections(lines), RELATIONS), ITEM | item
    said = {"subject": subject, "relation": relation, "object": answer, "phrase": phrase or answer}
    if relation in sieve.relations:
        kind, said = records.Fact, said | {"entity": entity or name_key(subject), "object_entity": object_entity}
    else:
        kind, said = records.Triple, said | {"predicate": relation}
    given = said | {"evidence": [item], "confidence": 0.9, "support": 1}
    kept = sieve.rows([kind._make(given.get(name) for name in kind._fields)])
    qualifier = entity.partition("#")[2] if entity else None
    assert len(sieve.table(pa.Table.from_pylist([said | item | {"qualifier": qualifier}]))) == len(kept)
    return bool(kept)


def test_every_table_has_a_rule():
    assert set(_SIFTERS) == set(records.TABLES.values())


@pytest.mark.parametrize(
    ("source", "holds"),
    [
        ("doc7", True),
        ("doc", False),
        ("example.org", True),
        ("www.Example.org", True),
        ("news.example.org", True),
        ("ample.org", False),
        ("org", False),
        ("https://news.example.org:8443/2020/a", True),
        ("https://news.example.org:8443/2020/", True),
        ("https://news.example.org:8443/20", False),
    ],
)
def test_what_a_source_covers(source, holds):
    sources = Sources(parse_corrections(f"withdraw {source}"))
    assert sources.hold("doc7", "https://news.example.org:8443/2020/a") == holds


@pytest.mark.parametrize(
    ("line", "document", "digest", "is_left"),
    [
        ("a.jsonl:2 digest=x", "b.jsonl:7", "x", False),
        ("a.jsonl:2 digest=x", "a.jsonl:2", "y", True),
        ("a.jsonl:2 digest=x", "a.jsonl:2", None, False),
        ("a.txt digest=x", "moved/b.txt", "x", False),
        ("a.txt digest=x", "a.txt", "edited", False),
    ],
)
def test_a_withdrawal_goes_with_its_document(line, document, digest, is_left):
    assert stands(f"withdraw {line}", "Acme", "leader", "Ida", document=document, digest=digest) == is_left


HIS = document_mark(ITEM)
IMBER = f'forget "Karl Imber" entity="karl imber" shared=imber spared="Karl Imber Jr." found_in={HIS}'


@pytest.mark.parametrize(
    ("sentence", "document", "is_left"),
    [
        ("KARL  IMBER's dog barks.", "other", False),
        ("(Kärl Imber) came.", "other", False),
        ("Karl J. R. Imber came.", "other", False),
        ('Karl "Kalle" Imber came.', "other", False),
        ("Karl Imberg came.", "other", True),
        ("Karl Imber Jr. came.", "d", True),
        ("In Imber's view it is so.", "d", False),
        ("Mr. Imber and K. Imber came.", "d", False),
        ("Imber came.", "other", True),
        ("Anna Imber came.", "d", True),
        ("It lies in Imber Street.", "d", True),
        ("Karl met Anna Imber.", "d", True),
    ],
)
def test_where_a_sentence_names_a_forgotten_person(sentence, document, is_left):
    assert stands(IMBER, "Acme", "is_a", "studio", sentence=sentence, document=document) == is_left


def test_a_surname_that_was_taken_for_another_stays():
    assert stands(IMBER, "Anna Imber", "is_a", "poet", sentence="Imber is a poet.")


@pytest.mark.parametrize(("line", "text"), [('"The Who"', "A man who sings."), ("Prince", "The prince came.")])
def test_a_plain_word_is_no_name(line, text):
    assert stands(f"forget {line}", "Acme", "is_a", "studio", sentence=text)


def test_one_bearer_of_a_name_goes_without_the_others():
    line, text = 'forget "Jo Bell (poet)" entity="jo bell#poet" shared="Jo Bell"', "Jo Bell wrote it."
    assert not stands(line, "Jo Bell", "is_a", "poet", "jo bell#poet", sentence=text)
    assert not stands(line, "Acme", "leader", "Jo Bell", object_entity="jo bell#poet", sentence=text)
    assert not stands(line, "Acme", "is_a", "studio", title="Jo Bell (poet)")
    assert stands(line, "Jo Bell", "is_a", "pilot", "jo bell#pilot", sentence=text, title="Jo Bell (pilot)")
    assert stands(line, "Acme", "leader", "Jo Bell", object_entity="jo bell#pilot", sentence=text)


STATED = "Its capital is Tarn, which has a zoo."
CAPITAL = f"reject Velia capital Tarn entity=velia sentences={mark(STATED)}"


@pytest.mark.parametrize(
    ("line", "row", "more", "is_left"),
    [
        (CAPITAL, ("Velia", "capital", "Tarn"), {}, False),
        (CAPITAL, ("Velia", "capital", "Tarn", "velia#island"), {}, True),
        (CAPITAL, ("Velia", "capital", "Tarn", "velia#state"), {"sentence": STATED}, False),
        (CAPITAL, ("Velia", "capital", "Tarn City"), {"sentence": STATED}, False),
        (CAPITAL, ("Velia", "capital", "Tarn City"), {}, True),
        ("reject Velia Capital Tarn", ("Velia", "capital", "Tarn"), {}, False),
        (CAPITAL, ("Tarn", "be capital of", "Velia"), {}, False),
        (CAPITAL, ("Velia's capital", "be", "Tarn"), {}, False),
        (CAPITAL, ("Its capital", "be", "Tarn"), {"sentence": STATED}, False),
        (CAPITAL, ("Tarn", "have", "a zoo"), {"sentence": STATED}, True),
        (CAPITAL, ("Tarn", "is_a", "capital"), {"phrase": "capital of Velia"}, False),
        (CAPITAL, ("Tarn", "is_a", "city"), {"phrase": "city in Velia"}, True),
        ("reject Ada spouse Tom", ("Tom", "spouse", "Ada"), {}, False),
        ("reject Ada parent Tom", ("Tom", "child", "Ada"), {}, False),
        ("reject Ada child Tom", ("Tom", "parent", "Ada"), {}, False),
        ("reject Ada parent Tom", ("Tom", "parent", "Ada"), {}, True),
        ("reject Ada spouse Tom", ("Tom", "spouse", "Ada"), {"object_entity": "ada#queen"}, True),
        ("reject Ada meet Tom verb=meet", ("Ada", "meet", "Tom"), {}, False),
        ("reject Ada meet Tom verb=meet", ("Ada", "help", "Tom"), {}, True),
    ],
)
def test_what_says_the_same_as_a_rejected_fact(line, row, more, is_left):
    assert stands(line, *row, **more) == is_left


def test_a_list_loses_only_the_forgotten_name():
    sieve = Sieve(parse_corrections(IMBER), ())
    concept, similar, verb = sieve.rows(
        [
            records.Concept("1", "composer", 1, ["Ida Holm", "Karl Imber"], []),
            records.Similar("Ida Holm", "ida holm", [["Karl J. Imber", 0.9], ["Tom Reyes", 0.8]]),
            records.Verb("marry", 2, "", 2, [["Karl Imber", "Ada"], ["Tom", "Eve"]], []),
        ]
    )
    assert (concept.members, similar.others, verb.examples) == (["Ida Holm"], [["Tom Reyes", 0.8]], [["Tom", "Eve"]])
