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
_CASED = ("cp1251", "cp1253")
# In a Latin code page this is a capital and a symbol in the middle of a word.
_ACCENT_IN_UTF_8 = re.compile(rb"[A-Za-z]{2}\xc3[\x80-\xbf]")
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
    return "utf-8" if _is_utf_8(data) else None


def _guessed(data: bytes) -> str:
    # A list of names is too short and too mixed for charset-normalizer to tell the Latin pages
    # apart, so those are judged by whether each word could be a name.
    words = [word for word in re.findall(rb"[A-Za-z\x80-\xff]+", data) if not word.isascii()]
    odd = {page: sum(_is_odd(word.decode(page, "replace")) for word in words) for page in _LATIN}
    likeliest = min(odd, key=odd.__getitem__)
    if _ACCENT_IN_UTF_8.search(data):
        row = next(row for row, line in enumerate(data.splitlines(), 1) if not _is_utf_8(line))
        raise RosterError(f"Row {row} is not UTF-8, though other rows are. Type it again.")
    if odd[likeliest] * 2 <= len(words):
        return likeliest
    pages = _other_pages(words)
    other = charset_normalizer.from_bytes(data, cp_isolation=pages).best()
    if other:
        return other.encoding
    return pages[0] if set(pages).issubset(_CASED) else likeliest


def _other_pages(words: list[bytes]) -> list[str]:
    """Those worth asking about, as a few names decode without a fault in most of them."""

    def capitalised(page: str) -> bool:
        decoded = [word.decode(page, "replace") for word in words]
        return all(word.isalpha() and word.istitle() for word in decoded)

    if cased := list(filter(capitalised, _CASED)):
        return cased
    # Chinese read as Korean is a mix of Hangul and Chinese characters, and Korean names are not.
    mixed = re.search("[\u4e00-\u9fff]", b" ".join(words).decode("euc_kr", "replace"))
    return [page for page in _OTHERS if not (mixed and page == "euc_kr")]


def _is_utf_8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeError:
        return False
    return True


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
