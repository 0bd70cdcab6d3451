"""`brewhouse simulate`, from its command line."""

import json
import re
import signal
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from brewhouse_cli.main import main
from brewhouse_cli.simulation.tally import Tally


@pytest.fixture
def simulate(monkeypatch, capsys, tmp_path):
    """Runs the command in an empty folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["brewhouse", "simulate", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    yield run
    sys.modules.pop("mine", None)


@pytest.fixture
def figures(simulate):
    def run(*arguments):
        status, output, errors = simulate(*arguments, "--json")
        assert status == 0, errors
        return json.loads(output)

    return run


def write_bot(source):
    Path("mine.py").write_text(dedent(source))


def test_by_default_it_covers_every_mix(figures):
    report = figures("--games", 12)
    assert (report["games"], report["player_counts"]) == (12, [2, 3, 4])
    assert [ruleset["name"] for ruleset in report["rulesets"]] == ["standard", "tabletop"]
    for ruleset in report["rulesets"]:
        assert len(ruleset["wins_by_character"]) == 4
        wins = sum(place["wins"]["wins"] for place in ruleset["wins_by_turn_order"])
        assert (ruleset["games"], wins) == (6, pytest.approx(6))
        used = {group for group, powers in ruleset["powers"].items() if any(powers.values())}
        assert used == {"dice", "village", "potions", "creatures", "characters"}


def test_rulesets_are_never_pooled_even_under_one_name(figures, simulate):
    Path("a.toml").write_text('format=1\nname="standard"\nextends="standard"\npotions=[]')
    options = ("--games", 4, "--players", 2, "--ruleset", "standard")
    both, alone = figures(*options, "--ruleset", "a.toml"), figures(*options)
    assert not both.keys() & {"bots", "wins_by_turn_order", "mean_points", "forests_claimed"}
    assert [r["mean_points"]["potions"] > 0 for r in both["rulesets"]] == [True, False]
    assert alone["bots"] == alone["rulesets"][0]["bots"]
    headings = " +".join(f"standard {ruleset['hash'][:8]}" for ruleset in both["rulesets"])
    assert re.search(f"VP a seat +{headings}", simulate(*options, "--ruleset", "a.toml")[1])


def test_a_card_has_one_chance_a_turn(figures):
    write_bot("""
        from brewhouse.rules.actions import Brew
        class Keen:
            def choose(self, state, actions):
                return min(actions, key=lambda action: not isinstance(action, Brew))
        class Never:
            def choose(self, state, actions):
                return max(actions, key=lambda action: not isinstance(action, Brew))
    """)
    potion = '{ name = "Soup", cost = { herb = 1 }, points = 1, power = "move" }'
    Path("a.toml").write_text(f'format=1\nname="a"\nextends="standard"\npotions=[{potion}]')
    keen, never = (
        figures("--games", 2, "--ruleset", "a.toml", "--bot", bot)["rulesets"][0]["cards"][0]
        for bot in ("mine:Keen", "mine:Never")
    )
    assert (keen["offered"]["count"], keen["taken"]["rate"], keen["wins"]["games"]) == (2, 1, 2)
    assert (never["taken"]["count"], never["wins"]) == (0, None)
    assert 0 < never["taken"]["of"] <= 2 * 48


@pytest.mark.slow
def test_random_play_uses_every_power_and_village_action(figures):
    assert [ruleset["unused"] for ruleset in figures("--games", 1200)["rulesets"]] == [[], []]


def test_it_owns_up_to_what_was_never_used(simulate):
    assert "Never used, of " in simulate("--games", 1)[1]


def test_the_seed_decides_the_output(simulate):
    outputs = [simulate("--games", 3, "--seed", seed)[1].split("\n", 1)[1] for seed in (4, 4, 5)]
    assert outputs[0] == outputs[1] != outputs[2]


def test_a_match_shows_win_rates_with_intervals(simulate):
    status, output, errors = simulate("--games", 4, "--bot", "heuristic", "--bot", "random")
    assert status == 0
    assert re.search(r"heuristic( +100\.0% \(34\.2-100\.0\)){2} +50%", output)
    assert "actions a second" in errors


def test_the_search_bot_takes_its_budget_from_the_options(figures):
    options = ("--games", 1, "--bot", "search", "--bot", "random")
    no_time, no_playouts = (
        figures(*options, "--think-seconds", 0),
        figures(*options, "--playouts", 0),
    )
    assert no_time["bots"] == no_playouts["bots"]


def test_the_expert_is_limited_by_steps_alone(figures, monkeypatch):
    limits = set()

    def choose(bot, _state, actions):
        limits.add((bot.steps, bot.think_seconds))
        return actions[0]

    monkeypatch.setattr("brewhouse.bots.expert.ExpertBot.choose", choose)
    figures("--games", 1, "--bot", "expert", "--steps", 3)
    assert limits == {(3, float("inf"))}


@pytest.mark.parametrize("name", ["mine:Greedy", "mine.py:Greedy"])
def test_the_bot_in_the_docs_plays(figures, name):
    page = (Path(__file__).parents[3] / "docs" / "bots.md").read_text()
    write_bot(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    report = figures("--games", 1, "--bot", name, "--bot", "random")
    assert [bot["name"] for bot in report["bots"]] == [name, "random"]


def test_a_bot_sees_only_its_seat_and_can_disturb_neither_the_game_nor_the_output(figures):
    write_bot("""
        print("loading")
        seen = set()
        class Vandal:
            def choose(self, state, actions):
                print("thinking")
                seen.update(state.seats[1 - state.to_act].hand)
                state.seats[state.to_act].tokens = 10_000
                return actions[0]
    """)
    report = figures("--games", 2, "--bot", "mine:Vandal", "--bot", "heuristic")
    assert report["bots"][0]["mean_score"] < 1000
    assert sys.modules["mine"].seen == {0}


def test_ctrl_c_sums_up_the_games_so_far(simulate):
    write_bot("""
        from brewhouse.bots import RandomBot
        seeds = set()
        def tiring(seed):
            seeds.add(seed)
            if len(seeds) == 3:
                raise KeyboardInterrupt
            return RandomBot(seed)
    """)
    status, output, errors = simulate("--bot", "mine:tiring", "--bot", "random", "--json")
    assert (status, json.loads(output)["games"]) == (130, 2)
    assert "Stopped after 2 of 600 games." in errors


def test_ctrl_c_never_leaves_a_game_half_counted(simulate, monkeypatch):
    add = Tally.add

    def interrupted(tally, game):
        signal.raise_signal(signal.SIGINT)
        add(tally, game)

    monkeypatch.setattr(Tally, "add", interrupted)
    # A test run that was started in the background ignores the signal.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        status, output, _ = simulate("--json")
    finally:
        signal.signal(signal.SIGINT, usual)
    assert (status, json.loads(output)["games"]) == (130, 1)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("", "mine has no class or function named Bot"),
        ("class Bot(", "SyntaxError"),
        ("import sys\nsys.exit(0)", "mine.py, line 2"),
        ("class Bot: ...", "has no method choose"),
        ("class Bot:\n def __init__(self, depth): ...", "Can't build the bot mine:Bot"),
        ("class Bot:\n def choose(self, *_): return 1 / 0", "game 1: ZeroDivisionError"),
        ("class Bot:\n def choose(self, *_): return 0", "chose 0, which is not one"),
        ("class Bot:\n def choose(self, *_): raise OSError('a\\n\\x1b[2J')", r"a\n\x1b[2J"),
    ],
)
def test_a_broken_bot_gets_one_line(simulate, source, complaint):
    write_bot(source)
    status, output, errors = simulate("--bot", "mine:Bot")
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert complaint in errors


def test_a_file_that_another_module_shadows_is_refused(simulate):
    Path("json.py").write_text("class JSONDecoder: ...")
    assert "Rename the file" in simulate("--bot", "json.py:JSONDecoder")[2]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--bot wizard", "Choose from random, heuristic, search"),
        ("--bot absent:Bot", "No module named 'absent'"),
        ("--bot absent.py:Bot", "there is no file absent.py"),
        ("--bot random " * 5, "5 bots don't fit in a game of 4"),
        ("--bot random " * 3 + "--players 2", "3 bots don't fit in a game of 2"),
        ("--ruleset classic", "standard and tabletop"),
        ("--ruleset .", "Can't use the ruleset"),
        ("--players 5", "Invalid value"),
        ("--games 0", "Invalid value"),
        ("--think-seconds -1", "Invalid value"),
    ],
)
def test_bad_options_are_explained(simulate, arguments, complaint):
    status, output, errors = simulate(*arguments.split())
    assert status != 0
    assert output == ""
    assert complaint in errors


def test_a_ruleset_file_plays_and_its_card_names_stay_text(simulate):
    Path("mine.toml").write_text(
        'format = 1\nname = "mine"\nextends = "standard"\ncreatures = [\n'
        '{ name = "[/bold] Imp", season = "spring", power = { kind = "embers", berries = 1 } }]\n'
        "[numbers]\nscorch_tokens = 0\n"
    )
    status, output, errors = simulate("--games", 2, "--ruleset", "mine.toml", "--characters", "off")
    assert status == 0, errors
    assert "[/bold] Imp" in output
