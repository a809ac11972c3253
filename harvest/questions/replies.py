"""A finding as the reply that commands, Python and the service all give."""

from typing import Any

from harvest.kb.extras import TRIPLES
from harvest.questions.declarations import Declarations
from harvest.questions.entities import PERSON, full_name, public
from harvest.questions.findings import NOT_UNDERSTOOD, UNKNOWN_NAME, UNKNOWN_RELATION, Finding
from harvest.questions.forward import MOST_NAMESAKES
from harvest.questions.help import general_questions, offer
from harvest.questions.interpretation import as_typed
from harvest.questions.triples.gaps import read_gaps
from harvest.relations.relation import IS_A

Reply = dict[str, Any]


def _interpretation(declared: Declarations, question: str, finding: Finding) -> dict[str, Any]:
    relation, name, backward = finding.reading
    if finding.bearers:
        entity = finding.bearers[0].entity
        subject, shown, kind = entity.name, full_name(entity), entity.kind
    else:
        subject = shown = as_typed(name, question)
        kind = PERSON if question[:3].lower() == "who" else ""
    text = declared.question(relation, "X" if backward else shown, kind)
    if backward and relation == IS_A:
        text = f"Who or what is described as {shown}?"
    elif backward and text:
        text = f'For which X is {shown} the answer to "{text}"'
    return {
        "relation": relation,
        "subject": subject,
        "backward": backward,
        "text": text or question.strip(),
    }


def _namesakes(finding: Finding) -> list[dict[str, Any]]:
    others = [bearer.entity for bearer in finding.bearers[1:]]
    answering = [public(entity) | {"has_answer": True} for entity in others if entity.id in finding.answering]
    return [*answering, *(public(e) for e in others[:MOST_NAMESAKES] if e.id not in finding.answering)][:MOST_NAMESAKES]


def _say_what_can_be_asked(declared: Declarations, reply: Reply) -> None:
    reply["can_ask"] = reply.get("can_ask") or general_questions(declared)
    if reply["why"] == NOT_UNDERSTOOD:
        reply["interpretation"], reply["reason"] = None, "The question was not understood."
    reply["reason"] += f" You can ask: {' '.join(reply['can_ask'])}"
    if TRIPLES not in declared.built and read_gaps(reply["question"]):
        reply["reason"] += f" A run `--with {TRIPLES}` answers questions about any verb."


def reply_of(declared: Declarations, question: str, finding: Finding) -> Reply:
    reply = {
        "question": question,
        "interpretation": _interpretation(declared, question, finding),
        "answers": finding.answers or [],
        "reason": finding.reason,
        **finding.more,
    }
    if bearers := finding.bearers:
        reply["entity"] = public(bearers[0].entity)
        reply["namesakes"] = _namesakes(finding) if len(bearers) > 1 else []
        reply["namesakes_total"] = len(bearers) - 1
    if not finding.answers:
        reply["why"] = finding.why
        if finding.why in (NOT_UNDERSTOOD, UNKNOWN_NAME):
            reply |= offer(finding.near or (), finding.reading.name, question)
        if finding.why in (NOT_UNDERSTOOD, UNKNOWN_RELATION):
            _say_what_can_be_asked(declared, reply)
    return reply
