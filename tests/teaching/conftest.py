"""Case reports about invented drugs, which no lexicon knows and no chunker cuts right."""

import itertools
import json
import random
from pathlib import Path

import pytest

DRUGS = [
    stem + ending
    for stem in ("velo", "quari", "zani", "dorba", "lumi", "trexa")
    for ending in ("mycin", "platin", "zepam", "prazole", "vudine", "tinib", "oxacin", "dipine")
]
EFFECTS = (
    "acute renal failure",
    "loss of hearing",
    "hepatitis",
    "skin rash",
    "fever",
    "muscle pain",
    "anemia",
    "nausea",
)
ILLNESSES = ("asthma", "gout", "epilepsy", "malaria", "arthritis")
CAUSES = dict(zip(DRUGS, itertools.cycle(EFFECTS[:7])))
SAID = (
    "We report a case of {drug}-induced {effect}.",
    "In this patient, {drug} caused {effect}.",
    "The woman developed {effect} after {drug}.",
)
UNSAID = ("The man received {drug} for {illness}.", "In most patients, {drug} relieves {other}.")


@pytest.fixture(scope="session")
def reports(tmp_path_factory) -> Path:
    """A folder with `reports.jsonl`, and `causes.csv` with seeds for the first twelve drugs."""
    folder, rng = tmp_path_factory.mktemp("reports"), random.Random(0)
    with (folder / "reports.jsonl").open("w") as file:
        for number, (drug, effect) in enumerate(CAUSES.items()):
            words = {"drug": drug, "effect": effect, "illness": rng.choice(ILLNESSES), "other": "nausea"}
            text = " ".join(form.format(**words) for form in (SAID[number % 3], *UNSAID, "The ward was closed in May."))
            print(json.dumps({"id": f"case-{number}", "text": text}), file=file)
    seeds = [f"What does {drug} cause?,{CAUSES[drug]}\n" for drug in DRUGS[:12]]
    (folder / "causes.csv").write_text("question,answer\n" + "".join(seeds))
    return folder


@pytest.fixture(scope="session")
def is_true():
    return lambda fact: CAUSES.get(fact["subject"]) == fact["object"]
