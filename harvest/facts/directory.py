"""Which pages are about the same thing, and the id of each such thing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import (
    codes,
    combined,
    first_given,
    highest,
    join,
    lists_of,
    mask,
    positions,
    ranks,
    repeats,
    values,
    whole,
    with_columns,
)
from harvest.facts.cues import LOW, distinct
from harvest.facts.entities import OTHER_MENTIONS, flattened, name_lists
from harvest.facts.names import ARTICLES, name_key
from harvest.facts.pages import MOST_CUES, PAGES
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
SAME_TOPIC = 4  # words that two pages share, so that "maker" and "manufacturer" do not part them
NEVER = 10**6  # a year
MOST_COMPARED, MOST_BEARERS = 20, 200  # pages of one bearer; bearers of one title, beyond which it is no name


def claims(ids: pa.ChunkedArray, documents: pa.ChunkedArray) -> pa.ChunkedArray:
    """What a page is known by before its title's bearers are told apart."""
    return join(ids, "\n", documents.cast(pa.string()))


def _differ(a: Page, b: Page) -> bool:
    """Whether two pages under one name are about different things. In doubt they are not."""
    unlike = bool(a["heads"] and b["heads"]) and set(a["heads"]).isdisjoint(b["heads"])
    unlike = unlike and len(set(a["cues"]).intersection(b["cues"])) < SAME_TOPIC
    one_site = a["has_title"] and b["has_title"] and (a["site"] == b["site"] or not (a["address"] or b["address"]))
    if a["born"] and b["born"] and a["born"] != b["died"] and b["born"] != a["died"]:
        gap = abs(a["born"] - b["born"])
        return gap > LIFETIME_APART or (gap > SLIP and (unlike or one_site))
    if a["sort"] and b["sort"] and (a["sort"] == n.PERSON) != (b["sort"] == n.PERSON):
        return unlike
    if _spelling(a) != _spelling(b):  # "The Prince" and "Prince"
        return unlike
    return unlike and one_site and (a["sort"] == b["sort"] == n.PERSON or a["address"] != b["address"])


def _spelling(page: Page) -> str:
    name: str = page["subject"]
    return (name if name.isupper() else name.lower()).replace("-", " ").replace("–", " ")


def _is_plain(page: Page) -> bool:
    """ "Prince" is, and "The Prince" and "PRINCE" are not."""
    return _spelling(page).partition(" ")[0] not in ARTICLES and not page["subject"].isupper()


def _bearers(pages: Sequence[Page]) -> list[list[Page]]:
    bearers: list[list[Page]] = []
    for page in pages:
        fitting = [b for b in bearers if not any(_differ(page, other) for other in b[:MOST_COMPARED])]
        if len(fitting) == 1:
            fitting[0].append(page)
        elif fitting or len(bearers) == MOST_BEARERS:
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


def _named(pages: Sequence[Page], taken: set[str]) -> Iterator[tuple[str, list[Page]]]:
    """The new qualifier of each bearer of one title that needs one.

    The plain id stays only with one that alone has the title in its plainest spelling, so an id does not pass from one
    page's topic to another's as pages are added. A text without a title, which only opens with the name, gives way.
    """
    bearers = _bearers(pages)
    plain = [b for b in bearers if _is_plain(b[0])]
    plain = [b for b in plain if any(page["has_title"] for page in b)] or plain
    alike = Counter(next(_qualifiers(bearer[0])) for bearer in bearers)
    for bearer in sorted(bearers, key=lambda bearer: (bearer[0]["born"], bearer[0]["document_hash"])):
        for tried, qualifier in enumerate(_qualifiers(bearer[0]) if len(bearers) > 1 and plain != [bearer] else ()):
            entity = f"{bearer[0]['key']}#{name_key(qualifier)}"
            if entity not in taken and (tried or alike[qualifier] == 1):
                taken.add(entity)
                yield qualifier, bearer
                break


