"""Private: what a display name may hold, for players, apps and tournaments alike."""

import unicodedata

from brewhouse.errors import BrewhouseError

MAX_NAME_LENGTH = 64
"""In code points, of which one emoji can take ten."""

_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
# Controls, lone surrogates, and line and paragraph separators. Unassigned code points are let
# through, since phones learn new emoji sooner than Python does.
_CONTROL_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})
_INKLESS_CATEGORIES = frozenset({"Cf", "Zs", "Mn", "Me"})
# The Hangul fillers and the empty Braille cell count as letters or symbols, but draw nothing.
_INKLESS_LETTERS = frozenset("\u115f\u1160\u3164\uffa0\u2800")


class BadNameError(BrewhouseError):
    """A name that can't be shown safely."""


def checked_name(typed: str) -> str:
    """The name as typed, less the spaces around it, or a `BadNameError` that says what is wrong.

    Nothing is normalised, so joiners, variation selectors and direction marks all stay.
    """
    for character in typed:
        code_point = f"U+{ord(character):04X}"
        if character in _DIRECTION_OVERRIDES:
            raise BadNameError(f"A name can't hold a direction override ({code_point}).")
        if unicodedata.category(character) in _CONTROL_CATEGORIES:
            raise BadNameError(f"A name can't hold a control character ({code_point}).")
    name = typed.strip()
    if len(name) > MAX_NAME_LENGTH:
        raise BadNameError(f"A name can have at most {MAX_NAME_LENGTH} characters.")
    if not any(map(_is_visible, name)):
        raise BadNameError("A name needs at least one visible character.")
    return name


def _is_visible(character: str) -> bool:
    return (
        unicodedata.category(character) not in _INKLESS_CATEGORIES
        and character not in _INKLESS_LETTERS
    )


def folded(name: str) -> str:
    """What is left to compare once case, accents, widths and invisible characters are ignored."""
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    return " ".join("".join(c for c in letters if c.isspace() or _is_visible(c)).split())
