"""The little English that laying out a text needs."""

import re

_FUNCTION_WORDS = """
a about after all also an and any are as at be because been before being between but by can could did do does during
each for from had has have he her him his how I if in into is it its many may more most my not of on one only or other
our out over said she should since some such than that the their them then there these they this those through to under
up was we were what when where which while who will with would you your
A After As At But For He Her His If In It Its On She The These They This We When You
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

SENTENCE_END = re.compile(r"""[.!?:]["'”’)\]]*$""")
DANGLING = "a|an|and|as|at|by|for|from|in|is|of|on|or|the|to|was|with"
_DANGLING = re.compile(rf"\b(?:{DANGLING})$")


def dangles(line: str) -> bool:
    """Whether the line ends in a word that ends no sentence or heading."""
    return bool(_DANGLING.search(line, max(len(line) - 5, 0)))
