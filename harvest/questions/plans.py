"""Plans: the steps of answering, apart from the store that they run on.

A plan is a generator. It yields the queries that it needs next, is sent their rows, and in the end returns its result.
Each yield is one round trip, so the round trips of a question can be read off its code. A plan with much to work out
yields no queries now and then, which costs no round trip and lets a server turn to other requests.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

from harvest.store.protocol import Store
from harvest.store.queries import Query

T = TypeVar("T")
U = TypeVar("U")
ROWS_AT_A_TIME, ROWS_IN_A_PAGE = 10, 150
Plan: TypeAlias = Generator[Sequence[Any], Sequence[Any], T]


def run(store: Store, plan: Plan[T]) -> T:
    try:
        queries = next(plan)
        while True:
            queries = plan.send(store.fetch(queries) if queries else ())
    except StopIteration as end:
        return end.value


def together(plans: Iterable[Plan[T]]) -> Plan[list[T]]:
    """Run plans side by side, in as many round trips as the longest one takes."""
    waiting: list[tuple[int, Plan[T], Any]] = [(number, plan, None) for number, plan in enumerate(plans)]
    results: list[Any] = [None] * len(waiting)
    while waiting:
        asking = []
        for number, plan, rows in waiting:
            try:
                asking.append((number, plan, plan.send(rows)))
            except StopIteration as end:
                results[number] = end.value
        fetched = iter((yield [query for _, _, queries in asking for query in queries]) if asking else ())
        waiting = [(number, plan, [next(fetched) for _ in queries]) for number, plan, queries in asking]
    return results


def in_pages(query: Query[T], find: Callable[[T], Iterable[U]], enough: int | None = None) -> Plan[list[U]]:
    """What is found in a query's rows, read a page at a time so that no step is long, until there is `enough`."""
    found: list[U] = []
    for start in range(0, query.limit, ROWS_IN_A_PAGE):
        [rows] = yield [page := replace(query, limit=min(ROWS_IN_A_PAGE, query.limit - start))]
        found += yield from gathered(rows, find)
        if len(rows) < page.limit or (enough and len(found) >= enough):
            break
        query = replace(query, after=rows[-1].order)
    return found


def gathered(rows: Sequence[T], find: Callable[[T], Iterable[U]]) -> Plan[list[U]]:
    """All that is found in the rows, with pauses."""
    found: list[U] = []
    for start in range(0, len(rows), ROWS_AT_A_TIME):
        if start:
            yield ()
        found += (item for row in rows[start : start + ROWS_AT_A_TIME] for item in find(row))
    return found
