import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvest.concepts.contexts import count_contexts
from harvest.corpus import DOCUMENTS
from harvest.facts.columns import name_keys, term_keys
from harvest.facts.forms import class_names, verb_bases
from harvest.facts.names import name_key, term_key
from harvest.text.analysis import analyse
from harvest.text.model import shipped_model
from harvest.triples.abbreviations import find_abbreviations
from harvest.triples.finding import find_triples


def rows(text, title=None):
    documents = pa.RecordBatch.from_pylist([{"id": 'a "b"\n', "title": title, "text": text}], DOCUMENTS)
    analysis, lexicon = analyse(documents["text"], documents["title"], shipped_model()), shipped_model().lexicon
    count_contexts(analysis, lexicon)
    return find_triples(analysis, documents, lexicon).to_pylist() + find_abbreviations(analysis, documents).to_pylist()


@pytest.mark.parametrize(
    ("text", "triples"),
    [
        ("Anna Berg wrote novels.", ["Anna Berg|write|novels"]),
        ("Anna Berg had written novels.", ["Anna Berg|write|novels"]),
        ("Carthage was destroyed in 146 BC by Rome.", ["Carthage|be destroyed in|146 BC", "Rome|destroy|Carthage"]),
        ("Otters eat fish, crabs and frogs.", ["Otters|eat|fish", "Otters|eat|crabs", "Otters|eat|frogs"]),
        ("Anna Berg moved to Oslo. She founded Nordia.", ["Anna Berg|move to|Oslo", "Anna Berg|found|Nordia"]),
        ("Anna Berg never wrote novels.", []),
        ("Anna Berg might write novels.", []),
        ("Did Anna Berg write novels?", []),
        ("Critics claim that Anna Berg wrote novels.", []),
        ("Anna Berg wanted to write novels.", []),
        ("Anna Berg is one of the novelists.", []),
        ("They wrote novels.", []),
        ("The house has the roof.", []),
    ],
)
def test_triples(text, triples):
    assert [f"{row['subject']}|{row['relation']}|{row['object']}" for row in rows(text)] == triples


def test_offsets_count_characters():
    [item] = rows('In Łódź, Zoë Müller painted "Sunset" \\ twice.')
    assert item["sentence"][item["subject_start"] : item["subject_end"]] == "Zoë Müller"
    assert item["sentence"][item["object_start"] : item["object_end"]] == "Sunset"


WORDS = "Anna Berg Oslo wrote was built by in of the a his 1902 3 novels deepest , . ( ) 's \" \\ é UN and not \n"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=25).map(" ".join))
def test_any_text_gives_sound_evidence(text):
    for item in rows(text, "Anna Berg"):
        for slot in ("subject", "object"):
            assert 0 <= item[f"{slot}_start"] < item[f"{slot}_end"] <= len(item["sentence"])


@given(
    st.lists(
        st.lists(
            st.sampled_from([*WORDS.split(" "), "The", "", "U.S.", "J. R", "F.", "C++", "a_b", "O'N", "-", "&"]),
            max_size=5,
        ).map(" ".join)
    )
)
def test_the_fast_keys_are_the_plain_ones(texts):
    assert term_keys(pa.array(texts, pa.string())).to_pylist() == [term_key(text) for text in texts]
    assert name_keys(pa.array(texts, pa.string())).to_pylist() == [name_key(text) for text in texts]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Zoë joined the World Health Organization (WHO).", [("WHO", "World Health Organization")]),
        ("Zoë was born in Paris (USA).", []),
    ],
)
def test_abbreviations(text, found):
    defined = [row for row in rows(text) if row["relation"] == "stand for"]
    assert [(row["subject"], row["object"]) for row in defined] == found
    assert [
        (text[r["subject_start"] : r["subject_end"]], text[r["object_start"] : r["object_end"]]) for r in defined
    ] == found


@pytest.mark.parametrize(
    "forms", ["wrote write", "stopped stop", "carries carry", "phosphorylated phosphorylate", "kills kill", "pass pass"]
)
def test_verb_bases(forms):
    form, base = forms.split()
    assert verb_bases(form)[0] == base


@pytest.mark.parametrize(
    ("description", "head", "names"),
    [
        ("heavy metal bands of norway", "band", ["band", "metal band"]),
        ("species of freshwater fish", "fish", ["fish"]),
        ("other buildings", "building", ["building"]),
        ("1984", None, []),
    ],
)
def test_class_names(description, head, names):
    assert class_names(description, head) == names
