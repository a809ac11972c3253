"""S3 inputs, against a stand-in on the loopback interface that answers as S3's API reference says it does."""

import gzip
import io
import json
import os
import re
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harvest.corpus import ReadOptions, Tally, find_inputs, plan_tasks, read_documents, s3
from harvest.errors import HarvestError

OPTIONS = ReadOptions()
LINES = b"".join(b'{"text": "Line %d."}\n' % number for number in range(5000))
OBJECTS = {
    "crawl/2024/wet.paths.gz": gzip.compress(b"crawl/2024/text/b.txt.gz\n"),
    "crawl/2024/text/a.jsonl": LINES,
    "crawl/2024/text/b.txt.gz": gzip.compress(b"Some text."),
}
REGIONS = {"bucket": "us-east-1", "abroad": "eu-west-2"}
FOLDER = "s3://bucket/crawl/2024"
SLOW_DOWN = b"<Error><Code>SlowDown</Code><Message>Please reduce your request rate.</Message></Error>"


class Buckets(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        if url.path == "/role":  # as a container's agent gives them: they are about to expire each time
            soon = (datetime.now(UTC) + timedelta(seconds=2)).strftime("%Y-%m-%dT%H:%M:%SZ")
            key = f"role{len(server.requests)}"
            credentials = {"AccessKeyId": key, "SecretAccessKey": "s", "Token": "t", "Expiration": soon}
            return self.reply(200, json.dumps(credentials).encode())
        bucket, _, key = unquote(url.path)[1:].partition("/")
        signed = re.search(r"Credential=(\w+)/\d+/([\w-]+)/", self.headers["Authorization"] or "")
        server.requests.append((self.command, key, signed and signed[1]))
        if signed and signed[2] != REGIONS[bucket]:
            return self.reply(301, b"", {"x-amz-bucket-region": REGIONS[bucket]})
        if not signed or signed[1] == "stranger":
            return self.reply(403, b"<Error><Code>AccessDenied</Code></Error>")
        if (fault := server.fault(self)) == "busy":
            return self.reply(503, SLOW_DOWN)
        if "list-type" in url.query:
            prefix = parse_qs(url.query).get("prefix", [""])[0]
            entries = "".join(
                f"<Contents><Key>{name}</Key><Size>{len(content)}</Size></Contents>"
                for name, content in server.objects.items()
                if name.startswith(prefix)
            )
            return self.reply(200, f"<ListBucketResult>{entries}</ListBucketResult>".encode())
        if wanted := self.headers["Range"]:
            first, last = map(int, wanted.removeprefix("bytes=").split("-"))
            return self.reply(206, server.objects[key][first : last + 1], is_cut=fault == "cut")
        return self.reply(200 if key in server.objects or not key else 404, server.objects.get(key, b""))

    do_HEAD = do_GET

    def reply(self, status, body, headers=(), is_cut=False):
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if is_cut else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Buckets) as server:
        server.objects, server.requests, server.fault = dict(OBJECTS), [], lambda request: None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            monkeypatch.delenv(name)
        for name, value in {
            "ENDPOINT_URL_S3": f"http://127.0.0.1:{server.server_port}",
            "EC2_METADATA_DISABLED": "true",
            "SHARED_CREDENTIALS_FILE": str(tmp_path / "credentials"),
            "CONFIG_FILE": str(tmp_path / "config"),
            "REGION": "us-east-1",
            "ACCESS_KEY_ID": "test",
            "SECRET_ACCESS_KEY": "test",
        }.items():
            monkeypatch.setenv(f"AWS_{name}", value)
        yield server
        server.shutdown()
        s3._connect.cache_clear()


def texts_of(tasks):
    tally = Tally()
    batches = [batch for task in tasks for batch in read_documents(task, OPTIONS, tally)]
    assert not tally.damaged
    return [text for batch in batches for text in batch["text"].tolist()]


def planned(*paths, task_bytes=40_000):
    return plan_tasks(find_inputs(paths, OPTIONS), OPTIONS, task_bytes)


@pytest.mark.parametrize(
    ("path", "names"),
    [("text/", ["a.jsonl", "b.txt.gz"]), ("**/*.jsonl", ["text/a.jsonl"]), ("wet.paths.gz", ["b.txt.gz"])],
)
def test_folders_globs_and_lists(path, names):
    assert [file.name for file in find_inputs([f"{FOLDER}/{path}"], OPTIONS)] == names


@pytest.mark.parametrize("fault", [None, "busy", "cut"])
def test_objects_are_read_by_range_and_failed_requests_are_sent_again(server, fault):
    server.fault = lambda request: fault if len(server.requests) % 2 else None
    tasks = planned(f"{FOLDER}/text")
    assert len(tasks) > 2
    assert texts_of(tasks) == [f"Line {number}." for number in range(5000)] + ["Some text."]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.zip", "a.parquet"])
def test_an_outage_is_not_blamed_on_the_file(server, monkeypatch, zipped, name):
    monkeypatch.setattr(s3, "RETRIES", 1)
    lines = b"".join(b'{"text": "%s"}\n' % os.urandom(500).hex().encode() for _ in range(2500))
    pq.write_table(pa.table({"text": lines.decode().split()}), table := io.BytesIO())
    packed = {"a.jsonl.gz": gzip.compress(lines, 1), "a.zip": zipped({"a.jsonl": lines}), "a.parquet": table.getvalue()}
    server.objects[name] = packed.get(name, lines)
    tasks = planned(f"s3://bucket/{name}", task_bytes=1 << 30)
    server.fault = lambda request: "busy" if not (request.headers["Range"] or "bytes=0").startswith("bytes=0") else None
    with pytest.raises(HarvestError, match=f"S3 did not serve s3://bucket/{name}, even after retries"):
        texts_of(tasks)


def test_each_bucket_is_read_in_its_own_region():
    assert texts_of(planned(*(f"s3://{bucket}/crawl/2024/text/b.txt.gz" for bucket in REGIONS))) == ["Some text."] * 2


def test_planning_opens_only_the_first_file(server):
    server.objects |= {f"big/{n}.jsonl.{codec}": gzip.compress(LINES) for n in range(20) for codec in ("gz", "bz2")}
    assert len(planned("s3://bucket/big", task_bytes=1000)) >= 40
    assert {key for _, key, _ in server.requests if key.startswith("big/0") or "." in key} == {"big/0.jsonl.bz2"}


def test_missing_objects_and_refused_keys_are_named(monkeypatch):
    with pytest.raises(HarvestError, match="no such file"):
        find_inputs([f"{FOLDER}/gone"], OPTIONS)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "stranger")
    with pytest.raises(HarvestError, match=r"refuses access.*AWS_PROFILE"):
        find_inputs([FOLDER], OPTIONS)


def test_a_role_is_renewed_when_it_expires(server, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", f"http://127.0.0.1:{server.server_port}/role")
    assert texts_of(planned(f"{FOLDER}/text/b.txt.gz")) == ["Some text."]
    keys = {key for *_, key in server.requests}
    assert len(keys) > 1 and all(key.startswith("role") for key in keys)


def test_a_profile_is_used(server, monkeypatch, tmp_path):
    """In a process of its own, since the SDK reads its files once."""
    (tmp_path / "credentials").write_text("[work]\naws_access_key_id = worker\naws_secret_access_key = s\n")
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.setenv("AWS_PROFILE", "work")
    program = f"from harvest.corpus import *; find_inputs([{FOLDER!r}], ReadOptions())"
    subprocess.run([sys.executable, "-c", program], check=True)
    assert {key for *_, key in server.requests} == {"worker"}
