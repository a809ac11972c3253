"""Spotting markup on which an HTML5 parser needs quadratic time or worse, before it is parsed.

The standard has the parser search its stack of open elements at most tags, reopen every unclosed formatting element
in each new paragraph, and compare each attribute with those before it. Native code cannot be interrupted.
"""

import re
from collections import Counter

MAX_DEPTH = 5000
MAX_REOPENED = 200_000
MAX_ATTRIBUTES = 5000

# A page under all three of these is parsed within about a second however it nests.
FEW_TAGS = 10_000
FEW_FORMATS = 50
SMALL_PAGE = 300_000

_FORMATS = rb"b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
_FORMAT_NAMES = frozenset(_FORMATS.split(b"|"))
_FORMAT_TAG = re.compile(rb"<(?:%b)\s[^<>]*+>" % _FORMATS, re.IGNORECASE)
_NEED_NO_END = frozenset(
    b"a area base br circle col dd dt embed hr img input li line link meta option p param path polygon rect source "
    b"stop tbody td th tr track use wbr".split()
)
_TAG = re.compile(rb"<(/?)([a-zA-Z][^\s/<>]*+)([^<>]*+)")
_LONG_TAG = re.compile(rb"<[a-zA-Z][^<>]{%d,}+" % (2 * MAX_ATTRIBUTES))
_QUOTED = re.compile(rb"\"[^\"]*+\"|'[^']*+'")


def is_tangled(page: bytes) -> bool:
    if len(page) > SMALL_PAGE:
        for tag in _LONG_TAG.findall(page):
            if len(_QUOTED.sub(b" ", tag).split(None, MAX_ATTRIBUTES)) > MAX_ATTRIBUTES:
                return True
    if page.count(b"<") <= FEW_TAGS and len(set(_FORMAT_TAG.findall(page))) <= FEW_FORMATS:
        return False
    unclosed: dict[bytes, list[bytes]] = {}
    formats: Counter[bytes] = Counter()  # the parser reopens only a few that are alike, so count distinct ones
    depth = reopened = 0
    for match in _TAG.finditer(page):
        closing, name, attributes = match.groups()
        name = name.lower()
        reopened += max(len(formats) - 3, 0)
        if name in _NEED_NO_END:
            pass
        elif not closing:
            unclosed.setdefault(name, []).append(attributes)
            depth += 1
            if name in _FORMAT_NAMES:
                formats[name + attributes] += 1
        elif unclosed.get(name):
            opening = name + unclosed[name].pop()
            depth -= 1
            if formats.get(opening, 0) > 1:
                formats[opening] -= 1
            else:
                formats.pop(opening, None)
        if depth > MAX_DEPTH or reopened > MAX_REOPENED:
            return True
    return False
