"""S3 through PyArrow, which finds and refreshes credentials by the AWS SDK's own chain."""

from __future__ import annotations

import functools
import io
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from harvest.errors import HarvestError

if TYPE_CHECKING:
    from pyarrow.fs import FileSystem

S3 = "s3://"
RETRIES, FIRST_PAUSE = 10, 0.025  # pauses double, here as in the SDK, so these span about 25 seconds
PATIENCE = 30  # seconds that a request may stall; the SDK's own 3 are too few for a busy server

_ELSEWHERE = re.compile(r"the bucket is located in '([\w-]+)'")
_REFUSED = re.compile(r"ACCESS_DENIED|INVALID_ACCESS_KEY_ID|SIGNATURE_DOES_NOT_MATCH|HTTP status 403")
# PyArrow receives an error's body into the caller's buffer. If that is too short, the SDK does not see the 503.
_NO_ROOM = "Failed to flush response stream"
_LASTING = re.compile(r"NO_SUCH_|RESOURCE_NOT_FOUND|INVALID_OBJECT_STATE|Not a regular file")


class Unavailable(HarvestError):
    """The storage failed, not the file. It ends the task, so that the file is neither blamed nor left out."""


def s3_client(path: str = "") -> FileSystem:
    """The client for "bucket/key", in that bucket's region."""
    get = os.environ.get
    if get("AWS_ACCESS_KEY_ID"):  # the SDK would still ask the metadata service, which stalls outside AWS
        os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
    endpoint = get("AWS_ENDPOINT_URL_S3") or get("AWS_ENDPOINT_URL")
    return _connect(path.partition("/")[0], endpoint, get("AWS_REGION") or get("AWS_DEFAULT_REGION"))


@functools.cache
def _connect(bucket: str, endpoint: str | None, region: str | None) -> FileSystem:
    from pyarrow.fs import AwsDefaultS3RetryStrategy, S3FileSystem

    def client(region: str | None, retries: int) -> FileSystem:
        strategy = AwsDefaultS3RetryStrategy(retries)
        return S3FileSystem(
            endpoint_override=endpoint, region=region, retry_strategy=strategy, request_timeout=PATIENCE
        )

    # PyArrow's `resolve_s3_region` can ask only AWS's public endpoint. Any endpoint names the region as it refuses.
    try:
        if bucket:
            client(region, RETRIES).get_file_info(bucket)
    except OSError as error:
        if elsewhere := _ELSEWHERE.search(str(error)):
            region = elsewhere[1]
        elif not _REFUSED.search(str(error)):  # a policy may allow its objects and nothing on the bucket itself
            raise
    return client(region, RETRIES)


@contextmanager
def explained(path: str) -> Iterator[None]:
    """Turn the client's errors into ones that say whose fault it is."""
    try:
        yield
    except OSError as error:
        if _REFUSED.search(str(error)):
            raise HarvestError(
                f"S3 refuses access to {path}; give credentials that may read it, in AWS_ACCESS_KEY_ID and "
                f"AWS_SECRET_ACCESS_KEY, AWS_PROFILE or the machine's role ({error})"
            ) from error
        if isinstance(error, FileNotFoundError) or _LASTING.search(str(error)):
            raise HarvestError(f"S3 does not have {path} ({error})") from error
        raise Unavailable(f"S3 did not serve {path}, even after retries; run again to go on ({error})") from error


class S3Object(io.RawIOBase):
    """An object as a file. Each read is a request."""

    def __init__(self, path: str) -> None:
        self._path, key = path, path.removeprefix(S3)
        with explained(path):
            self._file = s3_client(key).open_input_file(key)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, position: int, whence: int = 0) -> int:
        start = (0, self._file.tell(), self._file.size())[whence]
        return int(self._file.seek(min(start + position, self._file.size())))

    def readinto(self, buffer: Any) -> int:
        with explained(self._path):
            for attempt in range(RETRIES):
                try:
                    return int(self._file.readinto(buffer))
                except OSError as error:
                    if _NO_ROOM not in str(error):
                        raise
                    time.sleep(FIRST_PAUSE * 2**attempt)
            return int(self._file.readinto(buffer))
