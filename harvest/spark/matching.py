"""The matching stage: each task reads its documents once, and leaves a source of all that it found."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce

import pyarrow as pa

from harvest.corpus import Piece, Tally, read_documents
from harvest.facts.redirects import redirect_matches
from harvest.kb.receipts import Receipt, part_name
from harvest.kb.sources import Found, Source
from harvest.kb.version import Version
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches, matches_in
from harvest.matching.vocabulary import model_for
from harvest.relations.relation import Relation
from harvest.spark.corpus import Corpus
from harvest.spark.workers import Shared, Spark, check_shared, run_tasks, share, slots
from harvest.text.analysis import analyse
from harvest.text.model import Model, shipped_model
from harvest.triples.abbreviations import find_abbreviations
from harvest.triples.finding import find_triples

TAIL_PARTS = 3


@lru_cache(1)
def _matcher(relations: Shared[Sequence[Relation]], terms: Shared[bytes | None] | None) -> tuple[Matcher, Model]:
    model = model_for(terms.value) if terms else shipped_model()
    return Matcher(relations.value, model.lexicon), model


def match_batches(batches: Iterable[pa.RecordBatch], relations: Shared[Sequence[Relation]]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        yield from filter(
            len, (find_matches(batch, *_matcher(relations, None)), redirect_matches(batch, relations.value))
        )


def _found_in(
    batch: pa.RecordBatch, matcher: Matcher, model: Model, relations: Sequence[Relation], triples: bool
) -> Found:
    analysis = analyse(batch["text"], batch["title"], model)
    matches = pa.Table.from_batches(
        [matches_in(analysis, batch, matcher, model=model), redirect_matches(batch, relations)]
    )
    found = {"matches": matches, "abbreviations": find_abbreviations(analysis, batch)}
    return found | ({"triples": find_triples(analysis, batch, model.lexicon)} if triples else {})


def _with_short_tail(tasks: Sequence[list[Piece]], width: int) -> list[list[Piece]]:
    """The last round of tasks is cut finer, so that no core waits long for the others at the end."""
    if width == 1:
        return list(tasks)
    return [
        *tasks[:-width],
        *(task[at::TAIL_PARTS] for at in range(TAIL_PARTS) for task in tasks[-width:] if task[at:]),
    ]


def write_matches(
    spark: Spark,
    corpus: Corpus,
    relations: Sequence[Relation],
    version: Version,
    recipe: str,
    terms: bytes | None = None,
    triples: bool = False,
) -> tuple[Tally, int]:
    """What was read, and how many matches it gave. Each task leaves a source and then its receipt."""
    shared, shared_terms, options = share(spark, relations), share(spark, terms), corpus.options

    def work(pieces: list[Piece]) -> tuple[Tally, int]:
        check_shared(version)
        tally, (matcher, model) = Tally(), _matcher(shared, shared_terms)
        found = (
            _found_in(batch, matcher, model, shared.value, triples) for batch in read_documents(pieces, options, tally)
        )
        matches = Source(version, part_name(recipe, pieces)).write(found, shared.value)
        Receipt(recipe, pieces, tally, matches).write(version)
        return tally, matches

    results = run_tasks(spark, "Matching", work, _with_short_tail(corpus.tasks, slots(spark)))
    return reduce(Tally.merge, (tally for tally, _ in results), Tally()), sum(matches for _, matches in results)
