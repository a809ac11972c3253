"""How fast the page's requests are answered, and how long a withdrawal takes beside the run that made the store.

    python -m benchmarks.workbench KB [--source SITE]

With --source it then withdraws that site from a copy of the knowledge base, and times the routes again.
"""

import argparse
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

from fastapi.testclient import TestClient
from harvest_api.app import create_app

TEXT = "Yara Mensah (born 4 May 1961) is a Ghanaian architect. Born in Kumasi, she founded Adinkra Studio. " * 10


def requests(client: TestClient) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each route's name, path and parameters: for every relation, its extreme patterns and its best-known names."""
    summary = client.get("/summary").json()
    for path in ("/", "/summary", "/relations", "/patterns", "/facts", *["/verbs"] * ("triples" in summary["built"])):
        yield path, path, {}
    for question in summary["examples"]:
        yield "/ask", "/ask", {"q": question}
    for prefix in ("ma", "jo", "st", "ch", "united"):
        yield "/entities/complete", "/entities/complete", {"q": prefix}
        for entity in client.get("/entities/complete", params={"q": prefix, "limit": 3}).json()["entities"]:
            yield "/entities/profile", "/entities/profile", {"name": entity["name"]}
            yield "/entities", "/entities", {"name": entity["name"].split()[-1], "context": TEXT}
            yield "/entities/neighbours", "/entities/neighbours", {"id": entity["id"]}
            yield "/entities/paths", "/entities/paths", {"source_id": entity["id"], "target": "France", "steps": 6}
            for path in ("/hypernyms", "/hyponyms", *["/senses", "/similar"] * ("concepts" in summary["built"])):
                yield path, path, {"term": entity["name"]}
    for term in ("city", "person", "actor"):
        yield "/hyponyms", "/hyponyms", {"term": term}
    for given in ({"verb": "be"}, {"object": "city"}, {"subject": "France"}) * ("triples" in summary["built"]):
        yield "/triples", "/triples", given
    for relation in client.get("/relations").json()["relations"]:
        path = f"/relations/{relation['name']}"
        yield "/relations/NAME", path, {}
        yield "/facts", "/facts", {"relation": relation["name"]}
        patterns = sorted(client.get(path).json()["patterns"], key=lambda pattern: pattern["yield"])
        for pattern in (patterns[0], patterns[-1]):
            yield "/relations/NAME/pattern", f"{path}/pattern", {"text": pattern["text"]}
    for body in ({}, {"pattern": "<NAME> born in <ANSWER>"}):
        client.post("/try", json={"text": TEXT})  # the first trial loads the chunker
        yield "/try", "/try", {"text": TEXT, **body}
    yield "/check", "/check", {"text": "Marie Curie was born in Warsaw in 1867. She was a physicist who died in Spain."}


def time_routes(kb: str) -> dict[str, list[tuple[float, float]]]:
    """The elapsed and CPU milliseconds of each request."""
    timings: dict[str, list[tuple[float, float]]] = {}
    with TestClient(create_app(kb)) as scout:  # another service, so that nothing is cached in the one that is timed
        planned = list(requests(scout))
    with TestClient(create_app(kb)) as client:
        for name, path, given in planned:
            start, cpu = time.perf_counter(), time.process_time()
            reply = client.post(path, json=given) if path in ("/try", "/check") else client.get(path, params=given)
            taken = 1000 * (time.perf_counter() - start), 1000 * (time.process_time() - cpu)
            reply.raise_for_status()
            timings.setdefault(name, []).append(taken)
    return timings


def print_timings(timings: dict[str, list[tuple[float, float]]]) -> None:
    print(f"{'route':<26}{'requests':>9}{'median ms':>11}{'slowest ms':>12}{'most CPU ms':>13}")
    for name, taken in timings.items():
        elapsed, cpu = zip(*taken, strict=True)
        print(f"{name:<26}{len(taken):>9}{statistics.median(elapsed):>11.0f}{max(elapsed):>12.0f}{max(cpu):>13.0f}")


def time_withdrawal(kb: str, source: str) -> None:
    run = sum(TestClient(create_app(kb)).get("/summary").json()["seconds"].values())
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    subprocess.run([sys.executable, "-m", "harvest", "correct", kb, "withdraw", source], check=True)
    elapsed, cpu = time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    print(f"\nThe withdrawal took {elapsed:.2f} s ({cpu:.2f} s of CPU): {elapsed / run:.1%} of the run's {run:.0f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("--source")
    args = parser.parse_args()
    print_timings(time_routes(args.kb))
    if args.source:
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(args.kb, f"{folder}/kb")
            time_withdrawal(copy, args.source)
            print_timings(time_routes(copy))


if __name__ == "__main__":
    main()
