"""Build the lexicon from labelled text and the teacher's word vectors."""

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from spacy.vocab import Vocab

from harvest.text import notation as n
from harvest.text.lexicon import VECTOR_LENGTH, Lexicon
from harvest.text.tokens import read_tokens
from harvest.text.words import fold, word_lists
from harvest.training.labels import Parsed, token_tags

MOST_WORDS, CLUSTERS, DIMENSIONS = 100_000, 1000, 48
WOMEN = (
    "Mary Elizabeth Anna Maria Susan Helen Sophie Isabella Olga Fatima Yoko Ingrid daughter queen actress sister wife"
)
MEN = "John William Peter Carlos David Henry Pierre Giovanni Ivan Ahmed Hiroshi Lars son king actor brother husband"
ENDINGS = [("ies", "y"), ("ied", "y"), ("es", ""), ("s", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")]
BEFORE_ES = ("s", "x", "z", "ch", "sh", "o")  # "wines" is no plural of "win"
IRREGULAR = dict.fromkeys(("was", "are", "were", "be", "been", "being"), "is") | {
    "an": "a",
    "has": "have",
    "had": "have",
}


def _lexicon(spellings: list[str], vectors: np.ndarray) -> Lexicon:
    entries = np.zeros(len(spellings), n.ENTRY)
    entries["word"][1:] = entries["lemma"][1:] = [n.word_hash(word) for word in spellings[1:]]
    return Lexicon(spellings, entries, vectors)


def _table(rows: np.ndarray, columns: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(rows.astype(np.int64) * 32 + columns, minlength=size * 32).reshape(size, 32)


def _bases(spellings: list[str], tags: np.ndarray, plurals: np.ndarray) -> list[int]:
    """Each word's base form: the commonest word that it could be an inflection of, given the tags of both."""
    rows = {word: row for row, word in enumerate(spellings)}
    verbal, nominal = tags[:, n.VERB : n.GERUND + 1].sum(1), tags[:, n.NP]
    # A form that is often a participle is no base: "founded" does not come from "found".
    as_verb = np.where(tags[:, n.PARTICIPLE] * 3 > tags[:, n.VERB], 0, tags[:, n.VERB])
    bases = []
    for row, word in enumerate(spellings):
        stems = [word[: -len(ending)] + stem for ending, stem in ENDINGS if word.endswith(ending) and len(word) > 3]
        stems = [stem for stem in stems if word != f"{stem}es" or stem.endswith(BEFORE_ES)]
        stems += [stem[:-1] for stem in stems if stem[-2:-1] == stem[-1:] and not word.endswith("s")]
        evidence = (
            nominal if plurals[row] * 2 > nominal[row] > 0 else as_verb if verbal[row] > nominal[row] / 2 else None
        )
        found = [rows[stem] for stem in stems if evidence is not None and stem in rows and evidence[rows[stem]]]
        base = max(found, key=evidence.__getitem__) if found and evidence is not None else row
        bases.append(rows.get(IRREGULAR[word], base) if word in IRREGULAR else base)
    return bases


def _denoted(vectors: np.ndarray, nouns: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """The kind of name that each word would describe, generalised through its vector from nouns that did."""
    counts = _table(nouns, kinds, len(vectors))
    rows, columns = np.nonzero(counts)
    weights = counts[rows, columns] / np.sqrt(counts.sum(1)[rows])
    model = LogisticRegression(C=3, max_iter=300).fit(vectors[rows], columns, sample_weight=weights)
    shares = 4 * model.predict_proba(vectors) + counts[:, model.classes_]
    return np.where(shares.max(1) > 0.55 * shares.sum(1), model.classes_[shares.argmax(1)], 0) * vectors.any(1)


def _callings(tokens: np.ndarray, tags: np.ndarray, roles: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """The share of a noun's uses that follow "is a" within a few words, for the nouns that denote people."""
    opens = (tokens["flags"] & n.INDEFINITE != 0) & np.roll(tokens["flags"] & n.COPULA != 0, 1)
    places = np.arange(len(tokens))
    follows = places - np.maximum.accumulate(places * opens) <= 8
    nouns, is_noun = entries["base"][tokens["entry"]], tags == n.NP
    said = np.bincount(nouns, is_noun & follows & np.isin(roles, (n.PREDICATE, n.CONJUNCT)), len(entries))
    shares = said / (np.bincount(nouns, is_noun, len(entries)) + 10)
    return np.minimum(np.sqrt(shares / 0.4), 1) * 255 * (entries["denotes"] == n.PERSON)


def build_lexicon(parsed: Parsed, vocab: Vocab) -> Lexicon:
    listed = list(dict.fromkeys(["", *(word for words in word_lists().values() for word in words)]))
    nothing = np.zeros((0, DIMENSIONS), np.int8)
    text, tokens, _ = read_tokens(parsed.texts, _lexicon(listed, nothing))
    _, places, counts = np.unique(tokens["word"][1:], return_index=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")[:MOST_WORDS]
    common = tokens[1:][places[order[counts[order] >= 3]]]
    seen = [text[start:end].tobytes().decode().lower() for start, end in common[["start", "end"]].tolist()]
    words = [fold(word).removesuffix(".") or "." for word in seen]
    words = [word for word, known in zip(words, common["word"], strict=True) if n.word_hash(word) == known]
    spellings = list({n.word_hash(word): word for word in [*listed, *words]}.values())
    size, lexicon = len(spellings), _lexicon(spellings, nothing)
    entries, labels = lexicon.entries, parsed.labels

    _, tokens, _ = read_tokens(parsed.texts, lexicon)
    rows, teacher = tokens["entry"], parsed.at(tokens["end"] - 1)
    tags = token_tags(parsed, tokens)
    is_capital = tokens["shape"] >= n.CAPITAL
    inside = np.roll(tokens["flags"] & (n.STOP | n.QUOTE) == 0, 1) & (tokens["gap"] < n.LINE_GAP)
    capital = (np.bincount(rows, is_capital & inside, size) + 0.1) / (np.bincount(rows, inside, size) + 0.2)
    entries["capital"] = np.digitize(capital, [0.1, 0.5, 0.9])
    # Within noun phrases, a word that seldom ends one is an adjective.
    modifies = np.roll(tags, -1) == n.MORE_NP
    tags = np.where(tags == n.MORE_NP, n.NP, np.where(tags == n.MORE_NAME, n.NAME, tags))
    entries["usual"] = _table(rows, np.where(modifies & (tags == n.NP), n.MORE_NP, tags), size).argmax(1)
    entries["named"] = _table(rows, labels["kind"][teacher], size).argmax(1)
    lower = ~is_capital
    entries["base"] = _bases(
        spellings, _table(rows[lower], tags[lower], size), np.bincount(rows, labels["plural"][teacher] * lower, size)
    )
    entries["lemma"] = entries["word"][entries["base"]]

    def vector(word: str, is_capital: bool) -> np.ndarray:
        forms = (word.title(), word.upper(), word) if is_capital else (word, word.rsplit("-")[-1], word.title())
        found = next(
            (vocab.get_vector(form) for form in forms if vocab.has_vector(form)), np.zeros(vocab.vectors_length)
        )
        return np.asarray(found) / (np.linalg.norm(np.asarray(found)) or 1)

    full = np.array([vector(word, share > 0.7) for word, share in zip(spellings, capital, strict=True)], np.float32)
    known = np.asarray(full.any(1))
    small = PCA(DIMENSIONS, whiten=True, random_state=0).fit(full[known][:40_000]).transform(full)
    small *= known[:, None] / np.linalg.norm(small, axis=1, keepdims=True)
    entries["cluster"][known] = 1 + MiniBatchKMeans(CLUSTERS, batch_size=4096, random_state=0).fit_predict(full[known])

    women, men = (np.mean([vector(word, word.istitle()) for word in side.split()], 0) for side in (WOMEN, MEN))
    leaning = (full - (women + men) / 2) @ (women - men) / np.sum((women - men) ** 2) * 2
    # The noun that describes a name: its apposition or predicate, or the title before it.
    heads = labels["head"][teacher]
    described = np.where(labels["role"][teacher] == n.PREDICATE, labels["about"][heads], heads)
    describes = np.isin(labels["role"][teacher], (n.PREDICATE, n.APPOSITION)) | (
        np.roll(labels["kind"][teacher], -1) == n.PERSON
    )
    describes &= (tags == n.NP) & (rows > 0) & (labels["kind"][described] > 0)
    # Things that no name is: without them every noun would seem to denote some kind of name.
    plain = (tags == n.NP) & (rows > 0) & (labels["role"][teacher] == n.OBJECT) & (np.arange(len(rows)) % 6 == 0)
    nouns = entries["base"][np.concatenate([rows[describes], rows[plain]])]
    kinds = np.concatenate([labels["kind"][described[describes]], np.zeros(plain.sum(), int)])
    entries["denotes"] = _denoted(full, nouns, kinds)[entries["base"]]
    opens_person = np.bincount(
        rows,
        (token_tags(parsed, tokens) == n.NAME) & (labels["kind"][teacher] == n.PERSON) & (np.roll(tags, -1) == n.NAME),
        size,
    )
    is_given_name = opens_person > 0.25 * np.bincount(rows, minlength=size)
    entries["gender"] = np.where(
        is_given_name & known, np.where(leaning > 0.15, n.FEMALE, np.where(leaning < -0.15, n.MALE, 0)), 0
    )
    gendered_noun = (entries["denotes"] == n.PERSON) & (entries["capital"] < 3) & (leaning > 0.55) & ~is_given_name
    entries["gender"][gendered_noun] = n.FEMALE
    entries["calling"] = _callings(tokens, tags, labels["role"][teacher], entries)
    entries[:1] = 0
    return Lexicon(spellings, entries, np.round(small * VECTOR_LENGTH / 2).astype(np.int8) * 2)
