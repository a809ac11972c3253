"""Tasks give the same results on a context, on a bare session and in this process."""

import operator
import os

import pytest
from pyspark.sql import SparkSession

from harvest.spark import workers

LONG = pytest.mark.skipif("HARVEST_TEST_LONG" not in os.environ, reason="set HARVEST_TEST_LONG")


@pytest.mark.parametrize(
    "as_spark",
    [lambda context: context, pytest.param(SparkSession, marks=LONG), lambda _: workers.InProcess()],
    ids=["context", "session", "process"],
)
def test_tasks_trees_and_shuffles(spark, as_spark):
    spark = as_spark(spark)
    factor = workers.share(spark, 10)
    assert workers.run_tasks(spark, "Running", lambda n: n * factor.value, [3, 1, 2]) == [30, 10, 20]
    assert workers.run_tasks(spark, "Running", abs, []) == []
    merged = workers.reduce_tasks(spark, "Merging", lambda n: [n], range(5), operator.add, fan_in=2)
    assert sorted(merged) == list(range(5))
    grouped = workers.shuffle(
        spark, "Dealing", lambda word: [(len(word), word)], [b"a", b"ccc", b"b"], lambda *both: both, buckets=4
    )
    assert [(bucket, sorted(words)) for bucket, words in grouped] == [(1, [b"a", b"b"]), (3, [b"ccc"])]
