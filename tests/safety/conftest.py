import pytest

from tests.safety.sites import Site


@pytest.fixture
def site(tmp_path, capsys, monkeypatch):
    """tests/production runs the same tests on a search server."""
    return Site(tmp_path, capsys, monkeypatch)
