"""`/ask` under wrk, beside an empty FastAPI route or, for a search server, beside the bare client.

    python -m benchmarks.serving STORE QUESTIONS.jsonl [--seconds 5] [--rounds 3]

Each line of the file has a "question". The service keeps no replies. Figures are medians, with their range.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psutil
from fastapi import FastAPI

import harvest
from benchmarks.servers import HOST, Process, free_ports, service, status_of
from benchmarks.timing import spread
from harvest.store.opening import is_search_url

CONNECTIONS = 8
Figures = dict[str, float]
empty = FastAPI()


@empty.get("/ask")
async def nothing() -> dict[str, str]:
    return {}


def under_wrk(process: Process, url: str, questions: Sequence[str], seconds: int) -> Figures:
    paths = ",".join(f'"/ask?q={quote(question)}"' for question in questions)
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        script.write(
            f"paths = {{{paths}}} i = 0 request = function() i = i % #paths + 1 return wrk.format(nil, paths[i]) end"
        )
        script.flush()
        before = sum(psutil.Process(process.popen.pid).cpu_times()[:2])
        command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--latency", "-s", script.name, url]
        report = subprocess.check_output(command, text=True)
    cpu = sum(psutil.Process(process.popen.pid).cpu_times()[:2]) - before
    assert "Non-2xx" not in report and "Socket errors" not in report, report
    [requests], [(p99, unit)] = re.findall(r"(\d+) requests in", report), re.findall(r"99% +([\d.]+)(\w+)", report)
    return {
        "per second": int(requests) / seconds,
        "per CPU second": int(requests) / cpu,
        "p99 ms": float(p99) * {"us": 0.001, "ms": 1, "s": 1000}[unit],
    }


def bare_client(location: str, questions: Sequence[str], seconds: int) -> Callable[[], Figures]:
    """Record the requests that each question makes, to send them again with nothing else to do."""
    answerer = harvest.open(location)
    client, recorded = answerer.store.uncorrected._client, list[list[Any]]()  # type: ignore[attr-defined]
    send = client.msearch
    client.msearch = lambda **request: recorded[-1].append(request) or send(**request)  # type: ignore[func-returns-value]
    for question in questions:
        recorded.append([])
        answerer.ask(question)
    print("questions by round trips:", dict(sorted(Counter(map(len, recorded)).items())))

    def measure() -> Figures:
        waiting, deadline, before = cycle(recorded), time.monotonic() + seconds, time.process_time()

        def ask(_: int) -> int:
            done = 0
            while time.monotonic() < deadline:
                for request in next(waiting):
                    send(**request)
                done += 1
            return done

        with ThreadPoolExecutor(CONNECTIONS) as pool:
            done = sum(pool.map(ask, range(CONNECTIONS)))
        return {"per second": done / seconds, "per CPU second": done / (time.process_time() - before)}

    return measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("store")
    parser.add_argument("questions", type=Path)
    parser.add_argument("--seconds", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    questions = [json.loads(line)["question"] for line in args.questions.read_text().splitlines()]
    random.Random(0).shuffle(questions)
    [port] = free_ports(1)
    uvicorn = [
        sys.executable,
        "-m",
        "uvicorn",
        "benchmarks.serving:empty",
        "--host",
        HOST,
        "--port",
        port,
        "--no-access-log",
    ]
    with service(args.store) as (ours, url), Process(uvicorn, cwd=Path(__file__).parents[1]) as peer:
        peer.wait_until(lambda: status_of(f"http://{HOST}:{port}/ask"))
        measure_peer = (
            bare_client(args.store, questions, args.seconds)
            if is_search_url(args.store)
            else lambda: under_wrk(peer, f"http://{HOST}:{port}", questions, args.seconds)
        )
        rounds = [(under_wrk(ours, url, questions, args.seconds), measure_peer()) for _ in range(1 + args.rounds)][1:]
    for name in ("per second", "per CPU second"):
        rates = [spread([figures[side][name] for figures in rounds]) for side in (0, 1)]
        print(f"{name}: {rates[0]}; peer {rates[1]}; ratio {spread([a[name] / b[name] for a, b in rounds])}")
    print("p99 ms:", spread([figures["p99 ms"] for figures, _ in rounds]))


if __name__ == "__main__":
    main()
