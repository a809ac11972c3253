"""Cues, learned on a sample that is made to count as large."""

import numpy as np

from harvest.learning import cueing
from harvest.learning.gathering import Request, gather
from harvest.learning.sample import Sample
from harvest.matching.cues import Cues
from harvest.matching.spans import SPAN_MATCH
from harvest.relations.relation import Relation


def test_cues_keep_the_sentences_that_are_like_those_with_matches(model, documents, monkeypatch):
    monkeypatch.setattr(cueing, "LEAST_SENTENCES", 0)
    texts = [f"Bridge {number} crosses the river. Choir {number} sang a hymn." for number in range(90)]
    sample = Sample(gather([documents(*texts)], Request((), 0, background=90), model.lexicon), model)
    crossing = np.flatnonzero(sample.words["word"] == model.lexicon.lemma("crosses"))
    matches = np.zeros(len(crossing), SPAN_MATCH)
    matches["last"], matches["confidence"] = crossing[:, None], 0.9
    relation = Relation.from_files(cueing.with_cues(Relation("crosses"), matches, sample).to_files())
    wanted = Cues([relation, Relation("other")], model.lexicon).find(sample.words)
    assert np.flatnonzero(wanted & 1).tolist() == sample.sentence_of[crossing].tolist()
    assert (wanted & 2).all()
