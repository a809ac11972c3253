"""Rejected facts, with the other rows that would say the same: the reverse fact, a triple, a description."""

import re
from collections.abc import Iterable, Sequence

from harvest.corrections.notation import Correction
from harvest.corrections.statements import Item, Statement, handles, holds, mark, without_qualifier, words_of
from harvest.facts.forms import singulars
from harvest.facts.names import name_key, term_key
from harvest.relations.relation import IS_A, Relation

SHORTEST_CUE = 4  # letters of a word of a relation's name: "capital", but not the "is" of is_a


def relation_spelt(name: str, relations: Iterable[Relation]) -> str:
    """ "death place" and "Death-Place" are death_place, if there is such a relation."""
    plain = re.sub(r"[\s-]+", "_", name.strip().lower())
    return plain if any(relation.name == plain for relation in relations) else name


def reverses_of(name: str, relations: Sequence[Relation]) -> list[str]:
    """The relations that say the same with subject and object swapped."""
    own = (r.name if r.symmetric else r.inverse for r in relations if r.name == name)
    return sorted({*filter(None, own), *(r.name for r in relations if r.inverse == name)})


def _overlap(text: str, key: str) -> bool:
    return holds(text, key) or holds(key, name_key(text))


def _is_short_for(text: str, known_as: Sequence[str], key: str) -> bool:
    """Whether a text is the first or last word of a name, and is not known to mean anyone else."""
    word, words = name_key(text), key.split()
    return text[:1].isupper() and word in (words[0], words[-1]) and set(known_as) <= {word}


