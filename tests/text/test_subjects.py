"""Who and what a sentence is about."""

import pytest

from harvest.text import notation as n
from harvest.text.analysis import analyse
from harvest.text.display import show_lines


def names(found):
    return [chunk["text"] for chunk in found if n.NAME <= chunk["kind"] <= n.ORG]


@pytest.mark.parametrize(
    "dateline",
    [
        "LONDON (Reuters) - ",
        "NEW YORK, March 3 (AP) — ",
        "SAN JOSE, Calif. -- ",
        "PERTH: ",
        "Boston, Mass. — ",
        "OSLO—",
        "(CNN) -- ",
        "",
    ],
)
def test_a_dateline_is_no_part_of_the_sentence(chunks, dateline):
    assert names(chunks(f"{dateline}Mira Castell, a judge, was born in Leeds.")) == ["Mira Castell", "Leeds"]


@pytest.mark.parametrize(
    "job",
    [
        *("Halden Motors Corp. President", "Texas Sen.", "Nuvia Labs CEO", "Iowa Attorney General"),
        *("Army Staff Sgt.", "Denver Broncos quarterback", "Supreme Court Justice", "Leeds United Manager"),
    ],
)
def test_a_job_is_no_part_of_a_name(chunks, job):
    assert names(chunks(f"{job} Dale Hurst was born in Waco.")) == ["Dale Hurst", "Waco"]


@pytest.mark.parametrize("time", ["on Christmas Day", "in Spring", "in the Middle Ages", "on Tuesday", "in Early May"])
def test_a_time_is_no_name(chunks, time):
    assert names(chunks(f"Leo Marsh died {time}.")) == ["Leo Marsh"]


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Mara Quist's sister, Elin Quist, died in Uppsala.", "Elin Quist"),
        ("The son of Mara Quist, Jon Quist, died in Uppsala.", "Jon Quist"),
        ("The son of Mara Quist and Piet Aalto, Jon Quist died in Uppsala.", "Jon Quist"),
        ("Its first head, Jon Quist, died in Uppsala.", "Jon Quist"),
        ("Piet Aalto's father, the painter Jan Aalto, died in Delft.", "Jan Aalto"),
    ],
)
def test_a_verb_belongs_to_the_name_in_apposition(model, text, subject):
    line = [place.text for place in show_lines(analyse([text], None, model))[0]]
    assert line[line.index("died") - 1] == subject


@pytest.mark.parametrize("opening", ["Under", "Led by"])
def test_an_opening_word_is_no_part_of_a_name(chunks, opening):
    assert set(names(chunks(f"{opening} Paul Reed (1972–1995), the library grew."))) == {"Paul Reed"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Secretary of State Dale Hurst was born in Waco.", ["State", "Dale Hurst", "Waco"]),
        ("They met Senator Ida Paul of Kentucky.", ["Ida Paul", "Kentucky"]),
        ("Max Dorn FRS OM CBE was a biologist.", ["Max Dorn"]),
        ("John Vale, AC, FAA (22 May 1940 – 2 June 2017) was a chemist.", ["John Vale", "John Vale"]),
        ("Salta is a Province of Argentina.", ["Salta", "Argentina"]),
        ("Tom Vale was the 14th Premier of Tasmania.", ["Tom Vale", "Tasmania"]),
    ],
)
def test_offices_honours_and_classes_are_no_names(chunks, text, expected):
    assert names(chunks(text)) == expected


@pytest.mark.parametrize(
    ("title", "text", "subject"),
    [
        ("Writ", "In law, a writ is a formal order.", "writ"),
        ("Sea otter", "Sea otters are mammals.", "Sea otters"),
        ("East Varn Province", "East Varn or Ostvarn is a province.", "East Varn"),
        ("Road bicycle", "The term road bicycle describes a fast bicycle.", "road bicycle"),
        ("David Vale", "David Jon Vale CBE (born 6 March 1946) is a guitarist.", "David Jon Vale"),
        ("Maurice Dorn", "Maurice Polydore Marie Dorn, a poet, died.", "Maurice Polydore Marie Dorn"),
        ("Triple Q", "Paul Michael Dorn (born 1969), known as Triple Q, is a wrestler.", "Paul Michael Dorn"),
    ],
)
def test_the_lead_may_spell_its_title_otherwise(chunks, title, text, subject):
    assert next(chunk["means"] for chunk in chunks(text, title) if chunk["text"] == subject) == title


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Ida Holm", "Una Moss was born in Ely."),
        ("Ida Holm", "Una Moss is a poet."),
        ("Ida Holm", "Una Moss was born to Ida Holm."),
        ("Slide 3", "Una Moss (born 1950) is a poet."),
    ],
)
def test_another_name_does_not_stand_for_the_title(chunks, title, text):
    assert chunks(text, title)[0]["means"] == "Una Moss"


