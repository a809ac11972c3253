import json
from itertools import count

import pytest

from harvest.kb.folder import KnowledgeBase
from harvest.spark import pipeline
from harvest.spark.workers import InProcess


@pytest.fixture
def harvested(tmp_path):
    """Harvests texts, or pairs of a title and a text, as one more file. Gives the new version."""
    numbers = count()

    def harvested(documents, kb="kb", add=False, **options):
        number, pairs = next(numbers), [(None, each) if isinstance(each, str) else each for each in documents]
        rows = [{"id": f"{number}-{at}", "title": title, "text": text} for at, (title, text) in enumerate(pairs)]
        (file := tmp_path / f"{number}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        pipeline.run(pipeline.Job([str(file)], tmp_path / kb, session=InProcess(), add=add, **options))
        return KnowledgeBase(tmp_path / kb).current()

    return harvested
