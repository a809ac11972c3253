import pytest

from harvest.text import notation as n
from harvest.text.analysis import analyse
from harvest.text.interpreter import stop_interpreting

stop_interpreting()  # so that the tests are of compiled kernels, even on a new machine


@pytest.fixture(scope="session")
def chunks(model):
    """Gives the symbols of a text's own sentences as dicts, with the `text` of each and the text that it `means`."""

    def chunks(text, title=None, model=model):
        analysis = analyse([text], [title], model)
        symbols = analysis.symbols
        is_shown = (symbols["kind"] != n.BOUNDARY) & (analysis.sentences["number"][symbols["sentence"]] > 0)
        rows = is_shown.nonzero()[0]
        texts, meant = (analysis.cut(*analysis.spans(each, each)).to_pylist() for each in (rows, symbols["ref"][rows]))
        fields = (dict(zip(symbols.dtype.names, row, strict=True)) for row in symbols[rows].tolist())
        return [row | {"text": text, "means": means} for row, text, means in zip(fields, texts, meant, strict=True)]

    return chunks
