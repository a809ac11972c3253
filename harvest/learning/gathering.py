"""Choose the text to learn from: a bounded number of passages about each seed, and a random background.

Each group keeps its documents of lowest hash, so the choice does not depend on how the corpus is partitioned.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from harvest.corpus import DOCUMENTS
from harvest.learning.phrases import Phrases, bare_words
from harvest.relations.lesson import Seed
from harvest.relations.match_labels import MatchLabels
from harvest.text.analysis import read_tokens
from harvest.text.model import Lexicon

BACKGROUND, LABELLED = -1, -2  # the other groups are two per seed: without and with its answer
BACKGROUND_CHARACTERS, OPENING_PARAGRAPHS, MOST_PARAGRAPHS, PARAGRAPH_BYTES = 4000, 3, 12, 3000
PASSAGES = DOCUMENTS.append(pa.field("group", pa.int64())).append(pa.field("rank", pa.int64()))


@dataclass(frozen=True)
class Request:
    seeds: tuple[Seed, ...]
    per_seed: int
    background: int = 0
    labelled: tuple[MatchLabels, ...] = ()
    judged: frozenset[str] = frozenset()  # the ids of documents that verdicts are about


def _within_quota(groups: np.ndarray, ranks: np.ndarray, request: Request) -> np.ndarray:
    order = np.lexsort((ranks, groups))
    ordered = groups[order]
    quota = np.select([ordered == BACKGROUND, ordered == LABELLED], [request.background, len(order)], request.per_seed)
    return order[np.arange(len(order)) - np.searchsorted(ordered, ordered) < quota]


def merge(tables: Iterable[pa.Table], request: Request) -> pa.Table:
    table = pa.concat_tables([PASSAGES.empty_table(), *tables])
    return table.take(_within_quota(table["group"].to_numpy(), table["rank"].to_numpy(), request))


def _paragraphs(text: bytes, offsets: list[int], opening: int) -> str:
    """The opening paragraphs, which say who is meant, and those at these byte offsets."""
    starts, at = {}, 0
    for _ in range(opening):
        starts[at] = at
        at = text.find(b"\n", at) + 1
        at += text[at : at + 1] == b"\n"
    for offset in offsets:
        start = text.rfind(b"\n", 0, offset) + 1
        start += (offset - start) // PARAGRAPH_BYTES * PARAGRAPH_BYTES
        starts[start] = start
        if len(starts) >= MOST_PARAGRAPHS:
            break
    pieces = (text[start : start + PARAGRAPH_BYTES].partition(b"\n")[0] for start in sorted(starts))
    return b"\n\n".join(pieces).decode(errors="ignore")


class Gatherer:
    def __init__(self, request: Request, lexicon: Lexicon) -> None:
        self._request, self._lexicon = request, lexicon
        texts = (text for seed in request.seeds for text in (seed.subject, *seed.answers))
        self._phrases = phrases = Phrases(texts, lexicon)
        self._answers: dict[int, set[int]] = defaultdict(set)
        for seed in request.seeds:
            self._answers[phrases.numbers[seed.subject]].update(phrases.numbers[answer] for answer in seed.answers)

    def _mentions(self, batch: pa.RecordBatch) -> Iterator[tuple[int, list[int], str]]:
        """Each document that mentions a seed: its row, its groups, and the paragraphs worth keeping."""
        text, tokens, firsts = read_tokens(batch["text"], self._lexicon, batch["title"])
        hashes, shapes, owners = bare_words(text, tokens, self._lexicon)
        found = self._phrases.find(hashes, shapes)
        found["first"] = owners[found["first"]]
        rows = np.searchsorted(firsts, found["first"], "right") - 1
        bounds, starts = np.searchsorted(rows, np.arange(len(firsts))), tokens["start"][found["first"]]
        for row in np.unique(rows[np.isin(found["phrase"], list(self._answers))]).tolist():
            origin = int(tokens["start"][firsts[row]])
            whole = text[origin : tokens["end"][firsts[row + 1] - 1]].tobytes()
            body = whole.find(b"\n\n") + 2 if tokens["gap"][firsts[row]] < 2 else 0
            here = slice(bounds[row], bounds[row + 1])
            places = list(zip(found["phrase"][here].tolist(), (starts[here] - origin - body).tolist(), strict=True))
            present = {phrase for phrase, _ in places}
            subjects = present & self._answers.keys()
            topics = {phrase for phrase, offset in places if offset < 0} & subjects
            wanted = subjects.union(*(self._answers[topic] for topic in topics))
            offsets = [offset for phrase, offset in places if phrase in wanted and offset >= 0]
            groups = [2 * subject + bool(self._answers[subject] & present) for subject in subjects]
            # A page about the seed outranks passing mentions.
            groups += [2 * (len(self._phrases) + topic) for topic in topics]
            yield row, groups, _paragraphs(whole[body:], offsets, OPENING_PARAGRAPHS if topics else 1)

    def select(self, batch: pa.RecordBatch) -> pa.Table:
        ids = batch["id"].to_pylist()
        chosen: list[tuple[int, int, str | None]] = [
            (row, BACKGROUND, None) for row in range(len(ids) * bool(self._request.background))
        ]
        is_judged = np.array([name in self._request.judged for name in ids], bool)
        is_labelled = np.any([is_judged, *(labels.about(batch) for labels in self._request.labelled)], 0)
        chosen += [(row, LABELLED, None) for row in np.flatnonzero(is_labelled).tolist()]
        chosen += [(row, group, text) for row, groups, text in self._mentions(batch) for group in groups]
        rows, groups = (np.array([choice[i] for choice in chosen], np.int64) for i in (0, 1))
        ranks = np.array([zlib.crc32(name.encode()) for name in ids], np.int64)[rows]
        kept = _within_quota(groups, ranks, self._request).tolist()
        table = pa.table(batch).take(rows[kept])
        texts = [
            chosen[i][2] or whole.as_py()[: None if groups[i] == LABELLED else BACKGROUND_CHARACTERS]
            for i, whole in zip(kept, table["text"], strict=True)
        ]
        table = table.set_column(
            DOCUMENTS.get_field_index("text"), DOCUMENTS.field("text"), [pa.array(texts, pa.string())]
        )
        return pa.table([*table.columns, groups[kept], ranks[kept]], schema=PASSAGES)


def gather(batches: Iterable[pa.RecordBatch], request: Request, lexicon: Lexicon) -> pa.Table:
    gatherer, tables = Gatherer(request, lexicon), []
    for batch in batches:
        tables.append(gatherer.select(batch))
        if len(tables) > 8:
            tables = [merge(tables, request)]
    return merge(tables, request)
