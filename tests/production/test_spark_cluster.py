"""A standalone cluster between S3 and the search server."""

import pytest

from benchmarks import servers
from benchmarks.faults import digest_of, kill_worker, served_digest
from harvest.errors import HarvestError
from harvest.kb.folder import KnowledgeBase
from harvest.kb.places import place, write_text
from harvest.spark import pipeline
from harvest.spark.workers import InProcess
from harvest.store.opening import open_store


@pytest.fixture(scope="module")
def s3(installed):
    with servers.seaweedfs(installed, "bucket") as env, pytest.MonkeyPatch.context() as patch:
        for name, value in env.items():
            patch.setenv(name, value)
        yield env


def test_a_submitted_run_survives_a_worker_and_equals_the_local_one(s3, corpus, reference, address):
    for path in corpus.iterdir():
        write_text(place("s3://bucket/corpus") / path.name, path.read_text())
    log = kill_worker(["s3://bucket/corpus", "--task-kb", 9, "--to", address], "s3://bucket/kb", s3)
    assert "Lost executor" in log
    assert s3["AWS_SECRET_ACCESS_KEY"] not in log
    assert digest_of("s3://bucket/kb") == served_digest(str(address)) == digest_of(reference)
    with pytest.raises(HarvestError, match="no SQLite index"):
        open_store("s3://bucket/kb")

    again = pipeline.Job(["s3://bucket/corpus"], "s3://bucket/kb", session=InProcess(), task_bytes=9 << 10)
    assert pipeline.run(again, index=False)["reused"] == len(list(corpus.iterdir()))
    assert digest_of("s3://bucket/kb") == digest_of(reference)


def test_of_two_runs_in_s3_only_the_later_publishes(s3):
    kb = KnowledgeBase("s3://bucket/contested")
    with pytest.raises(HarvestError, match="later run"), kb.new_version() as first:
        first.write_manifest({})
        with kb.new_version() as second:
            second.write_manifest({})
    assert kb.versions() == [kb.current()] == [second]
