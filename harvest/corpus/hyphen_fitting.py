"""Fit the weights that tell "singer-|songwriter" from "photo-|grapher". It needs the `train` extra.

    python -m harvest.corpus.hyphen_fitting CORPUS...

A corpus's own hyphens are the examples of the first kind, and its words' breaks by TeX's patterns those of the second.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc
import pyphen
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from harvest.corpus import Piece, ReadOptions, Tally, find_inputs, read_documents
from harvest.corpus.hyphens import WEIGHTS, features

HYPHEN_WEIGHT = 3  # a line breaks at a hyphen sooner than inside a word, and many documents break no words
FEWEST_USES = 3  # of a word without a hyphen
FEATURES_KEPT = 12_000


def count_words(corpus: Sequence[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for batch in read_documents(map(Piece.all_of, find_inputs(corpus, ReadOptions())), ReadOptions(), Tally()):
        words = pc.utf8_trim(pc.ascii_split_whitespace(batch["text"]).flatten(), ".,;:()\"'“”")
        found = pc.value_counts(words.filter(pc.greater(pc.binary_length(words), 4)))
        counts.update(dict(zip(*(column.to_pylist() for column in found.flatten()), strict=True)))
    return counts


def examples(counts: Counter[str]) -> Iterator[tuple[str, str, bool, int]]:
    """The two halves at each place where a line may break, whether a hyphen stands there, and the word's count."""
    breaks = pyphen.Pyphen(lang="en_US")
    for word, count in counts.items():
        parts, start = word.split("-"), 0
        if not all(map(str.isalpha, parts)) or (len(parts) == 1 and count < FEWEST_USES):
            continue
        for part in parts:
            if start and part[0].islower():
                yield word[: start - 1], word[start:], True, count
            for at in breaks.positions(part):
                if part[at].islower():
                    yield word[: start + at], word[start + at :], False, count
            start += len(part) + 1


def fit(counts: Counter[str]) -> dict[str, float]:
    """Logistic regression, twice: the second keeps the strongest features. Counts are damped to favour rare words."""
    heads, tails, is_hyphen, uses = zip(*examples(counts), strict=True)
    vectorizer = CountVectorizer(analyzer=lambda halves: features(*halves))
    rows = vectorizer.fit_transform(zip(heads, tails, strict=True))
    importance = np.sqrt(uses) * np.where(is_hyphen, HYPHEN_WEIGHT, 1)
    model = LogisticRegression(fit_intercept=False, max_iter=300)
    kept = np.sort(np.argsort(-abs(model.fit(rows, is_hyphen, importance).coef_[0]))[:FEATURES_KEPT])
    model.fit(rows[:, kept], is_hyphen, importance)
    return dict(zip(vectorizer.get_feature_names_out()[kept], model.coef_[0], strict=True))


if __name__ == "__main__":
    lines = (f"{name}\t{weight:.1f}\n" for name, weight in fit(count_words(sys.argv[1:])).items())
    WEIGHTS.write_text("".join(lines), "utf-8")
