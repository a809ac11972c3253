"""Run every kernel over hostile text. `test_bounds.py` runs this with Numba's bounds checks on.

NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=/tmp/checked python tests/matching/hostile_text.py [ROUNDS]
"""

import random
import sys
from collections.abc import Iterator

import pyarrow as pa

from harvest.corpus import DOCUMENTS
from harvest.learning.phrases import Phrases
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.relation import Pattern, Relation, shipped_relations
from harvest.text.analysis import read_tokens
from harvest.text.interpreter import stop_interpreting
from harvest.text.model import shipped_model
from harvest.text.words import word_lists

MEGA = 1 << 20
STATEMENT = "Ines Varga (1902–1971) was a poet and critic. "
ENDINGS = ("-", "'", "’", ".", ",", "&", "[", "[1", "(", "—", "é", "'s", "n't", "\u00ad", "\U0001d504", "\u0301")
PIECES = (
    *"()[]\"',.;:?!-–—&", "\n", "\n\n", "''", "--", "'s", "[1]", "1902", "4", "21st", "1902-03-04", "3,000", "J.",
    "Ines Varga", "Varga", "Oslo", "Norway", "Acme", "Mayor", "poet", "poets", "river", "company", "was", "is a",
    "born", "born in", "died", "the", "The", "of", "of the", "and", "who", "such as", "He", "She", "It", "her", "also",
    "\U0001f600", "東京", "\u200b", "\0",
)  # fmt: skip
GREEDY = ("<NAME> * <ANSWER>", "<ANSWER:NP> * <NAME> * |", "| <NAME>", "<ANSWER:DATE> |", "<NAME:NP> * <ANSWER:NUMBER>")

TEXTS = {
    "empty": "",
    "white space": " \n\t\r\n\u00a0\u2029\u3000",
    "only marks": ".,;:!?()[]{}\"'-–—&*|<>" * 2000,
    "only invisible": "\u200b\ufeff\u0301" * 1000,
    "open brackets": "Ines Varga " + "(" * 100_000,
    "closing brackets": ")" * 100_000 + " Ines Varga",
    "open square brackets": "[ " * 100_000,
    "asides": "Ines Varga (1902; 1903 1904; " * 10_000,
    "short asides": "Oslo (1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1) " * 1000,
    "bracketed numbers": "[1][22][333] (4) " * 20_000,
    "no space": "a" * MEGA,
    "no space, with hyphens": "Ab-" * (MEGA // 3),
    "no space, in a fact": f"Ines Varga was a {'x' * MEGA} poet.",
    "no stop": "Ines Varga was a poet and " * (MEGA // 26),
    "only stops": "A. " * 100_000,
    "only lines": "a\n\n" * 100_000,
    "digits": "9" * MEGA,
    "digits in a date": f"Ines Varga was born on 4 March {'9' * 10_000} BC.",
    "years": "1902 " * 100_000,
    "one long name": "Ines " * 100_000,
    "list of names": "poets such as " + "Ines Varga, " * 20_000 + "and Tom Reed",
    "list of nouns": "Ines Varga was a " + "poet, " * 20_000 + "and critic.",
    "tails": "Ines Varga was Mayor " + "of the Council " * 20_000,
    "titles": "poet Ines Varga critic Tom Reed " * 10_000,
    "verbs": "Ines Varga " + "died " * 50_000,
    "quotes": '" Ines Varga "' * 20_000,
    "astral": "\U0001d504\U0001d51f \U0001f600 was a \U0010ffff. " * 5000,
    **{f"ends in {ending!a}": f"Ines Varga was a{ending}" for ending in ENDINGS},
}
TITLES = {"none": None, "marks": "(\n\n) (", "one long word": "A" * MEGA, "many words": "Ines Varga " * (MEGA // 11)}


def soup(seed: int) -> list[tuple[str | None, str]]:
    """A few short documents, of the words and marks that kernels look for, in no order."""
    rng = random.Random(seed)
    listed = list(word_lists().values())

    def piece() -> str:
        if rng.random() < 0.7:
            return rng.choice(PIECES)
        return rng.choice((str.lower, str.title, str.upper))(rng.choice(rng.choice(listed)))

    def text(most: int) -> str:
        return "".join(piece() + " " * (rng.random() < 0.8) for _ in range(rng.randint(0, most))).rstrip(" ")

    return [(rng.choice((None, None, "Ines Varga", text(3))), text(rng.choice((3, 8, 40)))) for _ in range(3)]


def batch_of(documents: list[tuple[str | None, str]]) -> pa.RecordBatch:
    rows = [{"id": repr((title, text))[:400], "title": title, "text": text} for title, text in documents]
    return pa.RecordBatch.from_pylist(rows, DOCUMENTS)


def greedy_matcher() -> Matcher:
    """The shipped relations, and one whose patterns match almost anywhere."""
    greedy = Relation("any", subjects=("NAME", "NP"), patterns=tuple(Pattern(text, 0.9) for text in GREEDY))
    return Matcher([*shipped_relations(), greedy], shipped_model().lexicon)


def cases(rounds: int) -> Iterator[tuple[str, list[tuple[str | None, str]]]]:
    yield "no documents", []
    yield from ((name, [(None, text)]) for name, text in TEXTS.items())
    yield from ((f"title of {name}", [(title, STATEMENT * 20)]) for name, title in TITLES.items())
    for seed in range(rounds):
        yield repr(documents := soup(seed)), documents[: 1 + seed % 3]


def main(rounds: int) -> None:
    stop_interpreting()
    model, matcher = shipped_model(), greedy_matcher()
    phrases = Phrases(["Ines", "Ines Ines", "Ines Ines Ines", "Ines Varga", "poet", "(", ""], model.lexicon)
    for name, documents in cases(rounds):
        print(ascii(name), flush=True)
        batch = batch_of(documents)
        find_matches(batch, matcher, model, floor=0).validate(full=True)
        tokens = read_tokens(batch["text"], model.lexicon, batch["title"])[1]
        phrases.find(tokens["word"], tokens["shape"])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
