"""What a relation's linear model sees of a pair."""

import numpy as np

from harvest.matching.pairs import ANSWER_CUE, BOTH, SUBJECT_CUE, prefetch_pair
from harvest.phrases.extents import (
    DEPENDENT,
    EXTENT,
    EXTENTS,
    GENERAL,
    POINTING,
    is_plural,
    measure_description,
    word_classes,
)
from harvest.phrases.features import (
    ABSENT,
    COUNT,
    PATTERN,
    SLOT,
    WORD,
    Spellings,
    class_entry,
    describe_slot,
    record_of,
)
from harvest.text import notation as n
from harvest.text.analysis import Analysis
from harvest.text.kernel import Array, Record, kernel, scratch, step
from harvest.text.model import Lexicon
from harvest.text.symbols import is_name
from harvest.text.tokens import token_at

__all__ = ["ABSENT", "ALIKE", "COLUMNS", "COUNT", "MEASURES", "PATTERN", "STRENGTH_FLOOR", "WORD", "describe"]

INITIALS = ("none", "differ", "open_alike", "spell")
# A feature such as `pattern.if_plural` lets a linear model trust a pattern more in one case than in another.
_PAIR: Spellings = {
    "pattern": PATTERN, "answer.cue": PATTERN, "subject.cue": PATTERN, "distance": COUNT, "names_between": COUNT,
    "verbs_between": COUNT, "sentence": COUNT, "agreement": COUNT, "life_span": COUNT, "doubted": COUNT,
    "number": COUNT, "extent": EXTENTS, "verb_form": WORD, "commas_between": COUNT, "genders": COUNT,
    "initials": INITIALS, "same_word": COUNT, "opening": COUNT, "roles": COUNT, "pattern.if_plural": PATTERN,
    "pattern.if_noun": PATTERN, "pattern.if_person": PATTERN, "pattern.if_listed": PATTERN,
    "pattern.if_unlike": PATTERN, "pattern.if_topic": PATTERN, "answer.word.if_person": WORD,
    "answer.word.if_alone": WORD, "sentence.length": COUNT, "sentence.end": WORD, "sentence.capitals": COUNT,
    "sentence.voice": COUNT, "extent.noun": COUNT, "extent.pointer": COUNT, "extent.length": COUNT,
    "extent.closer": WORD, "extent.last": WORD, "subject.wording": COUNT, "answer.wording": COUNT,
}  # fmt: skip
MOST_BETWEEN = 6
# The name of each column of features, and how its values are spelt. Columns of one name share their weights.
COLUMNS: list[tuple[str, str | tuple[str, ...]]] = [
    *((f"{slot}.{name}", values) for slot in ("subject", "answer") for name, values in SLOT.items()),
    *_PAIR.items(),
    *[("between", WORD)] * MOST_BETWEEN,
]
MEASURES = (
    *("bias", "pattern.strength", "answer.cue.strength", "subject.cue.strength", "rarity"),
    *("subject.likeness", "answer.likeness", "answer.unlikeness", "question.likeness", "context.likeness"),
    *("log_distance", "names_between.count", "subject.leads"),
)
# The words that a relation lists for: what its subjects are, its answers, wrong answers, its question, its context.
ALIKE = ("subject", "answer", "rival", "question", "context")
LIKE_SUBJECT, LIKE_ANSWER, LIKE_RIVAL, LIKE_QUESTION, LIKE_CONTEXT = range(5)
STRENGTH_FLOOR = -3.0  # log odds at which a pattern is as good as none
DEMONSTRATIVES = tuple(map(n.word_hash, ("this", "these", "those", "their", "them", "him", "here", "there")))
LOWER_CASE_BIT = 32
_PARTS = record_of(SLOT), record_of(SLOT), record_of(_PAIR)
_MEASURED = np.dtype([(name.replace(".", "_"), np.float32) for name in MEASURES])


