"""What happens to every request: the key and size checks, the queue, our errors as statuses, metrics and the log."""

import hmac
import sys
import time
from datetime import UTC, datetime

import orjson
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from harvest.errors import HarvestError
from harvest.store.protocol import StoreUnavailable

from .lanes import Lane, Overloaded
from .replies import reply

LARGEST_BODY = 1 << 20  # bytes
RETRY_SECONDS = 2
OPEN_PATHS = ("/", "/live", "/health")  # with the page's files, these hold nothing of the corpus
PROBES = ("/live", "/health", "/metrics")  # these never queue
UPLOAD = ("PUT", "/files")  # streamed to disk, within a limit of its own
STORELESS = ("", "live", "metrics", "openapi.json", "service", "files", "jobs", "teaching")  # how such paths begin
# How many requests are worked on, and how many wait. Batches and edits queue apart, so look-ups never wait for them.
LOOK_UPS, SUBMISSIONS = (32, 512), (4, 64)
HUNG_UP = 499


def _refusal(status: int, detail: str, **headers: str) -> Response:
    response = reply({"detail": detail}, status)
    response.headers.update({name.replace("_", "-"): value for name, value in headers.items()})
    return response


def _unavailable(detail: str) -> Response:
    return _refusal(503, detail, retry_after=str(RETRY_SECONDS))


def _has_key(headers: dict[bytes, bytes], key: str) -> bool:
    scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
    given = token if scheme.lower() == b"bearer" else headers.get(b"x-api-key", b"")
    return hmac.compare_digest(given.strip(), key.encode())


def _objection(scope: Scope) -> Response | None:
    state, path, headers = scope["app"].state, scope["path"], dict(scope["headers"])
    if path.startswith("/static/"):
        return None
    if state.api_key and path not in OPEN_PATHS and not _has_key(headers, state.api_key):
        return _refusal(401, "Send the API key as `Authorization: Bearer KEY`.", www_authenticate="Bearer")
    if b"transfer-encoding" in headers:
        return _refusal(411, "A request with a body needs a Content-Length.")
    largest = state.upload_bytes if state.desk and (scope["method"], path) == UPLOAD else LARGEST_BODY
    if int(headers.get(b"content-length", 0)) > largest:
        return _refusal(413, f"This request's body may have at most {largest:,} bytes.")
    if state.answerer is None and path[1:].partition("/")[0] not in STORELESS:
        return _unavailable(f"The store is unavailable. {state.trouble}")
    return None


def _log_request(scope: Scope, route: str, status: int, seconds: float) -> None:
    """Questions and names stay out of the log: it has the route, not the URL."""
    line = {
        "time": datetime.now(UTC),
        "client": (scope.get("client") or [None])[0],
        "method": scope["method"],
        "route": route,
        "status": status,
        "ms": round(seconds * 1000, 2),
    }
    sys.stdout.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE).decode())
    sys.stdout.flush()


class Gate:
    def __init__(self, app: ASGIApp, log_requests: bool) -> None:
        self._app, self._log_requests = app, log_requests
        self._look_ups, self._submissions = Lane(*LOOK_UPS), Lane(*SUBMISSIONS)

    async def _pass(self, scope: Scope, receive: Receive, send: Send) -> None:
        if objection := _objection(scope):
            await objection(scope, receive, send)
        elif scope["path"] in PROBES or (scope["method"], scope["path"]) == UPLOAD:
            await self._app(scope, receive, send)
        else:
            lane = self._look_ups if scope["method"] == "GET" else self._submissions
            await lane.serve(self._app, scope, receive, send)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start, status = time.perf_counter(), 0

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._pass(scope, receive, noting)
            status = status or HUNG_UP
        except Overloaded:
            await _unavailable("Too many requests are waiting. Try again shortly.")(scope, receive, noting)
        except StoreUnavailable as error:
            await _unavailable(f"The store is unavailable. {error}")(scope, receive, noting)
        except HarvestError as error:
            await _refusal(400, str(error))(scope, receive, noting)
        finally:
            status = status or 500
            route, seconds = getattr(scope.get("route"), "path", "other"), time.perf_counter() - start
            scope["app"].state.metrics.count_request(route, status, seconds)
            if self._log_requests:
                _log_request(scope, route, status, seconds)
