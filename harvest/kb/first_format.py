"""Check a version of format 1. Its manifest lists no files, but it counts their rows."""

from collections import Counter
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from harvest.kb.places import Place
from harvest.relations.relation import THRESHOLD

_DERIVED = "part-knowledge-"
_BUILT = {"classes": "taxonomy", "triples": "verbs", "concepts": "concepts"}  # a count, and the part that goes with it


def _read(folder: Place, columns: list[str]) -> dict[str, pa.Table]:
    tables = {}
    for part in folder.glob("part-*.parquet"):
        with part.open("rb") as file:
            tables[part.name] = pq.ParquetFile(file).read(columns, use_threads=False)
    return tables


def _facts(path: Place, manifest: dict[str, Any]) -> list[str]:
    parts, found, built = _read(path / "facts", ["relation", "confidence"]), Counter[str](), manifest["knowledge"]
    for name, table in parts.items():
        if name.startswith(f"{_DERIVED}triples"):
            found["triples"] += len(table)
        elif not name.startswith(_DERIVED):
            sure = table["relation"].filter(pc.greater_equal(table["confidence"], THRESHOLD))
            found["facts"] += len(sure.filter(pc.is_in(sure, pa.array(manifest["facts"], pa.string()))))
    wanted = {f"{_DERIVED}{part}.parquet" for count, part in _BUILT.items() if count in built}
    wanted |= {part.name for part in (path / "entities").glob("part-*.parquet")}
    counted = {"facts": sum(manifest["facts"].values()), "triples": built.get("triples", 0)}
    return [f"facts/{name} is missing" for name in sorted(wanted - parts.keys())] + [
        f"facts/ holds {found[what]:,} {what}, not {count:,}" for what, count in counted.items() if found[what] < count
    ]


def _entities(path: Place, _: dict[str, Any]) -> list[str]:
    wanted = {part.name for part in (path / "facts").glob("part-*.parquet") if not part.name.startswith(_DERIVED)}
    return [f"entities/{name} is missing" for name in sorted(wanted - _read(path / "entities", []).keys())]


def _matches(path: Place, manifest: dict[str, Any]) -> list[str]:
    found = sum(map(len, _read(path / "matches", ["position"]).values()))
    return [] if found == manifest["matches"] else [f"matches/ holds {found:,} rows, not {manifest['matches']:,}"]


def _patterns(path: Place, manifest: dict[str, Any]) -> list[str]:
    return [f"patterns/{name} is missing" for name in manifest["facts"] if not (path / "patterns" / name).exists()]


def faults_by_count(path: Place, manifest: dict[str, Any], table: str) -> list[str]:
    faults = []
    for name, check in {"facts": _facts, "entities": _entities, "matches": _matches, "patterns": _patterns}.items():
        try:
            faults += check(path, {"knowledge": {}} | manifest) if table in ("", name) else []
        except (pa.ArrowException, OSError) as error:
            faults.append(f"a file of {name}/ cannot be read ({error})")
    return faults
