"""harvest serve"""

import json
import os
import tempfile
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import asdict

from harvest.cli.arguments import Commands, add_command, at_least
from harvest.cli.harvesting import _add_spark_arguments as add_spark_arguments
from harvest.errors import HarvestError
from harvest.jobs.settings import UPLOAD_MB, JobSettings

GRACE_SECONDS = 20  # for requests under way to finish, once the service is told to stop
KEEP_ALIVE_SECONDS = 75  # longer than load balancers keep an idle connection, so that they close it first
LAST_PORT = 65535


def serve(args: Namespace) -> None:
    """Answer questions over HTTP. If HARVEST_API_KEY is set, requests must carry that key."""
    import uvicorn
    from harvest_api.app import API_KEY, WORKER_SETTINGS, worker_app

    if not os.environ.get(API_KEY, "unset").strip():
        raise HarvestError(f"{API_KEY} is empty. Give it a key, or unset it to serve without one.")
    if args.port > LAST_PORT:
        raise HarvestError(f"--port must be {LAST_PORT} or less, not {args.port}.")
    settings = {"location": args.store, "may_edit": args.edit, "log_requests": args.log_requests}
    if (args.master or args.conf) and not args.jobs:
        raise HarvestError("--master and --conf say where jobs run. Switch jobs on with --jobs FOLDER.")
    jobs = args.jobs and asdict(JobSettings(args.jobs, args.master, dict(args.conf), args.upload_mb * 1_000_000))
    os.environ[WORKER_SETTINGS] = json.dumps(settings | {"jobs": jobs, "kb": args.kb})
    with ExitStack() as stack:
        if args.workers > 1:
            worker_app()  # to fail here, since workers that fail would only be started again
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = stack.enter_context(tempfile.TemporaryDirectory(prefix="harvest-"))
        uvicorn.run(
            "harvest_api.app:worker_app",
            factory=True,
            host=args.host,
            port=args.port,
            workers=args.workers,
            access_log=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
        )


def register(commands: Commands) -> None:
    parser = add_command(commands, "serve", serve)
    parser.add_argument("store", metavar="STORE")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (%(default)s)")
    parser.add_argument("--port", type=at_least(0), default=8000, help="(%(default)s)")
    parser.add_argument("--workers", type=at_least(1), default=1, metavar="N", help="processes (%(default)s)")
    parser.add_argument("--edit", action="store_true", help="let the page and the API make corrections")
    parser.add_argument("--log-requests", action="store_true", help="print a line of JSON for each request")
    parser.add_argument("--jobs", metavar="FOLDER", help="take uploads, runs and teaching on the files of this folder")
    parser.add_argument(
        "--upload-mb", type=at_least(0), default=UPLOAD_MB, metavar="N", help="the largest upload (%(default)s)"
    )
    parser.add_argument("--kb", help="the knowledge base behind a search server, for jobs, tables and exports")
    add_spark_arguments(parser)
