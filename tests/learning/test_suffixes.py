from collections import defaultdict

from hypothesis import given
from hypothesis import strategies as st

from harvest.learning import suffixes
from harvest.learning.suffixes import cues_with, repeated_substrings, skeleton
from harvest.relations.pattern import Term, parse_pattern, show_pattern

TERMS = [Term(word="born"), Term(word="in"), Term(word=","), Term("DATE"), Term("NP", "city"), Term("NP", "town")]
STRETCH = st.lists(st.sampled_from(TERMS), max_size=4)
LINE = st.builds(
    lambda before, between, after: (*before, Term("NAME", slot="NAME"), *between, Term("NAME", slot="ANSWER"), *after),
    STRETCH,
    STRETCH,
    STRETCH,
)


def naive(lines: list) -> dict:
    seeds = defaultdict(set)
    for seed, line in lines:
        for terms in (line, skeleton(line)):
            for start in range(len(terms)):
                for length in range(2, suffixes.LONGEST_PATTERN + 1):
                    seeds[terms[start : start + length]].add(seed)
    return {terms: found for terms, found in seeds.items() if len(found) > 1 and suffixes._is_pattern(terms)}


@given(st.lists(st.tuples(st.integers(0, 3), LINE), max_size=12))
def test_the_suffix_array_finds_what_counting_every_substring_finds(lines):
    assert repeated_substrings(lines) == naive(lines)


def test_a_pattern_needs_two_seeds():
    texts = ["<NAME> born in <ANSWER> ,", "NP:poet <NAME> born in <ANSWER>", *["<NAME> left <ANSWER>"] * 2]
    found = repeated_substrings(list(zip([0, 1, 2, 2], map(parse_pattern, texts), strict=True)))
    assert found[parse_pattern("<NAME> born in <ANSWER>")] == found[parse_pattern("born in <ANSWER>")] == {0, 1}
    assert not any("left" in show_pattern(terms) for terms in found)


def test_one_seed_suggests_a_cue_that_the_question_names():
    found = cues_with({"based"}, [(0, parse_pattern("<NAME> is a NP:firm , long based in <ANSWER>"))])
    assert found == {parse_pattern("based in <ANSWER>"): {0}}
