"""The service's limits, its key, and how it rides out reloads and outages."""

import json
import signal
import socket

import httpx
import pytest
from fastapi.testclient import TestClient
from harvest_api import reloading
from harvest_api.app import create_app

from benchmarks.faults import reload_under_load
from benchmarks.servers import HOST, service, wait_until
from harvest.kb.folder import KnowledgeBase

QUESTION = {"q": "Who is Ada Lovelace?"}


@pytest.fixture(autouse=True)
def _quick_polls(monkeypatch):
    monkeypatch.setattr(reloading, "POLL_SECONDS", 0.02)


@pytest.fixture
def client(demo_kb):
    return TestClient(create_app(str(demo_kb)))


@pytest.mark.parametrize("query", ["q=Who+is+Ada%20Lovelace%3F", "limit=2&q=x&q=Chopin", "q=%FF%00é", "q=a=b;c"])
def test_the_shortcut_replies_as_the_route_does(client, query):
    spelt_out = "" if "limit" in query else "&limit=05"
    by_route = client.get(f"/ask?{query.replace('limit=', 'limit=0')}{spelt_out}")
    assert by_route.status_code == 200
    assert client.get(f"/ask?{query}").json() == by_route.json()


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/ask", None, 422),
        ("/ask?q=" + "x" * 301, None, 422),
        ("/ask?q=x&limit=51", None, 422),
        ("/facts?limit=1001", None, 422),
        ("/facts?after=x", None, 400),
        ("/patterns?relation=x", None, 404),
        ("/ask", json.dumps({"questions": ["x"] * 101}), 422),
        ("/ask", json.dumps({"questions": ["\ud800"]}), 422),
        ("/ask", " " * 2_000_000, 413),
        ("/ask", iter([b"{}"]), 411),
    ],
    ids=lambda value: str(value)[:20] if isinstance(value, str | int) else "",
)
def test_limits(client, path, body, status):
    response = client.request(
        "POST" if body else "GET", path, content=body, headers={"content-type": "application/json"}
    )
    assert response.status_code == status
    assert response.json()["detail"]


def test_the_key_guards_everything_but_the_probes_and_the_page(demo_kb):
    client = TestClient(create_app(str(demo_kb), api_key="sesame"))
    paths = set(client.get("/openapi.json", headers={"x-api-key": "sesame"}).json()["paths"])
    assert {path for path in {"/", *paths} if client.get(path).status_code != 401} == {"/", "/live", "/health"}
    for given, status in (("Bearer sesame", 200), ("Bearer sesam", 401), ("Basic sesame", 401), ("", 401)):
        assert client.get("/ask", params=QUESTION, headers={"authorization": given}).status_code == status


def test_a_version_that_cannot_be_opened_leaves_the_old_one_serving(kb_copy, records, publish, caplog):
    with TestClient(create_app(str(kb_copy))) as client:
        first = client.get("/health").json()
        with KnowledgeBase(kb_copy).new_version():
            pass
        wait_until(lambda: "has no index" in caplog.text, 20)
        assert client.get("/health").json() == first
        publish(kb_copy, *records)
        wait_until(lambda: client.get("/health").json() != first)
        assert client.get("/ask", params=QUESTION).json()["answers"] == []


def test_no_request_fails_during_reloads(kb_copy, publish):
    statuses = reload_under_load(str(publish(kb_copy, [], [])), ["Who is Ada Lovelace?", "Chopin"], 2)
    assert list(statuses) == [200]


def test_workers_share_metrics_log_requests_and_finish_them_when_stopped(demo_kb):
    with (
        service(demo_kb, "--workers", "2", "--log-requests") as (process, url),
        httpx.Client(trust_env=False) as client,
    ):
        process.wait_until(lambda: process.output().count("startup complete") == 2)
        for _ in range(10):
            client.get(f"{url}/ask", params=QUESTION, headers={"connection": "close"}).raise_for_status()
        wait_until(lambda: 'seconds_count{route="/ask",status="200"} 10.0' in client.get(f"{url}/metrics").text, 20)
        body = b'{"questions": ["Chopin"]}'
        with socket.create_connection((HOST, httpx.URL(url).port)) as connection:
            head = f"content-type: application/json\r\ncontent-length: {len(body)}\r\nexpect: 100-continue"
            connection.sendall(f"POST /ask HTTP/1.1\r\nhost: x\r\n{head}\r\n\r\n".encode())
            assert b" 100 " in connection.recv(100)
            process.popen.send_signal(signal.SIGTERM)
            wait_until(lambda: process.output().count("Shutting down") == 2)
            connection.sendall(body)
            assert b" 200 " in connection.recv(100)
        process.popen.wait()
        assert process.output().count('"route":"/ask","status":200') == 11
        assert "Lovelace" not in process.output()


def test_503_while_the_server_is_empty_or_away_and_recovery_by_itself(demo_kb, load, address, relay_to):
    with relay_to(address) as (relay, relayed), TestClient(create_app(str(relayed))) as client:

        def statuses():
            return [client.get(path, params=QUESTION).status_code for path in ("/live", "/health", "/ask", "/facts")]

        assert statuses() == [200, 503, 503, 503]
        load(demo_kb, address)
        wait_until(lambda: statuses() == [200] * 4, 30)
        relay.meddle = lambda request: (None, b"")
        wait_until(lambda: statuses() == [200, 503, 503, 503], 30)
        refusal = client.get("/ask", params=QUESTION)
        assert "cannot be reached" in refusal.json()["detail"]
        assert refusal.headers["retry-after"]
        relay.meddle = lambda request: None
        wait_until(lambda: statuses() == [200] * 4, 30)
