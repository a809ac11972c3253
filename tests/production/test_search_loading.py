"""A load is whole or it is nothing, whatever the server does meanwhile."""

import json
import os
import shutil
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from benchmarks.faults import digest_of, served_digest
from harvest.cli.main import main
from harvest.errors import HarvestError
from harvest.gate.rolling_back import roll_back
from harvest.kb.folder import KnowledgeBase
from harvest.kb.tables import catalogue_of
from harvest.records import Class
from harvest.spark import pipeline
from harvest.spark.load import load_version
from harvest.spark.workers import InProcess
from harvest.store import search_index, search_server
from harvest.store.opening import open_store
from harvest.store.protocol import Catalogue, StoreUnavailable
from harvest.store.queries import Facts
from harvest.store.search_index import check_destination, new_index
from harvest.store.search_server import API_KEY, CA_FILE
from harvest.store.search_store import stamps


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
        assert len(opened.fetch([Facts(least_confidence=0)])[0]) == 3


@pytest.mark.parametrize("can_copy", [True, False])
def test_an_addition_sends_only_what_differs(reference, address, relay_to, tmp_path, can_copy):
    kb = shutil.copytree(reference, tmp_path / "kb")
    texts = ("Anna Barden was born in Oslo.", "Olga Tavlin is a Russian painter. She married Anna Barden.")
    with relay_to(address) as (relay, relayed):
        relay.meddle = lambda request: None if can_copy or "_clone" not in request.path else (400, b"{}")
        documents = load_version(InProcess(), KnowledgeBase(kb), KnowledgeBase(kb).current(), relayed)
        for number, text in enumerate(texts):
            relay.seen.clear()
            (more := tmp_path / f"more-{number}.txt").write_text(text)
            pipeline.run(pipeline.Job([str(more)], kb, add=True, to=str(relayed), session=InProcess()))
            sent = sum(request.body.count(b'"_id"') for request in relay.seen if "_bulk" in request.path)
            assert (0 < sent < documents / 10) == can_copy
            assert served_digest(str(address)) == digest_of(kb)
    roll_back(str(address))
    assert served_digest(str(address)) != digest_of(kb)


def test_no_earlier_index_is_kept_that_holds_someone_forgotten(address, client):
    for forgotten, indexes in (([], 1), ([], 2), (["a"], 1), (["a"], 2), ([], 2)):
        with new_index(address, Catalogue([], {"forgotten": forgotten}), 0):
            pass
        assert len(stamps(client, f"{address.alias}.v*")) == indexes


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
    for members, message in ((1, "1 of 2 documents arrived"), ("many", "refused a document")):
        with pytest.raises(HarvestError, match=message), new_index(address, catalogue, 2) as draft:
            draft.fill([([b"0"], [Class("poet", members)])])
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
            store.fetch([Facts()])


def test_the_command_loads_on_spark_and_joins_notes_changed_on_both_sides(kb, load, address):
    (kb / "memo.txt").write_text("kept\nundone here\nundone there\n")
    assert main(["load", str(kb), "--to", str(address), "--master", "local[1]"]) == 0
    assert served_digest(str(address)) == digest_of(kb)
    store = open_store(str(address))
    store.change_note("memo.txt", lambda text: text.replace("undone there", "added there"))
    for _ in range(2):
        load(kb, address, {"memo.txt": "kept\nundone there\nadded here\n"})
        assert store.read_note("memo.txt") == "kept\nadded there\nadded here\n"


@pytest.mark.parametrize("failure", [(503, b'{"error": {"type": "no_shard_available"}}'), (404, b"{}")])
def test_notes_that_cannot_be_read_are_not_taken_for_none(kb, load, address, relay_to, monkeypatch, failure):
    load(kb, address, {"memo.txt": "first\n"})
    open_store(str(address)).change_note("memo.txt", lambda text: text + "made on the server\n")
    monkeypatch.setattr(search_server, "PATIENCE", 0)
    with relay_to(address) as (relay, relayed):
        relay.meddle = lambda request: failure if request.command == "GET" and "/_doc/memo" in request.path else None
        with pytest.raises(StoreUnavailable):
            load(kb, relayed, {"memo.txt": "second\n"})
        with pytest.raises(StoreUnavailable):
            open_store(str(relayed)).read_note("memo.txt")
    assert open_store(str(address)).read_note("memo.txt") == "first\nmade on the server\n"


def test_writers_at_once_lose_nothing(kb, load, address):
    def write(store, line):
        open_store(store).change_note("memo.txt", lambda text: f"{text or ''}{line}\n")

    for store in (load(kb, address), kb):
        with ThreadPoolExecutor(6) as writers:
            list(writers.map(write, [store] * 12, range(12)))
        assert sorted(map(int, open_store(store).read_note("memo.txt").split())) == list(range(12))