@pytest.mark.parametrize("places", ["Trieste and Turin,", "Trieste and in Turin"])
def test_respectively_ranks_both_lists(chunks, places):
    found = chunks(f"Ivo Brandt and Lucia Ferro died in {places} respectively.")
    ranks = {chunk["text"]: chunk["rank"] for chunk in found if chunk["rank"]}
    assert ranks == {"Ivo Brandt": 1, "Lucia Ferro": 2, "Trieste": 1, "Turin": 2}


@pytest.mark.parametrize(
    ("title", "text", "pronoun", "meant"),
    [
        (None, "Edith Crane married Walter Boyd in 1920. He was born in Derby.", "He", "Walter Boyd"),
        ("Hugh Tarn", "Hugh Tarn was a poet. He married Olive Penn. She died in Bath.", "She", "Olive Penn"),
        ("Hugh Tarn", "Hugh Tarn is a poet. He is the son of Fred Tarn and his wife, Mary.", "his", "Fred Tarn"),
        ("Hugh Tarn", "Hugh Tarn is a poet. In 1990 Walter Boyd died at his home.", "his", "Walter Boyd"),
        (None, "She was a child of Karl Rehn, Bishop of Lund, and his wife Anna.", "his", "Karl Rehn"),
        ("Carl Mott", "Carl Mott is a chemist. Mott's grandfather was a miner. He died in 1950.", "He", "He"),
        ("Carl Mott", "Carl Mott is a chemist. Mott Sr. moved to Kenya. He died in 1982.", "He", "He"),
        ("Carl Mott", "Carl Mott is a chemist. His father was a miner named Carl Mott Sr. He died.", "He", "He"),
        ("Carl Mott", "Carl Mott is a chemist. His father was a miner.\nHe studied in York.", "He", "Carl Mott"),
        (None, "Wei Zhang married Martha Boyd. She was born in Derby.", "She", "She"),
        ("Battle of Varn", "The Battle of Varn was fought in 1410. The king led the army. He died.", "He", "He"),
        ("Harlow Mill", "Harlow Mill is a museum in Essex. It opened in 1950.", "It", "Harlow Mill"),
        ("Okafor, Lund clash over budget", "Peter Okafor spoke. Okafor came with his wife.", "his", "Peter Okafor"),
    ],
)
def test_whom_a_pronoun_means(chunks, title, text, pronoun, meant):
    assert [chunk["means"] for chunk in chunks(text, title) if chunk["text"] == pronoun][-1] == meant


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("Lucius Varro (116–27 BC) was a scholar.", [-116, -27]),
        ("Gaius Naso (43 BC – AD 17) was a poet.", [-43, 17]),
        ("Nora Keel was born in 1902.12 She died on 3 May 1988.7,8", [1902, 1988]),
        ("The index closed at 1931.4 Friday.", [0]),
    ],
)
def test_years(chunks, text, years):
    assert [chunk["year"] for chunk in chunks(text) if chunk["kind"] == n.DATE] == years


@pytest.mark.parametrize(
    ("text", "is_life"),
    [
        ("Tilly Moss (1990–1999) was an American child singer.", True),
        ("The prize went to Karl Rehn (1901–1978).", True),
        ("Under director Karl Rehn (1951–1989), the orchestra toured.", False),
        ("During the presidency of Karl Rehn (1950–1988), the bank grew.", False),
        ("The club was managed by Karl Rehn (1970–1988).", False),
        ("Jan Moll (fl. c. 1510 – 1560) was a Dutch printer.", False),
        ("Jan Moll (active in Ghent, 1510–1560) was a Dutch printer.", False),
        ("Its directors were Eva Roos (1950–1985) and Carl Weiss (1985–2001).", False),
        ("Mayor Ida Holm (1971–2003) opened the bridge.", False),
        ("Nina Berg (1929–1945), a Dutch diarist, died in Celle.", True),
        ("Osric Vane (r. 1510–1560) was a king.", False),
    ],
)
def test_only_a_life_stands_right_after_its_name(model, text, is_life):
    lines = [" ".join(place.term for place in line) for line in show_lines(analyse([text], None, model))]
    assert ("NAME ( DATE - DATE )" in lines) == is_life
