"""The page's tests, with a search server as the store."""

import pytest

from tests.page.browsing import browser, kb, page, visit  # noqa: F401
from tests.page.test_asking import *  # noqa: F403
from tests.page.test_editing import *  # noqa: F403


@pytest.fixture
def store(kb, load, address):  # noqa: F811
    return {"location": load(kb, address), "kb": str(kb)}
