"""Training from end to end, on made-up parses."""

import random

import numpy as np
import pytest

from harvest.text import notation as n
from harvest.text.analysis import analyse

spacy = pytest.importorskip("spacy")
pytest.importorskip("sklearn")

GIVEN, TOWNS, JOBS = ["Anna", "Maria", "John", "Peter"], ["Lund", "Brno", "Graz"], ["poet", "painter", "judge"]
SURNAMES = [f"{start}{end}" for start in ("Var", "Dor", "Hol", "Quin", "Bran") for end in ("ga", "n", "m", "by", "ick")]
# Each word's part of speech, tag, dependency, head and entity.
ROWS = [
    "PROPN NNP compound 1 B-PERSON", "PROPN NNP nsubj 2 I-PERSON", "AUX VBD ROOT 2 O", "DET DT det 4 O",
    "NOUN NN attr 2 O", "ADP IN prep 4 O", "PROPN NNP pobj 5 B-GPE", "CCONJ CC cc 2 O", "VERB VBD conj 2 O",
    "DET DT det 11 O", "ADJ JJ amod 11 O", "NOUN NN dobj 8 O", "PUNCT . punct 2 O",
]  # fmt: skip


def parses(vocab):
    choose = random.Random(0).choice
    pos, tags, deps, heads, ents = map(list, zip(*map(str.split, ROWS), strict=True))
    for _ in range(400):
        text = f"{choose(GIVEN)} {choose(SURNAMES)} was a {choose(JOBS)} in {choose(TOWNS)} and owned a red boat ."
        yield spacy.tokens.Doc(vocab, text.split(), pos=pos, tags=tags, deps=deps, heads=[*map(int, heads)], ents=ents)


def test_a_trained_model_reads_like_its_teacher(monkeypatch, tmp_path):
    from harvest.text import model as models
    from harvest.training import chunker, labels, lexicon

    vocab, vectors = spacy.blank("en").vocab, np.random.default_rng(0)
    for word in [*GIVEN, *TOWNS, *JOBS, *SURNAMES, *f"{lexicon.WOMEN} {lexicon.MEN} boat".split()]:
        vocab.set_vector(word, vectors.normal(size=12).astype(np.float32))
    monkeypatch.setattr(lexicon, "CLUSTERS", 4)
    monkeypatch.setattr(lexicon, "DIMENSIONS", 8)
    monkeypatch.setattr(models, "MODEL_FILE", tmp_path / "chunker.npz")
    parsed = labels.read_parses(parses(vocab))
    chunker.train(parsed, lexicon.build_lexicon(parsed, vocab)).save(models.MODEL_FILE)

    symbols = analyse(["Maria Zellweg was a judge in Graz."], None, models.shipped_model.__wrapped__()).symbols
    chunks = symbols[(symbols["kind"] >= n.NP) & (symbols["kind"] <= n.ORG)]
    assert chunks["kind"].tolist() == [n.PERSON, n.NP, n.PLACE]
    assert chunks["role"][:2].tolist() == [n.SUBJECT, n.PREDICATE]
