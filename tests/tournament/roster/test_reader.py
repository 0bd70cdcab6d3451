import datetime
import io

import openpyxl
import pytest

from brewhouse.tournament.roster.reader import read_roster
from brewhouse.tournament.roster.sheet import RosterError

PLAYERS = [("Zoë Müller", 1500.5), ("007", None), ("NA", 1200)]
PLAIN = "Name,Rating\nZoë Müller,1500.5\n007,\nNA,1200\n"


def read(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return [(player.name, player.rating) for player in read_roster(data, **options).players]


def names(data, **options):
    return [name for name, _ in read(data, **options)]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", "|"),
        PLAIN.replace(",", " , "),
        PLAIN.replace(",", ";").replace(".", ","),
        PLAIN.replace("1500.5", '"1,500.5"').replace("1200", '"1,200"'),
        PLAIN.replace("007,", "007,unrated"),
        PLAIN.replace("Name,Rating", "PLAYER NAME *,rating (optional)"),
        f"```csv\n{PLAIN}```\n",
        PLAIN.replace("1200", "\uff11\uff12\uff10\uff10"),
        "sep=:\n" + PLAIN.replace(",", ":"),
        "Spring Open; hall B\nName:,Spring Open,\n\n" + PLAIN.replace("\n", "\n,\n\n"),
        PLAIN.replace("007", "Name,Rating\n007"),
        "Players; hall B; Saturday\n" + PLAIN,
        PLAIN.replace("007,", '"007" ,'),
        PLAIN.replace("Name,Rating", "1. Please enter your name,2. What is your rating?"),
        '#;Team name;NAME;Elo;Note\n1;x;Zoë Müller;1.500,5;\n2;y;007;;"a\nb"\n3;z;NA;1200\n4;;;\n',
    ],
)
def test_the_ways_that_a_spreadsheet_saves_one_roster(text):
    assert read(text) == PLAYERS


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac_roman"]
)
def test_the_usual_encodings(encoding):
    assert read(PLAIN.encode(encoding)) == PLAYERS


@pytest.mark.parametrize(
    ("encoding", "typed"),
    [
        ("cp1252", ["José", "Søren", "O\u2019Neil", "François"]),
        ("cp1252", ["Zoë"]),
        ("cp1250", ["Łukasz Wałęsa", "Jiří Dvořák"]),
        ("cp1251", ["Иван Петров", "Мария Смирнова", "Алексей Кузнецов"]),
        ("cp1250", ["Kučera"]),
        ("cp1250", ["Jan Kučera", "Eva Černá"]),
        ("cp1254", ["Ayşe Y\u0131lmaz", "Çağlar Öztürk"]),
        ("utf-8", ["Ann", "A+AGE-", "~{ab~}"]),
        ("cp1251", ["Иван", "Ann"]),
        ("cp1253", ["Γιώργος Παπάς", "Μαρία"]),
        ("gb18030", ["王伟", "李娜", "张敏"]),
        ("cp949", ["김민준", "이서연"]),
        ("cp932", ["山田 たろう", "鈴木 さくら", "佐藤 ケン"]),
    ],
)
def test_a_code_page_is_guessed_and_the_guess_is_reported(encoding, typed):
    roster = read_roster("\n".join(["Name", *typed]).encode(encoding))
    assert [player.name for player in roster.players] == typed
    assert roster.encoding == encoding


def test_a_given_encoding_is_used_and_named():
    data = "Name\nKučera".encode("cp1250")
    roster = read_roster(data, encoding="Windows-1252")
    assert (roster.players[0].name, roster.encoding) == ("Kuèera", "cp1252")
    for unknown in ("klingon", "zlib", "punycode", "a\0"):
        with pytest.raises(RosterError, match="no encoding called"):
            read_roster(data, encoding=unknown)


@pytest.mark.slow
def test_a_full_field_from_a_wide_form_is_within_the_limits():
    rows = [[f"Player {row}", *(f"{row} {n}" for n in range(14))] for row in range(2000)]
    assert len(read(workbook(S=[["Name"], *rows]))) == 2000
    assert read(PLAIN + ",\n" * 1_000_000) == PLAYERS


def test_names_stay_as_typed():
    typed = ["007", "1e5", "1,5", "null", "N/A", "TRUE", "=1+1", "Lee, Ann", "Ann  Lee", 'A "B" C']
    assert names("\n".join(["Players", "Name", *typed])) == typed


