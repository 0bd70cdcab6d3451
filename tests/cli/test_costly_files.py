"""Small files that would take minutes or gigabytes are refused before the work is done."""

import gzip
import io
import zipfile

import openpyxl
import pytest

from tests.support.capped import refusal

pytestmark = pytest.mark.slow


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as packed:
        for name, data in files.items():
            packed.writestr(name, data)
    return file.getvalue()


def workbook_with(part, before, added):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Name"])
    book.save(file)
    with zipfile.ZipFile(file) as packed:
        files = {name: packed.read(name) for name in packed.namelist()}
    assert before in files[part]
    return zipped(files | {part: files[part].replace(before, added + before)})


SHEET = "xl/worksheets/sheet1.xml"
ROSTERS = {
    "names": (lambda: b"Name\n" + b"".join(b"p%d\n" % n for n in range(100_000)), "too far down"),
    "commas": (lambda: b"Name" + b"," * 1_000_000 + b"x", "too large"),
    "styles": (
        lambda: workbook_with("xl/styles.xml", b"</cellXfs>", b"<xf/>" * 1_500_000),
        "too large",
    ),
    "wide rows": (
        lambda: workbook_with(SHEET, b"</sheetData>", b'<row><c r="XFD2"/></row>' * 40_000),
        "too large",
    ),
}


@pytest.mark.parametrize("kind", ROSTERS)
def test_a_costly_roster_is_refused(tmp_path, kind):
    make, words = ROSTERS[kind]
    (file := tmp_path / "roster").write_bytes(make())
    assert words in refusal("tournament", "roster", file)


HEADER = b'{"format":"brewhouse-record"}\n'
STREAM = "tournament.jsonl"
RECORDS = {
    "zip of newlines": (lambda: zipped({STREAM: b"\n" * (250 << 20)}), "unpacks to far more"),
    "zip of one line": (lambda: zipped({STREAM: b"[" + b"[]," * (40 << 20)}), "unpacks to far"),
    "bzip2": (lambda: zipped({STREAM: b"\n"}, zipfile.ZIP_BZIP2), "deflate"),
    "gzip in a zip": (lambda: zipped({STREAM: b"", "games/a.jsonl": gzip.compress(b"")}), "twice"),
    "gzip of headers": (lambda: gzip.compress(HEADER * 3_000_000), "damaged records"),
    "gzip of blanks": (lambda: gzip.compress((HEADER + b"\n" * 19_000) * 5000), "unpacks to far"),
}


@pytest.mark.parametrize("kind", RECORDS)
def test_a_costly_record_or_archive_is_refused(tmp_path, kind):
    make, words = RECORDS[kind]
    (file := tmp_path / "record").write_bytes(make())
    assert words in refusal("verify", file)


@pytest.mark.parametrize("option", ["--key", "--receipt"])
@pytest.mark.parametrize(("start", "words"), [(b"\n", "unpacks to far"), (b"[", "a line of over")])
def test_a_costly_file_of_keys_or_receipts_is_refused(tmp_path, option, start, words):
    (file := tmp_path / "kept").write_bytes(gzip.compress(start * (50 << 20)))
    assert words in refusal("verify", file, option, file)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a." * 50_000 + "a = 1", "Line 1 has over"),
        ("[" + '"a".' * 50_000 + "a]", "Line 1 has over"),
        ("a = " + "[" * 100_000, "not valid TOML"),
    ],
    ids=["dotted key", "dotted table", "nesting"],
)
def test_a_costly_ruleset_is_refused(tmp_path, text, words):
    (file := tmp_path / "ruleset.toml").write_text(text)
    assert words in refusal("simulate", "--ruleset", file)
