"""Finds out how a text file is encoded."""

import codecs
import re

import charset_normalizer

from brewhouse.tournament.roster.sheet import RosterError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
# Windows' western page, then old Macs', Windows' central, Turkish and Baltic pages, and DOS.
_LATIN = ("cp1252", "mac_roman", "cp1250", "cp1254", "cp1257", "cp850")
_OTHERS = ["cp1251", "cp932", "gb18030", "euc_kr", "cp950", "cp1253", "cp1255", "cp1256", "cp874"]
# The accented letters that occur together in one language.
_ALPHABETS = (
    *("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "áâãàçéêíóôõú", "àèéìíòóùúïç", "åäöæøé"),
    *("áðéíóúýþæö", "áčďéěíňóřšťúůýžäĺľôŕ", "ąćęłńóśźż", "áéíóöőúüű", "čćđšž", "ăâîşţ"),
    *("çğıöşüâi̇", "ąčęėįšųūžāēģīķļņ", "äöõüšž"),  # noqa: RUF001
)
_PUNCTUATION = "[\u2018\u2019\u201c\u201d\u2013\u2014\u2026\u20ac\xa0\xab\xbb]"


def decode(data: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and the name of its encoding if that had to be guessed."""
    chosen = encoding or _certain(data)
    guess = None if chosen else _guessed(data)
    try:
        return data.decode(chosen or str(guess)).lstrip("\ufeff"), guess
    except LookupError:
        raise RosterError(f"There is no encoding called {encoding}.") from None
    except UnicodeError:
        raise RosterError(f"The file is not {chosen or guess} text. Save it as UTF-8.") from None


def _certain(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data.rstrip(b"\0").count(0) * 16 > len(data):
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    try:
        data.decode()
    except UnicodeError:
        return None
    return "utf-8"


def _guessed(data: bytes) -> str:
    # A list of names is too short and too mixed for charset-normalizer to tell the Latin pages
    # apart, so those are judged by whether each word could be a name.
    words = [word for word in re.findall(rb"[A-Za-z\x80-\xff]+", data) if not word.isascii()]
    odd = {page: sum(_is_odd(word.decode(page, "replace")) for word in words) for page in _LATIN}
    likeliest = min(odd, key=odd.__getitem__)
    if odd[likeliest] * 2 <= len(words):
        return likeliest
    other = charset_normalizer.from_bytes(data, cp_isolation=_OTHERS).best()
    return other.encoding if other else likeliest


def _is_odd(word: str) -> bool:
    for part in filter(None, re.split(_PUNCTUATION, word)):
        accented = {letter for letter in part.lower() if not letter.isascii()}
        capital_inside = any(letter.isupper() and not letter.isascii() for letter in part[1:])
        if (
            not any(accented.issubset(alphabet) for alphabet in _ALPHABETS)
            or (capital_inside and not part.isupper())
            or (len(part) > 1 and not any(map(str.isascii, part)))
        ):
            return True
    return False
