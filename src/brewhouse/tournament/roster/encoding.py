"""Turns a text file's bytes into text."""

import codecs
import re

import chardet

from brewhouse.tournament.roster.sheet import RosterError

# What spreadsheets save. A list of names is short, so every rarer choice adds wrong guesses.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1258), 850, 874, 932, 949)),
    *("big5", "gb18030", "iso8859-9", "mac-roman"),
)
# In a code page this would be a capital and a symbol in the middle of a word.
_ACCENT_IN_UTF_8 = re.compile(rb"[A-Za-z]{2}\xc3[\x80-\xbf]")


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of the encoding that was used: the one given, or the likeliest."""
    try:
        name = codecs.lookup(encoding or _likeliest(data)).name
        # These two are for domain names, and take minutes over a long text.
        if name in ("punycode", "idna"):
            raise LookupError
        return data.decode(name).lstrip("\ufeff"), name
    except UnicodeDecodeError as error:
        row = data.count(b"\n", 0, error.start) + 1
        raise RosterError(
            f"Row {row} is not {name.upper()} text. Type it again, or save as UTF-8."
        ) from None
    except (LookupError, ValueError):
        raise RosterError(f"There is no encoding called {encoding}.") from None


def _likeliest(data: bytes) -> str:
    if data.isascii() and b"\0" not in data:
        return "utf-8"
    # One stray row must be refused, not turn every other accent into nonsense.
    if _ACCENT_IN_UTF_8.search(data):
        return "utf-8"
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, prefer_superset=True
    )
    return found["encoding"] or "utf-8"
