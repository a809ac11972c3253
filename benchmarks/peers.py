"""What people would use instead. spaCy, PyTorch and Transformers are imported only by the peers that need them."""

import re
import sqlite3
from collections.abc import Callable, Sequence
from itertools import product

READER = "distilbert/distilbert-base-cased-distilled-squad"
PASSAGES_READ, PASSAGE_TOKENS = 4, 384
# Hearst (1992), with the copula and apposition.
CUES = ("such as", ", such as", ", including", ", especially", "and other", "or other", "like", "is a", "was a", ", a")


def _spacy_matcher(nlp, edges: Sequence[dict]) -> Callable[[Sequence[str]], int]:
    from spacy.matcher import Matcher

    matcher = Matcher(nlp.vocab)
    cues = [[{"LOWER": word} for word in cue.split()] for cue in CUES]
    matcher.add("is_a", [[edge, *cue, {"IS_ALPHA": True}] for cue, edge in product(cues, edges)])
    return lambda texts: sum(len(matcher(document)) for document in nlp.pipe(texts, batch_size=64))


def spacy_pipeline() -> Callable[[Sequence[str]], int]:
    """`en_core_web_sm` (tagger, parser and names), then Hearst patterns over its tags."""
    import spacy

    return _spacy_matcher(spacy.load("en_core_web_sm", exclude=["lemmatizer"]), [{"POS": "NOUN"}, {"POS": "PROPN"}])


def spacy_tokeniser() -> Callable[[Sequence[str]], int]:
    """The bare tokeniser, then 20 patterns over words."""
    import spacy

    return _spacy_matcher(spacy.blank("en"), [{"IS_LOWER": True}, {"IS_TITLE": True}])


def neural_reader(passages: Sequence[tuple[str, str]]) -> Callable[[str], str]:
    """BM25 over titled passages, then DistilBERT on the best four."""
    import torch
    from transformers import AutoModelForQuestionAnswering, AutoTokenizer

    torch.set_num_threads(1)
    tokeniser, model = AutoTokenizer.from_pretrained(READER), AutoModelForQuestionAnswering.from_pretrained(READER)
    index = sqlite3.connect(":memory:")
    index.execute("CREATE VIRTUAL TABLE passages USING fts5(title, text)")
    index.executemany("INSERT INTO passages VALUES (?, ?)", passages)
    search = f"SELECT text FROM passages WHERE passages MATCH ? ORDER BY bm25(passages, 3, 1) LIMIT {PASSAGES_READ}"

    def read(question: str, passage: str) -> tuple[float, str]:
        encoded = tokeniser(question, passage, truncation=True, max_length=PASSAGE_TOKENS, return_tensors="pt")
        with torch.inference_mode():
            scores = model(input_ids=encoded["input_ids"])
        spans = (scores.start_logits.T + scores.end_logits).triu()
        first, last = divmod(int(spans.argmax()), len(spans))
        return float(spans.max()), tokeniser.decode(encoded["input_ids"][0, first : last + 1])

    def ask(question: str) -> str:
        query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question)[2:])  # without "Who is"
        return max((read(question, text) for (text,) in index.execute(search, [query])), default=(0, ""))[1]

    return ask
