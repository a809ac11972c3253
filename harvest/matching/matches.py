"""Scored pairs as a table of matches: the text of both slots, and the evidence."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.corpus.places import places_of
from harvest.matching.descriptions import with_descriptions
from harvest.matching.matcher import SPAN_FLOOR, Matcher, Scored
from harvest.matching.pairs import AHEAD, prefetch_pair
from harvest.matching.qualifiers import find_qualifiers
from harvest.matching.span_matches import as_chunk_pairs, byte_ranges, slot_kinds
from harvest.matching.vocabulary import with_stored_names
from harvest.matching.words import Words
from harvest.relations.relation import Relation
from harvest.text import notation as n
from harvest.text.amounts import read_amount
from harvest.text.analysis import QUALIFIER, Analysis, analyse
from harvest.text.kernel import Array, kernel, prefetch, step
from harvest.text.model import Lexicon, Model, shipped_model

LONGEST_SLOT = 200  # bytes
LONGEST_SENTENCE = 4000  # bytes

_COPIED = ("fields", "digest", "file")  # from the document
_OFFSETS = ("subject_start", "subject_end", "object_start", "object_end")

# `subject` and `object` are the names that the slots stand for, and `mention` is the subject as the sentence has it.
# `qualifier` is null unless the subject is its document's topic: then it is "" or what the title has in brackets.
# `phrase` is the object with the rest of its list or description; `head` is the base form of its head word.
# `value` and `unit` are a quantity's, `qualifiers` is a JSON list, and `place` is the sentence's in its file.
MATCHES = pa.schema(
    [(name, pa.string()) for name in ("relation", "subject", "qualifier", "mention", "object", "phrase", "head")]
    + [(name, pa.string()) for name in ("subject_kind", "object_kind", "way", "pattern", "sentence")]
    + [(name, pa.int32()) for name in (*_OFFSETS, "position")]
    + [("confidence", pa.float32())]
    + [(name, pa.string()) for name in ("document", "title", "url", "date")]
    + [(name, pa.string()) for name in ("status", "value", "unit", "qualifiers", "place", *_COPIED)]
)
_KINDS, _WAYS = pa.array([kind.lower() for kind in n.KINDS]), pa.array(n.WAYS)
_STATUSES = pa.array(n.STATUSES)
# Byte ranges, then the slots' offsets in characters from the start of the sentence, then the head's lexicon entry.
# MENTION and SHOWN are the subject and the object as the sentence has them.
SUBJECT, MENTION, OBJECT, SHOWN, SENTENCE, SUBJECT_OFFSETS, OBJECT_OFFSETS, HEAD = range(0, 16, 2)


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
def _locate(pairs: Array, tokens: Array, symbols: Array, rows: Array) -> None:
    for p, pair in enumerate(pairs):
        row, subject, answer = rows[p], symbols[pair.subject], symbols[pair.answer]
        named, answered = symbols[subject.ref], symbols[answer.ref]
        prefetch_pair(pairs, p, symbols, tokens)
        _set(row, MENTION, tokens, subject.first, subject.last)
        _set(row, SUBJECT, tokens, named.first, symbols[named.tail].last if named.kind == n.NP else named.last)
        has_tail = answer.tail != pair.answer and not pair.answer < pair.subject <= answer.tail
        _set(row, SHOWN, tokens, answer.first, symbols[answer.tail].last if has_tail else answer.last)
        if pair.modifier:
            _set(row, SHOWN, tokens, _modifier_start(tokens, answer.first, pair.modifier), pair.modifier)
        row[OBJECT], row[OBJECT + 1], row[HEAD] = row[SHOWN], row[SHOWN + 1], 0
        if answer.way and not (has_tail or pair.modifier):
            _set(row, OBJECT, tokens, answered.first, answered.last)
        if answer.kind == n.NP and not pair.modifier:
            row[HEAD] = answer.entry
            if has_tail and answer.flags & n.TRANSPARENT and symbols[pair.answer + 2].kind == n.NP:
                row[HEAD] = symbols[pair.answer + 2].entry


@kernel
def _place(pairs: Array, text: Array, tokens: Array, sentences: Array, symbols: Array, rows: Array, kept: Array) -> int:
    """Add each match's sentence and offsets, and note those that are short enough to be a fact, and in English."""
    count = 0
    for p, row in enumerate(rows):
        sentence = sentences[symbols[pairs[p].answer].sentence]
        coming = min(p + AHEAD, len(rows) - 1)
        prefetch(text, rows[coming, MENTION])
        prefetch(tokens, sentences[symbols[pairs[coming].answer].sentence].first)
        prefetch(tokens, sentences[symbols[pairs[coming].answer].sentence].end - 1)
        _set(row, SENTENCE, tokens, sentence.first, sentence.end - 1)
        longest = max(row[SUBJECT + 1] - row[SUBJECT], row[OBJECT + 1] - row[OBJECT])
        if longest > LONGEST_SLOT or row[SENTENCE + 1] - row[SENTENCE] > LONGEST_SENTENCE:
            continue
        for slot, offsets in ((MENTION, SUBJECT_OFFSETS), (SHOWN, OBJECT_OFFSETS)):
            row[offsets] = _characters(text, row[SENTENCE], row[slot])
            row[offsets + 1] = row[offsets] + _characters(text, row[slot], row[slot + 1])
        kept[count] = p
        count += not sentence.is_foreign
    return count


