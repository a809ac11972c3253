"""Seeds in memory, as the files that the seed reader checks."""

import csv
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pyarrow as pa

from harvest.errors import HarvestError
from harvest.given.documents import is_pandas
from harvest.given.relations import FilePath

if TYPE_CHECKING:
    import pandas as pd

SeedRows: TypeAlias = "Iterable[Sequence[Any]] | Iterable[Mapping[str, Any]] | pd.DataFrame | pa.Table"
Seeds: TypeAlias = "FilePath | Sequence[FilePath] | SeedRows | Mapping[str, SeedRows | Mapping[str, Any]]"
_HEADER = ["subject", "object"]
_EXAMPLE = 'seeds={"founder": [("Acme Films", "Ida Holm"), ...]}'


def _table(rows: Any) -> list[Sequence[Any]]:
    """With its header. A table of two columns that names neither is taken as subjects and objects."""
    if is_pandas(rows, "DataFrame"):
        rows = rows.convert_dtypes().astype(object).where(rows.notna(), None).to_dict("records")
    elif isinstance(rows, pa.Table):
        rows = rows.to_pylist()
    rows = list(rows.items() if isinstance(rows, Mapping) else rows if isinstance(rows, Iterable) else [rows])
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = list(dict.fromkeys(name for row in rows for name in row))
        cells = [[row.get(name) for name in names] for row in rows]
        return [_HEADER if len(names) == 2 and not {"question", *_HEADER} & set(names) else names, *cells]
    if not all(isinstance(row, list | tuple) and len(row) == 2 for row in rows):
        raise HarvestError(f"Each seed is a pair of a subject and an object, as in {_EXAMPLE}.")
    return [_HEADER, *rows]


def write_seeds(folder: Path, name: str, rows: Any) -> Path:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w -]*", name):
        raise HarvestError(f"A relation's name is a word or two, such as birth_place, not {name!r}.")
    with (path := folder / f"{name}.csv").open("w", encoding="utf-8", errors="replace", newline="") as file:
        for row in _table(rows):  # a cell may list alternatives
            csv.writer(file).writerow("|".join(map(str, c)) if isinstance(c, list | tuple) else c for c in row)
    return path


def seed_files(seeds: "Seeds | None", name: str | None, folder: Path) -> list[Path]:
    """Paths stay as they are. Rows are written to `folder`, under their key or else under `name`."""
    if seeds is None:
        return []
    if isinstance(seeds, str | os.PathLike):
        return [Path(seeds).expanduser()]
    if isinstance(seeds, list | tuple) and all(isinstance(item, str | os.PathLike) for item in seeds):
        return [Path(item).expanduser() for item in seeds]
    if name:
        return [write_seeds(folder, name, seeds)]
    if not isinstance(seeds, Mapping):
        raise HarvestError(f'Say which relation these seeds teach: name="founder", or {_EXAMPLE}.')
    return [write_seeds(folder, relation, rows) for relation, rows in seeds.items()]
