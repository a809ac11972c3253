"""Compare texts by their words, whatever the inflection."""

from collections.abc import Iterable

from harvest.facts.forms import FUNCTION, stem
from harvest.facts.names import name_key


def stems(texts: Iterable[str]) -> set[str]:
    return {stem(word) for word in name_key("x " + " ".join(texts)).split()[1:] if word not in FUNCTION}
