"""Change a store's notes without losing another writer's change."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from harvest.store.protocol import Store


def change_note(store: Store, name: str, change: Callable[[str | None], str]) -> None:
    """Writers on one machine take turns. Writers on different machines are not kept apart."""
    with FileLock(Path(tempfile.gettempdir(), f"harvest-{Path.home().stat().st_uid}-notes.lock")):
        store.write_note(name, change(store.read_note(name)))
