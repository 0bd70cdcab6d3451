import pytest

from brewhouse_server.typed_codes import new_code, read_code


def test_a_new_code_reads_as_itself():
    assert all(read_code(code, 6) == code for code in (new_code(6) for _ in range(200)))


@pytest.mark.parametrize(
    "typed",
    [
        "k0158v",
        " K01 58V\n",
        "KOl-SBU",
        "koi\N{NO-BREAK SPACE}sbu\N{ZERO WIDTH SPACE}",
        "\N{FULLWIDTH LATIN CAPITAL LETTER K}\N{FULLWIDTH DIGIT ZERO}158V",
        "\N{CYRILLIC SMALL LETTER KA}\N{GREEK CAPITAL LETTER OMICRON}158V",
    ],
)
def test_case_spaces_and_look_alikes_do_not_matter(typed):
    assert read_code(typed, 6) == "K0158V"


@pytest.mark.parametrize("typed", ["", "K0158", "K0158VV", "K0158\N{HIRAGANA LETTER A}", "{mm}:*"])
def test_other_text_is_no_code(typed):
    assert read_code(typed, 6) is None
