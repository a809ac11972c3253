"""Train the shipped lexicon and weights from a teacher's parses.

python -m harvest.training.chunker FOLDER
"""

import argparse
from pathlib import Path

import numpy as np
import spacy
from numba import njit
from spacy.tokens import DocBin

from harvest.text import notation as n
from harvest.text import roles, tagger
from harvest.text.analysis import STAGES, run_stages, start
from harvest.text.kernel import Array, kernel, row_of, step
from harvest.text.lexicon import Lexicon
from harvest.text.linear import LABELS
from harvest.text.model import MODEL_FILE, Model
from harvest.text.symbols import is_name
from harvest.training.labels import Parsed, read_parses, symbol_roles, token_tags
from harvest.training.lexicon import build_lexicon

TAG_ROWS, KIND_ROWS, ROLE_ROWS = 1 << 18, 1 << 16, 1 << 17
UNITS_PER_LOGIT = 24
SMALLEST_WEIGHT = 2  # smaller ones are noise, and zeros compress


@step
def _store(examples: Array, i: int, features: tuple[int, ...], rows: int) -> None:
    for position in range(len(features)):
        examples[i, position] = row_of(features[position], position, rows)


@kernel
def _tag_examples(tokens: Array, sentences: Array, examples: Array) -> None:
    for sentence in sentences:
        history = outside = 0
        for i in range(sentence.first, sentence.end):
            features = tagger.tag_features(tokens, i, sentence.first, sentence.end, history, outside)
            _store(examples, i, features, TAG_ROWS)
            history, outside = tagger.remember(tokens[i], history, outside)


@kernel
def _kind_examples(symbols: Array, lines: Array, tokens: Array, entries: Array, examples: Array) -> None:
    for line in lines:
        for i in range(line.first + line.is_aside, line.end):
            if is_name(symbols[i].kind):
                _store(examples, i, roles.kind_features(symbols, tokens, entries, i, line.end), KIND_ROWS)


@kernel
def _role_examples(symbols: Array, lines: Array, examples: Array) -> None:
    for line in lines:
        state = (0, 0, 0)
        for i in range(line.first, 0 if line.is_aside else line.end):
            if roles.has_role(symbols[i]):
                _store(examples, i, roles.role_features(symbols, i, line.first, line.end, state), ROLE_ROWS)
                state = roles.advance(symbols, i, state)


@njit(fastmath=True)
def _fit(examples: Array, labels: Array, order: Array, rows: int) -> Array:
    """Softmax regression by Adagrad, with one step size per row."""
    weights, effort = np.zeros((rows, LABELS), np.float32), np.ones(rows, np.float32)
    gradient = np.zeros(LABELS, np.float32)
    for i in order:
        gradient[:] = 0
        for row in examples[i]:
            for label in range(LABELS):
                gradient[label] += weights[row, label]
        gradient[:] = np.exp(gradient - gradient.max())
        gradient /= gradient.sum()
        gradient[labels[i]] -= 1
        size = gradient[labels[i]] ** 2
        if size > 1e-5:
            for row in examples[i]:
                effort[row] += size
                rate = np.float32(0.2 / np.sqrt(effort[row]))
                for label in range(LABELS):
                    weights[row, label] -= rate * gradient[label]
    return weights


def fit(examples: np.ndarray, labels: np.ndarray, rows: int, epochs: int = 3) -> np.ndarray:
    random, used = np.random.default_rng(0), np.flatnonzero(examples.any(1))
    weights = _fit(examples, labels, np.concatenate([random.permutation(used) for _ in range(epochs)]), rows)
    units = np.clip(np.round(weights * UNITS_PER_LOGIT), -127, 127).astype(np.int8)
    return np.where(np.abs(units) < SMALLEST_WEIGHT, 0, units)


def _tag_weights(parsed: Parsed, arrays: dict[str, Array]) -> np.ndarray:
    tokens = arrays["tokens"]
    tokens["tag"], examples = token_tags(parsed, tokens), np.zeros((len(tokens), tagger.TAG_FEATURES), np.int32)
    _tag_examples(tokens, arrays["sentences"], examples)
    return fit(examples, tokens["tag"], TAG_ROWS)


def _kind_weights(parsed: Parsed, arrays: dict[str, Array]) -> np.ndarray:
    tokens, symbols = arrays["tokens"], arrays["symbols"]
    examples = np.zeros((len(symbols), roles.KIND_FEATURES), np.int32)
    _kind_examples(symbols, arrays["lines"], tokens, arrays["entries"], examples)
    kinds = parsed.labels["kind"][parsed.at(tokens["end"][symbols["last"]] - 1)]
    return fit(examples, np.maximum(kinds - n.NAME, 0), KIND_ROWS)


def _role_weights(parsed: Parsed, arrays: dict[str, Array]) -> np.ndarray:
    symbols = arrays["symbols"]
    symbols["role"] = symbol_roles(parsed, arrays["tokens"], symbols)
    examples = np.zeros((len(symbols), roles.ROLE_FEATURES), np.int32)
    _role_examples(symbols, arrays["lines"], examples)
    return fit(examples, symbols["role"], ROLE_ROWS)


LEARNED = {"tag_weights": _tag_weights, "kind_weights": _kind_weights, "role_weights": _role_weights}


def train(parsed: Parsed, lexicon: Lexicon) -> Model:
    """Each classifier learns from what the stages before it really give, mistakes included."""
    untrained = np.empty(0)
    arrays = start(parsed.texts, None, Model(lexicon, untrained, untrained, untrained))
    for stage in STAGES:
        for name in LEARNED.keys() & stage.takes.split():
            arrays[name] = LEARNED[name](parsed, arrays)
        run_stages([stage], arrays)
    return Model(lexicon, *(arrays[name] for name in LEARNED))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what harvest.training.teacher wrote")
    parser.add_argument("--model", default="en_core_web_lg", help="the source of word vectors")
    parser.add_argument("--out", type=Path, default=MODEL_FILE)
    args = parser.parse_args()
    vocab = spacy.load(args.model).vocab
    files = sorted(args.folder.glob("*.spacy"))
    parsed = read_parses(doc for path in files for doc in DocBin().from_disk(path).get_docs(vocab))
    train(parsed, build_lexicon(parsed, vocab)).save(args.out)
    print(f"Trained on {len(parsed.labels):,} tokens; wrote {args.out}")


if __name__ == "__main__":
    main()
