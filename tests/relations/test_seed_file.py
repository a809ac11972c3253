import csv
import datetime
import io
import random

import openpyxl
import pytest

from harvest.errors import HarvestError
from harvest.relations.seed_file import SeedRow, read_seed_file

ADA, BACH = "Where was Ada born?", "Where was Bach born?"


@pytest.fixture
def seeds(tmp_path):
    def seeds(content, name="born.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_seed_file(tmp_path / name)

    return seeds


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"question,answer\n{ADA},London\n{BACH},Eisenach\n"),
        ("a.csv", f"{ADA},London\r{BACH},Eisenach"),
        ("a.csv", f"London,{ADA}\nEisenach,{BACH}"),
        (
            "a.CSV",
            f"\ufeffTowns, 2024;;\r\n;;\r\n QUESTION ;Answer;Note\r\n{ADA}; London\u00a0;a, b\r\n\r\n{BACH};Eisenach;",
        ),
        ("a.csv", f'sep=;\nAnswer;Question\n"London"; "{ADA}"\nAnswer;Question\nEisenach;{BACH}\n\nFrom memory'),
        ("a.csv", f"Birthplaces\n# a remark, with a comma\n{ADA},London\n{BACH},Eisenach\n"),
        ("a.csv", f"wording,town\n{ADA},London\n{BACH},Eisenach\n"),
        ("a.tsv", f"\t{ADA}\tLondon\n\t{BACH}\tEisenach\n"),
        ("a.jsonl", f'{{"question": "{ADA}", "answer": "London"}}\n\n{{"answer": ["Eisenach"], "question": "{BACH}"}}'),
        ("a.jsonl", f'{{"Question": "{ADA}", "answer": "London"}}\n{{"question": "{BACH}", "answers": ["Eisenach"]}}'),
        ("a.json", f'[["{ADA}", "London"],\n["{BACH}", "Eisenach"]]'),
    ],
)
def test_the_same_seeds_however_they_are_saved(seeds, name, content):
    found = [(seed.question, seed.subject, seed.answers) for seed in seeds(content, name)]
    assert found == [(ADA, None, ("London",)), (BACH, None, ("Eisenach",))]


@pytest.mark.parametrize("header", ["", "subject,answer\n", "Name,Birthplace\n", "person,town\n"])
def test_subjects(seeds, header):
    found = [(seed.question, seed.subject, seed.answers) for seed in seeds(f"{header}Ada,London\nBach,Eisenach")]
    assert found == [(None, "Ada", ("London",)), (None, "Bach", ("Eisenach",))]


def test_alternatives_and_counter_examples(seeds):
    assert seeds("subject,answer,answer 2,wrong\nAda,London | Middlesex,England,\nAda,Paris,,yes") == [
        SeedRow(None, "Ada", ("London", "Middlesex", "England"), False, 2),
        SeedRow(None, "Ada", ("Paris",), True, 3),
    ]
    for content in (
        "Ada,London\nAda,Paris,wrong",
        "subject,answer,correct\nAda,London,TRUE\nAda,Paris,FALSE",
        "subject,answer,wrong answer\nAda,London,Paris",
    ):
        assert [(seed.answers, seed.wrong) for seed in seeds(content)] == [(("London",), False), (("Paris",), True)]


@pytest.mark.parametrize(
    "spelling",
    [
        *("1756-01-27", "1756/1/27", "1756-01-27T00:00:00Z", "27/01/1756", "1/27/1756 12:00 AM", "27.1.1756"),
        *("January 27, 1756", "Jan. 27th 1756", "27-JAN-1756", "Tuesday, the 27th of January, 1756", "27 january 1756"),
    ],
)
def test_dates(seeds, spelling):
    assert seeds(f"Mozart\t{spelling}")[0].answers == ("27 January 1756",)


@pytest.mark.parametrize("answer", ["1756", "January 1756", "10 Downing 1756", "1.2.3", "May", "3-2"])
def test_other_answers_are_left_alone(seeds, answer):
    assert seeds(f"A,{answer}")[0].answers == (answer,)


@pytest.mark.parametrize(("other", "expected"), [("27/01/1756", "10 December 1815"), ("1/27/1756", "12 October 1815")])
def test_the_file_settles_the_order_of_day_and_month(seeds, other, expected):
    assert seeds(f"Ada,10/12/1815\nMozart,{other}")[0].answers == (expected,)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Ada,10/12/1815", ":1: '10/12/1815' could be 10 December or 12 October"),
        ("When was Al born?,20481", ":1: .* count of days"),
        ("answer,wrong\nParis,yes", ":1: the header needs"),
        ("Ada,27-Jan-56", ":1: .* century"),
        ("Ada,30 February 1815", ":1: .* not a date"),
        (f"question,answer\n{ADA},London, England", ":2: more cells than the header"),
        (f"{ADA},London\n{BACH},Eisenach, Germany", ":2: more than two cells"),
        (f"question,answer\n{ADA},\n", ":2: .* has no answer"),
        ("question,answer\n,London\n", ":2: .* no question"),
        (f'question,answer\n{ADA},"London\n{BACH},Eisenach\n', ":2: a quotation mark is not closed"),
        (f"question,answer\n{ADA},#N/A", ":2: .* spreadsheet error"),
        ("subject,answer,wrong\nAda,Paris,perhaps", ":2: cannot tell"),
        (b"Ada,London\nHugo,Besan\xe7on", ":2: .* not in UTF-8"),
        (f"{ADA}\n{BACH}", ":1: only one column"),
        ("question,answer\n", "no seeds"),
        ("", "no seeds"),
    ],
)
def test_refusals_name_the_line_and_the_cause(seeds, content, message):
    with pytest.raises(HarvestError, match=message):
        seeds(content)


def test_other_faults(seeds, tmp_path):
    for content, name, message in [
        ('{"subject": "A", "answer": "B"}\n{"subject": ', "a.jsonl", ":2: not valid JSON"),
        ('{"subject": "A", "answer": {"text": "B"}}', "a.jsonl", "flat record"),
        ("A,B", "a.xlsx", "not a readable"),
        ("A,B", "a.xls", r"\.xlsx"),
    ]:
        with pytest.raises(HarvestError, match=message):
            seeds(content, name)
    with pytest.raises(HarvestError, match="cannot read"):
        read_seed_file(tmp_path / "gone.csv")


def test_workbook(seeds):
    workbook, stored = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Data")
    for row in (["Births"], [], ["Subject", "Answer"], ["Alan", datetime.date(1912, 6, 23)], ["Ada", 1815.0]):
        sheet.append(row)
    sheet["XFD100000"].number_format = "0.0"
    workbook.save(stored)
    assert seeds(stored.getvalue(), "a.xlsx") == [
        SeedRow(None, "Alan", ("23 June 1912",), False, 4),
        SeedRow(None, "Ada", ("1815",), False, 5),
    ]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_what_a_csv_writer_saves_comes_back(seeds, delimiter):
    generator = random.Random(delimiter)
    words = ["Ada", "Zoë", "Jr.,", '"Q"', "A;B", "O'Neil", "&"]
    for _ in range(100):
        rows = [[" ".join(generator.choices(words, k=3)) for _ in "sa"] for _ in range(generator.randint(1, 5))]
        stored = io.StringIO()
        csv.writer(stored, delimiter=delimiter).writerows([["subject", "answer"], *rows])
        assert [[seed.subject, *seed.answers] for seed in seeds(stored.getvalue())] == rows
