import gzip
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brewhouse.record import NotARecordError, Verdict, read_records, verify, verify_record
from brewhouse.record.reader import MAX_RECORD_LINES
from brewhouse.record.saved_text import MAX_LINE_CHARACTERS
from tests.game.games import joined, parsed, short_game

FUZZ = settings(max_examples=150)


@pytest.fixture(scope="module")
def record():
    return short_game().record()


def outcomes(data):
    try:
        return [verify_record(each) for each in read_records(data)]
    except NotARecordError:
        return []


def reordered(text):
    return "".join(json.dumps(line, sort_keys=True) + "\n" for line in parsed(text))


WAYS_TO_SAVE = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", " \n\n\t\n")).encode(),
    "keys reordered": lambda text: reordered(text).encode(),
    "decimal points": lambda text: joined(
        json.loads(x, parse_int=float) for x in text.splitlines()
    ),
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzip of utf-16 with crlf": lambda t: gzip.compress(t.replace("\n", "\r\n").encode("utf-16")),
    **{
        encoding: lambda text, encoding=encoding: text.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_a_record_verifies_alike_however_it_was_saved(record, way):
    assert verify(WAYS_TO_SAVE[way](record.decode())) == verify(record)
    assert verify(record).sound


def test_files_joined_end_to_end_are_read_one_by_one_and_damage_stays_in_its_own(record):
    cut = b"".join(record.splitlines(keepends=True)[:-1])
    reports = outcomes(b"\xef\xbb\xbf".join([b"", record, cut, record]))
    assert [report.verdict for report in reports] == ["sound", "unreadable", "sound"]
    assert "cut short" in reports[1].problem


def test_a_record_is_given_before_the_rest_of_the_file_is_read(record):
    stream = io.BytesIO(record * 50)
    next(read_records(stream))
    assert stream.tell() < 3 * len(record) + io.DEFAULT_BUFFER_SIZE


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b" \r\n\n", "empty"),
        (b"name,score\n", "header"),
        (b'{"version": 1}\n', "header"),
        (b'{\n  "format": "brewhouse-record"\n}', "jq -c"),
        (bytes(range(256)), "header"),
        (b"\x1f\x8b but no gzip", "gzip"),
        (b"[" * 100_000, "a list"),
        (b"x" * (MAX_LINE_CHARACTERS + 1), "a line of over"),
        (gzip.compress(b"\n" * 10_000_000), "limit"),
        (b'{"format": "brewhouse-record", "formatVersion": 99}', "upgrade"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_record(data, words):
    with pytest.raises(NotARecordError, match=words):
        verify(data)


def test_a_path_that_cannot_be_read(tmp_path):
    for path in (tmp_path, tmp_path / "missing"):
        with pytest.raises(NotARecordError, match="can't be read"):
            verify(path)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (b"[" * (MAX_LINE_CHARACTERS - 1), "nested too deeply"),
        (b'{"version":' + b"9" * 5_000 + b"}", "not JSON"),
        (b'{"version":3,"version":3}', "twice"),
        (b'{"winner":"me"}', 'unknown field "winner"'),
        (b"[]", "not a JSON object"),
        (b"\xff\xfe", "not JSON"),
        (b"x" * (MAX_LINE_CHARACTERS + 1), "a line of over"),
        (b"\n" * MAX_RECORD_LINES, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_line_is_named_with_its_version(record, line, words):
    lines = record.splitlines()
    lines[3] = line
    report = verify(b"\n".join(lines))
    assert (report.verdict, report.bad_version, report.version) == (Verdict.UNREADABLE, 3, 2)
    assert words in report.problem


def test_a_cut_file_is_never_sound_or_merely_unfinished(record):
    ends = [end for end, byte in enumerate(record[:-1], 1) if byte == ord("\n")]
    for end in [40, *ends, *(end + 9 for end in ends), len(record) - 2]:
        assert verify(record[:end]).verdict is Verdict.UNREADABLE, end
    assert "gzip that has been cut" in verify(gzip.compress(record)[:-200]).problem


def test_readable_text_that_lies_is_caught(record):
    lines = parsed(record)
    lines[-1]["content"]["result"]["standings"][0]["score"] = 99
    report = verify(joined(lines))
    assert report.bad_version == len(lines) - 1
    assert "content.result.standings[0].score reads 99" in report.problem


@pytest.mark.parametrize(
    "change",
    [
        lambda lines: lines.pop(4),
        lambda lines: lines.insert(4, lines[3]),
        lambda lines: lines.insert(4, lines.pop(5)),
    ],
    ids=["dropped", "doubled", "swapped"],
)
def test_entries_out_of_place_are_caught(record, change):
    lines = parsed(record)
    change(lines)
    assert verify(joined(lines)).bad_version == 4


@FUZZ
@given(st.randoms(use_true_random=True))
def test_no_changed_byte_goes_unnoticed(record, random):
    start = random.choice([0, record.index(b"\n")])
    at = random.randrange(start, len(record) - 1)
    changed = record[:at] + bytes([record[at] ^ 1 << random.randrange(8)]) + record[at + 1 :]
    assert not any(report.sound for report in outcomes(changed))


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=4,
)


@FUZZ
@given(st.data())
def test_no_changed_value_goes_unnoticed(record, data):
    lines = holder = parsed(record)
    name = data.draw(st.sampled_from([0, 1, 3, -1]))
    while isinstance(holder[name], dict | list) and holder[name] and data.draw(st.integers(0, 5)):
        holder = holder[name]
        name = data.draw(
            st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
        )
    holder[name] = data.draw(JSON_VALUES)
    unchanged = joined(lines) == joined(parsed(record))
    assert any(report.sound for report in outcomes(joined(lines))) == unchanged


@FUZZ
@given(
    st.sampled_from([b"", b"\x1f\x8b\x08", b"\xff\xfe", b'{"format":"brewhouse-record"']),
    st.binary(),
)
def test_noise_gets_an_answer(start, noise):
    assert all(report.verdict is Verdict.UNREADABLE for report in outcomes(start + noise))
