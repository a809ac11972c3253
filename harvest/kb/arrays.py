"""A file of named arrays, which is read by mapping it into memory.

The arrays lie one after another. They are followed by a JSON footer that says where each one is, by the footer's
length, and by a mark.
"""

import json
import mmap
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from harvest.errors import HarvestError
from harvest.kb.places import Place, S3Path, writing

FORMAT = 1
MARK, WORD = b"HARVEST\n", 8


class DamagedFile(HarvestError):
    def __init__(self, path: Place, cause: object) -> None:
        super().__init__(f"{path} is damaged ({cause}). `harvest load` builds an index again, `harvest run` the rest.")


def write_arrays(target: Place, arrays: Mapping[str, np.ndarray | Iterable[bytes]], about: Mapping[str, Any]) -> None:
    """An array of bytes may come in pieces."""
    places = {}
    with writing(target) as file:
        for name, array in arrays.items():
            is_whole, start, checksum = isinstance(array, np.ndarray), file.tell(), 0
            for piece in [np.ascontiguousarray(array).data] if is_whole else array:
                file.write(piece)
                checksum = zlib.crc32(piece, checksum)
            places[name] = [getattr(array, "dtype", np.dtype("u1")).str, start, file.tell(), checksum]
            file.write(bytes(-file.tell() % WORD))
        footer = json.dumps({"format": FORMAT, "arrays": places, "about": about}).encode()
        file.write(footer + len(footer).to_bytes(WORD, "little") + MARK)


def _mapped(path: Place) -> mmap.mmap:
    with path.open("rb") as file:
        if not isinstance(path, S3Path):
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy, 8 << 20)
            copy.flush()
            return mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ)


class Arrays:
    """It stays readable after its file is deleted."""

    def __init__(self, path: Place) -> None:
        self.path = path
        try:
            self._bytes = content = memoryview(_mapped(path))
            if content[-WORD:] != MARK:
                raise ValueError("it is cut short")
            size = int.from_bytes(content[-2 * WORD : -WORD], "little")
            footer = json.loads(bytes(content[-2 * WORD - size : -2 * WORD]))
            version, self._places, self.about = footer["format"], footer["arrays"], footer["about"]
        except FileNotFoundError as error:
            raise DamagedFile(path, "it is missing") from error
        except (ValueError, KeyError) as error:
            raise DamagedFile(path, error) from error
        if version != FORMAT:
            raise HarvestError(f"{path} has format {version}, and this release reads format {FORMAT}.")

    def get(self, name: str) -> np.ndarray | None:
        return self[name] if name in self._places else None

    def __getitem__(self, name: str) -> np.ndarray:
        kind, start, end, _ = self._places[name]
        return np.frombuffer(self._bytes[start:end], kind)

    def verify(self) -> None:
        """Read every byte, and compare it with what was written."""
        for name, (_, start, end, checksum) in self._places.items():
            if zlib.crc32(self._bytes[start:end]) != checksum:
                raise DamagedFile(self.path, f"{name} has changed")
