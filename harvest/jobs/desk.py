"""Where a service keeps its jobs and teaching sessions, and what they run on."""

import hashlib
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import orjson

from harvest.errors import HarvestError
from harvest.jobs.files import Files
from harvest.jobs.ledger import Ledger
from harvest.jobs.settings import JobSettings
from harvest.kb.folder import KnowledgeBase


@dataclass(frozen=True)
class Desk:
    """Jobs write to the knowledge base `kb`, and then load the search server `to`, if there is one."""

    settings: JobSettings
    kb: str
    to: str | None = None

    @classmethod
    def open(cls, settings: JobSettings, location: str, to: str | None) -> "Desk":
        """Makes the folder and the knowledge base, if they are new."""
        folder, kb = Path(settings.folder).expanduser().resolve(), KnowledgeBase(location)
        if isinstance(kb.path, Path) and (
            kb.path.resolve().is_relative_to(folder) or folder.is_relative_to(kb.path.resolve())
        ):
            raise HarvestError(
                f"Keep the knowledge base ({kb.path}) and the jobs folder ({folder}) apart: with one inside the other, "
                "an upload could overwrite the knowledge base."
            )
        kb.create()
        desk = cls(replace(settings, folder=str(folder)), str(kb.path), to)
        desk.home.mkdir(parents=True, exist_ok=True)
        for ledger in (desk.jobs, desk.sessions):
            ledger.read()  # so that a damaged one stops the service from starting
        return desk

    def to_json(self) -> bytes:
        return orjson.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Desk":
        content = orjson.loads(text)
        return cls(JobSettings(**content.pop("settings")), **content)

    @cached_property
    def files(self) -> Files:
        return Files(Path(self.settings.folder))

    @cached_property
    def home(self) -> Path:
        """Each knowledge base has its own, so that services can share a folder of documents."""
        return self.files.root / ".harvest" / hashlib.sha256(self.kb.encode()).hexdigest()[:12]

    @property
    def jobs(self) -> Ledger:
        return Ledger(self.home / "jobs.json")

    @property
    def sessions(self) -> Ledger:
        return Ledger(self.home / "teaching.json")
