import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harvest.text import notation as n
from harvest.text.analysis import read_tokens
from harvest.text.words import fold

# The tokeniser, for ASCII without periods, square brackets or ampersands.
NAIVE = re.compile(
    r"""
      [A-Za-z0-9] (?:
          (?!(?<=(?<![\w'-])(?<!\d,)\d{4})[A-Z][a-z]) [A-Za-z0-9]     # but "1888January" is two
        | (?<=[A-Z])-(?=\w) | (?<=[a-z])-(?=[A-Za-z]) | (?<=\d)-(?=[a-z])
        | (?<=[A-Za-z])'(?=\w)(?![sS]\b)
      )*
    | -- | '' | '[sS]\b | \S
    """,
    re.VERBOSE,
)


@pytest.fixture(scope="module")
def tokenise(model):
    def tokenise(text: str) -> tuple[list[str], np.ndarray]:
        data, tokens, _ = read_tokens([text], model.lexicon)
        return [data[t["start"] : t["end"]].tobytes().decode() for t in tokens[1:]], tokens[1:]

    return tokenise


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Okafor's well-known book.", "Dr.|Okafor|'s|well-known|book|."),
        ("O'Dunlevy’s firm", "O'Dunlevy|’s|firm"),
        ("(1802-71)", "(|1802|-|71|)"),
        ("1802–1871", "1802|–|1871"),
        ("a poet—and critic", "a|poet|—|and|critic"),
        ("3.5 tons, 12,000 men, May 2,1888", "3.5|tons|,|12,000|men|,|May|2|,|1888"),
        ("B&Q in the U.S. today", "B&Q|in|the|U.S.|today"),
        ("fish, e.g. cod, i.e. food", "fish|,|e.g.|cod|,|i.e.|food"),
        ("J. R. Quill, Ph.D.", "J.|R.|Quill|,|Ph.D."),
        ("a poet.[1][23] She[citation needed] left", "a|poet|.|She|left"),
        ("the [old house]", "the|old|house"),
        ("Zoë\u00a0Ångström\tof\r\nŁódź", "Zoë|Ångström|of|Łódź"),
        ("\ufeffAda \U0001d504da 東京", "Ada|\U0001d504da|東京"),
    ],
)
def test_tokens(tokenise, text, expected):
    assert "|".join(tokenise(text)[0]) == expected


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"abstAS -'(),\n", " ", "1 ", "2-", "-3 ", "ab", "Ab"]), max_size=14).map("".join))
def test_tokens_are_those_of_a_regular_expression(tokenise, text):
    assert tokenise(text)[0] == NAIVE.findall(text)


@settings(max_examples=300)
@given(st.text(st.characters(codec="utf-8", exclude_characters="[") | st.sampled_from(" .-'’a1A"), max_size=30))
def test_any_text_is_cut_between_characters_and_loses_no_letter(tokenise, text):
    words, tokens = tokenise(text)
    assert all(words)
    assert (tokens["start"][1:] >= tokens["end"][:-1]).all()
    assert [c for c in "".join(words) if c.isalnum()] == [c for c in text if c.isalnum()]


@given(st.text("abczABZéÉøŁñ", min_size=1, max_size=12))
def test_a_words_hash_ignores_case_and_accents(tokenise, word):
    assert tokenise(word)[1]["word"].tolist() == [n.word_hash(word)] == [n.word_hash(fold(word))]


@pytest.mark.parametrize(
    ("word", "shape"),
    [
        ("poet", n.LOWER),
        ("Émile", n.CAPITAL),
        ("NATO", n.UPPER),
        ("well-known", n.HYPHENATED),
        ("17", n.SHORT_NUMBER),
        ("1802", n.YEAR),
        ("90210", n.OTHER_NUMBER),
        ("9" * 40, n.OTHER_NUMBER),
        ("21st", n.ORDINAL),
        ("東京", n.FOREIGN),
        (";", n.MARK),
    ],
)
def test_shapes(tokenise, word, shape):
    assert tokenise(word)[1]["shape"].tolist() == [shape]


def test_documents_do_not_run_together(model):
    _, tokens, firsts = read_tokens(["one two", "", "three"], model.lexicon, ["Title (film)", None, None])
    assert firsts.tolist() == [1, 4, 4, 5]
    assert tokens["word"][1:].tolist() == [n.word_hash(word) for word in ("title", "one", "two", "three")]


def test_the_lexicon_finds_each_of_its_words(model):
    lexicon = model.lexicon
    rows = range(1, len(lexicon.spellings), 37)
    assert [lexicon.entry(lexicon.spellings[row]) for row in rows] == list(rows)
    assert lexicon.entry("zzqxvark") == 0
    assert lexicon.lemma("Composers") == lexicon.lemma("composer") != lexicon.lemma("poet")


@pytest.mark.parametrize(("word", "base"), [("wines", "wine"), ("boxes", "box"), ("corpses", "corpse")])
def test_the_base_of_a_plural(model, word, base):
    assert model.lexicon.bases[model.lexicon.entry(word)].as_py() == base
