"""What users call stores."""

import pytest

from harvest.errors import HarvestError
from harvest.kb.places import S3Path, place
from harvest.store.search_server import Address


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://search.example/facts", Address("https://search.example:443", "facts", False)),
        ("opensearch+http://[::1]:9200/behind/proxy/facts/", Address("http://[::1]:9200/behind/proxy", "facts", True)),
    ],
)
def test_search_urls(url, expected):
    assert Address.parse(url) == expected == Address.parse(str(expected))


@pytest.mark.parametrize(
    "url",
    [
        "https://me:s3cret@h/facts",
        "https://h/facts?key=s3cret",
        "https://h:9200",
        "http://h/a*",
        "http://h/_all",
        "http://h:x/a",
    ],
)
def test_bad_urls_are_refused_without_their_secrets(url):
    with pytest.raises(HarvestError) as refusal:
        Address.parse(url)
    assert "s3cret" not in str(refusal.value)


def test_places(tmp_path):
    assert place("s3a://bucket/kb/") == place("s3://bucket/kb") == S3Path("bucket/kb")
    assert place(f"file://{tmp_path}") == tmp_path
    with pytest.raises(HarvestError, match="not under hdfs://"):
        place("hdfs://host/kb")
