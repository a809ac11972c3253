"""Read the claims in a text, and check each against a store."""

from functools import lru_cache
from typing import Any

from harvest.errors import HarvestError
from harvest.questions.answering import Answerer
from harvest.questions.claims import Claim, judge
from harvest.questions.context import LONGEST_CONTEXT
from harvest.questions.plans import run, together
from harvest.records import STATED
from harvest.relations.relation import LEAST_ANSWER
from harvest.workbench.trial import Trial

LONGEST_TEXT = 20_000  # characters


@lru_cache(1)
def _reader(answerer: Answerer) -> Trial:
    return Trial(answerer.catalogue.relations)


def _around(text: str, sentence: str) -> str:
    middle = max(text.find(sentence), 0) + len(sentence) // 2
    return text[max(middle - LONGEST_CONTEXT // 2, 0) :][:LONGEST_CONTEXT]


def check(answerer: Answerer, text: str, title: str | None = None) -> dict[str, Any]:
    """The claims are what the store's relations find in the text, each once, in the text's order."""
    if len(text) > LONGEST_TEXT:
        raise HarvestError(f"A text to check may have at most {LONGEST_TEXT:,} characters, not {len(text):,}.")
    claims: dict[Claim, dict[str, Any]] = {}
    for match in _reader(answerer).run(text, title)["matches"]:
        claim = Claim._make(match[name] for name in Claim._fields)
        opposites = answerer.declared.opposites(claim.relation)
        is_repeated = any(Claim(claim.object, other, claim.subject) in claims for other in opposites)
        if match["confidence"] >= LEAST_ANSWER and match["status"] == STATED and not is_repeated:
            claims.setdefault(claim, match["evidence"][0])
    plans = (judge(answerer.declared, claim, _around(text, item["sentence"])) for claim, item in claims.items())
    verdicts = run(answerer.store, together(plans))
    return {"claims": [verdict | {"claim": item} for verdict, item in zip(verdicts, claims.values(), strict=True)]}
