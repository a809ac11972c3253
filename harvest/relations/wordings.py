"""Tell the wording of seed questions from their subjects: what the questions share is the wording."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product

SUBJECT = "<NAME>"
LONGEST_EDGE = 10  # words on either side of the subject
_NO_NAME = re.compile(r"the|an?|'s|now|today|first|last|also|still|often|ever|\w+(?:al|nt|ief|st|in)ly")
Words = tuple[str, ...]


def _words(question: str) -> Words:
    return tuple(re.sub(r"['’]s\b", " 's", question.strip().rstrip("?. ")).split())


def _edges(words: Words, before: int, after: int) -> tuple[Words, Words]:
    lower = tuple(word.lower() for word in words)
    return lower[:before], lower[len(words) - after :]


def _split(words: Words, shared: Counter[tuple[Words, Words]]) -> tuple[int, int]:
    """How many words stand before and after the subject."""

    def count(cut: tuple[int, int]) -> int:
        return shared[_edges(words, *cut)]

    before, after = max(
        (cut for cut in _cuts(words) if count(cut) > 1), key=lambda cut: count(cut) ** 2 * sum(cut), default=(1, 0)
    )
    # A capitalised word beside the subject is part of it, even if all subjects end in "Orchestra".
    while after and words[-after][0].isupper() and not words[-after - 1].islower():
        after -= 1
    while before > 1 and words[before - 1][0].isupper():
        before -= 1
    # Lower-case words around a name are, where a file has several wordings.
    capitals = [i for i in range(before, len(words) - after) if not words[i].islower()]
    if capitals:
        alone = count((before, after)) == 1 or not before + after > 1
        before = capitals[0] if alone or count((capitals[0], after)) > 1 else before
        tail = len(words) - 1 - capitals[-1]
        after = tail if alone or count((before, tail)) > 1 else after
    return before, after


def _cuts(words: Words) -> list[tuple[int, int]]:
    reach = min(len(words), LONGEST_EDGE + 1)
    return [(before, after) for before in range(reach) for after in range(min(reach, len(words) - before))]


def _with_whole_subject(words: Words, cut: tuple[int, int], used: Counter[tuple[Words, Words]]) -> tuple[int, int]:
    """Beside many of `What does <NAME> cross?`, the noun in a few of `What does <NAME> bridge cross?` is the name's."""

    def uses(wider: tuple[int, int]) -> int:
        taken = words[wider[0] : cut[0]] + words[len(words) - cut[1] : len(words) - wider[1]]
        return 0 if any(map(_NO_NAME.fullmatch, taken)) else used[_edges(words, *wider)]

    return max(product(range(cut[0], -1, -1), range(cut[1], -1, -1)), key=uses)


def split_questions(questions: Sequence[str]) -> list[tuple[str, str]]:
    """Each question's wording and subject: ("Where is <NAME> based?", "Acme")."""
    split = [_words(question) for question in questions]
    shared = Counter(_edges(words, *cut) for words in set(split) for cut in _cuts(words))
    cuts = [_split(words, shared) for words in split]
    used, results = Counter(_edges(words, *cut) for words, cut in zip(split, cuts, strict=True)), []
    for words, cut in zip(split, cuts, strict=True):
        before, after = _with_whole_subject(words, cut, used)
        end = len(words) - after
        wording = " ".join((*words[:before], SUBJECT, *words[end:])) + "?"
        results.append((wording.replace(" 's", "'s"), " ".join(words[before:end]).replace(" 's", "'s")))
    return results
