"""The stages over DataFrames."""

from pyspark.sql import SparkSession

from harvest.cli.demo import FILES
from harvest.kb.folder import KnowledgeBase
from harvest.kb.tables import read_table
from harvest.spark import frames


def test_frames_give_the_facts_of_the_pipeline(demo_kb, spark):
    session, version = SparkSession(spark), KnowledgeBase(demo_kb).current()
    documents = session.read.json(str(FILES / "corpus.jsonl")).repartition(2)
    [taught] = frames.learn_relations(documents, [FILES / "mouth.csv"])
    relations = version.relations()
    assert [p.text for p in taught.patterns] == [p.text for r in relations if r.name == "mouth" for p in r.patterns]
    facts = frames.group_facts(frames.find_matches(documents, relations), relations, buckets=3).collect()
    names = [relation.name for relation in relations]
    expected = [row for batch in read_table(version.table("facts")) for row in batch.to_pylist()]
    assert {row.id: row.asDict() for row in facts} == {row["id"]: row for row in expected if row["relation"] in names}
