"""Find in a sample the pairs that verdicts are about."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from harvest.learning.examples import as_pairs
from harvest.learning.gathering import LABELLED, PASSAGES
from harvest.learning.sample import Sample
from harvest.relations.match_labels import MatchLabels, sentence_key
from harvest.relations.verdicts import Verdict

_CONTROL = re.compile(r"[\x00-\x1f]")


def with_sentences(passages: pa.Table, verdicts: Iterable[Verdict]) -> pa.Table:
    """The passages, and each judged sentence that they lack as one more."""
    sentences = {verdict.sentence for verdict in verdicts}
    kept = passages.filter(np.array(passages["group"]) == LABELLED)["text"].to_pylist() if sentences else []
    text = _CONTROL.sub(" ", " ".join(kept))
    rows = [
        {"id": f"verdict {number}", "text": sentence, "group": LABELLED, "rank": 0}
        for number, sentence in enumerate(sorted(sentences))
        if sentence not in text
    ]
    return pa.concat_tables([passages, pa.Table.from_pylist(rows, PASSAGES)])


def locate(sample: Sample, verdicts: Sequence[Verdict]) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of spans that were judged, and whether each is right. Those that fit no sentence are left out."""
    ranges, right = [], []
    for verdict in verdicts:
        if (opening := sample.offset_of(verdict.sentence)) >= 0:
            ranges.append([opening + len(verdict.sentence[:at].encode()) for at in (*verdict.subject, *verdict.object)])
            right.append(verdict.right)
    edges = np.array(ranges, np.int64).reshape(-1, 2, 2)
    first = np.searchsorted(sample.words["end"], edges[:, :, 0], "right")
    last = np.searchsorted(sample.words["start"], edges[:, :, 1]) - 1
    is_apart = (last[:, 0] < first[:, 1]) | (last[:, 1] < first[:, 0])
    fits = (first <= last).all(1) & is_apart & (sample.sentence_of[last[:, 0]] == sample.sentence_of[last[:, 1]])
    return as_pairs(first[fits], last[fits]), np.array(right, bool)[fits]


def nearest_places(sentence: str, subject: str, answer: str) -> tuple[tuple[int, int], tuple[int, int]] | None:
    """Where the two texts stand closest together without overlapping."""
    subjects, answers = (
        [found.span() for found in re.finditer(re.escape(text), sentence, re.IGNORECASE)] for text in (subject, answer)
    )
    apart = [(one, other) for one in subjects for other in answers if one[1] <= other[0] or other[1] <= one[0]]
    return min(apart, key=lambda both: abs(both[0][0] - both[1][0]), default=None)


def verdicts_of(labels: MatchLabels, sample: Sample) -> Iterator[Verdict]:
    """The labels that name their sentence by a checksum, as the first `review --feed` wrote them."""
    wanted: dict[tuple[str, str], list[tuple[str, str, bool]]] = {}
    for (document, checksum, mention, answer), right in labels.by_sentence.items():
        wanted.setdefault((document, checksum), []).append((mention, answer, right))
    documents, ids = sample.analysis.sentences["document"], sample.documents["id"].to_pylist()
    rows = np.flatnonzero(labels.about(sample.documents)[documents]) if wanted else np.zeros(0, int)
    for row, sentence in zip(documents[rows].tolist(), sample.sentence_texts(rows).to_pylist(), strict=True):
        for mention, answer, right in wanted.get(sentence_key(ids[row], sentence, "", "")[:2], ()):
            if places := nearest_places(sentence, mention, answer):
                yield Verdict(ids[row], sentence, *places, right)
