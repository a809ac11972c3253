"""Records in one JSON file, which the service's workers and their children all read and change."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeAlias

import orjson
from filelock import FileLock

from harvest.errors import HarvestError
from harvest.kb.places import writing

FORMAT = 1
Record: TypeAlias = dict[str, Any]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Ledger:
    path: Path

    def read(self) -> dict[str, Record]:
        """The records by their keys, oldest first."""
        try:
            content = orjson.loads(self.path.read_bytes())
        except FileNotFoundError:
            return {}
        except ValueError as error:
            raise HarvestError(f"{self.path} is damaged ({error}). Delete it to start with an empty list.") from None
        if content["format"] != FORMAT:
            raise HarvestError(f"{self.path} has format {content['format']}, and this release reads format {FORMAT}.")
        return dict(content["records"])

    @contextmanager
    def editing(self) -> Iterator[dict[str, Record]]:
        """What the block does to the records is stored if it ends normally. Other editors wait meanwhile."""
        with FileLock(self.path.with_suffix(".lock")):
            records = self.read()
            yield records
            with writing(self.path) as file:
                file.write(orjson.dumps({"format": FORMAT, "records": records}))

    def change(self, key: str, if_state: str | None = None, **changes: Any) -> None:
        """Does nothing if the record has gone, or has left that state."""
        with self.editing() as records:
            if key in records and if_state in (None, records[key]["state"]):
                records[key].update(changes)
