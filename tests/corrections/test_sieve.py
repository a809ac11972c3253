import pytest

from harvest.corrections.notation import parse_corrections
from harvest.corrections.sieve import Sieve, Sources
from harvest.facts.records import Fact
from harvest.taxonomy.rows import VERB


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
    assert Sources([source]).hold("doc7", "https://news.example.org:8443/2020/a") == holds


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("ZOE  MARSH's dog", True),
        ("(Zoë Marsh)", True),
        ("Zoe Marshall", False),
        ("Chloezoe Marsh", False),
        ("Zoe", False),
    ],
)
def test_a_forgotten_name_is_found_as_whole_words_in_any_spelling(text, names):
    assert Sieve(parse_corrections('forget "Zoë Marsh"'), ()).names_forgotten(text) == names


def test_forgetting_a_name_with_an_article_spares_the_plain_word():
    assert not Sieve(parse_corrections('forget "The Who"'), ()).names_forgotten("a man who sings")


def test_a_rejected_fact_does_not_come_back_as_a_triple():
    sieve = Sieve(parse_corrections('reject "Acme (studio)" founder "Ida Holm"'), ())
    blank = Fact._make([None] * len(Fact._fields))._replace(relation=f"{VERB}found", object="Acme", confidence=0.9)
    kept = sieve.facts([blank._replace(subject=name) for name in ("Ida Holm", "Tom Reyes")], 0)
    assert [triple.subject for triple in kept] == ["Tom Reyes"]
