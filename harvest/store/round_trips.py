"""Answer a question in two round trips, though the code that answers it makes one look-up at a time.

That code runs twice. The first time, its first look-up is sent, and the later ones are noted and find nothing, which
also leads it through its fallbacks. The noted look-ups are sent together, and the second run finds their results.
A store on the same machine notes nothing, so there the code runs once.
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Send = Callable[[Sequence[bytes]], list[list[Any]]]


@dataclass
class _Trips:
    results: dict[bytes, list[Any]] = field(default_factory=dict)
    noted: dict[bytes, Send] = field(default_factory=dict)
    is_rehearsal: bool = True


_trips: ContextVar[_Trips | None] = ContextVar("trips", default=None)


def in_two_trips(work: Callable[P, T]) -> Callable[P, T]:
    """`work` reads one store, and must keep nothing that it looked up."""

    @wraps(work)
    def run(*arguments: P.args, **options: P.kwargs) -> T:
        token = _trips.set(trips := _Trips())
        try:
            result = work(*arguments, **options)
            if not trips.noted:
                return result
            requests, trips.is_rehearsal = list(trips.noted), False
            trips.results.update(zip(requests, trips.noted[requests[0]](requests), strict=True))
            return work(*arguments, **options)
        finally:
            _trips.reset(token)

    return run


def is_provisional() -> bool:
    """Whether this run will be made again, so that a costly fallback had better wait for real results."""
    trips = _trips.get()
    return bool(trips and trips.is_rehearsal and trips.noted)


def look_up(request: bytes, send: Send) -> list[Any]:
    trips = _trips.get() or _Trips()
    if request not in trips.results:
        if trips.is_rehearsal and trips.results:
            trips.noted[request] = send
            return []
        [trips.results[request]] = send([request])
    return trips.results[request]
