"""What must hold on a user's own Spark session.

To try another version of PySpark, or a cluster: python -m tests.interfaces.own_session local[1]|sc://HOST:PORT
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from pyspark.sql import SparkSession

import harvest
from harvest.relations.relation import shipped_relations
from harvest.spark import frames

DOCS = Path(__file__).parents[2] / "docs"


def said(facts):
    return sorted((f["document"], f["subject"], f["relation"], f["object"], f["confidence"]) for f in facts)


def exercise(spark):
    """In a copy of docs/tutorial. It runs the block of docs/python.md and a stream; the long form, the stages too."""
    settings = spark.sql("SET").collect()
    names = {"harvest": harvest, "spark": spark}
    page = (DOCS / "python.md").read_text("utf-8")
    exec(page.split("```python\n")[1].split("```")[0].replace('.json("', f'.json("{Path.cwd()}/'), names)
    frame, relations = names["frame"], names["relations"]
    expected = said(harvest.extract([row.asDict() for row in frame.collect()], patterns=relations))
    assert "conductor" in {relation for _, _, relation, *_ in expected}
    assert said(names["facts"].collect()) == expected
    assert names["kb"].ask("Who conducts the Brennick Philharmonic?")["answers"][0]["text"] == "Tomas Oyelaran"

    if "HARVEST_TEST_LONG" in os.environ:
        everything = [*shipped_relations(), *frames.learn_relations(frame, ["conductor.csv"])]
        grouped = frames.group_facts(frames.find_matches(frame, everything), everything, buckets=2).collect()
        assert {row.id for row in grouped} == set(names["kb"].to_arrow(min_confidence=0)["id"].to_pylist())

    Path("arriving").mkdir()
    shutil.copy("corpus.jsonl", "arriving")
    stream = spark.readStream.schema(frame.schema).json(str(Path("arriving").resolve()))
    writer = harvest.spark.extract(stream, patterns=relations).writeStream.format("memory").queryName("found")
    writer.trigger(availableNow=True).start().awaitTermination()
    assert said(spark.table("found").collect()) == expected
    with pytest.raises(harvest.HarvestError, match="table that ends"):
        harvest.run(stream, "other")
    with pytest.raises(harvest.HarvestError, match="Leave out master"):
        harvest.run(frame, "other", master="local")

    with pytest.MonkeyPatch.context() as patch, pytest.raises(harvest.HarvestError, match="another release"):
        patch.setattr("harvest.spark.workers.code_fingerprint", lambda: "older")
        frames._checked.clear()
        harvest.spark.extract(frame)
    assert spark.sql("SET").collect() == settings


if __name__ == "__main__":
    [where] = sys.argv[1:]
    builder = SparkSession.builder.remote(where) if where.startswith("sc:") else SparkSession.builder.master(where)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(shutil.copytree(DOCS / "tutorial", Path(folder, "tutorial")))
        exercise(session := builder.getOrCreate())
        print(f"Spark {session.version} passed.")
