"""The page's tests, with a search server as the store."""

import pytest

from tests.page.browsing import first_kb, kb, page, read_only, store, tab, visit  # noqa: F401
from tests.page.test_asking import *  # noqa: F403
from tests.page.test_editing import *  # noqa: F403


@pytest.fixture(scope="module")
def store_of(load, new_address):
    return lambda folder: {"location": load(folder, new_address()), "kb": str(folder)}
