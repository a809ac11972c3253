"""The production path, on real servers.

HARVEST_TEST_SERVERS names a folder where OpenSearch and SeaweedFS are installed (see .ci/servers.sh).
HARVEST_TEST_SEARCH_URL names a running server to use instead, as https://HOST:9200 or opensearch+http://HOST:9200.
"""

import json
import os
import random
import secrets
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from pathlib import Path

import httpx
import pytest

from benchmarks import servers
from harvest.kb.folder import KnowledgeBase
from harvest.kb.layout import Layout
from harvest.kb.tables import Tables, catalogue_of, index_version
from harvest.kb.writing import write_records
from harvest.records import OFFSETS, Entity, Fact
from harvest.relations.relation import Relation
from harvest.spark import pipeline
from harvest.store.search_index import new_index
from harvest.store.search_server import CA_FILE, Address
from harvest.store.search_store import stamps

SYLLABLES = ("bar", "den", "fel", "gor", "hal", "lin", "mor", "tav")


@pytest.fixture(scope="session")
def installed() -> Path:
    if not (prefix := os.environ.get("HARVEST_TEST_SERVERS")):
        pytest.skip("needs servers: run `source .ci/servers.sh` first")
    return Path(prefix)


@pytest.fixture(scope="session")
def server(request):
    if given := os.environ.get("HARVEST_TEST_SEARCH_URL"):
        yield given.rstrip("/")
        return
    with servers.opensearch(request.getfixturevalue("installed")) as (process, url):
        servers.wait_for_search(process, url)
        yield f"opensearch+{url}"


@pytest.fixture(scope="session")
def new_address(server):
    """Makes aliases that nobody uses, and removes their indexes at the end."""
    stem = f"harvest-test-{secrets.token_hex(4)}"
    yield lambda: Address.parse(f"{server}/{stem}-{secrets.token_hex(4)}")
    with Address.parse(f"{server}/{stem}").connect(60) as client:
        for index in stamps(client, f"{stem}-*"):
            client.indices.delete(index=index)


@pytest.fixture
def address(new_address) -> Address:
    return new_address()


@pytest.fixture(scope="session")
def load():
    """Load a knowledge base as executors do, in this process."""

    def load(kb, address, notes=None):
        version = KnowledgeBase(kb).current()
        tables = Tables(version)
        with new_index(address, catalogue_of(version), sum(map(tables.count, tables.parts())), notes) as draft:
            for part in tables.parts():
                draft.fill(tables.marked(part))
        return str(address)

    return load


@pytest.fixture(scope="session")
def publish():
    """Make a version of given facts and other tables, without Spark."""

    def publish(kb, *tables):
        with KnowledgeBase(kb).new_version() as version:
            version.write_relations([Relation("is_a", ("Who is <NAME>?",))])
            names = [f"facts/{number}.rows" for number in range(2)]
            for number, name in enumerate(names):
                halves = ([row for row in rows if len(row[0]) % 2 == number] for rows in tables)
                write_records(version.path / name, halves, number)
            Layout(names, names[:1], names[1:]).write(version)
            version.write_manifest({"taught": [], "facts": {"is_a": len(tables[0])}})
            index_version(version)
        return kb

    return publish


