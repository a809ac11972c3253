"""Reach Elasticsearch or OpenSearch with the official client.

Credentials come from the environment of each process that connects. They are in no object that Spark could send or
log, and in no message.
"""

import logging
import os
import random
import re
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar
from urllib.parse import urlsplit

import orjson
from elastic_transport import HttpHeaders, JsonSerializer, TlsError, TransportError, Urllib3HttpNode
from elasticsearch import ApiError, Elasticsearch

from harvest.errors import HarvestError
from harvest.store.protocol import StoreUnavailable

T = TypeVar("T")
API_KEY, USER, PASSWORD, CA_FILE = (f"ELASTICSEARCH_{name}" for name in ("API_KEY", "USER", "PASSWORD", "CA_FILE"))
OPENSEARCH = "opensearch+"
PASSING = frozenset((429, 502, 503, 504))
PATIENCE, FIRST_PAUSE, LONGEST_PAUSE = 300.0, 0.2, 5.0  # seconds
CONNECTIONS = 40  # as many as the service has threads
_ALIAS = re.compile(r"[a-z0-9][a-z0-9_-]{0,99}")
_UNVERIFIED = re.compile(r"certificate verify failed: (.+?)\.? \(_ssl")
_COMPATIBLE = re.compile(r"vnd\.elasticsearch\+([\w-]+); compatible-with=\d+")

logging.getLogger("elastic_transport").setLevel(logging.ERROR)  # we report each failure once, without a stack trace


class _QuickJson(JsonSerializer):
    def json_loads(self, data: bytes) -> Any:
        return orjson.loads(data)


class _AnyVersion(Urllib3HttpNode):
    """The client asks for the media types of its own major version, which an older server refuses. All take JSON."""

    def perform_request(  # type: ignore[override]
        self, method: str, target: str, headers: HttpHeaders | None = None, **options: Any
    ) -> Any:
        plain = HttpHeaders(headers)
        for name in ("accept", "content-type"):
            if name in plain:
                plain[name] = _COMPATIBLE.sub(r"\1", plain[name])
        return super().perform_request(method, target, headers=plain, **options)


class _OpenSearch(_AnyVersion):
    def perform_request(self, *arguments: Any, **options: Any) -> Any:
        response = super().perform_request(*arguments, **options)
        response.meta.headers["x-elastic-product"] = "Elasticsearch"
        return response


def _trusting(authority: str) -> ssl.SSLContext:
    """Chain, dates and name are verified. Python 3.13 would also want a key usage, which Elasticsearch 8's CA lacks."""
    context = ssl.create_default_context(cafile=authority)
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


@dataclass(frozen=True)
class Address:
    server: str
    alias: str
    is_opensearch: bool

    @classmethod
    def parse(cls, url: str) -> "Address":
        if "@" in url or "?" in url:
            raise HarvestError(f"Leave credentials out of the URL: set {API_KEY}, or {USER} and {PASSWORD}.")
        try:
            parts = urlsplit(url.removeprefix(OPENSEARCH))
            port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
        except ValueError as error:
            raise HarvestError(f"Cannot read the search server's URL: {error}.") from None
        prefix, _, alias = parts.path.rstrip("/").rpartition("/")
        if parts.scheme not in ("http", "https") or not parts.hostname or not _ALIAS.fullmatch(alias):
            raise HarvestError(
                f"{url} must look like https://HOST:9200/ALIAS, or {OPENSEARCH}https://HOST:9200/ALIAS, "
                "with an alias of lower-case letters, digits, - and _."
            )
        host = parts.netloc if parts.port else f"{parts.netloc}:{port}"
        return cls(f"{parts.scheme}://{host}{prefix}", alias, url.startswith(OPENSEARCH))

    def __str__(self) -> str:
        return f"{OPENSEARCH * self.is_opensearch}{self.server}/{self.alias}"

    def connect(self, timeout: float) -> Elasticsearch:
        options: dict[str, Any] = {}
        if key := os.environ.get(API_KEY, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise HarvestError(f"{API_KEY} must hold the key in its encoded form, on one line.")
            options["api_key"] = key
        elif user := os.environ.get(USER):
            options["basic_auth"] = (user, os.environ.get(PASSWORD, ""))
        try:
            if self.server.startswith("https:") and (authority := os.environ.get(CA_FILE)):
                options["ssl_context"] = _trusting(authority)
            return Elasticsearch(
                self.server,
                node_class=_OpenSearch if self.is_opensearch else _AnyVersion,
                serializer=_QuickJson(),
                request_timeout=timeout,
                max_retries=1,  # a kept connection may have gone stale
                retry_on_status=(),
                connections_per_node=CONNECTIONS,
                **options,
            )
        except (ValueError, OSError) as error:
            raise HarvestError(f"Cannot use {CA_FILE}: {error}") from None


def cause_of(error: Any) -> str:
    """The server's own words, from the `error` of a reply."""
    return f"{error.get('type')}: {error.get('reason')}"[:300] if isinstance(error, dict) else "it gave no reason"


@contextmanager
def explained() -> Iterator[None]:
    """Turn the client's errors into ours; those that may pass become `StoreUnavailable`."""
    try:
        yield
    except TlsError as error:
        if not (reason := _UNVERIFIED.search(str(error.message))):
            raise StoreUnavailable("The TLS connection to the search server failed. Does it use https?") from None
        raise HarvestError(
            f"The search server's certificate is not trusted ({reason[1]}). {CA_FILE} names a private authority."
        ) from None
    except TransportError as error:
        raise StoreUnavailable(f"The search server cannot be reached ({type(error).__name__}).") from None
    except ApiError as error:
        status = error.meta.status
        if status < 300:
            raise HarvestError(f"That is not Elasticsearch. For OpenSearch, start the URL with {OPENSEARCH}") from None
        if status in (401, 403):
            raise HarvestError(
                f"The search server refused access ({status}). Set {API_KEY}, or {USER} and {PASSWORD}, "
                "on every machine that connects, and check their privileges."
            ) from None
        cause = cause_of(error.body.get("error") if isinstance(error.body, dict) else None)
        kind = StoreUnavailable if status in PASSING else HarvestError
        raise kind(f"The search server answered {status} ({cause}).") from None


def patiently(request: Callable[[], T]) -> T:
    """Repeat a request, with growing pauses, while the server is busy or away."""
    deadline = time.monotonic() + PATIENCE
    for attempt in count():
        try:
            with explained():
                return request()
        except StoreUnavailable:
            if time.monotonic() > deadline:
                raise
            time.sleep(min(FIRST_PAUSE * 2**attempt, LONGEST_PAUSE) * random.uniform(0.5, 1))
    raise AssertionError
