"""A load is whole or it is nothing, whatever the server does meanwhile."""

import json
import os
import ssl
import subprocess
from itertools import count

import pyarrow as pa
import pytest

from benchmarks.faults import digest_of, served_digest
from harvest.cli.main import main
from harvest.errors import HarvestError
from harvest.kb.folder import KnowledgeBase
from harvest.kb.tables import catalogue_of
from harvest.store import search_index, search_server
from harvest.store.opening import open_store, roll_back
from harvest.store.protocol import FactQuery, StoreUnavailable
from harvest.store.search import stamps
from harvest.store.search_index import check_destination, copy_notes, new_index
from harvest.store.search_server import API_KEY, CA_FILE


@pytest.fixture
def kb(records, publish, tmp_path):
    return publish(tmp_path / "kb", records[0][:200], records[1][:20])


@pytest.fixture
def client(address):
    with address.connect(60) as client:
        yield client


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(search_server, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(search_index, "DOCUMENTS_PER_REQUEST", 50)


def served_version(address):
    return open_store(str(address)).catalogue().manifest["version"]


def test_two_versions_are_kept_and_only_ours_are_deleted(kb, records, publish, load, address, client):
    client.indices.create(index=(theirs := f"{address.alias}.v0"))
    versions = []
    for size in (1, 2, 3):
        load(publish(kb, records[0][:size], []), address)
        versions.append(served_version(address))
    indexes = stamps(client, f"{address.alias}.v*")
    assert len(indexes) == 3
    assert theirs in indexes
    opened = open_store(str(address))
    for expected in (versions[1], versions[2]):
        roll_back(str(address))
        assert served_version(address) == expected
        assert opened.is_current() == (expected == versions[2])
        assert len(opened.facts(FactQuery(least_confidence=0))) == 3


@pytest.mark.parametrize("is_alias", [False, True])
def test_a_name_in_other_use_is_refused(address, client, is_alias):
    client.indices.create(index=address.alias + "-x" * is_alias, aliases={address.alias: {}} if is_alias else None)
    with pytest.raises(HarvestError, match="did not make it"):
        check_destination(address)
    with pytest.raises(HarvestError, match="not made by"):
        open_store(str(address))


def test_a_short_count_or_a_refused_document_leaves_the_old_index(kb, load, address, client):
    load(kb, address)
    before, catalogue = stamps(client, f"{address.alias}*"), catalogue_of(KnowledgeBase(kb).current())
    for column, message in (("id", "1 of 2 documents arrived"), ("unmapped", "refused a document")):
        with pytest.raises(HarvestError, match=message), new_index(address, catalogue, 2) as draft:
            draft.fill("0", [pa.record_batch({column: ["x"]})])
    assert stamps(client, f"{address.alias}*") == before
    assert served_digest(str(address)) == digest_of(kb)


def test_rejections_and_lost_replies_neither_lose_nor_double(kb, load, address, relay_to):
    turns = count()

    def meddle(request):
        if "_bulk" not in request.path and "_aliases" not in request.path:
            return None
        turn = next(turns) % 4
        if turn == 0:
            return 429, b'{"error": {"type": "rejected_execution_exception"}}'
        if turn == 1:
            request.forward()
            return None, b""
        lines = request.body.splitlines(keepends=True)
        if turn == 2 and len(lines) > 20:
            request.body = b"".join(lines[20:])
            rejected = [{"index": {"status": 429, "error": {"type": "rejected_execution_exception"}}}] * 10
            return 200, json.dumps(
                {"errors": True, "items": rejected + json.loads(request.forward()[1])["items"]}
            ).encode()
        return None

    with relay_to(address) as (relay, relayed):
        relay.meddle = meddle
        load(kb, relayed)
    assert next(turns) > 15
    assert served_digest(str(address)) == digest_of(kb)
    # Elasticsearch 8 refuses the media types that the 9 client would send.
    assert not any("compatible-with" in str(request.headers) for request in relay.seen)


def test_partial_results_are_not_answers(kb, load, address, relay_to):
    load(kb, address)
    with relay_to(address) as (relay, relayed):
        store = open_store(str(relayed)).uncorrected
        relay.meddle = lambda _: (200, b'{"responses": [{"timed_out": false, "_shards": {"failed": 1}}]}')
        with pytest.raises(StoreUnavailable):
            store.facts(FactQuery())


def test_the_command_loads_on_spark_and_keeps_notes_edited_on_the_server(kb, address):
    (kb / "memo.txt").write_text("first")
    assert main(["load", str(kb), "--to", str(address), "--master", "local[1]"]) == 0
    assert served_digest(str(address)) == digest_of(kb)
    store = open_store(str(address))
    assert store.read_note("memo.txt") == "first"
    assert copy_notes(address, {"memo.txt": "second"}) == []
    store.write_note("memo.txt", "edited")
    assert copy_notes(address, {"memo.txt": "third"}) == ["memo.txt"]
    assert store.read_note("memo.txt") == "edited"


def test_certificates_are_verified_and_the_key_is_never_shown(address, relay_to, tmp_path, monkeypatch):
    certificate, key = tmp_path / "server.crt", tmp_path / "server.key"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with relay_to(address, tls) as (relay, relayed), monkeypatch.context() as patch:
        patch.setenv(API_KEY, "s3cret")
        relay.meddle = lambda request: (401, json.dumps({"error": {"reason": str(request.headers)}}).encode())
        with pytest.raises(HarvestError, match="certificate is not trusted"):
            check_destination(relayed)
        assert not relay.seen
        patch.setenv(CA_FILE, os.fspath(certificate))
        with pytest.raises(HarvestError, match="refused access") as refusal:
            check_destination(relayed)
    assert relay.seen[0].headers["authorization"] == "ApiKey s3cret"
    assert "s3cret" not in str(refusal.value)
