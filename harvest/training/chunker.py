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
from harvest.text.analysis import read_tokens
from harvest.text.kernel import LABELS, Array, row_of
from harvest.text.model import MODEL_FILE, Lexicon, Model
from harvest.text.names import mend_names
from harvest.text.sentences import split_sentences
from harvest.text.symbols import collapse, is_name
from harvest.training.labels import Parsed, read_parses, symbol_roles, token_tags
from harvest.training.lexicon import build_lexicon

TAG_ROWS, KIND_ROWS, ROLE_ROWS = 1 << 18, 1 << 16, 1 << 17
UNITS_PER_LOGIT = 24
SMALLEST_WEIGHT = 2  # smaller ones are noise, and zeros compress


@njit
def _store(examples: Array, i: int, features: tuple[int, ...], rows: int) -> None:
    for position in range(len(features)):
        examples[i, position] = row_of(features[position], position, rows)


@njit
def _tag_examples(tokens: Array, sentences: Array) -> Array:
    examples = np.zeros((len(tokens), tagger.TAG_FEATURES), np.int32)
    for sentence in sentences:
        history = outside = 0
        for i in range(sentence.first, sentence.end):
            _store(
                examples, i, tagger.tag_features(tokens, i, sentence.first, sentence.end, history, outside), TAG_ROWS
            )
            history, outside = tagger.remember(tokens[i], history, outside)
    return examples


@njit
def _symbol_examples(symbols: Array, tokens: Array, entries: Array) -> tuple[Array, Array]:
    for_kinds = np.zeros((len(symbols), roles.KIND_FEATURES), np.int32)
    for_roles = np.zeros((len(symbols), roles.ROLE_FEATURES), np.int32)
    first = 1
    while first < len(symbols):
        end, state = roles.line_end(symbols, first), (0, 0, 0)
        for i in range(first, end):
            if roles.has_role(symbols[i]) and symbols[first].way != n.BY_COPY:
                _store(for_roles, i, roles.role_features(symbols, i, first, end, state), ROLE_ROWS)
                state = roles.advance(symbols, i, state)
            if is_name(symbols[i].kind) and symbols[i].way != n.BY_COPY:
                _store(for_kinds, i, roles.kind_features(symbols, tokens, entries, i, end), KIND_ROWS)
        first = end + 1
    return for_kinds, for_roles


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


def train(parsed: Parsed, lexicon: Lexicon) -> Model:
    """Each classifier learns from what the ones before it really give, mistakes included."""
    _, tokens, firsts = read_tokens(parsed.texts, lexicon)
    sentences = split_sentences(tokens, firsts)
    tokens["tag"] = token_tags(parsed, tokens)
    tag_weights = fit(_tag_examples(tokens, sentences), tokens["tag"], TAG_ROWS)
    tagger.tag(tokens, sentences, tag_weights)
    mend_names(tokens, sentences, lexicon.entries, lexicon.born_and_died)
    symbols = collapse(tokens, sentences, lexicon.entries)

    kinds = parsed.labels["kind"][parsed.at(tokens["end"][symbols["last"]] - 1)]
    examples = _symbol_examples(symbols, tokens, lexicon.entries)[0]
    kind_weights = fit(examples, np.maximum(kinds - n.NAME, 0), KIND_ROWS)
    roles.classify_names(symbols, tokens, lexicon.entries, kind_weights)

    symbols["role"] = symbol_roles(parsed, tokens, symbols)
    role_weights = fit(_symbol_examples(symbols, tokens, lexicon.entries)[1], symbols["role"], ROLE_ROWS)
    return Model(lexicon, tag_weights, kind_weights, role_weights)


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
