"""What the operator chose for jobs. No request can change any of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

UPLOAD_MB = 100


@dataclass(frozen=True)
class JobSettings:
    """Requests may name and upload files under `folder`. Runs use the Spark `master` and `conf`."""

    folder: str | Path
    master: str | None = None
    conf: Mapping[str, str] = field(default_factory=dict)
    upload_bytes: int = UPLOAD_MB * 1_000_000
