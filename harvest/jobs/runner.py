"""The child process of one job: the ordinary run, which writes its progress and its end to the list."""

import logging
import sys
from functools import partial
from logging.handlers import BufferingHandler
from typing import Any

from harvest.corpus import ReadOptions
from harvest.jobs import runs
from harvest.jobs.children import join_service, reason
from harvest.jobs.desk import Desk
from harvest.jobs.files import SEEDS, TAUGHT
from harvest.jobs.ledger import Record
from harvest.spark import pipeline
from harvest.spark.progress import watcher

MOST_LISTED = 100  # warnings, and damaged files


def _job(desk: Desk, request: Record) -> pipeline.Job:
    """The paths are checked again, since the folder may have changed while the job waited."""
    options, files = dict(request["options"]), desk.files
    reading = {name: options.pop(name) for name in ("format", "text_field", "encoding", "keep_fields")}
    return pipeline.Job(
        [str(path) for path in files.locate(request["inputs"])],
        desk.kb,
        seeds=files.locate(request["seeds"], SEEDS),
        patterns=files.locate(request["patterns"], TAUGHT),
        terms=files.given_file(request["terms"]),
        reading=ReadOptions(**reading),
        master=desk.settings.master,
        conf=desk.settings.conf,
        to=desk.to,
        **options,
    )


def _summary(desk: Desk, manifest: dict[str, Any], warnings: list[logging.LogRecord]) -> Record:
    read, shorten = manifest["read"], desk.files.shorten
    return {
        **{name: manifest[name] for name in ("version", "facts", "taught")},
        **{name: read[name] for name in ("documents", "text_bytes", "skipped")},
        "files": len(manifest["inputs"]),
        "damaged": {shorten(path): shorten(cause) for path, cause in list(read["damaged"].items())[:MOST_LISTED]},
        "seconds": round(sum(manifest["seconds"].values()), 1),
        "warnings": [shorten(warning.getMessage()) for warning in warnings[:MOST_LISTED]],
    }


def run_job(desk: Desk, key: str) -> None:
    warnings = BufferingHandler(sys.maxsize)
    logging.getLogger("harvest").addHandler(warnings)
    watcher.set(partial(desk.jobs.change, key, runs.RUNNING))
    try:
        manifest = pipeline.run(_job(desk, desk.jobs.read()[key]["request"]))
    except Exception as error:
        desk.jobs.change(key, runs.RUNNING, **runs.ending(runs.FAILED, error=reason(desk, error)))
    else:  # even if it was cancelled a moment ago: its version is published
        desk.jobs.change(key, **runs.ending(runs.SUCCEEDED, summary=_summary(desk, manifest, warnings.buffer)))


if __name__ == "__main__":
    run_job(join_service(), sys.argv[1])
