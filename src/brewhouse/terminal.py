"""Private: keeps users' text from acting on a terminal."""

import re

# Control characters, line and paragraph separators, direction overrides and lone surrogates.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` on one line, with each character that a terminal would obey written as an escape."""
    return _ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
