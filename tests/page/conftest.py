import pytest

from tests.page.browsing import first_kb, kb, page, read_only, store, tab, visit  # noqa: F401


@pytest.fixture(scope="module")
def store_of():
    """From a knowledge base to the settings of a service that name its store."""
    return lambda folder: {"location": str(folder)}
