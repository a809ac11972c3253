"""The user's own session. With HARVEST_TEST_LONG, a classic session is tried as well as Spark Connect."""

import os
import socket
import sys
from pathlib import Path

import pytest

from benchmarks import servers
from harvest.spark.failures import explain, version_advice

ROOT = Path(__file__).parents[2]
EXERCISE = [sys.executable, "-m", "tests.interfaces.own_session"]


def is_listening(port):
    with socket.socket() as probe:
        return not probe.connect_ex((servers.HOST, port))


def test_under_spark_connect(tmp_path):
    """The client has a process of its own, since PySpark then changes what its functions do for the whole process."""
    [port] = servers.free_ports(1)
    settings = {
        "connect.grpc.binding.address": servers.HOST,
        "connect.grpc.binding.port": port,
        "driver.host": servers.HOST,
        "driver.bindAddress": servers.HOST,
        "driver.extraJavaOptions": servers.QUICK_JAVA,
        "sql.shuffle.partitions": 1,
        "sql.codegen.wholeStage": "false",
        "ui.enabled": "false",
    }
    command = [*servers.spark_command("spark-submit"), "--master", "local[1]"]
    command += [f"--conf=spark.{name}={value}" for name, value in settings.items()]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"]
    with servers.Process(command, {"PYSPARK_PYTHON": sys.executable}, cwd=tmp_path) as server:
        server.wait_until(lambda: is_listening(port))
        with servers.Process([*EXERCISE, f"sc://{servers.HOST}:{port}"], cwd=ROOT) as client:
            assert "passed" in client.finish()


@pytest.mark.skipif("HARVEST_TEST_LONG" not in os.environ, reason="set HARVEST_TEST_LONG")
def test_on_a_classic_session():
    settings = {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": servers.HOST}
    with servers.Process([*EXERCISE, "local[1]"], settings, cwd=ROOT) as client:
        assert "passed" in client.finish()


def test_a_mismatch_of_versions_is_explained():
    assert "pip install 'pyspark==3.5.*'" in version_advice("4.1.0", "3.5.3-amzn-0")
    assert not version_advice("3.5.1", "3.5.6")
    error = RuntimeError(
        "[PYTHON_VERSION_MISMATCH] Python in worker has different version: 3.10 than that in driver: 3.11"
    )
    assert "executors run Python 3.10 and the driver runs Python 3.11" in str(explain(error))
