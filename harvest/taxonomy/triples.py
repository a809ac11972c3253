"""Clauses as rows: one for each statement, with passives turned round."""

from functools import lru_cache

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.shuffle import each_distinct
from harvest.relations.relation import LEAST_ANSWER
from harvest.taxonomy.clauses import BY, NAMED, find_clauses
from harvest.taxonomy.english import REPORTING, verb_base
from harvest.taxonomy.nouns import head_words, singular_texts
from harvest.taxonomy.rows import MARK, VERB
from harvest.taxonomy.tables import join, row_table, term_keys
from harvest.text import notation as n
from harvest.text.analysis import Analysis
from harvest.text.model import Lexicon
from harvest.text.words import fold

WITHOUT_NAME = 0.7  # the least confidence of a triple between two common nouns, which says less
LONGEST_ARGUMENT, LONGEST_SENTENCE = 120, 700  # bytes; a longer sentence is seldom read rightly


def _words(analysis: Analysis, first: np.ndarray, last: np.ndarray) -> pa.Array:
    """The text of each stretch of symbols, or "" where `first` is 0."""
    starts, ends = analysis.spans(first, last)
    return analysis.cut(starts, np.where(first > 0, ends, starts))


def _arguments(analysis: Analysis, arguments: np.ndarray, lexicon: Lexicon) -> tuple[pa.Array, pa.Array]:
    """The text and key of each argument. A pronoun or surname gives way to the name that it stands for."""
    symbols, head = analysis.symbols, arguments["head"]
    refers = symbols["way"][head] > 0
    first, last = (np.where(refers, symbols["ref"][head], arguments[end]) for end in ("first", "last"))
    owners = np.where(arguments["owner"] > 0, symbols["ref"][arguments["owner"]], 0)
    owner, has_owner = _words(analysis, owners, owners), pa.array(owners > 0)
    text = _words(analysis, first, np.where(refers, last, arguments["shown"]))
    # The key leaves out numbers before the head and the region after a place, and has the head in the singular.
    core = np.where(refers, first, head)
    has_tail = (last > core) & (symbols["word"][core + 1] == n.OF)
    tail = _words(analysis, np.where(has_tail, core + 1, 0), last)
    tail = pc.if_else(has_owner, pc.ascii_ltrim_whitespace(join(tail, " of ", owner)), tail)
    keys = join(MARK, term_keys(join(singular_texts(analysis, core, lexicon), " ", tail)))
    return pc.if_else(has_owner, join(owner, "'s ", text), text), keys


@lru_cache(50_000)
def _base(word: str, lexicon: Lexicon) -> str:
    word = fold(word)
    listed = lexicon.spellings[lexicon.entries["base"][lexicon.entry(word)]]
    return verb_base(word, listed, lambda base: lexicon.entry(base) > 0)


def _quoted(texts: pa.Array) -> pa.Array:
    """As JSON strings. `Analysis.cut` leaves no control characters."""
    return join('"', pc.replace_substring(pc.replace_substring(texts, "\\", "\\\\"), '"', '\\"'), '"')


def _evidence(analysis: Analysis, documents: pa.RecordBatch, clauses: np.ndarray, pattern: pa.Array) -> pa.Array:
    sentences = analysis.sentences[analysis.symbols["sentence"][clauses["verb"]]]
    starts, ends = analysis.tokens["start"][sentences["first"]], analysis.tokens["end"][sentences["end"] - 1]
    sources = documents.select(["id", "title", "url", "date"]).rename_columns(["document", "title", "url", "date"])
    parts = [pa.array([b"[" + orjson.dumps(row)[:-1] for row in sources.to_pylist()], pa.string())]
    parts = [parts[0].take(sentences["document"]), ',"sentence":', _quoted(analysis.cut(starts, ends))]
    parts += [',"pattern":', _quoted(pattern), ',"when":', _quoted(_words(analysis, clauses["date"], clauses["date"]))]
    continuing = np.flatnonzero(analysis.text & 0xC0 == 0x80)  # bytes that open no character
    for slot in ("subject", "object"):
        argument = clauses[slot]
        first = np.where(argument["owner"] > 0, argument["owner"], argument["first"])
        for name, offsets in zip(("start", "end"), analysis.spans(first, argument["last"]), strict=True):
            skipped = np.searchsorted(continuing, offsets) - np.searchsorted(continuing, starts)
            parts += [f',"{slot}_{name}":', pa.array(offsets - starts - skipped).cast(pa.string())]
    return join(*parts, "}]")


