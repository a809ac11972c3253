from collections import defaultdict

from hypothesis import given
from hypothesis import strategies as st

from harvest.learning import suffixes
from harvest.learning.suffixes import ANSWER, SUBJECT, mine_patterns
from harvest.relations.pattern import Term, parse_pattern, show_pattern

TERMS = [Term(word="bear"), Term(word="in"), Term(word=","), Term("DATE"), Term("NP", "city"), Term("NP", "town")]
OUTSIDE, ROUTE = (st.lists(st.sampled_from(TERMS), max_size=most) for most in (1, 5))
LINE = st.builds(lambda before, route, after: (*before, SUBJECT, *route, ANSWER, *after), OUTSIDE, ROUTE, OUTSIDE)


def naive(lines: list) -> dict:
    sources, patterns = defaultdict(list), defaultdict(set)
    for seed, line in lines:
        for start in range(len(line)):
            for end in range(start + 1, min(start + suffixes.LONGEST_PATTERN, len(line)) + 1):
                sources[line[start:end]].append((seed, suffixes._as_pattern(line, start, end)))
    for seed, pattern in (found for some in sources.values() for found in some):
        patterns[pattern].add(seed)
    return {pattern: seeds for pattern, seeds in patterns.items() if pattern and len(seeds) > 1}


@given(st.lists(st.tuples(st.integers(0, 3), LINE), min_size=1, max_size=12))
def test_the_suffix_array_finds_what_counting_every_substring_finds(lines):
    assert suffixes._repeated(lines) == naive(lines)


def test_part_of_a_route_is_a_pattern_once_two_seeds_share_it():
    routes = ["is NP:son of", ", NP:son of", "left NP:town with NP:dog for"]
    lines = [(seed, parse_pattern(f"<NAME:SPAN> {route} <ANSWER:SPAN>")) for seed, route in enumerate(routes)]
    found = {show_pattern(terms): seeds for terms, seeds in mine_patterns(lines, 100).items()}
    assert found["<NAME:SPAN> * NP:son of <ANSWER:SPAN>"] == {0, 1}
    assert not any("left" in text for text in found)
