"""The routes that answer questions and list facts."""

import asyncio
import time
from typing import Annotated, Any
from urllib.parse import unquote_plus

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import State
from starlette.types import ASGIApp, Receive, Scope, Send

from harvest.questions.answering import LONGEST_QUESTION, Answerer, Reply
from harvest.questions.plans import Plan
from harvest.relations.relation import THRESHOLD
from harvest.store.protocol import Store

from . import models
from .replies import After, Context, Given, Id, Text, reply

TURN = 0.001  # seconds for which a question may keep the others waiting, before its next step
HUNG_UP = 499
router = APIRouter()


def _answer(state: State, answerer: Answerer, *asked: Any) -> Reply:
    found = answerer.ask(*asked)
    state.metrics.count_question(found.get("why"))
    return found


@router.get("/ask", response_model=models.Reply)
def ask(
    request: Request,
    q: Given,
    limit: Annotated[int, Query(ge=1, le=models.MOST_ANSWERS)] = models.USUAL_ANSWERS,
    context: Context = None,
    entity: Id = None,
) -> Response:
    """Answer a question. No answer is a 200 with an empty list and a reason."""
    state = request.app.state
    return reply(_answer(state, state.answerer, q, limit, context, entity))


@router.post("/ask", response_model=models.Replies)
async def ask_many(request: Request, batch: models.Batch) -> Response:
    """Answer several questions, in their order. The rest are dropped if the client hangs up."""
    state, replies = request.app.state, []
    answerer = state.answerer
    for question in batch.questions:
        if await request.is_disconnected():
            return Response(status_code=HUNG_UP)
        replies.append(await run_in_threadpool(_answer, state, answerer, question, batch.limit, batch.context))
    return reply({"replies": replies})


@router.get("/facts", response_model=models.Facts)
def facts(
    request: Request,
    subject: Text = None,
    relation: Text = None,
    object: Text = None,
    entity: Id = None,
    object_entity: Id = None,
    head: Text = None,
    min_confidence: Annotated[float, Query(ge=0, le=1)] = THRESHOLD,
    after: After = None,
    limit: Annotated[int, Query(ge=1, le=models.LARGEST_PAGE)] = 100,
) -> Response:
    """A page of the facts that meet every condition given. `head` is the head noun of a description."""
    narrowing = {"entity": entity, "object_entity": object_entity, "head": head, "min_confidence": min_confidence}
    return reply(request.app.state.answerer.facts(subject, relation, object, **narrowing, after=after, limit=limit))


async def in_turns(store: Store, plan: Plan[Reply]) -> Reply:
    """Run a plan in the event loop, which sees to other requests between the steps of a long one."""
    turn_ends = time.monotonic() + TURN
    rows: Any = None
    try:
        while True:
            queries, rows = plan.send(rows), []
            for query in queries or [None]:
                if time.monotonic() > turn_ends:
                    await asyncio.sleep(0)
                    turn_ends = time.monotonic() + TURN
                rows += store.fetch([query]) if query else ()
    except StopIteration as end:
        return end.value


class Shortcut:
    """Answer a plain `GET /ask` at once: FastAPI's routing and validation take longer than the answer does.

    Anything else goes on to the routes, which say what is wrong with it.
    """

    def __init__(self, app: ASGIApp, is_remote: bool) -> None:
        self._app, self._is_remote = app, is_remote
        self._limits = {str(limit): limit for limit in range(1, models.MOST_ANSWERS + 1)} | {None: models.USUAL_ANSWERS}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") == "/ask" and scope.get("method") == "GET":
            given = dict(pair.partition("=")[::2] for pair in scope["query_string"].decode("latin-1").split("&"))
            question, limit = unquote_plus(given.pop("q", "")), self._limits.get(given.pop("limit", None))
            if limit and not given and 0 < len(question) <= LONGEST_QUESTION:
                scope["route"], state = router.routes[0], scope["app"].state
                answerer = state.answerer
                if self._is_remote:
                    found = await run_in_threadpool(_answer, state, answerer, question, limit)
                else:  # the embedded store answers sooner than a thread could be handed the question
                    found = await in_turns(answerer.store, answerer.plan(question, limit))
                    state.metrics.count_question(found.get("why"))
                await reply(found)(scope, receive, send)
                return
        await self._app(scope, receive, send)