@step
def _life_span(symbols: Array, i: int) -> int:
    """For a date in a range, the decades that the range covers, up to four."""
    if symbols[i].kind == n.DATE:
        for way in (-1, 1):
            if symbols[i + way].word == n.DASH and symbols[i + 2 * way].kind == n.DATE:
                years = abs(symbols[i].year - symbols[i + 2 * way].year)
                return min(years // 10, 4) if years < 110 else 0
    return ABSENT


@step
def _initials(text: Array, tokens: Array, short: Record, long: Record) -> int:
    """How well a word in capitals abbreviates a name, as a place in INITIALS."""
    word = tokens[short.first]
    if short.last > short.first or word.shape != n.UPPER:
        return 0
    if text[word.start] | LOWER_CASE_BIT != text[tokens[long.first].start] | LOWER_CASE_BIT:
        return 1
    capitals = 0
    for token in tokens[long.first : long.last + 1]:
        capitals += token.shape >= n.CAPITAL
    return 2 + (capitals == word.end - word.start)


@step
def _strength(patterns: Array, pattern: int) -> float:
    return max(patterns[pattern].strength - STRENGTH_FLOOR, 0) if pattern >= 0 else 0


@step
def _describe_patterns(row: Record, measure: Record, pair: Record, patterns: Array) -> None:
    row.pattern, row.answer_cue = pair.patterns[BOTH], pair.patterns[ANSWER_CUE]
    row.subject_cue = pair.patterns[SUBJECT_CUE]
    measure.bias, measure.pattern_strength, measure.rarity = 1, _strength(patterns, row.pattern), 0
    measure.answer_cue_strength = _strength(patterns, row.answer_cue)
    measure.subject_cue_strength = _strength(patterns, row.subject_cue)
    for pattern in (row.pattern, row.answer_cue, row.subject_cue):
        if pattern >= 0:
            measure.rarity = max(measure.rarity, patterns[pattern].rarity)


@step
def _describe_between(
    row: Record, between: Array, measure: Record, pair: Record, alike: Array, levels: tuple[Array, ...]
) -> None:
    view, symbols, tokens, entries = levels
    first, last = min(pair.subject_at, pair.answer_at), max(pair.subject_at, pair.answer_at)
    names = verbs = words = commas = 0
    between[:] = row.verb_form = ABSENT
    measure.question_likeness = measure.context_likeness = 0
    for at in range(last - 1, first, -1):
        element = view[at]
        names += is_name(element.kind) and not element.inserted
        commas += element.word == n.COMMA
        if element.kind == n.VERB:
            verbs, row.verb_form = verbs + 1, tokens[symbols[element.symbol].last].word
        if words < MOST_BETWEEN and (element.kind < n.NUMBER or element.kind == n.NP):
            between[words], words = element.word, words + 1
        if element.kind in (n.VERB, n.NP, n.PREP):
            entry = entries[symbols[element.symbol].entry].base
            measure.question_likeness = max(measure.question_likeness, alike[LIKE_QUESTION, entry])
            measure.context_likeness = max(measure.context_likeness, alike[LIKE_CONTEXT, entry])
    distance = last - first
    row.distance = (min(distance, 4) + (distance > 6) + (distance > 10)) * 2 + (pair.answer_at < pair.subject_at)
    row.names_between, row.verbs_between, row.commas_between = min(names, 3), min(verbs, 3), min(commas, 2)
    measure.log_distance, measure.names_between_count = np.log(np.float32(distance)), row.names_between
    measure.subject_leads = view[pair.subject_at].inserted or symbols[view[pair.subject_at].symbol].role == n.SUBJECT


@step
def _describe_sentence(row: Record, sentence: Record, tokens: Array) -> None:
    """What sets prose apart from headlines, menus and chat."""
    voice = 0
    for token in tokens[sentence.first : sentence.end if sentence.flags & n.PERSONAL else 0]:
        voice |= token.tag == n.PRON and token.flags & n.PERSONAL != 0
    length, last = sentence.end - sentence.first, tokens[sentence.end - 1]
    row.sentence, row.sentence_length = min(sentence.number, 3), min(length // 10, 7)
    row.sentence_end = last.word if last.shape == n.MARK else n.WORD
    row.sentence_capitals, row.sentence_voice = 5 * sentence.capitals // length, voice


@step
def _describe_fit(row: Record, pair: Record, levels: tuple[Array, ...], text: Array, sentence: Record) -> None:
    """How the two slots go together."""
    view, symbols, tokens, entries = levels
    subject, answer = symbols[pair.subject], symbols[pair.answer]
    named, answered = symbols[subject.ref], symbols[answer.ref]
    denoted = entries[answer.entry].denotes if answer.kind == n.NP else answer.kind
    is_list = (pair.subject_member > 0 or (subject.next != 0 and not view[pair.subject_at].alone)) and not subject.rank
    row.agreement, row.genders = subject.kind * 100 + denoted, named.gender * 10 + answered.gender
    row.roles = symbols[view[pair.subject_at].symbol].role * 10 + symbols[view[pair.answer_at].symbol].role
    row.life_span, row.doubted = _life_span(symbols, pair.answer), max(subject.status, answer.status) != n.STATED
    row.number = 2 * (is_list + 2 * is_plural(subject, entries)) + is_plural(answer, entries)
    row.initials = max(_initials(text, tokens, subject, answer), _initials(text, tokens, answer, subject))
    row.same_word = 2 * (tokens[named.first].word == tokens[answered.first].word) + (named.word == answered.word)
    row.opening = min(subject.first - sentence.first, 2) * 2 + (subject.kind == n.NP) + 6 * (sentence.number == 1)
    row.pattern_if_plural = row.pattern if is_plural(answer, entries) else ABSENT
    row.pattern_if_noun = row.pattern if subject.kind == n.NP else ABSENT
    row.pattern_if_person = row.pattern if subject.kind == n.PERSON else ABSENT
    row.pattern_if_listed = row.pattern if (pair.subject_member or pair.answer_member) and not answer.rank else ABSENT
    row.pattern_if_unlike = row.pattern if (subject.kind == n.PERSON) != (denoted == n.PERSON) else ABSENT
    row.pattern_if_topic = row.pattern if subject.way in (n.BY_TITLE, n.BY_LEAD) else ABSENT
    row.answer_word_if_person = answer.word if answer.kind == n.NP and subject.kind == n.PERSON else ABSENT


@step
def _pointer(extent: Record, tokens: Array, classes: Array) -> int:
    """How a description leans on the text round it: by `the` and a plain noun (1), or `this`, `his`, `nearby` (2)."""
    pointer = 0
    for token in tokens[extent.first : extent.last + 1]:
        if token.word in DEMONSTRATIVES or token.flags & n.POSSESSIVE or classes[token.entry] & POINTING:
            return 2
        pointer = 1 if token.word == n.THE else pointer * (token.shape < n.CAPITAL)
    return pointer


@step
def _word_or_tag(token: Record, telling: int) -> int:
    """The word of a mark, a conjunction or a token with the `telling` tag."""
    tag = n.NP if token.tag == n.MORE_NP else token.tag
    return token.word if tag in (n.WORD, n.CONJ, telling) else tag


@step
def _wording(noun: Record, tokens: Array, entries: Array, classes: Array) -> int:
    """Which of the library's word lists hold a noun and its modifiers."""
    found = classes[entries[noun.entry].base] & (GENERAL | DEPENDENT)
    for token in tokens[noun.first : noun.last]:
        found |= classes[token.entry] & (GENERAL - 1)
    return found if noun.kind == n.NP else ABSENT


@step
def _describe_extent(
    row: Record, extent: Record, answer: Record, end: int, tokens: Array, entries: Array, classes: Array
) -> None:
    need = (classes[entries[answer.entry].base] & (GENERAL | DEPENDENT)) // GENERAL
    row.extent, row.extent_noun = extent.state, 100 * need + 10 * extent.state + (extent.last > answer.last)
    row.extent_pointer = _pointer(extent, tokens, classes)
    row.extent_length = 10 * extent.is_one_of + min((extent.last - extent.first + 1) // 2, 6)
    row.answer_word_if_alone = answer.word if extent.last == answer.last else ABSENT
    row.extent_last = _word_or_tag(tokens[extent.last], n.NP) if extent.last > answer.last else ABSENT
    row.extent_closer = _word_or_tag(token_at(tokens, extent.last + 1, end), n.PREP)


@step
def _measure_likeness(measure: Record, pair: Record, alike: Array, inside: bool, levels: tuple[Array, ...]) -> None:
    """If the answer may be `inside` its chunk, this also chooses the pair's `modifier`."""
    _, symbols, tokens, entries = levels
    answer, named = symbols[pair.answer], symbols[symbols[pair.subject].ref]
    head = symbols[answer.ref].entry if answer.kind != n.PERSON else 0
    measure.subject_likeness = max(
        alike[LIKE_SUBJECT, class_entry(symbols, entries, pair.subject)],
        alike[LIKE_SUBJECT, named.entry if named.kind != n.PERSON else 0],
    )
    measure.answer_likeness, measure.answer_unlikeness = alike[LIKE_ANSWER, head], alike[LIKE_RIVAL, head]
    if answer.kind == n.PLACE:  # a town that the lexicon lacks is known by its region
        measure.answer_likeness = max(measure.answer_likeness, alike[LIKE_ANSWER, symbols[answer.tail].entry])
    pair.modifier = 0
    if answer.kind == n.NP and inside:
        measure.answer_likeness *= answer.first == answer.last
        for at in range(answer.first, answer.last):
            if alike[LIKE_ANSWER, tokens[at].entry] > measure.answer_likeness:
                measure.answer_likeness, pair.modifier = alike[LIKE_ANSWER, tokens[at].entry], at


@kernel
def _describe(
    pairs: Array,
    patterns: Array,
    likeness: Array,
    levels: tuple[Array, ...],
    text: Array,
    sentences: Array,
    classes: Array,
    extents: Array,
    out: tuple[Array, ...],
) -> None:
    view, symbols, tokens, entries = levels
    subjects, answers, rows, between, measures = out
    for p, pair in enumerate(pairs):
        row, measure, alike, answer = rows[p], measures[p], likeness[pair.relation], symbols[pair.answer]
        prefetch_pair(pairs, p, symbols, tokens)
        describe_slot(subjects[p], pair.subject, pair.subject_at, pair.subject_member, view, symbols, tokens, entries)
        describe_slot(answers[p], pair.answer, pair.answer_at, pair.answer_member, view, symbols, tokens, entries)
        _describe_patterns(row, measure, pair, patterns)
        _describe_between(row, between[p], measure, pair, alike, levels)
        _describe_sentence(row, sentences[answer.sentence], tokens)
        _describe_fit(row, pair, levels, text, sentences[answer.sentence])
        inside = patterns[max(row.pattern, row.answer_cue, row.subject_cue)].inside
        _measure_likeness(measure, pair, alike, inside, levels)
        row.extent = row.extent_noun = row.extent_pointer = row.extent_length = row.answer_word_if_alone = ABSENT
        row.extent_last = row.extent_closer = ABSENT
        row.subject_wording = _wording(symbols[symbols[pair.subject].ref], tokens, entries, classes)
        row.answer_wording = _wording(answer, tokens, entries, classes)
        if answer.kind == n.NP:
            measure_description(extents[0], pair, view[pair.answer_at].symbol, symbols, tokens, entries, classes)
            _describe_extent(row, extents[0], answer, sentences[answer.sentence].end, tokens, entries, classes)


def describe(
    pairs: np.ndarray, patterns: np.ndarray, likeness: np.ndarray, analysis: Analysis, lexicon: Lexicon
) -> tuple[np.ndarray, np.ndarray]:
    """The COLUMNS and MEASURES of each pair. `likeness` is indexed by relation, part of ALIKE and lexicon entry."""
    columns = scratch(len(pairs) * len(COLUMNS), np.dtype(np.int64)).reshape(-1, len(COLUMNS))
    measures = np.empty((len(pairs), len(MEASURES)), np.float32)
    *parts, between = np.split(columns, np.cumsum([len(record.fields or ()) for record in _PARTS]), axis=1)
    records = (part.view(record)[:, 0] for part, record in zip(parts, _PARTS, strict=True))
    levels = analysis.view, analysis.symbols, analysis.tokens, lexicon.entries
    out = *records, between, measures.view(_MEASURED)[:, 0]
    classes, extents = word_classes(lexicon), np.empty(1, EXTENT)
    _describe(pairs, patterns, likeness, levels, analysis.text, analysis.sentences, classes, extents, out)
    return columns, measures
