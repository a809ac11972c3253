"""Where a text speaks of someone who is to be forgotten, and not of a namesake.

A name that is the person's alone means them everywhere. One that others share, such as the surname, means them only in
their documents: those that were found when they were forgotten, and those that give a name of the first kind.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from harvest.corrections.notation import Correction
from harvest.corrections.statements import (
    WORD,
    Item,
    Statement,
    document_mark,
    handles,
    mark,
    without_qualifier,
    words_of,
)
from harvest.facts.names import STYLES, name_key, surname
from harvest.text.words import fold, word_lists

Name = tuple[str, ...]  # folded words
_NO_GIVEN_NAMES = STYLES | {fold(word) for word in word_lists()["starter"]} | {"mr", "mrs", "ms", "dr", "prof"}
_NICKNAME = re.compile(r' ["“(][^"”)]{1,30}["”)](?= [A-Z])')


class _Word(NamedTuple):
    folded: str
    is_capital: bool
    is_joined: bool  # to the word before, as the parts of a name are


def _words(text: str) -> list[_Word]:
    words, end = list[_Word](), 0
    for found in re.finditer(r"(?:[^\W_]|[\u0300-\u036f\u00ad])+", text):
        gap, end = text[end : found.start()], found.end()
        is_joined = bool(words) and not gap.strip(" \u00a0." if len(words[-1].folded) == 1 else " \u00a0")
        words.append(_Word(fold(found[0]), found[0][0].isupper(), is_joined))
    return words


def _start_of(name: Name, words: Sequence[_Word], last: int, initials: bool = True) -> int | None:
    """Where the name starts, if it ends at this word. It may have middle initials that it was not given with."""
    at = last
    for wanted in reversed(name):
        while initials and 0 <= at < last and words[at].folded != wanted and len(words[at].folded) == 1:
            if not words[at].is_capital:
                return None
            at -= 1
        if at < 0 or words[at].folded != wanted:
            return None
        at -= 1
    return at + 1


def _spellings(names: Sequence[str]) -> set[Name]:
    """ "J.R.R. Tolkien" is also "JRR Tolkien", but "The Who" is not "Who"."""
    keys = {key for key in map(name_key, names) if " " in key}
    return {tuple(words) for name in (*names, *keys) if (words := words_of(name))}


class Person:
    def __init__(self, line: Correction) -> None:
        self.key, self.entities = line.key, frozenset(line.pinned("entity"))
        names, shared = list(map(without_qualifier, line.arguments)), line.pinned("shared")
        qualified = [name for name in line.arguments if name not in names]
        if all(name == "alias" for name, _ in line.pins):  # typed by hand, or for text to come
            shared = [*map(without_qualifier, qualified), *filter(None, (surname(name_key(name)) for name in names))]
        self._handles = frozenset((*handles(*self.entities), *map(name_key, qualified)))
        self._shared = _spellings(shared)
        self._own = _spellings([*names, *line.pinned("alias")]) - self._shared
        self._spared = _spellings(line.pinned("spared"))
        self._given = {word[:size] for name in self._own | self._shared for word in name[:-1] for size in (1, None)}
        self._marks = frozenset(each for marks in line.pinned("found_in") for each in marks.split())
        self.last_words = {name[-1] for name in self._own | self._shared}
        self.clues = self.last_words | self._handles | self._marks

    def _is_spared(self, words: Sequence[_Word], last: int) -> bool:
        """Whether the word is part of a namesake's name, as in "Karl Imber Jr."."""
        return any(
            _start_of(name, words, end, initials=False) is not None
            for name in self._spared
            for end in range(last, min(last + len(name), len(words)))
        )

    def _stands_alone(self, words: Sequence[_Word], at: int) -> bool:
        """A single word is a name only with a capital, and not inside another: "Anna Imber", "Imber Street"."""
        before, after = words[at - 1], words[at + 1] if at + 1 < len(words) else None
        has_other_given_name = (
            words[at].is_joined and before.is_capital and before.folded not in _NO_GIVEN_NAMES | self._given
        )
        return (
            words[at].is_capital and not has_other_given_name and not (after and after.is_joined and after.is_capital)
        )

    def _finds(self, names: Collection[Name], text: str | None) -> bool:
        if not text or self.last_words.isdisjoint(words_of(text)):
            return False
        for words in map(_words, {text, _NICKNAME.sub("", text)}):
            for at in (at for at, word in enumerate(words) if word.folded in self.last_words):
                found = [name for name in names if _start_of(name, words, at) is not None]
                is_name = found and (max(map(len, found)) > 1 or self._stands_alone(words, at))
                if is_name and not self._is_spared(words, at):
                    return True
        return False

    def is_named(self, *texts: str | None) -> bool:
        """By a name that is theirs alone."""
        return any(self._finds(self._own, text) for text in texts)

    def is_called(self, name: str) -> bool:
        return tuple(words_of(name)) in self._own

    def may_be_named(self, text: str | None) -> bool:
        """By any of their names, for a text that comes without a document to tell them from a namesake."""
        return self._finds(self._own | self._shared, text)

    def may_be_in(self, sentence: str) -> bool:
        return mark(sentence) in self._marks or self.may_be_named(sentence)

    def is_meant(self, said: Statement) -> bool:
        return not self._handles.isdisjoint(said.subjects + said.objects) or self.is_named(said.subject, said.object)

    def owns_page(self, title: str | None) -> bool:
        return bool(title) and (name_key(str(title)) in self._handles or self.is_named(title))

    def is_anothers_page(self, title: str | None) -> bool:
        words = words_of(without_qualifier(title or ""))
        return not self.last_words.isdisjoint(words) and not self.owns_page(title)

    def _names_another(self, said: Statement) -> bool:
        """Whether a side of the statement has been taken for someone else with the same last name."""
        names = (words_of(text) for text in (said.subject, said.object) if not self.may_be_named(text))
        return any(len(words) > 1 and words[-1] in self.last_words and words[-2] != "of" for words in names)

    def is_in(self, said: Statement, item: Item, documents: Collection[str] = ()) -> bool:
        """Whether a sentence is theirs. `documents` has the marks of further documents that are."""
        if self.owns_page(item["title"]) or self.is_named(item["sentence"]):
            return True
        if mark(item["sentence"]) in self._marks:
            return True
        if (document := document_mark(item)) not in self._marks and document not in documents:
            return False
        return self._finds(self._shared, item["sentence"]) and not self._names_another(said)