class Rejection:
    def __init__(self, line: Correction, relations: Sequence[Relation]) -> None:
        subject, relation, answer = line.arguments
        self.id, self.is_triple = line.id, bool(line.pin("verb"))
        self.relation = relation if self.is_triple else relation_spelt(relation, relations)
        self.subject, self.object = name_key(without_qualifier(subject)), name_key(answer)
        self._town, _, self._region = map(name_key, answer.partition(", "))
        self._subjects = {name_key(subject), *handles(*line.pinned("entity"))}
        self._objects = set(handles(*line.pinned("object_entity")))
        self._sentences = frozenset(each for marks in line.pinned("sentences") for each in marks.split())
        self._cues = {word for word in words_of(self.relation) if len(word) >= SHORTEST_CUE}
        self._reverses = reverses_of(self.relation, relations)
        names = (subject, answer, self.subject, self.object, *singulars(self.subject))
        self.clues = self._subjects | self._objects | {w for n in names for w in words_of(n)[-1:]}

    def is_the_fact(self, said: Statement) -> bool:
        is_object = name_key(said.object) == self.object or not self._objects.isdisjoint(said.objects)
        return said.relation == self.relation and is_object and not self._subjects.isdisjoint(said.subjects)

    def _is_the_reverse(self, said: Statement) -> bool:
        if said.relation not in self._reverses:
            return False
        is_subject = self._objects & set(said.subjects) if self._objects else name_key(said.subject) == self.object
        is_object = self._subjects & set(said.objects) if said.objects else name_key(said.object) == self.subject
        return bool(is_subject and is_object)

    def _is_said_otherwise(self, said: Statement) -> bool:
        """The fact or its reverse, with another form of one name: "Denver, Colorado" for Denver, or "Pierre"."""
        sides = said.sides
        orders = [sides] * (said.relation == self.relation != IS_A) + [sides[::-1]] * (said.relation in self._reverses)
        for subject, answer in orders:
            is_subject = not self._subjects.isdisjoint(subject[1] or [name_key(subject[0])])
            is_object = name_key(answer[0]) == self.object or not self._objects.isdisjoint(answer[1])
            if is_subject and (self._is_the_town(*answer) or (self._objects and _is_short_for(*answer, self.object))):
                return True
            if is_object and self._objects and _is_short_for(*subject, self.subject):
                return True
        return False

    def _is_the_town(self, text: str, known_as: Sequence[str]) -> bool:
        """A wrong "Paris, Texas" says nothing of a Paris that is known as such, unless Texas is the subject."""
        if ", " in text:
            return name_key(text.partition(", ")[0]) == self.object
        is_town = bool(self._region) and name_key(text) == self._town
        return is_town and (not known_as or self._region == self.subject)

    def _has_both(self, *texts: str) -> bool:
        return all(any(holds(text, key) for text in texts) for key in (self.subject, self.object))

    def _has_cue(self, *texts: str) -> bool:
        return any(not self._cues.isdisjoint(words_of(text)) for text in texts)

    def covers(self, said: Statement) -> bool:
        """Whatever sentence states it."""
        pair = [term_key(said.subject), term_key(said.object)]
        ours = [term_key(self.subject), term_key(self.object)]
        if self.is_triple:
            return not said.is_fact and said.relation == self.relation and pair == ours
        if not said.is_fact:
            texts = (said.subject, said.relation, said.object)
            return sorted(pair) == sorted(ours) or (self._has_both(*texts) and self._has_cue(*texts))
        if said.relation == IS_A != self.relation:  # "Denver is the capital of Colorado"
            return self._has_cue(said.object) and self._has_both(said.subject, said.object, said.phrase)
        return self.is_the_fact(said) or self._is_the_reverse(said) or self._is_said_otherwise(said)

    def covers_here(self, said: Statement, item: Item) -> bool:
        """In the fact's own sentences it takes less, since another release may cut either side differently."""
        if mark(item["sentence"]) not in self._sentences:
            return False
        texts = (said.subject, said.relation, said.object)
        if said.is_fact and said.relation == self.relation:
            is_other_page = name_key(item["title"] or "") in set(said.subjects) - self._subjects
            return _overlap(said.object, self.object) and _overlap(said.subject, self.subject) and not is_other_page
        if said.is_fact and said.relation != IS_A:
            return False
        return self._has_both(*texts) or (self._has_cue(*texts) and any(holds(text, self.object) for text in texts))

    def taints(self, said: Statement) -> bool:
        """Whether a description that stands has it in the rest of its phrase: "poet and spy", where he was no spy."""
        if self.is_triple or said.phrase == said.object:
            return False
        if said.relation == self.relation:
            return not self._subjects.isdisjoint(said.subjects) and holds(said.phrase, self.object)
        return said.relation == IS_A and self._has_cue(said.phrase) and self._has_both(said.subject, said.phrase)

    def covers_link(self, kind: str, parent: str) -> bool:
        """The taxonomy has singular nouns, and takes a class from the last words of a description."""
        is_kind = name_key(kind) in (self.subject, *singulars(self.subject))
        is_parent = any(f" {key}".endswith(f" {name_key(parent)}") for key in (self.object, *singulars(self.object)))
        return self.relation == IS_A and is_kind and is_parent


class Rejections:
    """Looks at a rejection only if a row has one of its clues, so that many cost no more than one."""

    def __init__(self, lines: Iterable[Correction], relations: Sequence[Relation]) -> None:
        self._by_clue: dict[str, list[Rejection]] = {}
        for rejection in (Rejection(line, relations) for line in lines):
            for clue in rejection.clues:
                self._by_clue.setdefault(clue, []).append(rejection)

    def __bool__(self) -> bool:
        return bool(self._by_clue)

    def last_words(self) -> set[str]:
        """A row that has none of these in its subject or object is not rejected."""
        return {word for clue in self._by_clue for word in words_of(clue)[-1:]}

    def suspects(self, said: Statement) -> set[Rejection]:
        if not self._by_clue:
            return set()
        found = {*words_of(f"{said.subject} {said.object}"), *said.subjects, *said.objects} & self._by_clue.keys()
        return {rejection for clue in found for rejection in self._by_clue[clue]}
