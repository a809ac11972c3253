"""Find entities as their names are typed."""

import re
from collections.abc import Sequence
from typing import Any

from harvest.facts.names import name_key
from harvest.questions.entities import introduced
from harvest.questions.plans import Plan
from harvest.records import Entity
from harvest.relations.relation import Relation
from harvest.store.queries import Entities

SHORTEST_PREFIX, MOST_STARTS = 2, 4
_OPENERS = frozenset(("a", "an", "the", "is", "was", "are", "were", "did", "does", "do", "which", "s"))
_WORD = re.compile(r"\w+")


class Completer:
    def __init__(self, relations: Sequence[Relation]) -> None:
        wordings = " ".join(wording for relation in relations for wording in (*relation.wordings, *relation.backward))
        self._asking = _OPENERS.union(_WORD.findall(re.sub(r"<\w+>", " ", wordings).lower()))

    def _starts(self, text: str) -> list[int]:
        """Where the name may begin: at the first word that no question has, or at a question word before it."""
        words = list(_WORD.finditer(text))
        last = next((i for i, word in enumerate(words) if word[0].lower() not in self._asking), len(words) - 1)
        is_question = len(words) > 1 and words[0][0].lower() in ("who", "what", "where", "when", "which")
        starts = [word.start() for word in words[: last + 1][-MOST_STARTS:]]
        if words and words[last][0].lower() in _OPENERS and is_question:
            return []
        return [start for start in starts if len(name_key(text[start:])) >= SHORTEST_PREFIX]

    def plan(self, text: str, limit: int) -> Plan[dict[str, Any]]:
        """The more of the text a name accounts for, the sooner it comes."""
        starts = [] if "?" in text else self._starts(text)
        rows = yield [Entities(starting=name_key(text[start:]), limit=limit) for start in starts]
        found: dict[str, tuple[Entity, int]] = {}
        for start, entities in zip(starts, rows, strict=True):
            has_article = name_key(text[start:]).count(" ") < name_key("x " + text[start:]).count(" ") - 1
            for entity in entities:
                # A key has no article, so "the" belongs to the name only if the name has it.
                is_own = not has_article or entity.name.lower().startswith(text[start : start + 2].lower())
                if is_own or entity.id in found:
                    found.setdefault(entity.id, (entity, start))
        chosen = list(found.values())[:limit]
        shown = yield from introduced([entity for entity, _ in chosen])
        entities = [entity | {"start": start} for entity, (_, start) in zip(shown, chosen, strict=True)]
        return {"start": entities[0]["start"] if entities else max(starts, default=len(text)), "entities": entities}
