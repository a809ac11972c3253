"""What the rows of the speed table share. Each part is made when a row first needs it."""

import random
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from pathlib import Path

import numpy as np
import pyarrow as pa

from benchmarks import corpora, peers
from benchmarks.timing import HARVEST, MB, Usage, cpu_seconds, in_turn, run_command
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.relation import Relation, shipped_relations
from harvest.text.model import shipped_model

PIPELINE_BYTES, TOKENISER_BYTES = 0.15 * MB, 2 * MB  # a few seconds' work for each


@dataclass
class Setting:
    corpus: Sequence[str]
    seeds: Path | None
    given_kb: Path | None
    megabytes: float
    repeats: int
    cores: int
    with_reader: bool
    folder: Path

    @cached_property
    def batches(self) -> list[pa.RecordBatch]:
        return corpora.sample(self.corpus, self.megabytes * MB)

    @cached_property
    def paragraphs(self) -> list[tuple[str, str]]:
        """The sample's paragraphs, each with its title, in a random order."""
        rows = (row for batch in self.batches for row in batch.to_pylist())
        found = [(row["title"] or "", line) for row in rows for line in row["text"].split("\n") if line]
        return random.Random(0).sample(found, len(found))

    def our_rate(self, relations: Sequence[Relation]) -> Callable[[], float]:
        """Measures text to matches, in MB per CPU second."""
        model, size = shipped_model(), corpora.text_bytes(self.batches) / MB
        matcher = Matcher(relations, model.lexicon)
        find_matches(self.batches[0], matcher, model)
        return lambda: size / cpu_seconds(lambda: [len(find_matches(b, matcher, model)) for b in self.batches])

    def _peer_rate(self, peer: Callable[[Sequence[str]], int], size: float) -> Callable[[], float]:
        """Each measurement takes the next `size` bytes, since spaCy remembers the words that it has seen."""
        paragraphs = (text for _, text in cycle(self.paragraphs))

        def rate() -> float:
            texts, total = [], 0
            while total < size:
                texts.append(next(paragraphs))
                total += len(texts[-1].encode())
            return total / MB / cpu_seconds(lambda: peer(texts))

        rate()
        return rate

    @cached_property
    def rates(self) -> list[np.ndarray]:
        """Ours, the spaCy pipeline's and the spaCy tokeniser's."""
        return in_turn(
            self.repeats,
            self.our_rate(shipped_relations()),
            self._peer_rate(peers.spacy_pipeline(), PIPELINE_BYTES),
            self._peer_rate(peers.spacy_tokeniser(), TOKENISER_BYTES),
        )

    def harvest(self, *words: object, name: str = "demo") -> Usage:
        """Into an empty folder, since a run would reuse the work of the one before."""
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return run_command(*HARVEST, *words, "--out", self.folder / name)

    def run(self, name: str, *options: object) -> Usage:
        return self.harvest("run", *self.corpus, "--master", f"local[{self.cores}]", *options, name=name)

    @cached_property
    def runs(self) -> list[Usage]:
        """`harvest run` with the shipped relations, once the kernels are compiled."""
        self.harvest("demo")
        return [self.run("kb") for _ in range(self.repeats)]

    @property
    def harvested(self) -> Path:
        assert self.runs
        return self.folder / "kb"

    @property
    def kb(self) -> Path:
        return self.given_kb or self.harvested
