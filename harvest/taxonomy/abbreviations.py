"""Abbreviations in brackets, as triples: (WHO, stand for, World Health Organization)."""

import numpy as np
import orjson
import pyarrow as pa

from harvest.taxonomy.english import FUNCTION
from harvest.taxonomy.rows import MARK, STANDS_FOR, VERB, term_key
from harvest.taxonomy.tables import rows_of
from harvest.text import notation as n
from harvest.text.analysis import Analysis

SHORTEST, LONGEST, LONGEST_SENTENCE = 2, 10, 700  # bytes
CONFIDENCE = 0.95


def _opens_term(text: str, at: int) -> bool:
    return not text[at - 1 : at].isalnum() and text[at:].partition(" ")[0] not in FUNCTION


def long_form_start(before: str, short: str) -> int | None:
    """Where the long form starts in the text before a bracket, by Schwartz and Hearst (2003): from the right, each
    character of the abbreviation must occur, and its first one at the start of a word."""
    at, characters = len(before), [character.lower() for character in short if character.isalnum()]
    for place in reversed(range(len(characters))):
        at -= 1
        while at >= 0 and (before[at].lower() != characters[place] or (not place and not _opens_term(before, at))):
            at -= 1
        if at < 0:
            return None
    words = before[at:].split()
    fits = 1 < len(words) <= min(len(characters) + 5, 2 * len(characters)) and short not in words
    return at if fits and not set(before[at:]) & set('()[];:"') else None


def find_abbreviations(analysis: Analysis, documents: pa.RecordBatch, prefix: str) -> pa.Table:
    tokens, words = analysis.tokens, analysis.tokens["word"]
    inside = np.flatnonzero((words[:-2] == n.OPEN) & (words[2:] == n.CLOSE)) + 1
    sizes = tokens["end"][inside] - tokens["start"][inside]
    inside = inside[(tokens["shape"][inside] >= n.CAPITAL) & (sizes >= SHORTEST) & (sizes <= LONGEST)]
    sentences = analysis.sentences[np.searchsorted(analysis.sentences["end"], inside, side="right")]
    starts, ends = tokens["start"][sentences["first"]], tokens["end"][sentences["end"] - 1]
    kept = (ends - starts <= LONGEST_SENTENCE) & (inside > sentences["first"]) & (sentences["number"] > 0)
    inside, sentences, starts, ends = inside[kept], sentences[kept], starts[kept], ends[kept]
    cuts = ((starts, ends), (starts, tokens["start"][inside]), (tokens["start"][inside], tokens["end"][inside]))
    sources = documents.select(["id", "title", "url", "date"]).rename_columns(["document", "title", "url", "date"])
    rows = []
    texts = (analysis.cut(*cut).to_pylist() for cut in cuts)
    for sentence, opening, short, source in zip(*texts, sources.take(sentences["document"]).to_pylist(), strict=True):
        before = opening.rstrip('( "”')
        if sum(map(str.isupper, short)) > 1 and (start := long_form_start(before, short)) is not None:
            evidence = source | {"sentence": sentence, "pattern": "<ANSWER> ( <NAME> )", "when": ""}
            evidence |= {"subject_start": len(opening), "subject_end": len(opening + short)}
            evidence |= {"object_start": start, "object_end": len(before)}
            rows.append(
                {"entity": MARK + term_key(short), "subject": short, "phrase": " ".join(STANDS_FOR)}
                | {"object": before[start:], "object_key": MARK + term_key(before[start:]), "value": "name np"}
                | {"confidence": CONFIDENCE, "evidence": orjson.dumps([evidence]).decode()}
            )
    return rows_of(VERB + STANDS_FOR[0], rows, prefix)
