"""Clauses as rows: one for each statement, with passives turned round."""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import each_distinct, join, term_keys
from harvest.facts.forms import REPORTING, verb_base
from harvest.relations.relation import LEAST_ANSWER
from harvest.text import notation as n
from harvest.text.analysis import Analysis
from harvest.text.model import Lexicon
from harvest.text.words import fold
from harvest.triples.clauses import BY, NAMED, find_clauses
from harvest.triples.nouns import head_words, singular_texts
from harvest.triples.statements import LONGEST_SENTENCE, statements

WITHOUT_NAME = 0.7  # the least confidence of a triple between two common nouns, which says less
LONGEST_ARGUMENT = 120  # bytes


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
    keys = term_keys(join(singular_texts(analysis, core, lexicon), " ", tail))
    return pc.if_else(has_owner, join(owner, "'s ", text), text), keys


@lru_cache(50_000)
def _base(word: str, lexicon: Lexicon) -> str:
    word = fold(word)
    listed = lexicon.spellings[lexicon.entries["base"][lexicon.entry(word)]]
    return verb_base(word, listed, lambda base: lexicon.entry(base) > 0)


def _fitting(analysis: Analysis, clauses: np.ndarray) -> np.ndarray:
    sentences = analysis.sentences[analysis.symbols["sentence"][clauses["verb"]]]
    length = analysis.tokens["end"][sentences["end"] - 1] - analysis.tokens["start"][sentences["first"]]
    has_name = np.maximum(clauses["subject"]["reach"], clauses["object"]["reach"]) == NAMED
    kept = (clauses["confidence"] >= np.where(has_name, LEAST_ANSWER, WITHOUT_NAME)) & (length <= LONGEST_SENTENCE)
    for slot in ("subject", "object"):
        starts, ends = analysis.spans(clauses[slot]["first"], clauses[slot]["shown"])
        kept &= ends - starts <= LONGEST_ARGUMENT
    return clauses[kept]


def find_triples(analysis: Analysis, documents: pa.RecordBatch, lexicon: Lexicon) -> pa.Table:
    """The STATEMENTS of a batch."""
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
    offsets: list[np.ndarray] = []
    for argument in (clauses["subject"], clauses["object"]):
        first = np.where(argument["owner"] > 0, argument["owner"], argument["first"])
        offsets += analysis.spans(first, argument["last"])
    table = statements(
        analysis,
        documents,
        symbols["sentence"][clauses["verb"]],
        offsets,
        subject=subject,
        subject_key=subject_key,
        subject_kind=subject_kind,
        verb=base,
        relation=predicate,
        object=text,
        object_key=key,
        object_kind=object_kind,
        head=pc.if_else(pc.or_(pc.equal(heads, ""), pc.equal(heads, key)), None, heads),
        when=pc.if_else(clauses["date"] > 0, _words(analysis, clauses["date"], clauses["date"]), None),
        confidence=clauses["confidence"].astype(float).round(2),
        pattern=pattern,
    )
    reports = pc.field("verb").isin(list(REPORTING)) & ~pc.starts_with(pc.field("relation"), "be ")
    return table.filter(~reports)


def _spaced(*parts: pa.Array) -> pa.Array:
    spaced = pc.binary_join_element_wise(*parts, " ")
    return pc.utf8_rtrim_whitespace(pc.replace_substring(spaced, "  ", " "))
