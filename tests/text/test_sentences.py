import pytest

from harvest.text.analysis import analyse
from harvest.text.sentences import LONGEST_SENTENCE


def sentences(text: str, model) -> list[str]:
    found = analyse([text], None, model)
    rows = found.sentences[1:]
    return found.cut(found.tokens["start"][rows["first"]], found.tokens["end"][rows["end"] - 1]).to_pylist()


@pytest.mark.parametrize(
    "expected",
    [
        ["Ines Varga wrote.", "Did she sing?", "She did!", "Nobody came."],
        ["They farm grains, e.g. Emmer and spelt.", "Rain is rare."],
        ["She joined the capital's team, i.e. Oslo United."],
        ["Tom Reed, Ph.D., taught there."],
        ["Tom Reed has a Ph.D. in botany."],
        ["Dr. Okafor met Mrs. Lund and J. R. Quill on Mt. Varn."],
        ["He moved to the U.S.", "He stayed for years."],
        ["The U.S. Mint paid 3.5 dollars."],
        ["Ola Berg (b. 1950. Died young) painted."],
        ['She wrote "Come home."', "He came."],
        ["Greve was born c. 1802 in Ribe."],
        ["The song reached No. 188 in Norway."],
        ["The school was founded by Napoleon I.", "Lyon is a city in France."],
        ["Paul Dent died in World War I.", "Mary Dent was born in York."],
        ["Jon Ash died in Washington, D.C.", "Mary Dent was born in York."],
        ["The abbey was founded by John V. Kendal in 1950."],
    ],
    ids=lambda expected: expected[0],
)
def test_sentences(model, expected):
    assert sentences(" ".join(expected), model) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Early life\nVarga was born in Pécs.", ["Early life", "Varga was born in Pécs."]),
        ("no stop here\n\nnor here", ["no stop here", "nor here"]),
        ("Varga was born in\nPécs and\nwrote there.", ["Varga was born in Pécs and wrote there."]),
        ("A bracket (never closes.\n\nThe text goes on.", ["A bracket (never closes.", "The text goes on."]),
        ("", []),
    ],
)
def test_line_breaks(model, text, expected):
    assert sentences(text, model) == expected


def test_text_without_a_stop_is_cut_and_nothing_is_lost(model):
    lengths = [len(sentence.split()) for sentence in sentences("word " * 1234, model)]
    assert max(lengths) <= LONGEST_SENTENCE
    assert sum(lengths) == 1234