@pytest.mark.parametrize(
    "text",
    [
        "Last name,First name\nLee,Ann\n",
        "Name (First),Name (Last)\nAnn,Lee\n",
        "Name - First Name,Name - Last Name\nAnn,Lee\n",
        "Name,Surname\nAnn,Lee\n",
        "Name,Surname\nAnn Lee,Lee\n",
        "Name,First name,Last name\nAnn Lee,A,L\n",
        "Name;Vorname\nLee;Ann\n",
        "Nom;Prénom\nLee;Ann\n",
    ],
)
def test_first_and_last_names_are_joined(text):
    assert names(text) == ["Ann Lee"]


@pytest.mark.parametrize(
    "text",
    [
        "ID,Email,Name,Your full name\n1,anonymous,,Ann Lee\n",
        "ID,Email,Name,Name2\n1,anonymous,,Ann Lee\n",
        "Timestamp,Name of player\n9:00,Ann Lee\n",
        "Timestamp,First and last name\n9:00,Ann Lee\n",
        "Timestamp,First name\n9:00,Ann Lee\n",
    ],
)
def test_a_sign_up_forms_question_heads_the_names(text):
    assert names(text) == ["Ann Lee"]


@pytest.mark.parametrize(
    "top",
    [
        "Players, Spring Open\nName",
        "Participants,24\nName",
        "Name,Spring Open\nDate,1 May\n\nName,Email",
        "Name:,Spring Open\n\nPlayer,Email",
        "Player names\nPlayer,Favourite colour",
    ],
)
def test_a_title_that_reads_like_a_heading_is_no_header(top):
    assert names(f"{top}\nAnn\nBo\n") == ["Ann", "Bo"]


def test_a_player_who_reads_like_a_heading_is_no_header():
    assert names("Name,Coming\nName 1,club\nPlayer,No\n") == ["Name 1", "Player"]


def test_a_workbooks_escapes_are_no_part_of_a_name():
    assert names(workbook(S=[["Name"], ["Ann_x000D_"]])) == ["Ann"]


def test_any_column_can_be_named():
    assert names("Who?,Name\nAnn,x\n", name_column="who?") == ["Ann"]


def test_a_workbook_is_read_from_the_sheet_that_lists_names():
    rows = [
        ["Spring Open"],
        [],
        [None, "name", "Rating"],
        *([None, *p] for p in PLAYERS),
        [None, 42],
    ]
    assert read(workbook(Notes=[["Bring dice"]], Roster=rows)) == [*PLAYERS, ("42", None)]


def test_a_sheet_can_be_chosen():
    book = workbook(A=[["Name"], ["Ann"]], B=[["Name"], ["Bo"]])
    assert names(book, sheet="B") == ["Bo"]
    with pytest.raises(RosterError, match="Several sheets list names: A, B"):
        read(book)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("Title\n\nName\nAnn Lee\n\nann  LEE\n", 'Row 6: "ann  LEE" is already in row 4'),
        ("sep=;\nName;Rating\nAnn;1.500\n", 'Row 3: the rating "1.500" could be 1500 or 1.5'),
        ("Name\nAnn\nAnn\u200b\n", "Row 3: .* is already in row 2"),
        ("Name\nAnn\n\u0410nn\n", 'Row 3: .* row 2, as "Ann", which looks the same'),
        ("Name\nZoë\n".encode() + "José\n".encode("cp1252"), "Row 3 is not UTF-8"),
        ("Name,Rating\nAnn,good\n", 'Row 2: the rating "good" is not a number'),
        ("Name,Rating\nAnn,1\nBo,2\nTotal,3\n", 'Row 4: "Total" looks like a sum'),
        ("Name,Rating\nAnn Marie\0,1\n", "Row 2: A name can't hold a control character"),
        ("Name,Rating\nAnn,1\n,1200\n", "Row 3 has no name"),
        ("Name,Email\nLee, Ann,a@example.org\n", "Row 2 has more cells"),
        ('Name,Rating\nBo,1\n"Ann,1\nCy,2\n', "Row 3 has a quotation mark"),
        ("Name,name\nAnn,Bo\n", "Row 1: the names could be in either"),
        ("Name\nAnn\x1b[2J\n", "Row 2: A name can't hold a control character"),
        ("Ann\nBo\n", 'No column is headed "Name"'),
        ("", 'No column is headed "Name"'),
        ("Name\n", "no players"),
        (b"PK\x03\x04 cut short", "not a sound xlsx"),
        (b"\xd0\xcf\x11\xe0", "Save it as xlsx or CSV"),
        (workbook(S=[["Name"], [datetime.date(2020, 5, 1)]]), "Row 2: the name is a date"),
        (workbook(S=[["Name"], ["Ann"], ["=A2"]]), "Row 3: the name is a formula"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_fault_is_named_with_its_row(data, message):
    with pytest.raises(RosterError, match=message):
        read(data)
