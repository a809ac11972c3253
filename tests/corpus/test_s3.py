"""S3 inputs, against a stand-in on the loopback interface that answers HEAD, ranged GET and listings."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from harvest.corpus import ReadOptions, Tally, find_inputs, plan_tasks, read_documents
from harvest.errors import HarvestError

OPTIONS = ReadOptions()
OBJECTS = {
    "crawl/2024/wet.paths.gz": gzip.compress(b"crawl/2024/text/b.txt.gz\n"),
    "crawl/2024/text/a.jsonl": b"".join(b'{"text": "Line %d."}\n' % number for number in range(5000)),
    "crawl/2024/text/b.txt.gz": gzip.compress(b"Some text."),
}


class Bucket(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        key = unquote(url.path).removeprefix("/bucket").removeprefix("/")
        status, body = (200, OBJECTS[key]) if key in OBJECTS else (404, b"")
        if "list-type" in url.query:
            prefix = parse_qs(url.query).get("prefix", [""])[0]
            entries = "".join(
                f"<Contents><Key>{name}</Key><Size>{len(content)}</Size></Contents>"
                for name, content in OBJECTS.items()
                if name.startswith(prefix)
            )
            status, body = 200, f"<ListBucketResult>{entries}</ListBucketResult>".encode()
        elif wanted := self.headers["Range"]:
            first, last = map(int, wanted.removeprefix("bytes=").split("-"))
            status, body = 206, body[first : last + 1]
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def bucket(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Bucket) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        monkeypatch.setenv("AWS_REGION", "us-east-1")
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", "test")
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "test")
        yield "s3://bucket/crawl/2024"
        server.shutdown()


@pytest.mark.parametrize(
    ("path", "names"),
    [("text/", ["a.jsonl", "b.txt.gz"]), ("**/*.jsonl", ["text/a.jsonl"]), ("wet.paths.gz", ["b.txt.gz"])],
)
def test_folders_globs_and_lists(bucket, path, names):
    assert [file.name for file in find_inputs([f"{bucket}/{path}"], OPTIONS)] == names


def test_objects_are_read_by_range(bucket):
    tally = Tally()
    tasks = plan_tasks(find_inputs([f"{bucket}/text"], OPTIONS), OPTIONS, 40_000)
    texts = [
        text for task in tasks for batch in read_documents(task, OPTIONS, tally) for text in batch["text"].tolist()
    ]
    assert len(tasks) > 2
    assert texts == [f"Line {number}." for number in range(5000)] + ["Some text."]
    assert not tally.damaged


def test_a_missing_object_is_named(bucket):
    with pytest.raises(HarvestError, match="no such file"):
        find_inputs([f"{bucket}/gone"], OPTIONS)
