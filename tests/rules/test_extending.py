"""Ruleset files that edit single cards, and extend other files."""

from pathlib import Path

import pytest

from brewhouse.rules import Ingredients, builtin_rulesets, load_ruleset
from brewhouse.rules.errors import RulesetFileError
from brewhouse.rules.writing import as_toml
from tests.rules.games import play

STANDARD = builtin_rulesets()["standard"]
SOUP = '{ name = "Soup", cost = { herb = 1 }, points = 1, power = "move" }'


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(text="", file="house.toml", extends="standard"):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text(f'format = 1\nname = "house"\nextends = "{extends}"\n{text}', "utf-8")
    return file


def faults(file):
    with pytest.raises(RulesetFileError) as refused:
        load_ruleset(file)
    return refused.value.faults


def test_a_change_touches_only_the_fields_that_it_gives():
    house = load_ruleset(write('[change.potions."Wanderer\'s Tea"]\ncost = { shroom = 1 }'))
    tea, *rest = house.potions.values()
    assert (tea.cost, tea.points) == (Ingredients(shroom=1), STANDARD.potions[1].points)
    assert rest == list(STANDARD.potions.values())[1:]


def test_a_power_keeps_its_other_fields_unless_its_kind_changes():
    text = '[change.creatures]\n"Mother Quail".power.berries = 5\n"Clover Bee".power.kind = "gust"'
    quail, bee, *_ = load_ruleset(write(text)).creatures.values()
    assert (quail.power.berries, quail.power.season, bee.power.kind) == (5, "spring", "gust")


def test_cards_are_removed_added_and_repeated_and_the_copies_play():
    text = f"""remove.potions = ["Wanderer's Tea"]
        add.potions = [{SOUP}]
        repeat = {{ potions.Soup = 3, creatures."Rainsong Frog" = 20 }}"""
    house = load_ruleset(write(text))
    names = [card.name for card in house.potions.values()]
    assert names == [card.name for card in STANDARD.potions.values()][1:] + ["Soup"] * 3
    assert play(house, 2, True, seed=0).states[-1].over
    text = "repeat.potions.Soup = 2\nchange.potions.Soup.points = 7"
    fewer = load_ruleset(write(text, "fewer.toml", "house.toml"))
    assert [card.points for card in fewer.potions.values() if card.name == "Soup"] == [7, 7]


def test_a_name_is_found_however_its_accents_and_spaces_were_typed():
    text = 'change.potions."Fickle\u00a0Fog".name = "Th\u00e9"'
    write(text, "base.toml")
    house = load_ruleset(write('repeat.potions."The\u0301" = 2', extends="base.toml"))
    assert [card.name for card in house.potions.values()].count("Th\u00e9") == 2


def test_a_space_keeps_its_number_when_an_earlier_one_is_removed():
    text = """remove.village.day = [3]
        change.village.day.4.gives = { berry = 9 }
        add.village.day = [{ takes = "branch" }]"""
    day = load_ruleset(write(text)).day
    assert (day[2].faces, day[2].gives.berry) == (STANDARD.day[3].faces, 9)
    assert (len(day), day[-1].faces) == (len(STANDARD.day), ("branch",))


