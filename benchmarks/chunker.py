"""The chunker's F1 against its teacher on held-out text, and against the noun phrases of CoNLL-2000.

PARSES are files that `python -m harvest.training.teacher` wrote from text that the chunker was not trained on. A chunk
is right if both its edges are; a person, place or organisation if its kind is too.
"""

import argparse
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc, DocBin

from benchmarks.timing import print_header, print_row
from harvest.text import notation as n
from harvest.text.analysis import analyse
from harvest.text.model import shipped_model
from harvest.text.words import word_lists
from harvest.training.labels import read_parses

Chunks = dict[tuple[int, int], int]  # the kind of each chunk, by its byte offsets
KINDS = {"people": n.PERSON, "places": n.PLACE, "organisations": n.ORG}
GAP = 2  # bytes before each text, where its title would be

# CoNLL-2000 (Tjong Kim Sang and Buchholz 2000) puts these inside a noun phrase, where we keep them as symbols.
OPENERS = {"DT", "PDT", "PRP$", "WP$", "WDT", "POS", "CD", "$", "#", "``", "RB", "IN", "TO"}
LEFT_OUT = {*word_lists()["courtesy"], *word_lists()["month"], *word_lists()["weekday"], "%"}
MARKS = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LCB-": "(", "-RCB-": ")"}
CLINGS_LEFT = {",", ".", ";", ":", "?", "!", "%", "''", "-RRB-", "-RCB-", "n't"}
CLINGS_RIGHT = {"``", "$", "-LRB-", "-LCB-"}


def f1(found: Iterable[object], gold: Iterable[object]) -> str:
    found, gold = set(found), set(gold)
    return f"{2 * len(found & gold) / max(len(found) + len(gold), 1):.3f}"


def our_chunks(texts: Sequence[str]) -> Chunks:
    """Without pronouns, to which resolving gives the kind of what they stand for."""
    analysis = analyse(texts, None, shipped_model())
    symbols = analysis.symbols
    is_pronoun = analysis.tokens["tag"][symbols["last"]] == n.PRON
    rows = np.flatnonzero((symbols["kind"] >= n.NP) & (symbols["kind"] <= n.ORG) & ~is_pronoun)
    is_noun = np.isin(symbols["way"][rows], (n.BY_DESCRIPTION, n.BY_UNSURE_PRONOUN))
    spans = zip(*(offsets.tolist() for offsets in analysis.spans(rows, rows)), strict=True)
    return dict(zip(spans, np.where(is_noun, n.NP, symbols["kind"][rows]).tolist(), strict=True))


def teacher_chunks(docs: Sequence[Doc]) -> Chunks:
    """The names and noun phrases that training derives from a parse. A name inside a noun phrase is part of it."""
    labels = read_parses(docs).labels
    starts = labels["start"].tolist()
    sizes = [len(token.text.encode()) for doc in docs for token in doc]
    chunks: list[tuple[int, int, int]] = []
    for last in np.flatnonzero(labels["tag"] >= n.NP).tolist():
        start = starts[labels["chunk"][last]]
        while chunks and chunks[-1][1] > start:
            start = min(start, chunks.pop()[0])
        chunks.append((start, starts[last] + sizes[last], int(labels["kind"][last]) or n.NP))
    return {(start, end): kind for start, end, kind in chunks}


def against_teacher(paths: Sequence[Path]) -> None:
    print_header("held-out text", "tokens", "chunks", "names", *KINDS)
    for path in paths:
        docs = list(DocBin().from_disk(path).get_docs(spacy.blank("en").vocab))
        both = our_chunks([doc.text for doc in docs]), teacher_chunks(docs)
        groups = [range(n.NP, n.ORG + 1), range(n.NAME, n.ORG + 1), *([kind] for kind in KINDS.values())]
        scores = (f1(*([span for span in side if side[span] in kinds] for side in both)) for kinds in groups)
        print_row(path.stem, f"{sum(map(len, docs)):,}", *scores)


def read_conll(path: Path) -> tuple[list[str], set[tuple[int, int]]]:
    """The sentences as ordinary text, and the noun phrases that end in a noun, without their openers."""
    texts, phrases, origin = [], set(), GAP
    for block in path.read_text("ascii").strip().split("\n\n"):
        words, tags, chunks = zip(*map(str.split, block.splitlines()), strict=True)
        spelt = [MARKS.get(word, word).replace("\\/", "/") for word in words]
        spaces = [
            " " * (i > 0 and word not in CLINGS_LEFT and word[0] != "'" and words[i - 1] not in CLINGS_RIGHT)
            for i, word in enumerate(words)
        ]
        texts.append("".join(space + word for space, word in zip(spaces, spelt, strict=True)))
        ends = [origin + end for end in accumulate(len(s + word) for s, word in zip(spaces, spelt, strict=True))]
        for first in (i for i, chunk in enumerate(chunks) if chunk == "B-NP"):
            last = first
            while chunks[last + 1 : last + 2] == ("I-NP",):
                last += 1
            if tags[last].startswith("NN") and words[last].lower().rstrip(".") not in LEFT_OUT:
                while tags[first] in OPENERS or (first < last and words[first].lower().rstrip(".") in LEFT_OUT):
                    first += 1
                phrases.add((ends[first] - len(spelt[first]), ends[last]))
        origin += len(texts[-1]) + GAP
    return texts, phrases


def against_conll(path: Path, teacher: str) -> None:
    texts, gold = read_conll(path)
    whole = "".join(" " * GAP + text for text in texts)
    systems = {"Harvest": our_chunks(texts), teacher: teacher_chunks(list(spacy.load(teacher).pipe(texts)))}
    print_header(f"CoNLL-2000, {len(gold):,} noun phrases", "both edges", "last word")
    for name, chunks in systems.items():
        found = [(a, b) for a, b in chunks if whole[a:b].split()[-1].lower().rstrip(".") not in LEFT_OUT]
        print_row(name, f1(found, gold), f1((end for _, end in found), (end for _, end in gold)))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.chunker", description=__doc__)
    parser.add_argument("parses", nargs="*", type=Path, metavar="PARSES")
    parser.add_argument("--conll", type=Path, metavar="FILE", help="corpora/conll2000/test.txt of NLTK's data")
    parser.add_argument("--teacher", default="en_core_web_lg", help="is scored on CoNLL-2000 too (%(default)s)")
    args = parser.parse_args()
    if args.parses:
        against_teacher(args.parses)
        print()
    if args.conll:
        against_conll(args.conll, args.teacher)


if __name__ == "__main__":
    main()
