"""The taxonomy, concepts and triples are the same from a search server as from SQLite."""

import json
from itertools import product

import harvest
from harvest.spark import pipeline

TOWNS = ("Boston", "Denver", "Dallas", "Seattle", "Chicago", "Houston")
FOODS = ("carrots", "beans", "turnips", "cabbages", "peppers", "radishes")


def test_both_stores_know_the_same(tmp_path, load, address):
    texts = [f"{town} is a city." for town in TOWNS] + ["A city is a settlement.", "Mosquitoes cause malaria."]
    texts += [form % town for form, town in product(("We moved to %s.", "The mayor of %s spoke.") * 7, TOWNS)]
    texts += [form % food for form, food in product(("Farmers grow %s.", "We boiled %s.") * 7, FOODS)]
    (tmp_path / "corpus.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    job = pipeline.Job(
        [str(tmp_path / "corpus.jsonl")], tmp_path / "kb", master="local[1]", extras=["concepts", "triples"]
    )
    pipeline.run(job)

    def everything(store):
        answerer = harvest.open(store)
        known = answerer.knowledge
        found = [known.hypernyms("Denver"), known.hyponyms("city"), known.senses("Denver"), known.similar("Denver")]
        return [*found, known.triples(object="beans"), answerer.ask("What causes malaria?")["answers"]]

    local = everything(tmp_path / "kb")
    assert all(local)
    assert everything(load(tmp_path / "kb", address)) == local
