"""Analysed passages, and where a relation's seeds stand in them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa

from harvest.learning.phrases import Phrases
from harvest.matching.pairs import PAIR_REACH
from harvest.relations.lesson import Seed
from harvest.text import notation as n
from harvest.text.analysis import analyse
from harvest.text.display import word_at
from harvest.text.model import Model

NO_SEED = -1
LIST_DEPTH = 6
MOSTLY_INSIDE = 1.5  # times as many seeds must be stated once modifiers count


class Sample:
    def __init__(self, passages: pa.Table, model: Model) -> None:
        distinct = {
            key: row
            for row, key in enumerate(zip(passages["id"].to_pylist(), passages["text"].to_pylist(), strict=True))
        }
        table = passages.take(np.array([distinct[key] for key in sorted(distinct)], np.int64)).combine_chunks()
        self.documents = pa.record_batch([column.combine_chunks() for column in table.columns], schema=table.schema)
        self.lexicon = model.lexicon
        self.analysis = analyse(self.documents["text"], self.documents["title"], model)
        self.view, self.symbols = self.analysis.view, self.analysis.symbols
        self.lines = np.cumsum(self.view["kind"] == n.BOUNDARY)

    @cached_property
    def sentence_hashes(self) -> np.ndarray:
        """For each symbol, a number that all copies of its sentence share."""
        sums, sentences = np.cumsum(self.analysis.tokens["word"], dtype=np.int64), self.analysis.sentences
        return (
            (sums[sentences["end"] - 1] - sums[sentences["first"] - 1])[self.symbols["sentence"]]
            if len(sentences)
            else sums
        )

    @cached_property
    def chunk_of_token(self) -> np.ndarray:
        """The smallest chunk that holds each token. An aside's copy yields to its original."""
        chunks = np.flatnonzero((self.symbols["kind"] >= n.NUMBER) & (self.symbols["kind"] < n.BOUNDARY))[::-1]
        chunks = chunks[np.argsort(self.symbols["kind"][chunks] != n.NP, kind="stable")]
        firsts = self.symbols["first"][chunks]
        lengths = self.symbols["last"][chunks] - firsts + 1
        holders = np.zeros(len(self.analysis.tokens), np.int32)
        steps = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        holders[np.repeat(firsts, lengths) + steps] = np.repeat(chunks, lengths)
        return holders

    @cached_property
    def frequencies(self) -> np.ndarray:
        """Each base form's share of the tokens."""
        bases = self.lexicon.entries["base"]
        return np.bincount(bases[self.analysis.tokens["entry"]], minlength=len(bases)) / max(
            len(self.analysis.tokens), 100_000
        )

    @cached_property
    def words(self) -> dict[int, str]:
        """The commonest spelling of each lemma in the view."""
        rows = np.flatnonzero(self.view["kind"] <= n.NP)
        spelt = self.analysis.tokens["word"][self.symbols["last"][self.view["symbol"][rows]]]
        keys, first, counts = np.unique(
            self.view["word"][rows].astype(np.uint64) << np.uint64(32) | spelt, return_index=True, return_counts=True
        )
        best = {int(keys[i]) >> 32: rows[first[i]] for i in np.argsort(counts, kind="stable").tolist()}
        return {lemma: word_at(self.analysis, at) for lemma, at in best.items()}

    def spelling(self, word: str) -> str:
        """The form of a word that patterns from this sample use."""
        return self.words.get(self.lexicon.lemma(word), word)


