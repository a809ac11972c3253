import pyarrow as pa
import pytest

TERMS = [
    "loss of hearing",
    "acute renal failure",
    "renal failure",
    "5-FU",
    "p53",
    "ISO 9001",
    "seizure",
    "agree",
    "WHO",
]


@pytest.fixture(scope="module")
def with_terms(model):
    return model.with_terms(pa.table({"term": TERMS}))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("5-FU caused loss of hearing.", {"5-FU": "5-FU", "loss of hearing": "loss of hearing"}),
        ("She had severe acute renal failure.", {"acute renal failure": "acute renal failure"}),
        ("Renal failure and seizures followed.", {"Renal failure": "renal failure", "seizures": "seizure"}),
        ("The lab that studies p53 has ISO 9001.", {"p53": "p53", "ISO 9001": "ISO 9001"}),
        ("Those who fund the WHO agree.", {"WHO": "WHO"}),
    ],
)
def test_the_longest_term_is_one_chunk(chunks, with_terms, text, found):
    assert {c["text"]: TERMS[c["term"] - 1] for c in chunks(text, model=with_terms) if c["term"]} == found


def test_many_terms_are_told_apart(model):
    terms = [f"compound x{number} salt" for number in range(50_000)]
    rows = model.with_terms(pa.table({"term": terms})).term_rows([*terms, "compound x1", "salt", ""])
    assert rows.tolist() == [*range(1, len(terms) + 1), 0, 0, 0]


@pytest.mark.parametrize(
    ("text", "short", "meant"),
    [
        ("He had acute renal failure (ARF). Later the ARF passed.", "ARF", "acute renal failure"),
        ("We gave methotrexate (MTX). MTX caused a rash.", "MTX", "methotrexate"),
        ("He sued the Varn Water Board (VWB). Nobody trusts the VWB.", "VWB", "Varn Water Board"),
        ("They sold the house (USA). The USA is large.", "USA", "USA"),
    ],
)
def test_an_abbreviation_means_its_long_form(chunks, text, short, meant):
    assert [chunk["means"] for chunk in chunks(text) if chunk["text"] == short][-1] == meant
