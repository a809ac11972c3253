"""The records that the text kernels pass on, and the names of the values in them."""

from functools import lru_cache

import numpy as np

from harvest.text.words import fold, word_lists

# Kinds of token and symbol. The first 16 are the tagger's labels, where MORE_* continues a chunk.
KINDS = (
    *("WORD", "VERB", "PARTICIPLE", "GERUND", "AUX", "ADJ", "ADV", "PREP", "DET", "PRON", "CONJ", "MORE_NP"),
    *("MORE_NAME", "NUMBER", "NP", "NAME", "PERSON", "PLACE", "ORG", "DATE", "BOUNDARY"),
)
WORD, VERB, PARTICIPLE, GERUND, AUX, ADJ, ADV, PREP, DET, PRON, CONJ, MORE_NP = range(12)
MORE_NAME, NUMBER, NP, NAME, PERSON, PLACE, ORG, DATE, BOUNDARY = range(12, 21)

# What a chunk does in its sentence, and whom a verb speaks of: the latest subject, the first, or the chunk before it.
ROLES = ("none", "subject", "apposition", "conjunct", "predicate", "object", "of_latest", "of_first", "of_previous")
NO_ROLE, SUBJECT, APPOSITION, CONJUNCT, PREDICATE, OBJECT, OF_LATEST, OF_FIRST, OF_PREVIOUS = range(9)

# How a symbol came to stand for a name.
WAYS = ("itself", "title", "lead", "surname", "pronoun", "unsure_pronoun", "description", "copy", "abbreviation")
ITSELF, BY_TITLE, BY_LEAD, BY_SURNAME, BY_PRONOUN, BY_UNSURE_PRONOUN, BY_DESCRIPTION, BY_COPY = range(8)
BY_ABBREVIATION = 8

# How far a clause stands behind what it says. Where two apply, the later one holds. What is asked counts as denied.
STATUSES = ("stated", "reported", "planned", "possible", "denied")
STATED, REPORTED, PLANNED, POSSIBLE, DENIED = range(5)

GENDERS = ("unknown", "male", "female")
MALE, FEMALE = 1, 2

# Shapes of tokens. Those from CAPITAL to INITIAL begin with a capital letter.
MARK, LOWER, HYPHENATED, SHORT_NUMBER, YEAR, OTHER_NUMBER, ORDINAL, FOREIGN = range(8)
CAPITAL, CAPITAL_HYPHENATED, UPPER, INITIAL = range(8, 12)

OPENS, CONTINUES = 1, 2

# What stands before a token.
NO_GAP, SPACE_GAP, LINE_GAP, PARAGRAPH_GAP = range(4)

# A flag says that a word is in one of the lists of words.txt, and no step changes it. There is room for 63.
_UNFLAGGED = ("places", "male", "plurals")
FLAGS = {name: 1 << bit for bit, name in enumerate(name for name in word_lists() if name not in _UNFLAGGED)}


def _flags(names: str) -> list[int]:
    return [FLAGS[name] for name in names.split()]


ABBREVIATION, STARTER, LETTERED, QUOTE, STOP, JOINER = _flags("abbreviation starter lettered quote stop joiner")
MONTH, WEEKDAY, ERA, BEFORE_CHRIST, CIRCA = _flags("month weekday era before_christ circa")
TIME, TEMPORAL, TENURE, BIRTH, DEATH = _flags("time temporal tenure birth death")
PARTICLE, HONORIFIC, JOB, COURTESY, SUFFIX, DEGREE = _flags("particle honorific job courtesy suffix degree")
HE, SHE, IT, POSSESSIVE, RELATIVE, COPULA, MODAL = _flags("he she it possessive relative copula modal")
CONJUNCTION, SUBORDINATOR, INDEFINITE, QUANTIFIER = _flags("conjunction subordinator indefinite quantifier")
REPORT, PLAN, HEDGE, DENIAL, NEGATION = _flags("report plan hedge denial negation")
BEFORE_CLAUSE, LORE, CONDITION, ALLEGED, NAMING = _flags("before_clause lore condition alleged naming")
NUMERAL, FIGURE, SCALE, CURRENCY, ISSUER, UNIT = _flags("numeral figure scale currency issuer unit")
VAGUE, TRANSPARENT, COMPASS = _flags("vague transparent compass")
FLOATING, MAIDEN, PERSONAL = _flags("floating maiden personal")
BRACKET, FRACTION, PAIRING, ABSENCE = _flags("bracket fraction pairing absence")
DOUBT = REPORT | PLAN | HEDGE | DENIAL | NEGATION
OFFICE = 1 << len(FLAGS)  # a singular noun for a person, by what the lexicon knows of it

