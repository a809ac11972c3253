"""Which pages are about the same thing, and the id of each such thing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import codes, join, mask, positions, values, whole, with_columns
from harvest.facts.entities import OTHER_MENTIONS
from harvest.facts.names import ARTICLES, name_key
from harvest.facts.pages import PAGES
from harvest.facts.shuffle import page_ids
from harvest.text import notation as n

Page = dict[str, Any]
# A row for each entity that has pages. Where a title has several bearers, `claims` says which documents are this one's.
DIRECTORY = pa.schema(
    dict.fromkeys(("id", "name", "key", "qualifier"), pa.string())
    | {name: PAGES.field(name).type for name in ("sort", "born", "names", "aliases", "cues")}
    | {"claims": pa.list_(pa.string())}
)
SLIP, LIFETIME_APART = 2, 10  # years by which two sources may differ on one birth; by which they may not
MOST_COMPARED, MOST_BEARERS = 20, 200  # pages of one bearer; bearers of one title, beyond which it is no name


def claims(ids: pa.ChunkedArray, documents: pa.ChunkedArray) -> pa.ChunkedArray:
    """What a page is known by before its title's bearers are told apart."""
    return join(ids, "\n", documents.cast(pa.string()))


def _differ(a: Page, b: Page) -> bool:
    """Whether two pages under one name are about different things. In doubt they are not."""
    unlike = bool(a["heads"] and b["heads"]) and set(a["heads"]).isdisjoint(b["heads"])
    one_site = bool(a["title"] and b["title"]) and (a["site"] == b["site"] if a["url"] or b["url"] else True)
    if a["born"] and b["born"] and a["born"] != b["died"] and b["born"] != a["died"]:
        gap = abs(a["born"] - b["born"])
        return gap > LIFETIME_APART or (gap > SLIP and (unlike or one_site))
    if a["sort"] and b["sort"] and (a["sort"] == n.PERSON) != (b["sort"] == n.PERSON):
        return unlike
    if _spelling(a) != _spelling(b):  # "The Prince" and "Prince"
        return unlike
    return unlike and one_site and (a["sort"] == b["sort"] == n.PERSON or a["url"] != b["url"])


def _spelling(page: Page) -> str:
    name: str = page["subject"]
    return (name if name.isupper() else name.lower()).replace("-", " ").replace("–", " ")


def _is_plain(page: Page) -> bool:
    """ "Prince" is, and "The Prince" and "PRINCE" are not."""
    return _spelling(page).partition(" ")[0] not in ARTICLES and not page["subject"].isupper()


def _bearers(pages: Sequence[Page]) -> list[list[Page]]:
    """The fullest pages come first, so that each bearer is compared by the most that is known."""
    bearers: list[list[Page]] = []
    for page in sorted(pages, key=lambda p: (not p["born"], not p["title"], -len(p["cues"]), p["document_hash"])):
        fitting = [b for b in bearers if not any(_differ(page, other) for other in b[:MOST_COMPARED])]
        if fitting or len(bearers) == MOST_BEARERS:
            max(fitting or bearers, key=lambda b: len(set(page["cues"]).intersection(b[0]["cues"]))).append(page)
        else:
            bearers.append([page])
    return bearers


def _qualifiers(page: Page) -> Iterator[str]:
    """As a wiki would tell it from its namesakes."""
    said = ", ".join(filter(None, (page["qualifier"], *page["heads"][:1]))) or "namesake"
    yield said
    if page["born"] > 0:
        yield f"{said}, born {page['born']}"
    yield from (f"{said} {number}" for number in count(2))


def _entry(pages: Sequence[Page], **given: Any) -> Page:
    merged = {name: sorted({item for page in pages for item in page[name]}) for name in ("names", "aliases", "cues")}
    known = {name: next((page[name] for page in pages if page[name]), 0) for name in ("sort", "born")}
    return pages[0] | merged | known | {"name": pages[0]["subject"], "claims": []} | given


def _entries(pages: Sequence[Page], taken: set[str]) -> Iterator[Page]:
    """The bearers of one title. The plain id stays only with one that alone has the title in its plainest spelling.

    So an id does not pass from one page's topic to another's as pages are added. A text without a title, which only
    opens with the name, gives way to a page.
    """
    bearers = _bearers(pages)
    plain = [b for b in bearers if _is_plain(b[0])]
    plain = [b for b in plain if any(page["title"] for page in b)] or plain
    alike = Counter(next(_qualifiers(bearer[0])) for bearer in bearers)
    for bearer in sorted(bearers, key=lambda bearer: (bearer[0]["born"], bearer[0]["document_hash"])):
        if len(bearers) == 1 or plain == [bearer]:
            yield _entry(bearer)
            continue
        for qualifier in _qualifiers(bearer[0]):
            entity = f"{bearer[0]['key']}#{name_key(qualifier)}"
            if entity not in taken and alike[qualifier] <= (qualifier == next(_qualifiers(bearer[0]))):
                taken.add(entity)
                yield _entry(bearer, id=entity, qualifier=qualifier, claims=[page["claim"] for page in bearer])
                break


def build_directory(pages: pa.Table) -> pa.Table:
    """The same pages give the same DIRECTORY in any order. Only those that share a title are looked at one by one."""
    pages = with_columns(pages, id=page_ids(pages["key"], pages["qualifier"]))
    numbers = codes(pages["id"])
    is_shared = np.bincount(numbers)[numbers] > 1
    alone, shared = pages.filter(~is_shared), pages.filter(is_shared).sort_by("id")
    nothing = pa.ListArray.from_arrays(np.zeros(len(alone) + 1, np.int32), pa.array([], pa.string()))
    alone = with_columns(alone, name=alone["subject"], claims=nothing).select(DIRECTORY.names)
    near = pages["id"].filter(
        mask(pc.not_equal(pages["qualifier"], "")) & (positions(pages["key"], shared["key"]) >= 0)
    )
    taken = {*values(near), *values(whole(join(shared["key"], f"#{OTHER_MENTIONS}")))}
    rows = (
        row
        for batch in with_columns(shared, claim=claims(shared["id"], shared["document_hash"])).to_batches(10_000)
        for row in batch.to_pylist()
    )
    entries = [entry for _, same in groupby(rows, lambda row: row["id"]) for entry in _entries(list(same), taken)]
    return pa.concat_tables([alone.cast(DIRECTORY), pa.Table.from_pylist(entries, DIRECTORY)]).combine_chunks()
