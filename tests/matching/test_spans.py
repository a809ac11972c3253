"""Written patterns: as people write them, and with slots that are spans."""

import pyarrow as pa
import pytest

from harvest.matching.vocabulary import model_for
from harvest.relations.terms import TERMS, write_terms
from harvest.workbench.trial import Trial

DRUGS = write_terms(
    pa.table([["velomycin", "VM-7", "tea"], ["drug", "drug", "food"], [None, "velomycin", None]], TERMS)
)


def pairs(pattern, text, terms=None):
    return [(match["subject"], match["object"]) for match in Trial.of_pattern(pattern, terms).run(text)["matches"]]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("<NAME> was born in <ANSWER>.", "Ida Holm was born in Oslo.", [("Ida Holm", "Oslo")]),
        ("<NAME>'s capital is <ANSWER>", "Norway's capital is Oslo.", [("Norway", "Oslo")]),
        ("<NAME>’s capital is <ANSWER>", "Norway's capital is Oslo.", [("Norway", "Oslo")]),
        ("<ANSWER> is the capital of <NAME>", "Oslo is the capital of Norway.", [("Norway", "Oslo")]),
        (
            "<ANSWER>, the chief executive of <NAME>",
            "We met Ida Holm, the chief executive of Varn Corp, there.",
            [("Varn Corp", "Ida Holm")],
        ),
        ("<NAME> (born <ANSWER:DATE>)", "Ida Holm (born 1950) is a poet.", [("Ida Holm", "1950")]),
        ("<NAME> was born in <ANSWER>", "Ida Holm was not born in Oslo.", []),
        (
            "<NAME:SPAN>-induced <ANSWER:SPAN>",
            "We saw cisplatin-induced nephrotoxicity.",
            [("cisplatin", "nephrotoxicity")],
        ),
        ("<ANSWER:SPAN>-based <NAME:SPAN>", "Shares of Chicago-based Varn Corp fell.", [("Varn Corp", "Chicago")]),
        ("<NAME:SPAN> inhibits <ANSWER:SPAN>", "Here, 5-FU inhibits p53.", [("5-FU", "p53")]),
        ("<NAME:SPAN> causes <ANSWER:SPAN>", "TiO2 causes acute renal failure.", [("TiO2", "acute renal failure")]),
        ("<NAME:SPAN> causes <ANSWER:SPAN>", "TiO2 never causes acute renal failure.", []),
        (
            "<NAME:SPAN> bought <ANSWER>",
            "Varn Corp, a maker of pumps, bought Corvus Inc.",
            [("Varn Corp", "Corvus Inc.")],
        ),
        (
            "<NAME> lives in <ANSWER>",
            "Ida Holm and Tom Reed live in Oslo and Cork, respectively.",
            [("Ida Holm", "Oslo"), ("Tom Reed", "Cork")],
        ),
    ],
)
def test_a_pattern_matches(pattern, text, expected):
    assert pairs(pattern, text) == expected


def test_an_amount_is_whole_and_has_its_value_and_status():
    trial = Trial.of_pattern("buy <NAME:SPAN> for <ANSWER:NUMBER>")
    [match] = trial.run("Varn Corp agreed to buy Corvus Inc for $625 million.")["matches"]
    assert [match[name] for name in ("object", "value", "unit", "status")] == [
        "$625 million",
        "625000000",
        "USD",
        "planned",
    ]


def test_a_slot_can_ask_for_a_class_of_terms_and_a_term_is_stored_under_its_other_name():
    assert pairs("<NAME:drug> causes <ANSWER:SPAN>", "VM-7 causes fever. Tea causes joy.", DRUGS) == [
        ("velomycin", "fever")
    ]
    assert model_for(None).terms is None
