"""A file or folder of a knowledge base, on disk or in S3, behind the methods of `pathlib.Path`."""

import fnmatch
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias, cast

from harvest.errors import HarvestError

_S3 = re.compile(r"s3a?:/+(.+?)/*")  # `Path` turns the two slashes into one
_UPLOAD_BYTES = 8 << 20


@contextmanager
def _s3(key: str) -> Iterator[Any]:
    from harvest.corpus.s3 import explained, s3_client  # PyArrow is slow to import, and answering needs none of it

    with explained(f"s3://{key}"):
        yield s3_client(key)


def _info(key: str, is_folder: bool = False, recursive: bool = False) -> Any:
    """Of an object, or of each in a folder."""
    from pyarrow.fs import FileSelector

    with _s3(key) as client:
        return client.get_file_info(FileSelector(key, allow_not_found=True, recursive=recursive) if is_folder else key)


@dataclass(frozen=True, order=True)
class S3Path:
    """`key` starts with the bucket."""

    key: str

    def __str__(self) -> str:
        return f"s3://{self.key}"

    def __truediv__(self, name: str) -> "S3Path":
        return S3Path(f"{self.key}/{name}")

    @property
    def name(self) -> str:
        return self.key.rpartition("/")[2]

    @property
    def parent(self) -> "S3Path":
        return S3Path(self.key.rpartition("/")[0])

    def exists(self) -> bool:
        return bool(_info(self.key).type.name != "NotFound")

    def mkdir(self, parents: bool = True, exist_ok: bool = True) -> None:
        """A folder exists as soon as something is in it."""

    def glob(self, pattern: str) -> Iterator["S3Path"]:
        found = _info(self.key, is_folder=True)
        return (S3Path(info.path) for info in found if fnmatch.fnmatchcase(info.base_name, pattern))

    def open(self, mode: str = "rb") -> BinaryIO:
        """For reading only; `writing` makes files."""
        from harvest.corpus.storage import open_file

        try:
            return open_file(str(self))
        except HarvestError as error:
            if isinstance(error.__cause__, FileNotFoundError):
                raise error.__cause__ from None
            raise

    def read_bytes(self) -> bytes:
        with self.open() as file:
            return file.read()

    def read_text(self, encoding: str) -> str:
        return self.read_bytes().decode(encoding)


Place: TypeAlias = Path | S3Path


def place(location: str | Place) -> Place:
    if found := _S3.fullmatch(str(location)):
        return S3Path(found[1])
    if scheme := re.match(r"(?!file:)([\w+]{2,}):/", str(location)):
        raise HarvestError(f"A knowledge base is a folder on disk or under s3://, not under {scheme[1]}://.")
    return Path(str(location).removeprefix("file://")).expanduser().absolute()


@contextmanager
def writing(target: Place) -> Iterator[BinaryIO]:
    """A file that appears, whole, only if the block ends normally."""
    if isinstance(target, S3Path):
        with tempfile.TemporaryFile() as spool:
            yield cast(BinaryIO, spool)
            spool.seek(0)
            with _s3(target.key) as client, client.open_output_stream(target.key, compression=None) as upload:
                shutil.copyfileobj(spool, upload, _UPLOAD_BYTES)
        return
    target.parent.mkdir(exist_ok=True)  # not its parents: a task that outlives its run must not bring them back
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_text(target: Place, text: str) -> None:
    with writing(target) as file:
        file.write(text.encode(errors="surrogateescape"))


def size_of(file: Place) -> int | None:
    """None if there is no such file."""
    if isinstance(file, S3Path):
        return cast(int | None, _info(file.key).size)
    return file.stat().st_size if file.is_file() else None


def sizes_under(folder: Place) -> dict[str, int]:
    """The bytes of each file at any depth, by its path below the folder. Drafts are hidden, and left out."""
    if isinstance(folder, S3Path):
        found = _info(folder.key, is_folder=True, recursive=True)
        sizes = {info.path.removeprefix(f"{folder.key}/"): info.size for info in found if info.is_file}
    else:
        files = (path for path in folder.rglob("[!.]*") if path.is_file())
        sizes = {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}
    return {name: size for name, size in sorted(sizes.items()) if "/." not in f"/{name}"}


def duplicate(source: Place, target: Place) -> None:
    """Give an immutable file a second name, without moving its bytes where the storage allows that."""
    if isinstance(source, S3Path) or isinstance(target, S3Path):
        keys = [cast(S3Path, path).key for path in (source, target)]
        with _s3(keys[0]) as client:
            client.copy_file(*keys)
        return
    target.parent.mkdir(exist_ok=True)
    try:
        target.hardlink_to(source)
    except OSError:
        with source.open("rb") as old, writing(target) as new:
            shutil.copyfileobj(old, new)


def remove_folder(folder: Place) -> None:
    if isinstance(folder, Path):
        shutil.rmtree(folder, ignore_errors=True)
    elif folder.exists():
        with _s3(folder.key) as client:
            client.delete_dir(folder.key)
