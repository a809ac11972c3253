"""Load a knowledge base into a search server: its rate beside the client's helper, and its answers beside the folder's.

    python -m benchmarks.loading KB URL QUESTIONS.jsonl [--rounds 3]

The rates are of one part of facts, sent by one process into the same mapping. The helper gets ready-made documents.
"""

import argparse
import json
import time
from contextlib import suppress
from pathlib import Path

from elasticsearch.helpers import bulk

import harvest
from benchmarks.faults import digest_of, served_digest
from benchmarks.timing import spread
from harvest.kb.folder import KnowledgeBase
from harvest.kb.tables import Tables, catalogue_of
from harvest.spark.load import load
from harvest.store.search_documents import document_of
from harvest.store.search_index import TIMEOUT, new_index
from harvest.store.search_server import Address


class Discard(Exception):
    """Ends a trial load, so that its index is deleted."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kb")
    parser.add_argument("url")
    parser.add_argument("questions", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    version, address = KnowledgeBase(args.kb).current(), Address.parse(args.url)
    part = (tables := Tables(version)).parts()[0]
    rows = (row for batch in tables.marked(part) for row in zip(*batch, strict=True))
    actions = [{"_id": mark.decode(), "_source": document_of(record)} for mark, record in rows]

    def rate(ours: bool) -> float:
        with suppress(Discard), new_index(address, catalogue_of(version), len(actions)) as draft:
            start = time.perf_counter()
            if ours:
                draft.fill(tables.marked(part))
            else:
                bulk(address.connect(TIMEOUT), actions, index=draft.alias)
            seconds = time.perf_counter() - start
            raise Discard
        return len(actions) / seconds

    start = time.perf_counter()
    print(f"harvest load: {load(args.kb, args.url, None, {}):,} documents in {time.perf_counter() - start:.0f} s")
    rounds = [(rate(True), rate(False)) for _ in range(args.rounds)]
    ours, helper = (spread(rates) for rates in zip(*rounds, strict=True))
    print(f"documents a second: {ours}; helper {helper}; ratio {spread([a / b for a, b in rounds])}")
    print("the same facts:", served_digest(args.url) == digest_of(args.kb))
    local, remote = harvest.open(args.kb), harvest.open(args.url)
    questions = [json.loads(line)["question"] for line in args.questions.read_text().splitlines()]
    different = [question for question in questions if local.ask(question) != remote.ask(question)]
    print(f"the same reply to {len(questions) - len(different):,} of {len(questions):,} questions", *different[:5])


if __name__ == "__main__":
    main()
