"""The closed word lists, and the folding that makes two spellings of a word one."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

# Letters and marks that Unicode's decomposition leaves alone.
_PLAIN = str.maketrans(
    dict(zip("łøđðħıþ‘’‚`´ʼ“”„«»‐‑‒–—―−", "loddhit''''''\"\"\"\"\"-------", strict=True))
    | {"ß": "ss", "æ": "ae", "œ": "oe"}
)
_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]")


def fold(text: str) -> str:
    """Lower case without accents, with one kind of dash and quote: "Zoë’s" -> "zoe's"."""
    if text.isascii():
        return text.lower()
    return _INVISIBLE.sub("", unicodedata.normalize("NFKD", text.lower().translate(_PLAIN))).translate(_PLAIN)


@cache
def word_meanings(package: str = __package__, path: str = "data/words.txt") -> dict[str, dict[str, str]]:
    """The lists whose words have values, such as `million=1e6`."""
    lists = _read_lists(package, path).items()
    return {name: dict(item.split("=") for item in items) for name, items in lists if "=" in items[0]}


@cache
def word_lists(package: str = __package__, path: str = "data/words.txt") -> dict[str, list[str]]:
    """Each list of a file such as `data/words.txt`, by name."""
    return {name: [item.partition("=")[0] for item in items] for name, items in _read_lists(package, path).items()}


def _read_lists(package: str, path: str) -> dict[str, list[str]]:
    text = re.sub(r"(?m)^#.*", "", files(package).joinpath(path).read_text("utf-8"))
    return {name: body.split() for name, body in re.findall(r"(?m)^\[(\w+)\]([^\[]*)", text)}
