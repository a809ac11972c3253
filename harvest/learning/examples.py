"""Where a relation's seeds and verdicts stand in a sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harvest.learning.phrases import Phrases
from harvest.learning.sample import Sample
from harvest.matching.routes import REACH, SPAN_PAIR
from harvest.matching.words import AT_CHUNK, IN_NAME, NEVER
from harvest.relations.lesson import Seed
from harvest.text import notation as n

MOST_EXTRA_WORDS = 3  # that a name in the text may have beyond the seed's
PLACES = np.array([1 << 32, 1])  # makes one number of two places
MENTION = np.dtype([("first", "i4"), ("last", "i4"), ("seed", "i4"), ("is_clean", "?")])


def join(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every two places at which the arrays are equal."""
    order = np.argsort(right, kind="stable")
    starts, ends = (np.searchsorted(right[order], left, side) for side in ("left", "right"))
    counts = ends - starts
    return np.repeat(np.arange(len(left)), counts), order[
        np.arange(counts.sum()) + np.repeat(ends - np.cumsum(counts), counts)
    ]


def _widened(sample: Sample, found: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each occurrence, or the chunk that is a fuller form of it; and whether it is no mere part of another name."""
    words, first, last = sample.words, found["first"], found["last"]
    hosts = words.hosts(last)
    start, end = words.extent(hosts)
    is_inside = (start <= first) & (hosts["kind"] >= n.NUMBER) & (hosts["kind"] != n.NP) & (hosts["kind"] != n.BOUNDARY)
    is_fuller = (last > first) | (hosts["kind"] == n.PERSON)
    is_fuller &= (first - start + end - last <= MOST_EXTRA_WORDS) & (words["closes"][end] == AT_CHUNK)
    is_fuller &= np.isin(words["closes"][last], (AT_CHUNK, IN_NAME)) & np.isin(
        words["opens"][first], (AT_CHUNK, IN_NAME)
    )
    widens = is_inside & (is_fuller | np.isin(hosts["kind"], (n.DATE, n.NUMBER)))
    first, last = np.where(widens, start, first), np.where(widens, end, last)
    is_cut = np.isin(words["closes"][last], (IN_NAME, NEVER)) | (words["opens"][first] == IN_NAME)
    return first, last, ~is_cut


def find_mentions(sample: Sample, texts: Sequence[Sequence[str]]) -> np.ndarray:
    """The MENTION of each seed's texts, and of each pronoun, surname or abbreviation that stands for one."""
    words, symbols = sample.words, sample.analysis.symbols
    phrases = Phrases((text for some in texts for text in some), sample.lexicon)
    owners = np.array(sorted({(phrases.numbers[t], seed) for seed, some in enumerate(texts) for t in some}), int)
    found = phrases.find(words["word"], words["shape"])
    found = found[sample.sentence_of[found["first"]] == sample.sentence_of[found["last"]]]
    first, last, is_clean = _widened(sample, found)
    hosts = words.hosts(last)
    start, end = words.extent(hosts)
    named = np.flatnonzero((last == end) & ((first <= start) | (hosts["kind"] != n.NP)) & is_clean)
    others = np.flatnonzero((symbols["way"] != n.BY_COPY) & (symbols["kind"] >= n.NP) & (symbols["kind"] < n.DATE))
    refs, once = np.unique(
        hosts["ref"][named].astype(np.int64) * len(phrases) + found["phrase"][named], return_index=True
    )
    rows, places = join(refs // max(len(phrases), 1), symbols["ref"][others])
    start, end = words.extent(symbols.take(others[places]))
    is_other = ~np.isin(end, last)
    columns = (first, start), (last, end), (found["phrase"], found["phrase"][named][once][rows]), (is_clean, is_other)
    first, last, numbers, is_clean = (np.concatenate([own, more[is_other]]) for own, more in columns)
    rows, places = join(numbers, owners.reshape(-1, 2)[:, 0])
    mentions = np.zeros(len(rows), MENTION)
    mentions["first"], mentions["last"], mentions["is_clean"] = first[rows], last[rows], is_clean[rows]
    mentions["seed"] = owners.reshape(-1, 2)[places, 1]
    return mentions


def as_pairs(firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
    pairs = np.zeros(len(firsts), SPAN_PAIR)
    pairs["first"], pairs["last"] = firsts.reshape(-1, 2), lasts.reshape(-1, 2)
    return pairs


def find_statements(sample: Sample, subjects: np.ndarray, answers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of a seed's subject and answer that are near each other in a sentence, and the seed of each.

    Parts of other names count only for a seed that is stated in no other way.
    """
    rows, places = join(*(sample.sentence_of[m["last"]] << 24 | m["seed"] for m in (subjects, answers)))
    one, other = subjects[rows], answers[places]
    distance = np.maximum(one["first"] - other["last"], other["first"] - one["last"])
    in_text = sample.analysis.sentences["number"][sample.sentence_of[one["last"]]] > 0
    is_near, is_clean = (distance > 0) & (distance <= REACH) & in_text, one["is_clean"] & other["is_clean"]
    kept = is_near & (is_clean | ~np.isin(one["seed"], one["seed"][is_near & is_clean]))
    firsts, lasts = (np.stack([one[end], other[end]], 1)[kept] for end in ("first", "last"))
    _, once = np.unique(np.column_stack([lasts, one["seed"][kept]]), axis=0, return_index=True)
    return as_pairs(firsts[once], lasts[once]), one["seed"][kept][once]


@dataclass(frozen=True)
class Examples:
    """The `mentions` of the seeds' subjects and answers, and `pairs` of spans that are known to be right or wrong.

    The pairs of one of the `groups` are the statements of one seed, of which any may be a coincidence. The groups after
    the seeds' are each one verdict. `count` is the number of groups.
    """

    mentions: tuple[np.ndarray, np.ndarray]
    pairs: np.ndarray
    groups: np.ndarray
    right: np.ndarray
    is_verdict: np.ndarray
    count: int


def find_examples(sample: Sample, seeds: Sequence[Seed], judged: np.ndarray, verdicts: np.ndarray) -> Examples:
    """`judged` are the pairs that have these `verdicts`. A verdict outweighs what a seed says of the same words."""
    subjects = find_mentions(sample, [(seed.subject,) for seed in seeds])
    answers, wrong = (find_mentions(sample, [getattr(seed, side) for seed in seeds]) for side in ("answers", "wrong"))
    (stated, stating), (denied, denying) = (find_statements(sample, subjects, some) for some in (answers, wrong))
    pairs = np.concatenate([stated, denied, judged])
    groups = np.concatenate([stating, denying, len(seeds) + np.arange(len(judged))])
    right = np.concatenate([np.ones(len(stated), bool), np.zeros(len(denied), bool), verdicts])
    is_verdict, places = groups >= len(seeds), pairs["last"] @ PLACES
    kept = is_verdict | ~np.isin(places, places[is_verdict])
    return Examples(
        (subjects, answers), pairs[kept], groups[kept], right[kept], is_verdict[kept], len(seeds) + len(judged)
    )
