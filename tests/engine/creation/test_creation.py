import asyncio
from importlib.resources import files

import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.engine_pb2 import CheckSettingsRequest
from brewhouse.record import verify
from brewhouse.v1 import game_pb2
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_HEURISTIC, BOT_LEVEL_RANDOM, GameSettings
from brewhouse_engine.creation.game_settings import complete_settings
from brewhouse_server.settings import SettingsError
from tests.support.engines import ANN, BOB, CAT, refused, signing_key


async def test_asking_twice_makes_one_game(node, other, clock):
    game_id = new_id()
    await asyncio.gather(node.create(game_id=game_id), other.create(game_id=game_id))
    (first,) = await node.entries(game_id)
    await node.join(game_id, ANN)
    await node.join(game_id, BOB)
    await node.resign(game_id, ANN)
    clock.jump(1)
    await other.create(game_id=game_id)

    assert (await other.entries(game_id))[0] == first
    assert verify(await other.export(game_id)).sound


def test_every_setting_has_a_default():
    settings = complete_settings(GameSettings(), ["standard"])

    assert (settings.ruleset, settings.rated, settings.private) == ("standard", False, False)
    assert settings.time_control.live.bank_seconds == 900


@pytest.mark.parametrize(
    "fields",
    [
        {"ruleset": "chess"},
        {"time_control": {"live": {}}},
        {"time_control": {"live": {"bank_seconds": 60, "increment_seconds": 601}}},
        {"time_control": {"correspondence": {"days_per_turn": 15}}},
        {"time_control": {"untimed": {}}},
    ],
)
def test_bad_settings_are_refused(fields):
    with refused("BAD_SETTINGS"):
        complete_settings(GameSettings(**fields), ["standard"])


async def test_a_game_needs_two_to_four_different_occupants_and_a_player(node):
    for occupants in [(ANN,), (ANN, ANN), (BOT_LEVEL_RANDOM,) * 2, (ANN, 99), (ANN, 1, 1, 1, 1)]:
        with refused("BAD_REQUEST"):
            await node.create(*occupants)
    with refused("BAD_SETTINGS"):
        await node.create(ANN, BOT_LEVEL_RANDOM, settings={"rated": True})


@pytest.mark.parametrize(
    ("control", "seconds"),
    [
        ({"live": {"bank_seconds": 60}}, 90),
        ({"correspondence": {"days_per_turn": 2}}, 2 * 86_400),
        ({"untimed": {}}, 7 * 86_400),
    ],
)
async def test_the_time_to_join_fits_the_pace_of_the_game(node, clock, control, seconds):
    settings = {"private": True, "time_control": control}
    game_id = await node.create(ANN, BOT_LEVEL_RANDOM, settings=settings)

    assert (await node.view(game_id, ANN)).clocks.deadline_time_ms == clock.now + 1000 * seconds


async def test_a_player_can_have_only_so_many_unfinished_games(start_node):
    node = await start_node(unfinished_games_per_player=2)
    games = [await node.deal(), await node.deal()]

    with refused("TOO_MANY_GAMES"):
        await node.ask(CheckSettingsRequest(player_id=ANN))
    await node.ask(CheckSettingsRequest(player_id=CAT))
    await node.resign(games[0], BOB)
    await node.ask(CheckSettingsRequest(player_id=ANN))


async def test_a_short_file_changes_one_potion_and_is_hosted_beside_the_standard_cards(
    start_node, tmp_path
):
    (file := tmp_path / "house.toml").write_text("""format = 1
        name = "house"
        description = "Strong tea."
        extends = "standard"
        [change.potions."Wanderer's Tea"]
        points = 9""")
    node = await start_node(ruleset_files=[str(file)])
    house, standard, _ = (await node.ask(game_pb2.ListRulesetsRequest())).rulesets
    assert (house.name, house.description, standard.name) == ("house", "Strong tea.", "standard")
    game = await node.resign(await node.deal(settings={"ruleset": "house"}), ANN)
    ours, theirs = [
        (await node.ask(game_pb2.GetRulesetRequest(hash=pinned))).ruleset.potions
        for pinned in (game.ruleset_hash, standard.hash)
    ]
    assert (ours[0].points, ours[1:]) == (9, theirs[1:])


async def test_a_game_keeps_its_ruleset_and_its_key_when_the_host_changes_them(
    start_node, tmp_path
):
    standard = files("brewhouse.rules").joinpath("rulesets/standard.toml").read_text("utf-8")
    house = tmp_path / "house.toml"
    house.write_text(standard.replace('name = "standard"', 'name = "house"', 1), "utf-8")
    before = await start_node(ruleset_files=[str(house)])
    game_id = await before.deal(settings={"ruleset": "house"})
    receipt = (await before.ask(game_pb2.GetReceiptRequest(game_id=game_id))).receipt
    await before.stop()

    after = await start_node(signing_key=signing_key(b"n"))
    await after.play(game_id, moves=3)
    game = await after.resign(game_id, ANN)

    offers = (await after.ask(game_pb2.ListRulesetsRequest())).rulesets
    assert [offer.name for offer in offers] == ["standard", "tabletop"]
    cards = await after.ask(game_pb2.GetRulesetRequest(hash=game.ruleset_hash))
    assert cards.ruleset.name == "house"
    keys = (await after.ask(game_pb2.ListKeysRequest())).keys
    assert len(keys) == 2
    assert verify(await after.export(game_id), keys=keys, receipts=[receipt]).sound


async def test_new_games_use_the_latest_rules_unless_the_operator_holds_back(
    start_node, monkeypatch
):
    for module in ("brewhouse.rules", "brewhouse_engine.main", "brewhouse_engine.creation.creator"):
        monkeypatch.setattr(f"{module}.RULES_VERSION", 2)
    held_back, latest = await start_node(rules_version=1), await start_node()
    games = [await held_back.deal(), await latest.deal()]

    for version, game_id in enumerate(games, 1):
        await latest.resign(game_id, ANN)
        report = verify(await latest.export(game_id))
        assert (report.sound, report.create.rules_version) == (True, version)
    with pytest.raises(SettingsError, match="BREWHOUSE_RULES_VERSION"):
        await start_node(rules_version=3)


async def test_sandbox_games_with_one_seed_go_the_same_way(node):
    async def play(request_id):
        request = game_pb2.CreateSandboxGameRequest(
            request_id=request_id,
            seed=b"seed",
            opponents=[BOT_LEVEL_RANDOM, BOT_LEVEL_HEURISTIC],
            settings={"rated": True},
        )
        game_id = (await node.ask(request, ANN)).game.id
        await node.join(game_id, ANN)
        await node.play(game_id, moves=8)
        return (await node.turn(game_id))[1]

    first, second = await play("first"), await play("second")

    assert first.id != second.id
    assert (first.version, first.board) == (second.version, second.board)
    assert first.sandbox
    assert not first.settings.rated


async def test_the_sandbox_is_off_unless_the_operator_asks(start_node):
    node = await start_node(sandbox=False)
    with refused("SANDBOX_OFF"):
        await node.ask(game_pb2.CreateSandboxGameRequest(request_id="r"), ANN)