HASH_START, HASH_FACTOR, HASH_MASK = 2166136261, 16777619, 0xFFFFFFFF


@lru_cache(1 << 14)
def word_hash(word: str) -> int:
    """The number that the tokeniser gives this word (FNV-1a over its folded characters)."""
    value, word = HASH_START, word.removesuffix(".") or word
    for plain in word.lower() if word.isascii() else "".join(fold(character)[:1] for character in word):
        value = (value ^ ord(plain)) * HASH_FACTOR & HASH_MASK
    return value


COMMA, DASH, SEMICOLON, COLON, QUESTION_MARK, OPEN, CLOSE, OPEN_SQUARE, CLOSE_SQUARE = map(word_hash, ",-;:?()[]")
OF, THE, GENITIVE, APOSTROPHE, IS, TO, OR, BORN = map(word_hash, ("of", "the", "'s", "'", "is", "to", "or", "born"))


def record(**fields: str) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


# A word of the lexicon. `usual` is its commonest tag; `capital`, from 0 to 3, how often it is capitalised inside a
# sentence; `named` the kind of name it is usually part of; `denotes` the kind of name that it describes as a noun;
# `calling`, up to 255, how typical it is of sentences like "She was a ...".
ENTRY = record(
    word="u4", lemma="u4", base="i4", flags="i8", cluster="u2", usual="u1", capital="u1", named="u1", denotes="u1",
    gender="u1", calling="u1",
)  # fmt: skip
TOKEN = record(
    flags="i8", start="i4", end="i4", word="u4",
    entry="i4",  # 0 for a word outside the lexicon
    term="i4",  # the user's term that it is part of, counted from 1
    ending="u2",  # the last three letters, or the value of a short number
    cluster="u2", shape="u1", gap="u1", usual="u1", capital="u1", tag="u1",
    dotted="u1",  # whether it has taken the period after it, as "Dr." has
    fixed="u1",  # OPENS or CONTINUES a chunk whose edges are certain: a quantity, a term or a long form
)  # fmt: skip
# Tokens `first` to `end` - 1. Sentence number 0 of each document is its title, which may be empty.
# `flags` has those of all its tokens, so that a stage can pass over a sentence without any of its words.
SENTENCE = record(
    flags="i8", first="i4", end="i4", document="i4", number="i4",
    capitals="i4",  # how many of its words open with one
    is_foreign="u1",  # whether it has more rare words in lower case than English could
)  # fmt: skip
# Symbols `first` to `end` - 1, with a boundary on either side: a sentence, an aside in brackets, or an inner name.
LINE = record(flags="i8", first="i4", end="i4", sentence="i4", is_aside="u1")
# The token of a short form in brackets, and tokens `first` to `last` of the long form before it.
ABBREVIATED = record(short="i4", first="i4", last="i4")
# Tokens `first` to `last`. `flags`, `word` and `entry` are the head's.
SYMBOL = record(
    flags="i8", first="i4", last="i4", word="u4", entry="i4", sentence="i4",
    ref="i4",  # the symbol that names what this one stands for, and `way` how it came to
    next="i4",  # the following member of its list, or 0
    tail="i4",  # the last symbol of what belongs to it: "President of France"
    noun="i4",  # of a name: the lexicon entry of a noun that describes it
    term="i4",  # the user's term that it is, counted from 1
    inner="u2",  # of a noun phrase: how much further on the symbol of a name inside it stands
    year="i2",  # of a date; negative before Christ
    sign="u2",  # sums it up for the classifiers
    kind="u1", role="u1", lead="u1", way="u1", gender="u1", denotes="u1",
    status="u1",  # that of its clause
    quoted="u1",  # whether that status holds for its very words, as in a quotation or a question
    rank="u1",  # its place, from 1, in a list that "respectively" pairs off with another
)  # fmt: skip
# One place in the view that patterns match.
ELEMENT = record(
    symbol="i4", word="u4",
    other="u4",  # the head of the last member, if `symbol` opens a list and does not stand `alone`
    kind="u1", inserted="u1", alone="u1",
    barrier="u1",  # no gap passes over "his uncle" or "west of"
    status="u1",  # the best that a match can have if it passes over this place
)  # fmt: skip
