"""The grouping stage: the sources' matches become facts and entities, in buckets by key."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import pyarrow as pa

from harvest.building.additions import Scope, Unsettled, layout_to_extend, touched_in, union
from harvest.building.buckets import Grouping, summary_path
from harvest.building.derived import write_statements
from harvest.corrections.sieve import Sieve
from harvest.facts.directory import build_directory
from harvest.facts.gazetteer import Gazetteer
from harvest.facts.pages import PAGES
from harvest.kb.arrays import write_arrays
from harvest.kb.layout import FACTS, Layout
from harvest.kb.parquet import count_rows
from harvest.kb.places import duplicate, remove_folder
from harvest.kb.sources import Source, sources_of
from harvest.kb.version import Version
from harvest.relations.relation import Relation
from harvest.spark.workers import Spark, check_shared, run_tasks, share, shuffle, slots
from harvest.store.embedded import SETTLED

T = TypeVar("T")
# Every batch of matches sends a block to every bucket, so both grow with the corpus, as far as a worker's memory goes.
SMALLEST_BUCKET, LARGEST_BUCKET, USUAL_BUCKETS = 200_000, 500_000, 100
RECENT_SHARE = 0.2  # about how much of all matches an addition groups again
READERS = 4  # threads
SCRATCH = "scratch"  # a folder that is gone before the version is published


def shares(items: Sequence[T], count: int) -> list[Sequence[T]]:
    return [items[first::count] for first in range(min(count, len(items)))]


def _even_shares(items: Sequence[T], sizes: Sequence[int], count: int) -> list[list[T]]:
    """The largest item first, each goes to the share that has least so far."""
    dealt: list[list[T]] = [[] for _ in range(min(count, len(items)))]
    loads = np.zeros(len(dealt), np.int64)
    for at in np.argsort(sizes, kind="stable")[::-1]:
        dealt[least := int(loads.argmin())].append(items[at])
        loads[least] += sizes[at] + 1
    return dealt


def _pages(sources: Sequence[Source], sieve: Sieve) -> pa.Table:
    def read(source: Source) -> pa.Table:
        pages = source.pages()
        return source.sifted(pages, sieve.table) if sieve.sources and len(pages) else pages

    with ThreadPoolExecutor(READERS) as pool:
        return pa.concat_tables([PAGES.empty_table(), *pool.map(read, sources)])


def _scope(spark: Spark, old: Sequence[Source], new: Sequence[Source], unsettled: Unsettled, known: Gazetteer) -> Scope:
    def touched(some: Sequence[tuple[Source, bool]]) -> list[tuple[np.ndarray, np.ndarray]]:
        return [touched_in(source, is_new, unsettled) for source, is_new in some]

    both = [(source, False) for source in old] + [(source, True) for source in new]
    found = [each for some in run_tasks(spark, "Looking up", touched, shares(both, slots(spark))) for each in some]
    return Scope.of(union(unsettled.names, *(subjects for subjects, _ in found)), union(*(o for _, o in found)), known)


def _keep_settled(base: Version, version: Version, layout: Layout) -> None:
    """Their index comes along too, if the base has one."""
    files = [base.path / name for name in layout.settled if name.startswith(f"{FACTS}/")]
    for file in (*files, *filter(lambda file: file.exists(), map(summary_path, files))):
        duplicate(file, version.path / FACTS / file.name)
    for file in base.path.glob(f"{SETTLED}-*"):
        duplicate(file, version.path / file.name)


def write_facts(
    spark: Spark, version: Version, base: Version | None, relations: Sequence[Relation], sieve: Sieve
) -> Layout:
    """With a `base` that this version only adds a little to, just the keys that the new text touches are grouped."""
    sources = sources_of(version)
    with ThreadPoolExecutor(READERS) as pool:
        sizes = dict(pool.map(lambda source: (source.rows_file, count_rows(source.path("matches"))), sources))
    earlier, matches = layout_to_extend(base, sizes), sum(sizes.values())
    places = {name: at for at, name in enumerate(earlier.sources if earlier else ())}
    sources.sort(key=lambda source: places.get(source.rows_file, len(places)))  # so that sentences keep their numbers
    count = len(places.keys() & earlier.settled) if earlier else 0
    old, new = sources[:count], sources[count:]

    old_pages, new_pages = _pages(old, sieve), _pages(new, sieve)
    known, scope = Gazetteer.of(build_directory(pa.concat_tables([old_pages, new_pages]))), None
    write_arrays(gazetteer := version.table(SCRATCH) / "gazetteer.arrays", known.arrays(), {})
    if base and earlier:
        _keep_settled(base, version, earlier)
        scope = _scope(spark, old, new, Unsettled.by(new_pages, old_pages, known), known)
    del old_pages, new_pages, known

    size = min(max(matches // USUAL_BUCKETS, SMALLEST_BUCKET), LARGEST_BUCKET)
    needed = 1 + int(matches * (RECENT_SHARE if scope else 1)) // size
    width, stem = min(slots(spark), needed), "recent" if scope else "settled"
    buckets = needed + -needed % width  # so that no core is idle at the end
    grouping = share(spark, Grouping(gazetteer, relations, sieve, buckets, scope))
    loads = [sizes[source.rows_file] for source in sources]
    tasks = _even_shares(list(enumerate(sources)), loads, width * max(needed // (2 * width), 1))
    statements = [f"{FACTS}/{stem}-statements-{task:05}.rows" for task in range(len(tasks))]

    def scatter(task: int) -> Iterator[tuple[int, bytes]]:
        check_shared(version)
        write_statements([each for each in tasks[task] if each[0] >= count], sieve, version.path / statements[task])
        return grouping.value.scatter(tasks[task])

    def group(bucket: int, blocks: list[bytes]) -> str:
        check_shared(version)
        grouping.value.group(bucket, blocks, version.path / (name := f"{FACTS}/{stem}-{bucket:05}.rows"))
        return name

    files = [*shuffle(spark, "Grouping", scatter, range(len(tasks)), group, buckets), *statements]
    remove_folder(version.table(SCRATCH))
    names = [source.rows_file for source in sources]
    if earlier and scope:
        return Layout(names, earlier.settled, files + names[count:], scope.keys)
    return Layout(names, files + names, [])
