"""Ruleset files, and the content that records carry."""

import copy
import hashlib
import json
import random
import re
from importlib.resources import files
from pathlib import Path

import pytest

from brewhouse.rules import RulesetError, builtin_rulesets, load_ruleset, ruleset_from_content
from brewhouse.text import action_label
from brewhouse.wire import encode_board, encode_ruleset
from tests.rules.games import play
from tests.rules.position import content_of, with_plain_cards

STANDARD = builtin_rulesets()["standard"]
TOML = (files("brewhouse.rules") / "rulesets" / "standard.toml").read_text("utf-8")
HOUSE = 'format = 1\nname = "house"\nextends = "standard"\n'


@pytest.fixture
def load(tmp_path):
    def load(data):
        path = tmp_path / "house.toml"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return load_ruleset(path)

    return load


def document():
    return json.loads(with_plain_cards("standard").content)


def changed(path, value):
    tree = node = document()
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    for step in steps:
        node = node[step]
    if value is None:
        del node[last]
    else:
        node[last] = value
    return content_of(tree)


@pytest.mark.parametrize("ruleset", builtin_rulesets().values(), ids=str)
def test_content_gives_the_same_ruleset_and_has_its_hash(ruleset):
    assert ruleset.hash == hashlib.sha256(ruleset.content).digest()
    assert json.loads(ruleset.content)["format"] == 1
    assert ruleset_from_content(ruleset.content).forests == ruleset.forests


@pytest.mark.parametrize(
    "data",
    [
        TOML.encode("utf-8-sig"),
        TOML.encode("utf-16"),
        TOML.replace("\n", "\r\n").encode("utf-8-sig"),
        TOML.replace("\n", "\r"),
        "# A comment\n\n" + TOML.replace(" = ", "=").rstrip(),
    ],
    ids=["BOM", "UTF-16", "BOM and CRLF", "CR", "layout"],
)
def test_how_a_file_is_saved_does_not_change_its_hash(load, data):
    assert load(data).hash == STANDARD.hash


def test_a_file_that_extends_another_gives_only_what_differs(load):
    house = load(HOUSE + "[numbers]\ncreature_limit = 2\n")
    assert (house.name, house.numbers.creature_limit) == ("house", 2)
    assert (house.numbers.rounds, house.potions) == (4, STANDARD.potions)
    assert b"extends" not in house.content


def test_a_card_name_in_any_script_is_kept(load):
    potion = '{ name = "Thé d\'été 茶", cost = { herb = 1 }, points = 1, power = "move" }'
    assert load(f"{HOUSE}potions = [{potion}]").potions[1].name == "Thé d'été 茶"


