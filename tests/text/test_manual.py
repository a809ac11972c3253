import doctest
from pathlib import Path


def test_the_examples_of_the_text_page_hold():
    result = doctest.testfile(str(Path(__file__).parents[2] / "docs" / "text.md"), module_relative=False)
    assert result.attempted and not result.failed
