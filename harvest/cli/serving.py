"""harvest serve"""

import json
import os
import tempfile
from argparse import Namespace
from contextlib import ExitStack, suppress

from harvest.cli.arguments import Commands, add_command, at_least
from harvest.errors import HarvestError

GRACE_SECONDS = 20  # for requests under way to finish, once the service is told to stop
KEEP_ALIVE_SECONDS = 75  # longer than load balancers keep an idle connection, so that they close it first
LAST_PORT = 65535


def serve(args: Namespace) -> None:
    """Answer questions over HTTP. If HARVEST_API_KEY is set, requests must carry that key."""
    import uvicorn
    from harvest_api.app import API_KEY, WORKER_SETTINGS

    from harvest.store.opening import open_store
    from harvest.store.protocol import StoreUnavailable

    if not os.environ.get(API_KEY, "unset").strip():
        raise HarvestError(f"{API_KEY} is empty. Give it a key, or unset it to serve without one.")
    if args.port > LAST_PORT:
        raise HarvestError(f"--port must be {LAST_PORT} or less, not {args.port}.")
    settings = {"location": args.store, "may_edit": args.edit, "log_requests": args.log_requests}
    os.environ[WORKER_SETTINGS] = json.dumps(settings)
    with ExitStack() as stack:
        if args.workers > 1:
            with suppress(StoreUnavailable):  # workers that fail would only be started again
                open_store(args.store).close()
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