def test_a_late_task_neither_makes_an_index_again_nor_changes_one(kb, address, client):
    catalogue, late = catalogue_of(KnowledgeBase(kb).current()), [([b"0-0"], [Class("late", 1)])]
    with pytest.raises(HarvestError, match="0 of 1"), new_index(address, catalogue, 1) as failed:
        pass
    with new_index(address, catalogue, 0) as served:
        pass
    before = stamps(client, f"{address.alias}*")
    for draft in (failed, served):
        with pytest.raises(HarvestError):
            draft.fill(late)
    assert stamps(client, f"{address.alias}*") == before
    assert not client.exists(index=address.alias, id="0-0")


def test_a_cluster_that_wants_a_copy_in_each_zone_takes_a_load(kb, load, address, client):
    if os.environ.get("HARVEST_TEST_SEARCH_URL"):
        pytest.skip("changes the settings of the whole cluster")
    zones = {"attributes": "zone", "force.zone.values": "a,b,c", "balance": True}
    zones = {f"cluster.routing.allocation.awareness.{name}": value for name, value in zones.items()}
    client.cluster.put_settings(transient=zones)
    try:
        check_destination(address)
        load(kb, address)
    finally:
        client.cluster.put_settings(transient=dict.fromkeys(zones))
    assert served_digest(str(address)) == digest_of(kb)


def test_a_serverless_project_takes_a_load_of_many_files(kb, address, relay_to):
    def serverless(request):
        if b"number_of_" in request.body or b"replicas" in request.body:
            return 400, b'{"error": {"type": "illegal_argument_exception", "reason": "not available in serverless"}}'
        return (413, b"{}") if len(request.body) > 1 << 20 else None

    catalogue = Catalogue([], {"inputs": [{"path": f"s3://bucket/é/part-{n}.jsonl"} for n in range(50_000)]})
    with relay_to(address) as (relay, relayed):
        relay.meddle = serverless
        check_destination(relayed)
        with new_index(relayed, catalogue, 0):
            pass
    assert open_store(str(address)).catalogue().manifest == catalogue.manifest


def test_a_server_that_will_not_be_written_to_is_found_out_first(address, client, relay_to):
    with relay_to(address) as (relay, relayed):
        relay.meddle = lambda request: (403, b"{}") if "/_doc/" in request.path else None
        with pytest.raises(HarvestError, match="refused access"):
            check_destination(relayed)
    check_destination(address)
    assert not stamps(client, f"{address.alias}*")


@pytest.fixture
def certified(tmp_path):
    """Gives a server's TLS for a name, and its authority, which like Elasticsearch 8's states no key usage."""

    def certified(name):
        common = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout"]
        server = f"node.key -out node.crt -subj /CN=node -CA ca.crt -CAkey ca.key -addext subjectAltName={name}"
        for arguments in ("ca.key -out ca.crt -subj /CN=authority", f"{server} -addext basicConstraints=CA:FALSE"):
            subprocess.run([*common, *arguments.split()], cwd=tmp_path, check=True, capture_output=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(tmp_path / "node.crt", tmp_path / "node.key")
        return tls, os.fspath(tmp_path / "ca.crt")

    return certified


def test_certificates_are_verified_and_the_key_is_never_shown(address, relay_to, certified, monkeypatch):
    def as_in_python_3_13(default=ssl.create_default_context, **options):
        context = default(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    tls, authority = certified("IP:127.0.0.1")
    with relay_to(address, tls) as (relay, relayed), monkeypatch.context() as patch:
        patch.setattr(ssl, "create_default_context", as_in_python_3_13)
        patch.setenv(API_KEY, "s3cret")
        relay.meddle = lambda request: (401, json.dumps({"error": {"reason": str(request.headers)}}).encode())
        with pytest.raises(HarvestError, match=r"not trusted \(unable to get local issuer"):
            check_destination(relayed)
        assert not relay.seen
        patch.setenv(CA_FILE, authority)
        with pytest.raises(HarvestError, match="refused access") as refusal:
            check_destination(relayed)
    assert relay.seen[0].headers["authorization"] == "ApiKey s3cret"
    assert "s3cret" not in str(refusal.value)


def test_a_certificate_for_another_name_is_refused(address, relay_to, certified, monkeypatch):
    tls, authority = certified("DNS:elsewhere.example")
    with relay_to(address, tls) as (relay, relayed), monkeypatch.context() as patch:
        patch.setenv(CA_FILE, authority)
        with pytest.raises(HarvestError, match=r"not trusted \(IP address mismatch"):
            check_destination(relayed)
    assert not relay.seen
