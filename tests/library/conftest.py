import pytest

from harvest.corpus import Tally
from harvest.corpus.documents import Document, batch_documents
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.relation import shipped_relations
from harvest.text.model import shipped_model


@pytest.fixture(scope="session")
def shipped_matches():
    """The shipped relations' matches in some texts, each of which may be a pair of title and text."""
    matcher = Matcher(shipped_relations(), shipped_model().lexicon)

    def find(*texts, floor=None):
        pairs = (text if isinstance(text, tuple) else (None, text) for text in texts)
        [batch] = batch_documents([Document(str(i), text, title) for i, (title, text) in enumerate(pairs)], Tally())
        return find_matches(batch, matcher, shipped_model(), floor)

    return find
