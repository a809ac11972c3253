"""What a knowledge base remembers of how it was made. Each run starts from it, and only `--drop` takes from it."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from harvest.errors import HarvestError
from harvest.kb.extras import EXTRAS
from harvest.kb.folder import KnowledgeBase
from harvest.kb.inputs import Inputs, chosen_options
from harvest.kb.places import writing
from harvest.kb.receipts import learned_in
from harvest.kb.version import DamagedVersion, Version
from harvest.relations.relation import Relation

TAUGHT, TERMS = "taught", "terms"
_TERMS_FILE = f"{TERMS}.parquet"


@dataclass(frozen=True)
class Memory:
    """The `taught` relations are as they were given or learned: corrections to their patterns apply afresh each run.

    `origin` is the same in all versions of a knowledge base, so that a search server can tell it from another.
    """

    inputs: Inputs = field(default_factory=Inputs)
    taught: Sequence[Relation] = ()
    extras: Sequence[str] = ()
    terms: bytes | None = None
    origin: str = field(default_factory=lambda: secrets.token_hex(8))

    def with_relations(self, relations: Iterable[Relation]) -> "Memory":
        by_name = {relation.name: relation for relation in (*self.taught, *relations)}
        return replace(self, taught=[by_name[name] for name in sorted(by_name)])

    def without(self, name: str) -> "Memory":
        """The name is that of a taught relation, an extra, "terms", a reading option, or an input."""
        options = {option for file in self.inputs.files for option in chosen_options(file.options)}
        if any(relation.name == name for relation in self.taught):
            return replace(self, taught=[relation for relation in self.taught if relation.name != name])
        if name in self.extras:
            return replace(self, extras=[extra for extra in self.extras if extra != name])
        if name == TERMS and self.terms:
            return replace(self, terms=None)
        if (option := name.replace("-", "_")) in options:
            return replace(self, inputs=self.inputs.without_option(option))
        if name and len((left := self.inputs.without_files(name)).files) < len(self.inputs.files):
            return replace(self, inputs=left)
        names = [*(r.name for r in self.taught), *self.extras, *[TERMS] * bool(self.terms), *sorted(options)]
        raise HarvestError(f"There is no {name} to drop. You can drop {', '.join([*names, 'an input by its path'])}.")

    def write(self, version: Version) -> dict[str, Any]:
        """Gives the part that goes into the manifest."""
        version.write_relations(self.taught, TAUGHT)
        if self.terms:
            with writing(version.table(TERMS) / _TERMS_FILE) as file:
                file.write(self.terms)
        taught = [relation.name for relation in self.taught]
        return {**self.inputs.to_json(), "taught": taught, "extras": sorted(self.extras), "origin": self.origin}


def _taught_in(version: Version, manifest: dict[str, Any]) -> list[Relation]:
    if manifest["format"] > 1:
        return version.relations(TAUGHT)
    # Format 1 kept them with the corrections applied, unless that very run had learned them.
    kept = {relation.name: relation for relation in (*version.relations(), *learned_in(version)[1])}
    return [kept[name] for name in manifest["taught"]]


def _terms_in(version: Version) -> bytes | None:
    file = version.table(TERMS) / _TERMS_FILE
    return file.read_bytes() if file.exists() else None


def recall(kb: KnowledgeBase, may_start_over: bool) -> Memory:
    """From the current version. If that part of it is damaged, a run that `may_start_over` takes what can be read."""
    for version in kb.published()[:1] if kb.exists() else ():
        try:
            manifest = version.manifest()
            extras = manifest.get("extras", [extra for extra in EXTRAS if extra in manifest.get("knowledge", ())])
            taught, terms = _taught_in(version, manifest), _terms_in(version)
            return Memory(Inputs.from_json(manifest), taught, extras, terms, manifest.get("origin", ""))
        except DamagedVersion as error:
            if not may_start_over:
                raise HarvestError(
                    f"{kb.path} no longer knows how it was made: {error.faults[0]}. Go back with `harvest rollback`, "
                    "or run with --fresh, without --add, and give all inputs, seeds and options again."
                ) from error
    return Memory()
