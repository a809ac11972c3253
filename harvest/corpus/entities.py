"""Character references, such as &ndash;, in text that is not HTML."""

import html
import re

_REFERENCE = re.compile(r"&(?:#?\w{1,31};|nbsp|(?:amp|quot)\b)")


def unescape(text: str) -> str:
    """Unlike `html.unescape`, mostly require the semicolon ("R&regional" is not "R®ional") and bound the digits."""
    return _REFERENCE.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text
