"""Bounded queues in front of the routes, which drop a request whose client has gone."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send


class Overloaded(Exception):
    """The queue is full."""


async def _whole_body(receive: Receive) -> Message:
    """The body as one message, or the news that the client has gone."""
    pieces = []
    while (message := await receive())["type"] == "http.request":
        pieces.append(message.get("body", b""))
        if not message.get("more_body"):
            return {"type": "http.request", "body": b"".join(pieces)}
    return message


class Lane:
    """Lets `working` requests be worked on at once, and `waiting` more wait in order of arrival.

    A place is held from the end of the request to the start of the reply, so a slow client holds none.
    """

    def __init__(self, working: int, waiting: int) -> None:
        self._places, self._room = asyncio.Semaphore(working), waiting

    async def _wait(self, receive: Receive) -> bool:
        """Whether a place came before the client hung up, which is all that can follow a whole body."""
        if not self._room:
            raise Overloaded
        self._room -= 1
        place, hang_up = asyncio.ensure_future(self._places.acquire()), asyncio.ensure_future(receive())
        try:
            await asyncio.wait((place, hang_up), return_when=asyncio.FIRST_COMPLETED)
            return place.done()
        finally:
            self._room += 1
            place.cancel()
            hang_up.cancel()

    async def serve(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        unread = [await _whole_body(receive)]
        if unread[0]["type"] != "http.request":
            return
        if not await (self._wait(receive) if self._places.locked() else self._places.acquire()):
            return
        holding = True

        def leave() -> None:
            nonlocal holding
            if holding:
                holding = False
                self._places.release()

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def replying(message: Message) -> None:
            leave()
            await send(message)

        try:
            await app(scope, replay, replying)
        finally:
            leave()
