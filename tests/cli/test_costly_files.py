"""Small files that would take minutes or gigabytes are refused before the work is done."""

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
