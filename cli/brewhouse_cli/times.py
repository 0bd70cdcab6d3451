"""Times and durations as people type and read them. What could mean two things is refused."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from brewhouse.errors import BrewhouseError

_TIME = re.compile(
    r"(?P<day>\d{4}[-/]\d\d?[-/]\d\d?|\d\d? [a-z]+ \d{4}|[a-z]+ \d\d? \d{4})"
    r"(?:[ T](?P<clock>\d\d?(?::\d\d){0,2} ?[ap]m\b|\d\d?(?::\d\d){1,2})(?:\.0+)?)?"
    r"(?: ?(?P<zone>[-+a-z]\S*))?",
    re.ASCII | re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:UTC|GMT)?([-+])([01]?\d)(?::?([0-5]\d))?", re.ASCII | re.IGNORECASE)
_DAY_FORMS = ("%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_CLOCK_FORMS = ("%H:%M", "%H:%M:%S", "%I%p", "%I:%M%p", "%I:%M:%S%p")

_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_SECONDS_IN = {
    word: seconds
    for words, seconds in (
        ("w week weeks", 7 * _UNITS["d"]),
        ("d day days", _UNITS["d"]),
        ("h hr hrs hour hours", _UNITS["h"]),
        ("m min mins minute minutes", _UNITS["m"]),
        ("s sec secs second seconds", _UNITS["s"]),
    )
    for word in words.split()
}
_AMOUNT = r"([0-9]{1,10}) ?([a-z]+) ?"
_LONGEST_SECONDS = 100 * 365 * _UNITS["d"]
_LAST_SECOND = 253_402_300_799


def read_time_ms(typed: str, *, or_day: bool = False, day_end: bool = False) -> int:
    """Reads "2027-01-08 19:30", in the local zone unless a zone or an offset follows.

    With `or_day`, a day alone stands for its first moment, or with `day_end` the next day's.
    """
    text = " ".join(typed.replace(",", " ").split())
    if re.match(r"\d\d?[-/.]\d\d?[-/.]\d", text):
        raise BrewhouseError(
            f'In "{typed}", some would read the day first and some the month. '
            "Put the year first, as in 2027-01-08."
        )
    if not (parts := _TIME.fullmatch(text)):
        raise BrewhouseError(f'"{typed}" is not a time such as "2027-01-08 19:30".')
    if not (parts["clock"] or or_day):
        raise BrewhouseError(f'"{typed}" needs a time of day, such as 19:30.')
    day = _parsed(parts["day"], _DAY_FORMS, "day")
    if not 1970 < day.year < 3000:
        raise BrewhouseError(f'"{typed}" is not in a year from 1971 to 2999.')
    clock = _parsed((parts["clock"] or "0:00").replace(" ", ""), _CLOCK_FORMS, "time of day")
    wall = datetime.combine(day, clock.time())
    if day_end and not parts["clock"]:
        wall += timedelta(days=1)
    wall = wall.replace(tzinfo=_zone(parts["zone"], wall) if parts["zone"] else None)
    first, second = (int(wall.replace(fold=fold).timestamp()) for fold in (0, 1))
    if parts["clock"] and first > second:
        raise BrewhouseError(f'"{typed}" never comes: daylight saving makes the clocks skip it.')
    if parts["clock"] and first < second:
        offsets = (f"{_seen(at, wall.tzinfo):%z}" for at in (first, second))
        raise BrewhouseError(
            f'"{typed}" comes twice, since daylight saving ends then. '
            f"Give its offset: {' or '.join(offsets)}."
        )
    return first * 1000


def read_bound_ms(typed: str, now_ms: int, *, day_end: bool = False) -> int:
    """One end of a span: a time, a day, "today", "yesterday", or as long ago as "7d"."""
    text = " ".join(typed.lower().split()).removesuffix(" ago")
    if text in ("today", "yesterday"):
        typed = str(_seen(now_ms // 1000, None).date() - timedelta(days=text == "yesterday"))
    elif re.fullmatch(r"\d+ ?m", text):
        raise BrewhouseError(f'"{typed}" could be minutes or months. Write 30min, or 90d.')
    elif re.fullmatch(f"(?:{_AMOUNT})+", text):
        return max(0, now_ms - read_seconds(text) * 1000)
    return read_time_ms(typed, or_day=True, day_end=day_end)


def read_seconds(typed: str) -> int:
    """Reads "50m", "3d" or "1h 30m". Only 0 needs no unit."""
    text = " ".join(typed.lower().split())
    if text in ("0", "none"):
        return 0
    amounts = re.findall(_AMOUNT, text) if re.fullmatch(f"(?:{_AMOUNT})+", text) else []
    if not amounts or any(unit not in _SECONDS_IN for _, unit in amounts):
        raise BrewhouseError(
            f'"{typed}" is not a duration. Give whole numbers with units, as in 50m, 1h30m or 3d.'
        )
    seconds = sum(int(count) * _SECONDS_IN[unit] for count, unit in amounts)
    if seconds > _LONGEST_SECONDS:
        raise BrewhouseError(f'"{typed}" is more than 100 years.')
    return seconds


def time_text(time_ms: int) -> str:
    """In the reader's zone, and in a form that `read_time_ms` takes back."""
    try:
        local = _seen(time_ms // 1000, None)
    except (ValueError, OverflowError, OSError):
        return f"{time_ms} ms"
    return local.strftime(f"%Y-%m-%d %H:%M{':%S' if local.second else ''} %Z")


def utc_text(time_ms: int) -> str:
    """A record can claim any time, and a calendar has only so many."""
    return f"{_seen(min(max(time_ms // 1000, 0), _LAST_SECOND), UTC):%Y-%m-%d %H:%M:%S} UTC"


def seconds_text(seconds: int) -> str:
    parts = []
    for unit, length in _UNITS.items():
        count, seconds = divmod(seconds, length)
        parts.append(f"{count}{unit}" if count else "")
    return "".join(parts) or "0"


def _parsed(text: str, forms: tuple[str, ...], what: str) -> datetime:
    for form in forms:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    raise BrewhouseError(f'There is no such {what} as "{text}".')


def _zone(name: str, wall: datetime) -> tzinfo:
    if name.upper() in ("Z", "UTC", "GMT"):
        return UTC
    if offset := _OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    # Short names such as IST each stand for several zones, so only the reader's own is known.
    for local in (wall.replace(fold=fold).astimezone() for fold in (0, 1)):
        if local.tzinfo and local.tzname() == name.upper() and local.replace(tzinfo=None) == wall:
            return local.tzinfo
    for known in available_timezones() if "/" in name else ():
        if known.lower() == name.lower():
            return ZoneInfo(known)
    raise BrewhouseError(
        f'"{name}" names no one zone. Give a place such as Europe/Berlin, or an offset as +01:00.'
    )


def _seen(seconds: int, zone: tzinfo | None) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).astimezone(zone)