def _fitting(analysis: Analysis, clauses: np.ndarray) -> np.ndarray:
    sentences = analysis.sentences[analysis.symbols["sentence"][clauses["verb"]]]
    length = analysis.tokens["end"][sentences["end"] - 1] - analysis.tokens["start"][sentences["first"]]
    has_name = np.maximum(clauses["subject"]["reach"], clauses["object"]["reach"]) == NAMED
    kept = (clauses["confidence"] >= np.where(has_name, LEAST_ANSWER, WITHOUT_NAME)) & (length <= LONGEST_SENTENCE)
    for slot in ("subject", "object"):
        starts, ends = analysis.spans(clauses[slot]["first"], clauses[slot]["shown"])
        kept &= ends - starts <= LONGEST_ARGUMENT
    return clauses[kept]


def find_triples(analysis: Analysis, documents: pa.RecordBatch, lexicon: Lexicon, prefix: str) -> pa.Table:
    """The rows of a batch, whose ids start with `prefix`."""
    clauses, symbols = _fitting(analysis, find_clauses(analysis)), analysis.symbols
    turned = (clauses["passive"] > 0) & (symbols["word"][clauses["link"]] == BY)
    turned &= symbols["kind"][clauses["object"]["head"]] != n.DATE
    turned &= symbols["kind"][clauses["object"]["first"]] != n.NUMBER  # "was cut by 20 percent"
    word = pc.utf8_lower(_words(analysis, clauses["verb"], clauses["verb"]))
    base = each_distinct(pa.chunked_array([word]), lambda form: _base(form, lexicon), pa.string())
    particle, link = (pc.utf8_lower(_words(analysis, clauses[p], clauses[p])) for p in ("particle", "link"))
    stays_passive = pa.array((clauses["passive"] > 0) & ~turned)
    pattern = _spaced(pc.if_else(pa.array(turned), "<ANSWER>", "<NAME>"), word, particle, link)
    pattern = join(pattern, pc.if_else(pa.array(turned), " <NAME>", " <ANSWER>"))
    link = pc.if_else(pa.array(turned), "", link)
    predicate = _spaced(pc.if_else(stays_passive, join("be ", word), base), particle, link)
    agents = clauses["object"][turned]
    clauses["object"][turned], clauses["subject"][turned] = clauses["subject"][turned], agents
    (subject, subject_key), (text, key) = (_arguments(analysis, clauses[s], lexicon) for s in ("subject", "object"))
    heads = head_words(analysis, clauses["object"]["head"], lexicon)
    kinds = pa.array([kind.lower() for kind in n.KINDS])
    subject_kind, object_kind = (kinds.take(symbols["kind"][clauses[s]["head"]]) for s in ("subject", "object"))
    table = row_table(
        len(clauses),
        prefix,
        entity=subject_key,
        subject=subject,
        relation=join(VERB, base),
        object=text,
        object_key=key,
        phrase=predicate,
        head=pc.if_else(pc.or_(pc.equal(heads, ""), pc.equal(join(MARK, heads), key)), None, join(MARK, heads)),
        value=join(subject_kind, " ", object_kind),
        confidence=clauses["confidence"].astype(float).round(2),
        evidence=_evidence(analysis, documents, clauses, pattern),
    )
    reports = pc.field("relation").isin([VERB + verb for verb in REPORTING]) & ~pc.starts_with(
        pc.field("phrase"), "be "
    )
    return table.filter(~reports & (pc.field("entity") != MARK) & (pc.field("object_key") != MARK))


def _spaced(*parts: pa.Array) -> pa.Array:
    spaced = pc.binary_join_element_wise(*parts, " ")
    return pc.utf8_rtrim_whitespace(pc.replace_substring(spaced, "  ", " "))
