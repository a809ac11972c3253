"""A small invented world, harvested once with concepts and triples."""

import json
import random
from pathlib import Path

import pytest

import harvest
from harvest.cli.main import main

STATEMENTS = """
A tomato is a fruit. A fruit is a food. A mango is a fruit. A mango is a thing.
The tomato is a fruit from Peru. A tomato is a fruit with seeds. A fruit is a food from plants.
A fruit is a food with sugar. A mango is a fruit from India. A mango is a fruit with a stone.
Anton Weisz was an Austrian composer. Greta Lindqvist was a Swedish composer. Hugo Brandl was an Austrian composer.
She admired painters such as Pavel Dorn and Ilse Varga. He met painters such as Ilse Varga and Omar Tesfay.
They hired painters such as Rita Moreau and Karl Jensen.
Mosquitoes cause malaria. Influenza is caused by viruses. Vitamins do not cause rickets. Stress may cause ulcers.
Doctors believe that onions cause gout. Aspirin inhibits cyclooxygenase. Otters eat mangoes.
The Marine Survey Agency (MSA) built two lighthouses. In 1874, Edwin Marsh defeated Carlos Ortega.
Lake Orrin is the deepest lake in Norway. Lake Venn is the second deepest lake in Norway.
Corvin Tower is located in Bergen. Bergen is a city in Norway. Norway is a country.
Corvin Tower was built in 1931. Corvin Tower is 212 metres tall.
"""
PAGES = {"Fruit": "A fruit is a food that grows on plants.", "Tomato": "A tomato is a fruit that grows on a vine."}
PEOPLE = [f"{first} {last}" for first in ("John", "Peter") for last in ("Abbot", "Barlow", "Crane", "Dyer", "Eames")]
TOWNS = ["Boston", "Denver", "Dallas", "Seattle", "Chicago", "Houston", "Atlanta", "Detroit", "Phoenix"]
PLANTS = ["potatoes", "carrots", "beans", "turnips", "cabbages", "peppers", "radishes", "pumpkins"]
HABITS = {
    "{} vetoed the bill.|{} signed the treaty.|Voters elected {}.|{} appointed a judge.": [*PEOPLE, "Lincoln"],
    "We moved to {}.|The mayor of {} spoke.|They live in {}.|The suburbs of {} grew.": [*TOWNS, "Lincoln"],
    "Farmers grow {}.|We boiled {}.|They bought a sack of {}.|We planted {}.": PLANTS,
}


def _texts() -> list[str]:
    chance = random.Random(0)
    habits = [form.format(term) for forms, terms in HABITS.items() for form in forms.split("|") for term in terms]
    classes = [f"{name} is a politician." for name in PEOPLE] + [f"{name} is a city." for name in TOWNS[:-1]]
    statements = [f"{sentence.strip()}." for sentence in STATEMENTS.split(".")[:-1]]
    return statements + classes + [text for text in habits for _ in range(chance.randint(4, 7))]


@pytest.fixture(scope="session")
def world(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("world")
    lines = [json.dumps({"id": str(number), "text": text}) for number, text in enumerate(_texts())]
    lines += [json.dumps({"id": title, "title": title, "text": text}) for title, text in PAGES.items()]
    (folder / "corpus.jsonl").write_text("\n".join(lines))
    options = ["--with", "concepts", "--with", "triples"]
    assert main(["run", str(folder / "corpus.jsonl"), "--out", str(folder / "kb"), *options]) == 0
    return folder / "kb"


@pytest.fixture
def known(world: Path):
    return harvest.open(world).knowledge
