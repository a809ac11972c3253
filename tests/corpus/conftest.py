import io
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pytest

from harvest.corpus import DOCUMENTS, ReadOptions, Tally, find_inputs, limits, plan_tasks, read_documents


@dataclass
class Reading:
    rows: list[dict]
    tally: Tally
    tasks: int

    def column(self, name: str) -> list:
        return [row[name] for row in self.rows]

    @property
    def texts(self) -> list[str]:
        return self.column("text")

    @property
    def damage(self) -> str:
        return " ".join(self.tally.damaged.values())


@pytest.fixture
def read(tmp_path: Path) -> Callable[..., Reading]:
    """Write a file, unless `content` is None, and read it as a run would."""

    def read(name: str, content: bytes | str | None = None, task_bytes: int = 1 << 30, **options: str) -> Reading:
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        chosen = ReadOptions(**options)
        tasks = plan_tasks(find_inputs([str(path)], chosen), chosen, task_bytes)
        rows, total = [], Tally()
        for task in tasks:
            tally = Tally()
            for batch in read_documents(task, chosen, tally):
                batch.validate(full=True)
                assert batch.schema == DOCUMENTS
                rows += batch.to_pylist()
            total.merge(tally)
        assert all(row["id"] and "\0" not in row["text"] for row in rows)
        return Reading(rows, total, len(tasks))

    return read


@pytest.fixture(scope="session")
def zipped() -> Callable[[dict], bytes]:
    """Makes a ZIP archive of names and contents."""

    def zipped(members: dict[str, bytes | str]) -> bytes:
        with zipfile.ZipFile(stored := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return stored.getvalue()

    return zipped


@pytest.fixture
def small_limits(monkeypatch: pytest.MonkeyPatch) -> None:
    """Limits that a test can pass with a few kilobytes."""
    monkeypatch.setattr(limits, "BLOCK_BYTES", 256)
    monkeypatch.setattr(limits, "RECORD_BYTES", 4096)
