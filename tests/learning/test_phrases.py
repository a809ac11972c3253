import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvest.learning.phrases import Phrases, bare_words
from harvest.text.analysis import read_tokens

WORD = st.sampled_from(["Varn", "Ost", "Quill"])


def find(model, phrases: list[str], *texts: str) -> set[tuple[str, int, int]]:
    """Each phrase found, with its first and last token, counted from 0."""
    table = Phrases(phrases, model.lexicon)
    found = table.find(*bare_words(*read_tokens(texts, model.lexicon)[:2], model.lexicon)[:2]).tolist()
    return {(p, first - 1, last - 1) for number, first, last in found for p in phrases if table.numbers[p] == number}


@given(st.lists(st.lists(WORD, min_size=1, max_size=4), min_size=1, max_size=8), st.lists(WORD, max_size=30))
def test_phrases_are_found_wherever_their_words_stand(model, phrases, words):
    expected = {
        (" ".join(phrase), at, at + len(phrase) - 1)
        for phrase in phrases
        for at in range(len(words))
        if words[at : at + len(phrase)] == phrase
    }
    assert find(model, [" ".join(phrase) for phrase in phrases], " ".join(words)) == expected


@pytest.mark.parametrize(
    ("phrase", "text", "is_found"),
    [
        ("Zoe Angstrom", "by Zoë\nÅngström.", True),
        ("the Varn Bridge", "at Varn Bridge", True),
        ("composer", "Two composers met.", True),
        ("4 March 1802", "on March 4, 1802", True),
        ("Reed", "a reed bed", False),
        ("velotrexin", "velotrexin-induced rash", True),
        ("Hearing loss", "with hearing loss", True),
        ("Varn", "Varnish", False),
        ("", "anything", False),
    ],
)
def test_spellings(model, phrase, text, is_found):
    assert bool(find(model, [phrase], text)) == is_found
