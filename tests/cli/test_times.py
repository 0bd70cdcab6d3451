import time
from datetime import datetime

import pytest

from brewhouse.errors import BrewhouseError
from brewhouse_cli.times import read_seconds, read_time_ms, seconds_text, time_text


@pytest.fixture
def in_berlin():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Europe/Berlin")
        time.tzset()
        yield
    time.tzset()


pytestmark = pytest.mark.usefixtures("in_berlin")


def utc(text):
    return int(datetime.fromisoformat(f"{text}Z").timestamp()) * 1000


@pytest.mark.parametrize(
    "typed",
    [
        "2027-01-08 19:30",
        " 2027/1/8  19:30:00 ",
        "8 Jan 2027, 7:30 pm",
        "January 8, 2027 7:30PM",
        "2027-01-08T18:30:00.000Z",
        "2027-01-08 18:30 utc",
        "2027-01-08 19:30 CET",
        "2027-01-08T19:30+01:00",
        "2027-01-08 15:00 -0330",
        "2027-01-08 20:30 UTC+2",
        "2027-01-08 1:30pm america/new_york",
        "2027-01-09 00:00 Asia/Kolkata",
    ],
)
def test_one_moment_however_it_is_written(typed):
    assert read_time_ms(typed) == utc("2027-01-08 18:30")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("03/04/2027 19:30", "day first and some the month"),
        ("3.4.27", "day first and some the month"),
        ("2027-03-28 02:30", "clocks skip it"),
        ("2027-03-14 02:30 America/New_York", "clocks skip it"),
        ("2027-10-31 02:30", r"comes twice.* \+0200 or \+0100"),
        ("2027-11-07 01:30 America/New_York", "comes twice.* -0400 or -0500"),
        ("2027-01-08", "needs a time of day"),
        ("2027-02-30 19:30", "no such day"),
        ("2027-01-08 25:00", "no such time"),
        ("2027-01-08 19:30pm", "no such time"),
        ("2027-01-08 19:30 IST", "no one zone"),
        ("2027-07-08 19:30 CET", "no one zone"),
        ("2027-01-08 19:30 Europe/Nowhere", "no one zone"),
        ("0001-01-01 00:00", "year from 1971"),
        ("tonight", "not a time"),
    ],
)
def test_a_time_that_is_unclear_is_refused_with_its_cause(typed, cause):
    with pytest.raises(BrewhouseError, match=cause):
        read_time_ms(typed)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("2027-01-08", "2027-01-07 23:00"),
        ("2027-01-08 UTC", "2027-01-08 00:00"),
        # Its clocks skip midnight on that day.
        ("2027-03-14 America/Havana", "2027-03-14 05:00"),
    ],
)
def test_a_day_alone_can_stand_for_its_first_moment(typed, expected):
    assert read_time_ms(typed, or_day=True) == utc(expected)


@pytest.mark.parametrize(
    ("moment", "shown"),
    [
        ("2027-10-31 00:30", "2027-10-31 02:30 CEST"),
        ("2027-10-31 01:30:05", "2027-10-31 02:30:05 CET"),
    ],
)
def test_a_time_is_shown_in_the_readers_zone_and_can_be_typed_back(moment, shown):
    assert (time_text(utc(moment)), read_time_ms(shown)) == (shown, utc(moment))


@pytest.mark.parametrize(
    ("typed", "seconds", "shown"),
    [
        ("50m", 3000, "50m"),
        ("3 Days", 259_200, "3d"),
        ("1h 30min", 5400, "1h30m"),
        ("2w90s", 1_209_690, "14d1m30s"),
        ("none", 0, "0"),
    ],
)
def test_durations(typed, seconds, shown):
    assert (read_seconds(typed), seconds_text(seconds)) == (seconds, shown)


@pytest.mark.parametrize("typed", ["50", "1.5h", "-5m", "1h30", "3 months", "", "9999999999d"])
def test_a_duration_that_is_unclear_or_endless_is_refused(typed):
    with pytest.raises(BrewhouseError, match=r"not a duration|100 years"):
        read_seconds(typed)
