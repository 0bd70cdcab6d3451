import pytest

from brewhouse.names import BadNameError, checked_name


@pytest.mark.parametrize(
    "name",
    [
        "Zoë O'Brien",
        "Zoe\u0308",
        "李明",
        "نیم\u200cفصل",
        "שרה\u200f",
        "क्\u200dष",
        "👩🏽\u200d🍳",
        "❤\ufe0f",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "\U0001faff",
        "<b>007</b>",
        "x" * 64,
    ],
)
def test_a_name_in_any_script_is_kept_as_typed(name):
    assert checked_name(f" {name}\u3000") == name


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("Ada\n", r"control character \(U\+000A\)"),
        ("A\x1b[2J", "control character"),
        ("A\x85da", "control character"),
        ("A\u2028da", "control character"),
        ("A\ud800", "control character"),
        ("A\u202eda", r"direction override \(U\+202E\)"),
        ("A\u2066da", "direction override"),
        ("", "visible"),
        (" \u200b\u200d\u3164\ufe0f", "visible"),
        ("x" * 65, "at most 64"),
    ],
)
def test_a_name_that_cannot_be_shown_is_refused_with_a_reason(name, why):
    with pytest.raises(BadNameError, match=why):
        checked_name(name)