@pytest.fixture(scope="session")
def records() -> tuple[list[Fact], list[Entity]]:
    """Invented rows with many ties, awkward characters, and a crowd of names that start alike."""
    chance = random.Random(1)
    keys = ["zoë", "zoe", "𝒵", "\uffeeb", 'a"b\\', "a*", *("john " + "".join(s) for s in product(SYLLABLES, repeat=3))]
    entities = [
        Entity(
            key + mark, key.title(), key, mark[1:], "person", not mark, chance.randrange(4) / 2, sorted({key, "john"})
        )
        for key in keys
        for mark in ("", "#poet")[: chance.randint(1, 2)]
    ]
    entities.append(Entity("john", "John", "john", "", "person", False, 0.0, ["john"]))
    facts = {}
    for number in range(4000):
        entity, noun = chance.choice(entities), chance.choice(("poet", "écrivain", "new york", "old new york poet"))
        said = dict.fromkeys(("title", "url", "date", "digest", "place", "fields")) | dict.fromkeys(OFFSETS, 1)
        said |= {"document": f"d{number % 50}", "sentence": f'He said\t"{number}"\x1f.', "qualifiers": []}
        first = {"pattern": chance.choice(('<NAME> " is <ANSWER>', "<ANSWER> \\ é <NAME>")), "fields": {"a": "\n"}}
        second = {"pattern": "second", "place": "page 2", "qualifiers": [{"kind": "time", "text": "in 1990"}]}
        fact = Fact(
            entity=entity.id,
            subject=entity.name,
            relation=chance.choice(("is_a", "born", "élan")),
            object=noun,
            object_key=noun,
            object_entity=chance.choice((None, None, "john", "zoë")),
            phrase=noun if number else "long " * 10_000,
            head=chance.choice((None, noun)),
            role=chance.choice((None, None, "mayor paris")),
            value=None,
            unit=None,
            status="stated",
            confidence=chance.choice((0.2, 0.499, 0.5, 0.9)),
            rank=chance.randrange(-3, 3),
            support=1,
            evidence=[said | first, said | second][: 1 + number % 2],
        )
        facts[fact.entity, fact.relation, fact.object_key] = fact
    return [facts[key] for key in sorted(facts)], entities


@pytest.fixture(scope="session")
def corpus(tmp_path_factory) -> Path:
    """Eight files about invented people, each of whom several files speak of."""
    folder, chance = tmp_path_factory.mktemp("corpus"), random.Random(2)
    surnames = ["".join(parts).title() for parts in product(SYLLABLES, repeat=2)]
    for number in range(8):
        with (folder / f"{number}.jsonl").open("w") as file:
            for line in range(60):
                name = f"{chance.choice(('Anna', 'Peter', 'Maria'))} {chance.choice(surnames)}"
                text = (
                    f"{name} (born {chance.randint(1, 28)} May 1950) is a French {chance.choice(('poet', 'chemist'))}. "
                    f"{name} was born in {chance.choice(('Paris', 'Lyon', 'Berlin'))}."
                )
                print(json.dumps({"id": f"{number}-{line}", "title": name, "text": text}), file=file)
    return folder


@pytest.fixture(scope="session")
def reference(corpus, tmp_path_factory) -> Path:
    """The corpus, harvested in one task."""
    out = tmp_path_factory.mktemp("reference") / "kb"
    assert sum(pipeline.run(pipeline.Job([str(corpus)], out))["facts"].values()) > 100
    return out


class Relay(BaseHTTPRequestHandler):
    """Passes requests to the search server, unless `server.meddle` gives a status and body of its own."""

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.seen.append(self)
        status, content = self.server.meddle(self) or self.forward()
        if status:
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("x-elastic-product", "Elasticsearch")
            self.send_header("content-length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    do_HEAD = do_POST = do_PUT = do_DELETE = do_GET

    def forward(self):
        headers = {
            name: value for name, value in self.headers.items() if name.lower() not in ("host", "content-length")
        }
        response = self.server.upstream.request(self.command, self.path, content=self.body, headers=headers)
        return response.status_code, response.content

    def log_message(self, *arguments):
        pass


@pytest.fixture
def relay_to():
    """Gives a relay to an address's server, and the same alias through it. A status of None drops the connection."""

    @contextmanager
    def relay_to(address, tls=None):
        trust = ssl.create_default_context(cafile=os.environ.get(CA_FILE))
        with (
            ThreadingHTTPServer((servers.HOST, 0), Relay) as relay,
            httpx.Client(base_url=address.server, verify=trust, trust_env=False, timeout=60) as relay.upstream,
        ):
            relay.seen, relay.meddle = [], lambda request: None
            relay.socket = tls.wrap_socket(relay.socket, server_side=True) if tls else relay.socket
            threading.Thread(target=relay.serve_forever, args=(0.01,), daemon=True).start()
            yield relay, Address.parse(f"http{'s' * bool(tls)}://{servers.HOST}:{relay.server_port}/{address.alias}")
            relay.shutdown()

    return relay_to
