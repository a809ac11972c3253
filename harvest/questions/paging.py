"""Lists that come a page at a time."""

import base64
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import orjson

from harvest.errors import HarvestError
from harvest.records import Order

T = TypeVar("T")
LARGEST_NUMBER = 1 << 31
_NOT_A_NEXT = "`after` must be the `next` of an earlier page."


class Page(list[T]):
    """Part of a list of `total` items, or of at least so many if `capped`. `next`, as `after`, gives the next part."""

    def __init__(self, items: Iterable[T] = (), total: int = 0, next: str | None = None, capped: bool = False) -> None:
        super().__init__(items)
        self.total, self.next, self.capped = total, next, capped

    def showing(self, items: Iterable[Any]) -> "Page[Any]":
        """The same page, with its items in another form."""
        return Page(items, self.total, self.next, self.capped)

    def public(self, name: str) -> dict[str, Any]:
        return {name: list(self), "total": self.total, "capped": self.capped, "next": self.next}


def page_of(items: Sequence[T], after: str | None, limit: int, capped: bool = False) -> Page[T]:
    """A page of a list that is worked out anew for each request."""
    if after and not (after.isascii() and after.isdigit() and len(after) < 10):
        raise HarvestError(_NOT_A_NEXT)
    end = (start := int(after or 0)) + limit
    return Page(items[start:end], len(items), str(end) if end < len(items) else None, capped)


def cursor(order: Order) -> str:
    return base64.urlsafe_b64encode(orjson.dumps(order)).decode()


def order_in(after: str | None, types: Sequence[type]) -> Order | None:
    """The place in a stored table that a `cursor` stands for."""
    if not after:
        return None
    try:
        order = tuple(orjson.loads(base64.urlsafe_b64decode(after)))
    except (ValueError, TypeError):
        raise HarvestError(_NOT_A_NEXT) from None
    if [*map(type, order)] != [*types] or any(abs(part) >= LARGEST_NUMBER for part in order if type(part) is int):
        raise HarvestError(_NOT_A_NEXT)
    return order


def stored_page(rows: Any, limit: int) -> Page[Any]:
    """The page in the rows of a counted query that asked for one more than `limit`."""
    return Page(rows[:limit], rows.total or 0, cursor(rows[limit - 1].order) if len(rows) > limit else None)
