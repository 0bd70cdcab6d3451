"""`brewhouse ruleset`, from its command line."""

import sys
from pathlib import Path

import pytest

from brewhouse.rules import builtin_rulesets, load_ruleset
from brewhouse_cli.backups.saved_settings import SavedSettings, read_rulesets
from brewhouse_cli.main import main

STANDARD = builtin_rulesets()["standard"]
HOUSE = 'format = 1\nname = "house"\nextends = "standard"\n'


@pytest.fixture
def ruleset(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["brewhouse", "ruleset", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


def test_list_gives_the_descriptions(ruleset):
    assert STANDARD.description in ruleset("list")[1]


def test_check_gives_a_line_for_each_fault_of_each_file(ruleset):
    Path("bad.toml").write_text(HOUSE + 'numbers.rounds = 0\n"\\u001b[2J" = 1')
    Path("typo.toml").write_text(HOUSE.replace("extends", "extend"))
    status, output, errors = ruleset("check", "bad.toml", "standard", "typo.toml")
    assert (status, STANDARD.hash.hex()[:12] in output) == (1, True)
    assert errors.splitlines() == [
        "bad.toml: Field `numbers.rounds`: expected a whole number >= 1.",
        r"bad.toml: Unknown field `\x1b[2J`.",
        "typo.toml: Unknown field `extend`. Did you mean `extends`?",
    ]


def test_show_has_every_card_and_their_names_stay_text(ruleset):
    Path("a.toml").write_text(HOUSE + 'change.potions."Fickle Fog".name = "[/bold] Fog"')
    output, house = ruleset("show", "a.toml")[1], load_ruleset("a.toml")
    for cards in (house.forests, house.potions, house.creatures):
        assert all(card.name in output for card in cards.values())
    Path("b.toml").write_text(ruleset("show", "a.toml", "--toml")[1])
    assert ruleset("diff", "a.toml", "b.toml")[1] == "They are the same.\n"


def test_diff_names_just_what_differs(ruleset):
    edits = """description = "Brewhouse's default way to play Brew."
        numbers.water_bonus = 9
        remove = { creatures = ["Gale Kestrel"], village.night = [1] }
        change.potions."Fickle Fog".power = "haste"
        repeat.potions."Cuckoo's Cup" = 3"""
    Path("a.toml").write_text(HOUSE.replace('"standard"', '"standard@1"') + edits)
    assert ruleset("diff", "standard@1", "a.toml")[1].splitlines() == [
        'name: "standard" -> "house"',
        "numbers.water_bonus: 2 -> 9",
        'Night space 1 removed: { takes = "any", gives = {}, clears_elements = false, '
        'choices = ["gather"] }',
        'Potion "Cuckoo\'s Cup", copies: 1 -> 3',
        'Potion "Fickle Fog", power: "change" -> "haste"',
        'Creature "Gale Kestrel" removed: { season = "summer", power = { kind = "gust" } }',
    ]


def test_a_file_that_extends_another_is_restored_with_its_hash(tmp_path):
    base, top, said = tmp_path / "base.toml", tmp_path / "top.toml", []
    base.write_text(HOUSE + "numbers.water_bonus = 9")
    top.write_text(HOUSE.replace("standard", "base.toml"))
    variables, before = {"BREWHOUSE_RULESET_FILES": str(top)}, load_ruleset(top)
    saved = SavedSettings("", read_rulesets(variables, said.append))
    base.unlink()
    saved.write(tmp_path / "settings.env")
    assert (load_ruleset(tmp_path / "rulesets/1/top.toml"), said) == (before, [])
    assert read_rulesets(variables, said.append) == {str(top): top.read_bytes()}
    assert "without the file that it extends" in said[0]