def _amounts(objects: pa.Array, kinds: np.ndarray) -> dict[str, pa.Array]:
    is_number = kinds == n.NUMBER
    amounts = [read_amount(text) or (None, None) for text in objects.filter(is_number).to_pylist()]
    rows = pa.array(np.cumsum(is_number) - 1, mask=~is_number)
    return {name: pa.array([a[k] for a in amounts], pa.string()).take(rows) for k, name in enumerate(("value", "unit"))}


def _table(
    pairs: np.ndarray, rows: np.ndarray, kinds: np.ndarray, given: dict[str, pa.Array], analysis: Analysis,
    documents: pa.RecordBatch, lexicon: Lexicon,
) -> tuple[pa.RecordBatch, np.ndarray]:  # fmt: skip
    """`kinds` are those of the subjects and of the objects. `given` has the relation, pattern and confidence."""
    symbols, kept = analysis.symbols, np.empty(len(pairs), np.int64)
    kept = kept[: _place(pairs, analysis.text, analysis.tokens, analysis.sentences, symbols, rows, kept)]
    rows, pairs, kinds = rows[kept], pairs.take(kept), kinds[:, kept]
    subjects = symbols.take(pairs["subject"])
    sentences = analysis.sentences.take(subjects["sentence"])
    sources = documents.select(["id", "title", "url", "date", *_COPIED]).take(sentences["document"])
    is_topic = analysis.sentences["number"][symbols["sentence"][subjects["ref"]]] == 0
    is_topic |= symbols["way"][subjects["ref"]] == n.BY_LEAD
    qualifiers = pc.struct_field(pc.extract_regex(documents["title"], QUALIFIER), 0).fill_null("")
    subject, mention, answer, sentence = (
        analysis.cut(rows[:, c], rows[:, c + 1]) for c in (SUBJECT, MENTION, OBJECT, SENTENCE)
    )
    answer = analysis.with_era(answer, pairs["answer"])
    columns = {
        **{name: column.take(kept) for name, column in given.items()},
        **dict(zip(("document", *sources.column_names[1:]), sources.columns, strict=True)),
        **dict(zip(_OFFSETS, rows[:, SUBJECT_OFFSETS:HEAD].T, strict=True)),
        **_amounts(answer, kinds[1]),
        "subject": subject,
        "qualifier": qualifiers.take(pa.array(sentences["document"], mask=~is_topic)),
        "mention": mention,
        "object": answer,
        "phrase": answer,
        "head": lexicon.bases.take(rows[:, HEAD]),
        "subject_kind": _KINDS.take(kinds[0]),
        "object_kind": _KINDS.take(kinds[1]),
        "way": _WAYS.take(subjects["way"]),
        "sentence": sentence,
        "position": sentences["number"],
        "status": _STATUSES.take(pairs["status"]),
        "qualifiers": find_qualifiers(pairs, analysis),
        "place": places_of(documents, sentences["document"], sentence),
    }
    return pa.record_batch([columns[name] for name in MATCHES.names], schema=MATCHES), kept


