"""The routes that answer questions."""

from typing import Annotated
from urllib.parse import unquote_plus

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import State
from starlette.types import ASGIApp, Receive, Scope, Send

from harvest.questions.answering import LONGEST_QUESTION, Reply

from . import models
from .replies import reply

router = APIRouter()


def _answer(state: State, question: str, limit: int) -> Reply:
    found: Reply = state.answerer.ask(question, limit)
    state.metrics.count_question(found.get("why"))
    return found


@router.get("/ask", response_model=models.Reply)
def ask(
    request: Request,
    q: Annotated[str, Query(max_length=LONGEST_QUESTION)],
    limit: Annotated[int, Query(ge=1, le=models.MOST_ANSWERS)] = models.USUAL_ANSWERS,
) -> Response:
    """Answer a question. No answer is a 200 with an empty list and a reason."""
    return reply(_answer(request.app.state, q, limit))


@router.post("/ask", response_model=models.Replies)
def ask_many(request: Request, batch: models.Batch) -> Response:
    """Answer several questions, in their order."""
    return reply({"replies": [_answer(request.app.state, question, batch.limit) for question in batch.questions]})


class Shortcut:
    """Answer a well-formed `GET /ask` at once: FastAPI's routing and validation take longer than the answer does.

    Anything else goes on to the routes, which say what is wrong with it.
    """

    def __init__(self, app: ASGIApp, is_remote: bool) -> None:
        self._app, self._is_remote = app, is_remote
        self._limits = {str(limit): limit for limit in range(1, models.MOST_ANSWERS + 1)} | {None: models.USUAL_ANSWERS}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") == "/ask" and scope.get("method") == "GET":
            given = dict(pair.partition("=")[::2] for pair in scope["query_string"].decode("latin-1").split("&"))
            question, limit = unquote_plus(given.get("q", "")), self._limits.get(given.get("limit"))
            if limit and 0 < len(question) <= LONGEST_QUESTION:
                scope["route"] = router.routes[0]
                asked = (scope["app"].state, question, limit)
                # SQLite answers sooner than a thread could be handed the question.
                found = await run_in_threadpool(_answer, *asked) if self._is_remote else _answer(*asked)
                await reply(found)(scope, receive, send)
                return
        await self._app(scope, receive, send)
