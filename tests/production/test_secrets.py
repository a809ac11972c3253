"""What Spark shows of the executors' environment."""

from harvest.spark.session import spark_context
from harvest.store.search_server import API_KEY, PASSWORD


def test_keys_reach_the_executors_and_stay_out_of_the_event_log(tmp_path):
    secrets = {API_KEY: "opensesame", PASSWORD: "swordfish", "HOUSE_PIN": "hunter2"}
    conf = {f"spark.executorEnv.{name}": value for name, value in (secrets | {"COLOUR": "vermilion"}).items()} | {
        "spark.redaction.regex": "_PIN",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.compress": "false",
        "spark.eventLog.dir": str(events := tmp_path / "events"),
    }
    events.mkdir()

    def environment(name):
        import os

        return os.environ[name]

    with spark_context("local[1]", conf, tmp_path / "spark.log") as context:
        assert context.parallelize(secrets, 1).map(environment).collect() == list(secrets.values())
    log = b"".join(path.read_bytes() for path in events.rglob("*") if path.is_file())
    assert b"vermilion" in log
    assert [secret for secret in secrets.values() if secret.encode() in log] == []