def test_the_examples_in_the_manual_load_and_play(load):
    manual = (Path(__file__).parents[2] / "docs" / "rulesets.md").read_text("utf-8")
    examples = re.findall(r"```toml\n(format = .*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        assert play(load(example), 3, True, seed=0).states[-1].over


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (
            "potions.0.points",
            -1,
            'Potion 1 ("cheap"), field `points`: expected a whole number >= 0',
        ),
        ("potions.0.points", "3", "field `points`: expected a whole number, got text."),
        ("potions.0.points", True, "field `points`: expected a whole number, got true or false"),
        ("potions.0.points", None, 'Potion 1 ("cheap"): missing field `points`.'),
        ("potions.0.cost.herbs", 1, 'Potion 1 ("cheap"), field `cost`: unknown field `herbs`.'),
        ("potions.0.cost", {"berry": 1}, "field `cost`: expected 1 to 8 basic ingredients."),
        ("potions.0.cost", {"herb": 9}, "field `cost`: expected 1 to 8 basic ingredients."),
        ("potions.0.power", "fly", "field `power`: unknown value 'fly'; expected one of banish, "),
        ("potions.0.name", "a\x1b[2J", r'Potion 1 ("a\x1b[2J"), field `name`: can'),
        ("potions.1", 7, "Potion 2: expected a table, got a whole number."),
        ("forests.2.spaces.1.1", "berry", 'Forest 3 ("Forest 3"), field `spaces[2][2]`: unknown'),
        ("forests.0.seasons", ["autumn"], "expected one of spring, summer, fall, winter."),
        ("forests.0.seasons", ["fall", "fall"], "field `seasons`: names a season twice."),
        ("forests.0.min_players", 3, "2 players need 12 Forests, but `min_players` gives them 11"),
        ("creatures.4.power.kind", "x", "field `power.kind`: unknown value 'x'; expected one of"),
        ("creatures.4.power.season", None, 'Creature 5 ("a"), field `power`: missing field `sea'),
        ("village.day", [{"takes": "leaf"}], 'Field `village.day`: needs a space that takes "any"'),
        ("village.night.0.choices", ["haste"], "Field `village.night[1].choices[1]`: unknown"),
        ("numbers.forage_dice", 10**9, "Field `numbers.forage_dice`: expected a whole number <= 6"),
        ("numbers.lone_creature_points", 4, "can't be less than `lone_creature_points`."),
        ("name", "My Rules", "Field `name`: expected up to 40 lower-case letters"),
        ("description", "a\nb", "Field `description`: can't hold control characters."),
        ("format", 2, "Field `format`: this release of Brewhouse reads only format 1."),
        ("format", "1", "Field `format`: expected a whole number, got text."),
    ],
)
def test_a_fault_is_named_with_its_card_and_field(path, value, message):
    with pytest.raises(RulesetError, match=re.escape(message)):
        ruleset_from_content(changed(path, value))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "Missing field `format`"),
        ("name = \n", r"not valid TOML: .*line 1"),
        ("a = " + "[" * 5000, "not valid TOML"),
        (b'format = 1\nname = "caf\xe9"', "Line 2 is not UTF-8 text"),
        ("#" * 300_000, "larger than 256 KB"),
        (HOUSE.replace("standard", "../other"), "expected standard or tabletop"),
        (HOUSE + "numbers = 3", "`numbers`: expected a table"),
        (HOUSE + "[numbers]\nrounds = 3", "2 players need 9 Forests"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_its_fault(load, data, message):
    with pytest.raises(RulesetError, match=rf"house\.toml: .*{message}"):
        load(data)


def test_a_path_that_is_no_file_is_refused(tmp_path):
    with pytest.raises(RulesetError, match="No such file"):
        load_ruleset(tmp_path / "absent.toml")
    with pytest.raises(RulesetError, match="Is a directory"):
        load_ruleset(tmp_path)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\xfe\x00",
        b"null",
        b"[]",
        b"NaN",
        b"[" * 100_000,
        b"9" * 100_000,
        b'"\\ud800"',
        b" " * 300_000,
        STANDARD.content + b"\n",
        b'{"name":"x",' + STANDARD.content[1:],
        content_of({"x - at `$.forests[99]": 1}),
        content_of({"x - at `$.potions[" + "9" * 5000 + "]": 1}),
    ],
    ids=lambda content: repr(content[:12]),
)
def test_hostile_content_is_refused_in_a_short_sentence(content):
    with pytest.raises(RulesetError) as refused:
        ruleset_from_content(content)
    assert len(str(refused.value)) < 400


def slots(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


def test_any_ruleset_that_loads_can_be_played_and_shown():
    chance, played = random.Random(0), 0
    oddities = [0, 1, 2, 8, 99, 100, -1, 1.5, True, None, "", "any", "haste", "{x}", [], {}]
    for seed in range(150):
        tree = document()
        section = tree[chance.choice(["numbers", "village", "forests", "potions", "creatures"])]
        node, key = chance.choice(list(slots(section)))
        node[key] = copy.copy(chance.choice(oddities))
        try:
            ruleset = ruleset_from_content(content_of(tree))
        except RulesetError:
            continue
        played += 1
        assert encode_ruleset(ruleset).hash == ruleset.hash
        for step in play(ruleset, 2 + seed % 3, True, seed).steps[::10]:
            assert action_label(step.before, step.action).text
            assert encode_board(step.after).turn.round
    assert played >= 10


def test_a_ruleset_with_the_least_of_everything_can_be_played(load):
    numbers = "forage_dice = 1\nelement_dice = 0\nscorch_tokens = 0\nstarting_berries = 0"
    bare = load(f"{HOUSE}potions = []\ncreatures = []\n[numbers]\n{numbers}")
    assert play(bare, 4, True, seed=0).states[-1].over
