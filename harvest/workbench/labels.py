"""The verdicts that people gave on facts, kept in a note, and what they say about precision."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from harvest.errors import HarvestError
from harvest.store.protocol import Store
from harvest.workbench.statistics import interval, kappa

NOTE = "labels.txt"
HEADING = "# labels, format 1"


class Label(NamedTuple):
    """`fact` is its id. The last three say which match was shown, as `sentence_key` does."""

    reviewer: str
    verdict: str
    subject: str
    relation: str
    object: str
    entity: str
    fact: str
    document: str
    sentence: str
    mention: str

    @property
    def is_right(self) -> bool:
        return self.verdict == "yes"


def _parse(text: str | None) -> list[Label]:
    heading, _, table = (text or HEADING).partition("\n")
    if heading.strip() != HEADING:
        raise HarvestError(f'{NOTE} does not start with "{HEADING}", the format that this release reads.')
    labels = {}
    for number, row in enumerate(csv.reader(io.StringIO(table), delimiter="\t"), 2):
        if row and tuple(row) != Label._fields:
            if len(row) != len(Label._fields) or row[1] not in ("yes", "no"):
                raise HarvestError(f"{NOTE}:{number}: a row has {', '.join(Label._fields)}; a verdict is yes or no.")
            label = Label(*row)
            labels[label.reviewer, label.fact] = label
    return list(labels.values())


def labels_of(store: Store) -> list[Label]:
    """Each reviewer's last verdict on each fact."""
    return _parse(store.read_note(NOTE))


def add_label(store: Store, label: Label) -> None:
    def added(text: str | None) -> str:
        out = io.StringIO()
        csv.writer(out, delimiter="\t", lineterminator="\n").writerows([Label._fields, *_parse(text), label])
        return f"{HEADING}\n{out.getvalue()}"

    store.change_note(NOTE, added)


def _by_fact(labels: Iterable[Label]) -> list[list[Label]]:
    facts: dict[str, list[Label]] = {}
    for label in labels:
        facts.setdefault(label.fact, []).append(label)
    return list(facts.values())


def undisputed(labels: Iterable[Label]) -> list[Label]:
    """One label for each fact on which all who saw it agree."""
    return [given[0] for given in _by_fact(labels) if len({label.verdict for label in given}) == 1]


def summarise(labels: Sequence[Label]) -> dict[str, Any]:
    """Precision by relation, where each fact has one vote that its reviewers share, and kappa for each two of them."""
    votes: dict[str, list[float]] = {}
    for given in _by_fact(labels):
        votes.setdefault(given[0].relation, []).append(sum(label.is_right for label in given) / len(given))
    relations = []
    for relation, shares in sorted(votes.items()):
        precision = sum(shares) / len(shares)
        low, high = interval(precision, len(shares))
        relations.append(
            {"relation": relation, "facts": len(shares), "precision": round(precision, 3), "low": low, "high": high}
        )
    verdicts: dict[str, dict[str, bool]] = {}
    for label in labels:
        verdicts.setdefault(label.reviewer, {})[label.fact] = label.is_right
    agreement = [
        {"reviewers": [a, b], "facts": len(pairs), "kappa": kappa(pairs)}
        for a, b in combinations(sorted(verdicts), 2)
        if (pairs := [(verdict, verdicts[b][fact]) for fact, verdict in verdicts[a].items() if fact in verdicts[b]])
    ]
    return {"relations": relations, "agreement": agreement}
