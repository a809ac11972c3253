import pytest

from tests.page.browsing import browser, kb, page, visit  # noqa: F401


@pytest.fixture
def store(kb):  # noqa: F811
    """The settings of the service that name its store."""
    return {"location": str(kb)}
