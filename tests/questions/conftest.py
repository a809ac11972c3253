"""Plain sentences about invented people, through one real run with the shipped relations and a few written ones."""

import json
from pathlib import Path

import pytest

from harvest.questions.answering import Answerer
from harvest.relations.relation import Pattern, Relation, write_relations
from harvest.spark import pipeline
from harvest.spark.workers import InProcess
from harvest.store.opening import open_store

PAGES = {
    "Inés Varga": "Inés Maria Varga (4 May 1902 – 9 June 1971) was a Hungarian poet and critic."
    " She was born in Budapest. Her father was born in Vienna. Inés Varga died in Paris.",
    "Peter Varga": "Peter Varga is a Canadian chemist. Peter Varga is married to Lena Ostrow.",
    "Lena Ostrow": "Lena Ostrow (born 3 March 1961) is a Polish engineer.",
    "Thomas Reed (boxer)": "Thomas Reed (born 2 April 1960) is an English boxer who won a heavyweight title.",
    "Thomas Reed (painter)": "Thomas Reed (1801 – 1866) was an American painter of landscapes and portraits.",
    "Hugo Lind": "Hugo Lind (born 8 July 1948) is a Swedish singer. Hugo Lind is a guitarist.",
    "Hugo Lind (planter)": "Hugo Lind (1835 – 1892) was a Scottish planter.",
    "Hugo Lind Jr.": "Hugo Lind Jr. (born 1 May 1977) is a Swedish businessman.",
    "Olaf Brun": "Olaf Brun (born c. 1640) was a Danish sailor.",
    "Ida Adam": "Ida Adam is a Danish architect.",
    "John Quincy Brannick": "John Quincy Brannick is an Irish actor. He was not born in Dublin.",
    "Varnometer": "A varnometer is an instrument for measuring fog. The varnometer was invented by Anna Greve.",
    "Colin Greve": "David Colin Greve is a Scottish comedian. Nora Quill is Colin Greve's manager.",
    "Talks end": "Helen Dorn is the president of Peru. Robert Holloway is the vice president of Peru.",
    "Corvus Films": "Corvus Films is a film studio. Corvus Films was founded by Inés Varga in Lyon in 1930.",
    "Budapest": "Budapest is a city in Hungary. Budapest is located in Hungary.",
    "Lisbon": "Lisbon is a city in Portugal. Lisbon is located in Portugal.",
    "Real Varna": "Real Varna is a football club.",
    "The Beatniks": "The Beatniks are a rock band.",
    "Case notes": "Tarvex Forte causes deafness. Zolpatin causes deafness. Zolpatin causes nausea.",
    "Family": "Lena Ostrow was mentored by Inés Varga. Orrin Railway Bridge spans Lake Venn.",
    "Mayor of Lisbon": "The Mayor of Lisbon is a local official.",
    "Orrinland": "The capital of Orrinland is Lisbon.",
    "Olav II": "Olav II was a Norwegian king.",
    "Minutes": "The minister wrote to the National Varnometer Board (NVB) in May.",
    "Orrin Railway": "Orrin Railway is a company.",
}


def _written(name: str, wording: str, *patterns: str, **declared) -> Relation:
    return Relation(name, (wording,), patterns=tuple(Pattern(pattern, 0.9) for pattern in patterns), **declared)


TAUGHT = [
    _written(
        "causes",
        "What does <NAME> cause?",
        *(f"<{slot}> causes <ANSWER:NP>" for slot in ("NAME", "NAME:NP")),
        many_answers=True,
    ),
    _written("mentor", "Who was the mentor of <NAME>?", "<NAME> mentored by <ANSWER>", inverse="pupil"),
    _written("pupil", "Who was the pupil of <NAME>?", "<NAME> tutored <ANSWER>"),
    _written("spans", "What does <NAME> bridge span?", "<NAME> spans <ANSWER>"),
]


@pytest.fixture(scope="session")
def people(tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("people")
    lines = (json.dumps({"id": title, "title": title, "text": text}) for title, text in PAGES.items())
    (folder / "pages.jsonl").write_text("\n".join(lines))
    write_relations(TAUGHT, folder / "patterns")
    corpus = [str(folder / "pages.jsonl")]
    pipeline.run(pipeline.Job(corpus, folder / "kb", patterns=[folder / "patterns"], session=InProcess()))
    return folder / "kb"


@pytest.fixture(scope="session")
def pages() -> dict[str, str]:
    return PAGES


@pytest.fixture(scope="session")
def answerer(people) -> Answerer:
    return Answerer(open_store(people))
