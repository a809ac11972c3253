"""Keeping the English prose of a web page, and counting the rest by reason.

The tests follow C4's (Raffel et al. 2020) and Gopher's (Rae et al. 2021): sentence punctuation and common words.
We judge lines rather than pages, since a page of menus often has one paragraph worth reading.
"""

import re

from harvest.corpus.english import FUNCTION_WORDS
from harvest.corpus.source import Source

OTHER_LANGUAGE = "web page in another language"
NO_PROSE = "web page without prose"
MENU = "line of a menu or heading"
SOUP = "line of keywords or of another language"

SHORTEST_LINE = 16  # characters
WORDS_TO_JUDGE = 15  # a shorter sentence may well have no function word
WORDS_SAMPLED = 60
LINE_SHARE = 0.11  # of function words; English prose has about 0.4 and its neighbours about 0.05
PAGE_SHARE = 0.14
DISTINCT_SHARE = 0.4

_CLOSERS = "\"'”’)] \r\t"
_CITATION = re.compile(r"[.!?][\"”’)]?(?:\[[^\[\]]{1,20}\])+$")
_VERB = re.compile(r" (?:is|was|are|were|has|have|had|said) [a-z]")
_INNER_STOP = re.compile(r"\. (?<=[a-z]{3}\. )[A-Z]")


def keep_prose(text: str, source: Source) -> str | None:
    """The lines that read as English sentences, or None if the page has none."""
    lines = list(filter(None, text.replace("\u00a0", " ").split("\n")))
    sentences = [line for line in lines if len(line) >= SHORTEST_LINE and _has_sentence(line)]
    kept = []
    all_words = all_function_words = 0
    for line in sentences:
        words = line.split(None, WORDS_SAMPLED)
        function_words = sum(map(FUNCTION_WORDS.__contains__, words))
        all_words += len(words)
        all_function_words += function_words
        if len(words) < WORDS_TO_JUDGE or (
            function_words >= len(words) * LINE_SHARE and len(set(words)) >= len(words) * DISTINCT_SHARE
        ):
            kept.append(line.strip())
    if all_words >= WORDS_TO_JUDGE and all_function_words < all_words * PAGE_SHARE:
        kept = [line for line in kept if _is_surely_english(line)]
        if not kept:
            source.skip(OTHER_LANGUAGE)
            return None
    if not kept:
        source.skip(NO_PROSE)
        return None
    source.skip(MENU, count=len(lines) - len(sentences))
    source.skip(SOUP, count=len(sentences) - len(kept))
    return "\n".join(kept)


def seems_foreign(text: str) -> bool:
    """Whether the start of a text has too few of the commonest words of English."""
    words = text[:2000].split()
    is_long = len(words) >= WORDS_TO_JUDGE or len(text) > 20 * WORDS_TO_JUDGE
    return is_long and sum(map(FUNCTION_WORDS.__contains__, words)) < len(words) * LINE_SHARE


def _has_sentence(line: str) -> bool:
    if " " not in line or ("|" in line and line.count("|") > 1):
        return False
    ended = line.rstrip(_CLOSERS).endswith((".", "!", "?")) and not line.endswith("...")
    return bool(
        ended
        or _VERB.search(line)
        or (". " in line and _INNER_STOP.search(line))
        or (line[-1] == "]" and _CITATION.search(line[-100:]))
    )


def _is_surely_english(line: str) -> bool:
    return len(FUNCTION_WORDS.intersection(line.split(None, WORDS_SAMPLED))) >= 3 and " the " in line
