"""Scored pairs as a table of matches: the text of both slots, and the evidence."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.corpus.places import places_of
from harvest.matching.descriptions import with_descriptions
from harvest.matching.matcher import Matcher, Scored
from harvest.matching.qualifiers import find_qualifiers
from harvest.text import notation as n
from harvest.text.analysis import QUALIFIER, Analysis, analyse
from harvest.text.doubts import is_foreign
from harvest.text.kernel import Array, kernel, step
from harvest.text.model import Model

LONGEST_SLOT = 200  # bytes
LONGEST_SENTENCE = 4000  # bytes

_COPIED = ("fields", "digest", "file")  # from the document

# `subject` and `object` are the names that the slots stand for, and `mention` is the subject as the sentence has it.
# `qualifier` is null unless the subject is its document's topic: then it is "" or what the title has in brackets.
# `phrase` is the object with the rest of its list or description; `head` is the base form of its head word.
# `value` and `unit` are a quantity's, `qualifiers` is a JSON list, and `place` is the sentence's in its file.
MATCHES = pa.schema(
    [(name, pa.string()) for name in ("relation", "subject", "qualifier", "mention", "object", "phrase", "head")]
    + [(name, pa.string()) for name in ("subject_kind", "object_kind", "way", "pattern", "sentence")]
    + [(name, pa.int32()) for name in ("subject_start", "subject_end", "object_start", "object_end", "position")]
    + [("confidence", pa.float32())]
    + [(name, pa.string()) for name in ("document", "title", "url", "date")]
    + [(name, pa.string()) for name in ("status", "value", "unit", "qualifiers", "place", *_COPIED)]
)
_KINDS, _WAYS = pa.array([kind.lower() for kind in n.KINDS]), pa.array(n.WAYS)
# Byte ranges, then the slots' offsets in characters from the start of the sentence, then the head's lexicon entry.
SUBJECT, MENTION, OBJECT, SENTENCE, SUBJECT_OFFSETS, OBJECT_OFFSETS, HEAD = range(0, 14, 2)
FOREIGN = HEAD + 1


@step
def _characters(text: Array, start: int, end: int) -> int:
    count = 0
    for byte in text[start:end]:
        count += byte & 0xC0 != 0x80
    return count


@step
def _set(row: Array, column: int, tokens: Array, first: int, last: int) -> None:
    row[column], row[column + 1] = tokens[first].start, tokens[last].end


@step
def _modifier_start(tokens: Array, first: int, last: int) -> int:
    """`South African` is one modifier."""
    while last > first and tokens[last].shape >= n.CAPITAL and tokens[last - 1].shape >= n.CAPITAL:
        last -= 1
    return last


@kernel
def _locate(pairs: Array, text: Array, tokens: Array, sentences: Array, symbols: Array, rows: Array) -> None:
    for p, pair in enumerate(pairs):
        row, subject, answer = rows[p], symbols[pair.subject], symbols[pair.answer]
        sentence, named, answered = sentences[answer.sentence], symbols[subject.ref], symbols[answer.ref]
        _set(row, SENTENCE, tokens, sentence.first, sentence.end - 1)
        row[FOREIGN] = is_foreign(tokens, sentence)
        _set(row, MENTION, tokens, subject.first, subject.last)
        _set(row, SUBJECT, tokens, named.first, symbols[named.tail].last if named.kind == n.NP else named.last)
        has_tail = answer.tail != pair.answer and not pair.answer < pair.subject <= answer.tail
        _set(row, OBJECT, tokens, answer.first, symbols[answer.tail].last if has_tail else answer.last)
        if pair.modifier:
            _set(row, OBJECT, tokens, _modifier_start(tokens, answer.first, pair.modifier), pair.modifier)
        for slot, offsets in ((MENTION, SUBJECT_OFFSETS), (OBJECT, OBJECT_OFFSETS)):
            row[offsets] = _characters(text, row[SENTENCE], row[slot])
            row[offsets + 1] = row[offsets] + _characters(text, row[slot], row[slot + 1])
        if answer.way and not (has_tail or pair.modifier):
            _set(row, OBJECT, tokens, answered.first, answered.last)
        row[HEAD] = 0
        if answer.kind == n.NP and not pair.modifier:
            row[HEAD] = answer.entry
            if has_tail and answer.flags & n.TRANSPARENT and symbols[pair.answer + 2].kind == n.NP:
                row[HEAD] = symbols[pair.answer + 2].entry


def tabulate(
    scored: Scored, matcher: Matcher, analysis: Analysis, documents: pa.RecordBatch
) -> tuple[pa.RecordBatch, np.ndarray]:
    """The matches, and which pairs they are: those too long to be a fact, or in another language, are left out."""
    symbols = analysis.symbols
    rows = np.empty((len(scored.pairs), FOREIGN + 1), np.int32)
    _locate(scored.pairs, analysis.text, analysis.tokens, analysis.sentences, symbols, rows)
    subject_size, _, answer_size, sentence_size = (rows[:, c + 1] - rows[:, c] for c in range(0, SUBJECT_OFFSETS, 2))
    is_short = (np.maximum(subject_size, answer_size) <= LONGEST_SLOT) & (sentence_size <= LONGEST_SENTENCE)
    kept = np.flatnonzero(is_short & (rows[:, FOREIGN] == 0))
    rows, pairs = rows[kept], scored.pairs.take(kept)
    subjects, answers = symbols.take(pairs["subject"]), symbols.take(pairs["answer"])
    sentences = analysis.sentences.take(answers["sentence"])
    sources = documents.select(["id", "title", "url", "date"]).take(sentences["document"])
    is_topic = analysis.sentences["number"][symbols["sentence"][subjects["ref"]]] == 0
    is_topic |= symbols["way"][subjects["ref"]] == n.BY_LEAD
    qualifiers = pc.struct_field(pc.extract_regex(documents["title"], QUALIFIER), 0).fill_null("")
    both, answer_cue, subject_cue = pairs["patterns"].T
    subject, mention, answer, sentence = (
        analysis.cut(rows[:, c], rows[:, c + 1]) for c in range(0, SUBJECT_OFFSETS, 2)
    )
    answer = analysis.with_era(answer, pairs["answer"])
    columns = [
        matcher.names.take(pairs["relation"]),
        subject,
        qualifiers.take(pa.array(sentences["document"], mask=~is_topic)),
        mention,
        answer,
        answer,
        matcher.lexicon.bases.take(rows[:, HEAD]),
        _KINDS.take(symbols["kind"][subjects["ref"]]),
        _KINDS.take(answers["kind"]),
        _WAYS.take(subjects["way"]),
        matcher.texts.take(np.where(both >= 0, both, np.where(answer_cue >= 0, answer_cue, subject_cue))),
        sentence,
        *rows[:, SUBJECT_OFFSETS:HEAD].T,
        sentences["number"],
        scored.confidence[kept].astype(np.float32),
        *sources.columns,
        pa.repeat("stated", len(kept)),
        *[pa.nulls(len(kept), pa.string())] * 2,
        find_qualifiers(pairs, analysis),
        places_of(documents, sentences["document"], sentence),
        *documents.select(_COPIED).take(sentences["document"]).columns,
    ]
    matches = pa.record_batch(columns, schema=MATCHES)
    return with_descriptions(matches, pairs, matcher.relations, analysis, matcher.lexicon), kept


def find_matches(
    documents: pa.RecordBatch, matcher: Matcher, model: Model, floor: float | None = None
) -> pa.RecordBatch:
    """Text to matches: the whole of the work that is done for each document."""
    return matches_in(analyse(documents["text"], documents["title"], model), documents, matcher, floor)


def matches_in(
    analysis: Analysis, documents: pa.RecordBatch, matcher: Matcher, floor: float | None = None
) -> pa.RecordBatch:
    scored = matcher.score(analysis)
    least = matcher.floors[scored.pairs["relation"]] if floor is None else floor
    return tabulate(scored[scored.confidence >= least], matcher, analysis, documents)[0]