class People:
    """Looks at a person only if a text has the last word of one of their names, so that many cost no more than one."""

    def __init__(self, lines: Iterable[Correction]) -> None:
        self.all = [Person(line) for line in lines]
        self.last_words = {word for person in self.all for word in person.last_words}
        self._by_clue: dict[str, list[Person]] = {}
        for person in self.all:
            for clue in person.clues:
                self._by_clue.setdefault(clue, []).append(person)

    def __bool__(self) -> bool:
        return bool(self.all)

    def suspects(self, texts: Iterable[str | None], clues: Iterable[str] = ()) -> Iterator[Person]:
        if self.all:
            found = {*WORD.findall(fold(" ".join(filter(None, texts)))), *clues} & self._by_clue.keys()
            yield from {person for clue in found for person in self._by_clue[clue]}

    def are_named(self, *texts: str | None) -> bool:
        return any(person.is_named(*texts) for person in self.suspects(texts))

    def may_be_named(self, *texts: str | None) -> bool:
        return any(person.may_be_named(text) for person in self.suspects(texts) for text in texts)

    def may_be_in(self, sentence: str) -> bool:
        return any(person.may_be_in(sentence) for person in self.suspects([sentence], [mark(sentence)]))

    def unnamed(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """A document's kept fields, without the values that name one of them, as its author may."""
        return {key: None if self.are_named(json.dumps(v, ensure_ascii=False)) else v for key, v in fields.items()}

    def are_meant(self, said: Statement) -> bool:
        return any(p.is_meant(said) for p in self.suspects((said.subject, said.object), said.subjects + said.objects))

    def are_in(self, said: Statement, item: Item) -> bool:
        suspects = self.suspects((item["sentence"], item["title"]), [mark(item["sentence"])])
        return any(person.is_in(said, item) for person in suspects)