def _in_doubt(pages: pa.Table, titles: np.ndarray) -> np.ndarray:
    """Whether two pages of each one's title could differ. They cannot if they agree on the birth or the description."""
    count, born, died = len(pages), pages["born"].to_numpy(), pages["died"].to_numpy()
    dated = np.flatnonzero(born)
    gaps = highest(titles[dated], born[dated], count, -NEVER) + highest(titles[dated], -born[dated], count, -NEVER)
    rows, heads = flattened(pages["heads"])
    numbers = codes(heads)
    once = ~repeats(rows, numbers)
    pairs, sharing = np.unique(titles[rows[once]] << 32 | numbers[once], return_counts=True)
    is_alike = highest(pairs >> 32, sharing, count) == np.bincount(titles[np.unique(rows)], minlength=count)
    is_dated = np.bincount(titles, (born == 0) | (abs(died - born) <= SLIP), count) == 0
    return np.asarray(((gaps > SLIP) | ~(is_alike | is_dated))[titles])


def _told_apart(pages: pa.Table, titles: np.ndarray) -> pa.Array:
    """For each page, the qualifier that tells it from others under its title, or null."""
    rows = np.flatnonzero(_in_doubt(pages, titles))
    doubtful = with_columns(pages.take(rows), row=rows, title=titles[rows])
    near = pages["id"].filter(positions(pages["key"], doubtful["key"]) >= 0)
    taken = {*values(pc.unique(near)), *values(whole(join(doubtful["key"], f"#{OTHER_MENTIONS}")))}
    listed = (
        page for batch in doubtful.drop_columns(["names", "aliases"]).to_batches(10_000) for page in batch.to_pylist()
    )
    found = np.full(len(pages), None, object)
    for _, same in groupby(listed, itemgetter("title")):
        for qualifier, bearer in _named(list(same), taken):
            found[[page["row"] for page in bearer]] = qualifier
    return pa.array(found, pa.string())


def build_directory(pages: pa.Table) -> pa.Table:
    """The same pages give the same entries in any order. Only those that may be namesakes are looked at one by one."""
    pages = with_columns(pages, id=page_ids(pages["key"], pages["qualifier"]))
    titles, sizes = ranks(pages["id"]), pc.list_value_length(pages["cues"]).to_numpy()
    # The fullest pages come first, so that each bearer is compared by the most that is known.
    lacks = pages["born"].to_numpy() == 0, ~mask(pages["has_title"]), MOST_CUES - sizes
    order = np.lexsort((pages["document_hash"].to_numpy(), combined(titles, *lacks)))
    pages = pages.take(order).combine_chunks()
    given = _told_apart(pages, titles[order])
    ids = whole(pc.if_else(given.is_valid(), page_ids(pages["key"], given), pages["id"]))
    _, firsts, owners = np.unique(codes(ids), return_index=True, return_inverse=True)
    keys, count = pages["key"].take(firsts), len(firsts)

    def names(column: str) -> pa.ListArray:
        rows, found = flattened(pages[column])
        return name_lists(keys, [(owners[rows], found)])

    rows, cues = flattened(pages["cues"])
    cues, claiming = distinct(owners[rows] << 32 | np.asarray(cues)), np.flatnonzero(mask(given.is_valid()))
    claiming = claiming[np.argsort(owners[claiming], kind="stable")]
    claimed = claims(pages["id"].take(claiming), pages["document_hash"].take(claiming))
    columns = [
        *(ids.take(firsts), pages["subject"].take(firsts), keys, pc.coalesce(given, pages["qualifier"]).take(firsts)),
        *(first_given(owners, pages[name].to_numpy(), count) for name in ("sort", "born")),
        *(names("names"), names("aliases"), lists_of(cues >> 32, (cues & LOW).astype(np.uint32), count)),
        lists_of(owners[claiming], whole(claimed), count),
    ]
    return pa.table(columns, schema=DIRECTORY)