def test_every_fault_is_named_at_once_and_once():
    text = """add.potions = [{ name = "Soup", cost = { berry = 1 }, pionts = 1, power = "move" }]
        repeat.potions.Soup = 4
        remove.creatures = ["mother quale"]
        change.creatures."Clover Bee" = { season = 1, power = { berries = 0 } }
        numbers = { market_size = 9, lone_creature_points = 50 }"""
    soup = f'Potion {len(STANDARD.potions) + 1} ("Soup")'
    assert sorted(faults(write(text))) == [
        'Creature 2 ("Clover Bee"), field `power.berries`: expected a whole number >= 1.',
        'Creature 2 ("Clover Bee"), field `season`: expected text, got a whole number; '
        "expected one of spring, summer, fall, winter.",
        "Field `numbers.market_size`: expected a whole number <= 8.",
        "Field `numbers.paired_creature_points`: can't be less than `lone_creature_points`.",
        'Field `remove.creatures`: there is no Creature named "mother quale". '
        'Did you mean "Mother Quail"?',
        f"{soup}, field `cost`: expected 1 to 8 basic ingredients.",
        f"{soup}: unknown field `pionts`. Did you mean `points`?",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("change = 1", "`change`: expected a table"),
        ("[change.potion.Soup]", "Did you mean `potions`?"),
        ("[chnage.potions.Soup]", "Did you mean `change`?"),
        ("[change.numbers]", "go under [numbers]"),
        ("[[change.potions]]", "expected a table"),
        ('change.potions."Fickle Fog" = 2', 'potions."Fickle Fog"`: expected a table'),
        ("[add.potions]", "[[add.potions]]"),
        (f"add.potions = [{SOUP}, {SOUP}]", "is there already"),
        ('remove.potions = "Fickle Fog"', "expected a list"),
        ('remove.potions = ["Fickle Fog"]\nrepeat.potions."Fickle Fog" = 2', "in `remove` too"),
        ("remove.village.day = [0]", "there is no space 0; expected one of 1, 2"),
        ('repeat.potions."Fickle Fog" = 0', "from 1 to 200"),
        ('repeat.potions."Fickle Fog" = 1000000000000', "from 1 to 200"),
        ('repeat.potions."Fickle Fog" = 200', "length <= 200"),
        (f"remove.potions = {list(range(20_000))}", "can't have over 200"),
        (f"remove.potions = [0x{'f' * 5000}]", "not valid TOML"),
        ("potions = 1\nremove.potions = []", "`potions`: expected a list"),
    ],
    ids=lambda value: value[:30],
)
def test_an_edit_that_cannot_be_made_is_refused(text, words):
    (fault,) = faults(write(text))
    assert words in fault


def test_the_list_of_faults_has_an_end():
    found = faults(write("".join(f"x{n} = 1\n" for n in range(10_000))))
    assert (len(found), found[-1]) == (101, "There are more faults than these 100.")


def test_a_file_is_found_from_the_one_that_extends_it_even_in_a_config_map():
    write("numbers.water_bonus = 7", "..data/base.toml")
    write("numbers.market_size = 2", "..data/top.toml", "base.toml")
    Path("mount").mkdir()
    for name in ("base.toml", "top.toml"):
        Path("mount", name).symlink_to(f"../..data/{name}")
    numbers = load_ruleset("mount/top.toml").numbers
    assert (numbers.water_bonus, numbers.market_size) == (7, 2)


def test_a_fault_in_an_extended_file_names_that_file():
    write("numbers.rounds = 0", "base.toml")
    with pytest.raises(RulesetFileError, match=r"ruleset base\.toml: Field `numbers\.rounds`"):
        load_ruleset(write(extends="base.toml"))


def test_a_chain_of_files_has_an_end():
    for number in range(9):
        write(file=f"{number}.toml", extends=f"{number - 1}.toml" if number else "standard")
    assert load_ruleset("7.toml").potions == STANDARD.potions
    assert "at most 8 files" in faults("8.toml")[0]
    write(file="0.toml", extends="2.toml")
    assert "circle: 2.toml, 1.toml, 0.toml, 2.toml" in faults("2.toml")[0]
    assert "there is no file gone.toml" in faults(write(extends="gone.toml"))[0]


def test_a_ruleset_written_out_has_the_same_hash():
    house = load_ruleset(write("""change.potions."Fickle Fog".name = 'Thé "\\ 茶 🍵'"""))
    for ruleset in (house, *builtin_rulesets().values()):
        Path("whole.toml").write_text(as_toml(ruleset), "utf-8")
        assert load_ruleset("whole.toml") == ruleset
