"""What a sentence and its document say besides the two slots reaches the stored fact."""

import json

from harvest.corpus import ReadOptions
from harvest.relations.relation import Pattern, Relation
from harvest.spark import pipeline
from harvest.spark.workers import InProcess
from harvest.store.opening import open_store
from harvest.store.queries import Abbreviations, Facts

TEXTS = [
    "Corvus Films was founded by Ida Holm in Lyon in 1990.",
    "Corvus Films may cost $625 million.",
    "Nordia Press may cost $3 million.",
    "Nordia Press cost $3 million. It joined the Open Book Alliance (OBA).",
]
COST = Relation(
    "cost",
    answers=("NUMBER",),
    statuses=("stated", "possible"),
    patterns=(Pattern("<NAME> cost <ANSWER:NUMBER>", 0.9),),
)


def test_status_unit_qualifiers_and_fields_are_kept(tmp_path):
    rows = [{"text": text, "desk": f"desk {number}"} for number, text in enumerate(TEXTS)]
    (file := tmp_path / "news.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    reading = ReadOptions(keep_fields=("desk",))
    pipeline.run(pipeline.Job([str(file)], tmp_path / "kb", relations=[COST], reading=reading, session=InProcess()))
    costs, [founder], [defined] = open_store(tmp_path / "kb").fetch(
        [Facts(relations=["cost"]), Facts(relations=["founder"]), Abbreviations(short_keys=["oba"])]
    )
    assert {fact.entity: (fact.status, fact.value, fact.unit, len(fact.evidence)) for fact in costs} == {
        "corvus films": ("possible", "625000000", "USD", 1),
        "nordia press": ("stated", "3000000", "USD", 1),  # a guess adds nothing to what has happened
    }
    [item] = founder.evidence
    assert (founder.object_entity, item["fields"]) == ("ida holm", {"desk": "desk 0"})
    assert {said["kind"]: item["sentence"][said["start"] : said["end"]] for said in founder.qualifiers} == {
        "place": "Lyon",
        "time": "1990",
    }
    assert (defined.long, defined.evidence[0]["fields"]) == ("Open Book Alliance", {"desk": "desk 3"})
