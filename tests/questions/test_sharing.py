"""One client's work does not hold up the others'."""

import asyncio
import json

from harvest_api import asking
from harvest_api.app import create_app

from harvest.questions import plans
from harvest.questions.answering import Answerer
from harvest.store.queries import Facts


def test_a_short_question_overtakes_a_long_one(answerer, monkeypatch):
    monkeypatch.setattr(asking, "TURN", 0)
    monkeypatch.setattr(plans, "ROWS_AT_A_TIME", 1)
    finished = []

    async def ask(question):
        reply = await asking.in_turns(answerer.store, answerer.plan(question))
        assert reply == answerer.ask(question)
        finished.append(question)

    async def both():
        await asyncio.gather(ask("Is Lisbon a city?"), ask("Who is Ida Adam?"))

    asyncio.run(both())
    assert finished == ["Who is Ida Adam?", "Is Lisbon a city?"]


def test_pages_give_the_rows_of_one_query_until_there_are_enough(answerer, monkeypatch):
    monkeypatch.setattr(plans, "ROWS_IN_A_PAGE", 4)
    [rows] = answerer.store.fetch([query := Facts(limit=14)])
    read = [plans.run(answerer.store, plans.in_pages(query, lambda row: [row], enough)) for enough in (None, 5)]
    assert read == [rows, rows[:8]]


def test_the_rest_of_a_batch_is_dropped_when_its_client_hangs_up(people, monkeypatch):
    asked, ask = [], Answerer.ask
    monkeypatch.setattr(Answerer, "ask", lambda self, *given: asked.append(given) or ask(self, *given))
    unread = [{"type": "http.request", "body": json.dumps({"questions": ["Who is Ida Adam?"] * 50}).encode()}]

    async def receive():
        while not unread and len(asked) < 3:
            await asyncio.sleep(0.001)
        return unread.pop() if unread else {"type": "http.disconnect"}

    async def send(_):
        pass

    headers = [(b"content-type", b"application/json")]
    scope = {"type": "http", "method": "POST", "path": "/ask", "query_string": b"", "headers": headers}
    asyncio.run(create_app(str(people))(scope, receive, send))
    assert len(asked) == 3