def tabulate(
    scored: Scored, matcher: Matcher, analysis: Analysis, documents: pa.RecordBatch
) -> tuple[pa.RecordBatch, np.ndarray]:
    """The matches, and which pairs they are: those too long to be a fact, or in another language, are left out."""
    pairs, symbols = scored.pairs, analysis.symbols
    rows = np.empty((len(pairs), HEAD + 1), np.int32)
    _locate(pairs, analysis.tokens, symbols, rows)
    both, answer_cue, subject_cue = pairs["patterns"].T
    given = {
        "relation": matcher.names.take(pairs["relation"]),
        "pattern": matcher.texts.take(np.where(both >= 0, both, np.where(answer_cue >= 0, answer_cue, subject_cue))),
        "confidence": pa.array(scored.confidence.astype(np.float32)),
    }
    kinds = symbols["kind"][[symbols["ref"][pairs["subject"]], pairs["answer"]]]
    matches, kept = _table(pairs, rows, kinds, given, analysis, documents, matcher.lexicon)
    return with_descriptions(matches, pairs.take(kept), matcher.relations, analysis, matcher.lexicon), kept


def tabulate_spans(
    found: np.ndarray, relations: Sequence[Relation], words: Words, documents: pa.RecordBatch, lexicon: Lexicon
) -> tuple[pa.RecordBatch, np.ndarray]:
    """As `tabulate`, for the SPAN_MATCH records of these relations."""
    rows, kinds = np.empty((len(found), HEAD + 1), np.int32), np.array([slot_kinds(words, found, s) for s in (0, 1)])
    rows[:, :SENTENCE], rows[:, HEAD] = (
        byte_ranges(words, found),
        words["entry"][found["last"][:, 1]] * (kinds[1] == n.NP),
    )
    firsts = np.cumsum([0, *(len(relation.patterns) for relation in relations)])
    texts = pa.array([pattern.text for relation in relations for pattern in relation.patterns], pa.string())
    given = {
        "relation": pa.array([relation.name for relation in relations]).take(found["relation"]),
        "pattern": texts.take(firsts[found["relation"]] + found["pattern"]),
        "confidence": pa.array(found["confidence"].astype(np.float32)),
    }
    return _table(as_chunk_pairs(words, found), rows, kinds, given, words.analysis, documents, lexicon)


def find_matches(
    documents: pa.RecordBatch, matcher: Matcher, model: Model, floor: float | None = None
) -> pa.RecordBatch:
    """Text to matches: the whole of the work that is done for each document."""
    return matches_in(analyse(documents["text"], documents["title"], model), documents, matcher, floor, model)


def matches_in(
    analysis: Analysis,
    documents: pa.RecordBatch,
    matcher: Matcher,
    floor: float | None = None,
    model: Model | None = None,
) -> pa.RecordBatch:
    """`model` is the one that made the analysis, if that has the user's terms."""
    scored, model = matcher.score(analysis), model or shipped_model()
    least = matcher.floors[scored.pairs["relation"]] if floor is None else floor
    bare = Scored(scored.pairs, scored.columns[:, :0], scored.measures[:, :0], scored.confidence)  # quicker to filter
    matches = tabulate(bare[scored.confidence >= least], matcher, analysis, documents)[0]
    if matcher.spans:
        words, found = matcher.spans.find(analysis, model, SPAN_FLOOR if floor is None else floor)
        spanned = tabulate_spans(found, matcher.spans.relations, words, documents, matcher.lexicon)[0]
        matches = pa.concat_batches([matches, spanned])
    return with_stored_names(matches, model)
