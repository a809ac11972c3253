"""What a user is told when the executors are not set up like the driver."""

import subprocess
import sys
import venv

import pytest

from harvest.errors import HarvestError
from harvest.kb.folder import Version
from harvest.spark import workers
from harvest.spark.session import spark_context


def test_another_release_or_a_folder_that_is_not_shared(tmp_path, monkeypatch):
    unseen = Version(tmp_path / "only-on-the-driver")
    with pytest.raises(HarvestError, match="every machine mounts"), spark_context("local[1]", {}, None) as context:
        workers.spread(context, [unseen]).foreach(workers.check_shared)
    monkeypatch.setattr(workers, "code_fingerprint", lambda: "another")
    with spark_context("local[1]", {}, None) as context:
        tasks = workers.spread(context, [1])
        monkeypatch.undo()
        with pytest.raises(Exception, match="another release"):
            tasks.count()


def test_a_python_without_harvest(tmp_path, monkeypatch):
    venv.create(tmp_path / "bare", symlinks=True)
    monkeypatch.setenv("PYSPARK_PYTHON", "restored afterwards")
    conf = {"spark.pyspark.python": str(tmp_path / "bare" / "bin" / "python"), "spark.executorEnv.PYTHONSAFEPATH": "1"}
    with (
        pytest.raises(HarvestError, match="not installed for the executors"),
        spark_context("local[1]", conf, None) as context,
    ):
        workers.spread(context, [1]).count()


def test_a_jvm_that_runs_out_of_memory_ends_the_run_and_says_so():
    script = (
        "from harvest.spark.session import spark_context\n"
        "with spark_context('local[1]', {'spark.driver.memory': '512m'}, None) as context:\n"
        "    context.parallelize([0], 1).map(lambda _: bytes(200 << 20)).collect()"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert "spark.driver.memory" in ended.stderr.splitlines()[-1]
