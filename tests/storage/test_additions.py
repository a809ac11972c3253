"""A run that adds a little text leaves what a full run leaves, and writes little."""

import os
import random
from itertools import product

import pytest

from harvest.gate.changes import every_row
from harvest.kb.folder import KnowledgeBase
from harvest.kb.layout import Layout
from harvest.kb.tables import scan
from harvest.spark import pipeline
from harvest.spark.workers import InProcess
from harvest.store.opening import open_store
from harvest.store.queries import QUERIES

SURNAMES = ["".join(parts).title() for parts in product(("bar", "den", "fel", "gor", "hal", "lin"), repeat=2)]
NAMES = [f"{first} {last}" for first in ("Anna", "Peter", "Maria") for last in SURNAMES]
TOWNS = [f"{name}ville" for name in SURNAMES[:12]]


def documents(chance, count):
    """Pages and mentions of few names, so that a new page often changes whom an old mention means."""
    for _ in range(count):
        name, other, town = chance.choice(NAMES), chance.choice(NAMES), chance.choice(TOWNS)
        calling, land = chance.choice(("poet", "chemist", "boxer")), chance.choice(("France", "Canada"))
        life = f"(born {chance.choice((1850, 1950))}) is a French {calling}."
        yield chance.choice(
            [
                (name, f"{name} {life} She was born in {town}, {land}."),
                (f"{name} ({calling})", f"{name.replace(' ', ' Louise ')} {life} She married {other}."),
                (chance.choice((town, f"{town}, {land}")), f"{town} is a town in {land}."),
                f"The {calling} {name} married {other} in {town}.",
                f"{name} was born in {town}. A {calling} is a person. The Open Field Club (OFC) met there.",
            ]
        )


def contents(kb):
    """Of every table, which must be the same in the files and in the index."""
    store, version, found = open_store(kb), KnowledgeBase(kb).current(), {}
    for table, query in QUERIES.items():
        everything = query(least_confidence=0) if table in ("facts", "triples") else query()
        found[table] = list(every_row(store, everything))
        assert found[table] == sorted((row for rows in scan(version, table) for row in rows), key=lambda r: r.order)
    return found


@pytest.mark.parametrize("seed", range(int(os.environ.get("HARVEST_TEST_SEEDS", "1"))))
def test_additions_give_the_tables_of_a_full_run(harvested, tmp_path, seed):
    chance = random.Random(seed)
    settled = Layout.read(harvested(documents(chance, 400))).settled
    for _ in range(2):
        layout = Layout.read(harvested(documents(chance, 6), add=True))
    assert layout.settled == settled
    assert 0 < len(layout.regrouped) < len(NAMES)
    pipeline.run(pipeline.Job([str(path) for path in tmp_path.glob("*.jsonl")], tmp_path / "full", session=InProcess()))
    assert contents(tmp_path / "kb") == contents(tmp_path / "full")


def test_another_page_on_a_country_leaves_those_born_there_alone(harvested):
    births = [f"{name} was born in Norway." for name in NAMES]
    harvested([("Norway", "Norway is a country in Europe."), *births])
    added = harvested([("Norway", "Norway is a mountainous country with many fjords.")], add=True)
    assert 0 < len(Layout.read(added).regrouped) < 5


def test_a_large_addition_settles_everything_again(harvested):
    chance = random.Random(0)
    harvested(documents(chance, 20))
    assert not len(Layout.read(harvested(documents(chance, 200), add=True)).regrouped)