class Marks:
    """Which symbols are a seed's subject, and which are its answers or, if `inside`, hold them as modifiers."""

    def __init__(self, sample: Sample, seeds: Sequence[Seed], inside: bool = False) -> None:
        self.sample, self.seeds, self.inside = sample, seeds, inside
        symbols, refs = sample.symbols, sample.symbols["ref"]
        phrases = Phrases(
            (text for seed in seeds for text in (seed.subject, *seed.answers, *seed.wrong)), sample.lexicon
        )
        found = phrases.find(sample.analysis.tokens)
        seed_of_phrase = np.full(len(phrases), NO_SEED)
        for number, seed in reversed(list(enumerate(seeds))):
            seed_of_phrase[phrases.numbers[seed.subject]] = number
        self.mentioned = set(seed_of_phrase[found["phrase"]].tolist())

        ending, opening = sample.chunk_of_token[found["last"]], sample.chunk_of_token[found["first"]]
        ahead, behind = found["first"] - symbols["first"][ending], symbols["last"][ending] - found["last"]
        is_long = found["last"] > found["first"]
        is_given = np.array([not seed.round for seed in seeds])[seed_of_phrase[found["phrase"]]]
        fuller = (
            is_given
            & (symbols["kind"][ending] >= n.NAME)
            & np.where(
                ahead <= 0, is_long & (behind <= 2), (behind == 0) & (is_long | (symbols["kind"][ending] == n.PERSON))
            )
        )
        is_subject = (ending > 0) & (seed_of_phrase[found["phrase"]] >= 0) & (((ahead <= 0) & (behind == 0)) | fuller)
        named = np.full(len(symbols), NO_SEED, np.int32)
        named[refs[ending[is_subject]]] = seed_of_phrase[found["phrase"][is_subject]]
        self.seed_of = named[refs]

        is_noun = symbols["kind"][ending] == n.NP
        holders = np.where(is_noun | (opening == 0), ending, opening)
        fits = (holders > 0) & np.where(
            is_noun,
            (behind == 0) | inside,
            (symbols["kind"][ending] == n.DATE) | (ahead + behind <= 3),
        )
        holders, held = holders[fits].astype(np.int64), found["phrase"][fits]
        # A region also answers for the place that it follows.
        places = np.maximum(holders - 2, 0)
        in_tail = (symbols["kind"][places] == n.PLACE) & (symbols["tail"][places] >= holders)
        self._width = len(phrases) + 1
        self._held = np.unique(
            np.concatenate(
                [refs[holders].astype(np.int64) * self._width + held, (places * self._width + held)[in_tail]]
            )
        )
        self._answers, self._wrong = (
            self._matrix([[phrases.numbers[a] for a in getattr(seed, side)] for seed in seeds])
            for side in ("answers", "wrong")
        )
        self._sources = np.array([seed.source for seed in seeds])

    def _matrix(self, rows: list[list[int]]) -> np.ndarray:
        width = max(map(len, rows))
        return np.array([row + [self._width - 1] * (width - len(row)) for row in rows], np.int64)

    def holds(self, seeds: np.ndarray, symbols: np.ndarray, wrong: bool = False) -> np.ndarray:
        """Whether each symbol is an answer, or else a counter-example, of the seed beside it."""
        keys = (
            self.sample.symbols["ref"][symbols, None].astype(np.int64) * self._width
            + (self._wrong if wrong else self._answers)[seeds]
        )
        places = np.searchsorted(self._held, keys)
        return (np.append(self._held, -1)[places] == keys).any(1) & (seeds >= 0)

    def seeds_at(self, symbols: np.ndarray) -> np.ndarray:
        """The seed that each symbol stands for. A seed's own source sentence is no evidence about it."""
        seeds = self.seed_of[symbols]
        return np.where(self._sources[seeds] == self.sample.sentence_hashes[symbols], NO_SEED, seeds)

    def _members(self, places: np.ndarray) -> list[np.ndarray]:
        members = [self.sample.view["symbol"][places]]
        while len(members) < LIST_DEPTH and members[-1].any():
            members.append(self.sample.symbols["next"][members[-1]])
        return members

    def seeds_in(self, places: np.ndarray) -> np.ndarray:
        """The seed, if any, in the chunk or list at each place of the view."""
        is_chunk = self.sample.view["kind"][places] >= n.NUMBER
        return np.where(is_chunk, np.max([self.seeds_at(members) for members in self._members(places)], 0), NO_SEED)

    def answers_in(self, seeds: np.ndarray, places: np.ndarray) -> np.ndarray:
        is_chunk = self.sample.view["kind"][places] >= n.NUMBER
        return is_chunk & np.any([self.holds(seeds, members) for members in self._members(places)], 0)

    @cached_property
    def subject_places(self) -> tuple[np.ndarray, np.ndarray]:
        """The places of the view that hold a seed's subject, and those seeds."""
        chunks = np.flatnonzero((self.sample.view["kind"] >= n.NUMBER) & (self.sample.view["kind"] < n.BOUNDARY))
        seeds = self.seeds_in(chunks)
        return chunks[seeds >= 0], seeds[seeds >= 0]

    @cached_property
    def statements(self) -> np.ndarray:
        """Rows of seed, subject's place and answer's place, wherever a line holds both. The nearest subject counts."""
        view, lines = self.sample.view, self.sample.lines
        rows = []
        for distance in range(1, PAIR_REACH + 1):
            for way in (1, -1):
                subjects, seeds = self.subject_places
                answers = np.clip(subjects + way * distance, 0, len(view) - 1)
                near = (
                    (lines[subjects] == lines[answers])
                    & (view["kind"][answers] >= n.NUMBER)
                    & (view["inserted"][answers] == 0)
                )
                row = np.stack([seeds, subjects, answers], 1)[near]
                rows.append(row[self.answers_in(row[:, 0], row[:, 2])])
        found = np.concatenate(rows)
        return found[np.unique(found[:, [0, 2]], axis=0, return_index=True)[1]]

    @cached_property
    def stated(self) -> int:
        """How many of the seeds some line states."""
        return len(np.unique(self.statements[:, 0]))

    @cached_property
    def answer_entries(self) -> np.ndarray:
        """The lexicon entry of the head of each statement's answer."""
        if self.inside:
            heads = [
                self.sample.lexicon.entry(seed.answers[0].split()[-1]) if seed.answers else 0 for seed in self.seeds
            ]
            return np.array(heads)[self.statements[:, 0]]
        entries, symbols = np.zeros(len(self.statements), np.int64), self.sample.symbols
        for members in self._members(self.statements[:, 2]):
            entries = np.where(
                self.holds(self.statements[:, 0], members), symbols["entry"][symbols["ref"][members]], entries
            )
        return self.sample.lexicon.entries["base"][entries]


def mark(sample: Sample, seeds: Sequence[Seed]) -> Marks:
    """The marks that suit the seeds. Answers such as "Danish" are seldom stated but in "a Danish poet"."""
    whole = Marks(sample, seeds)
    if MOSTLY_INSIDE * whole.stated > len(seeds):
        return whole
    inside = Marks(sample, seeds, inside=True)
    return inside if inside.stated > MOSTLY_INSIDE * whole.stated else whole
