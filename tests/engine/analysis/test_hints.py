import pytest

from brewhouse.v1.game_pb2 import GetHintRequest, PreviewActionsRequest
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_EXPERT, BOT_LEVEL_RANDOM
from brewhouse_engine.analysis import hints
from brewhouse_engine.bots import workers
from tests.support.engines import ADMIN, ANN, BOB, STRANGER, refused
from tests.support.waiting import PATIENCE


def at(game, request=GetHintRequest, **fields):
    return request(game_id=game.id, expected_version=game.version, **fields)


async def test_a_hint_against_the_expert_names_legal_actions_best_first_and_follows_a_draft(
    node, monkeypatch
):
    # The expert's worker gives way to every other process, so a busy machine can starve it.
    monkeypatch.setattr(hints, "_LONGEST_WAIT_SECONDS", PATIENCE)
    monkeypatch.setattr(workers, "_LONGEST_JOB_SECONDS", PATIENCE)
    game_id = await node.deal(ANN, BOT_LEVEL_EXPERT)
    await node.turn(game_id)
    game = await node.view(game_id, ANN, include_text=True)

    suggestions = (await node.ask(at(game, include_text=True), ANN)).suggestions

    chances = [one.win_chance for one in suggestions]
    assert 1 > chances[0] >= chances[1] >= chances[2] > 0
    for one in suggestions:
        assert one.label.text == game.action_labels[list(game.legal_actions).index(one.action)].text

    final = (await node.ask(at(game, PreviewActionsRequest), ANN)).final_indexes
    draft = [next(one for n, one in enumerate(game.legal_actions) if n not in final)]
    preview = await node.ask(at(game, PreviewActionsRequest, actions=draft), ANN)
    for one in (await node.ask(at(game, actions=draft), ANN)).suggestions:
        assert one.action in preview.game.legal_actions
        assert not one.HasField("label")
    while not preview.final:
        draft.append(preview.game.legal_actions[-1])
        preview = await node.ask(at(game, PreviewActionsRequest, actions=draft), ANN)
    with refused("FINAL_ACTION_NOT_LAST"):
        await node.ask(at(game, actions=draft), ANN)


async def test_there_is_no_hint_with_another_person_even_one_who_has_left(node):
    game_id = await node.deal(ANN, BOB, BOT_LEVEL_RANDOM)
    player, game = await node.turn(game_id)
    with refused("NO_HINTS"):
        await node.ask(at(game), player)

    await node.resign(game_id, BOB)

    player, game = await node.turn(game_id)
    with refused("NO_HINTS"):
        await node.ask(at(game), player)


@pytest.mark.parametrize("caller", [STRANGER, ADMIN], ids=["stranger", "admin"])
async def test_a_hint_is_only_for_the_player(node, caller):
    game = await node.view(await node.create(ANN, BOT_LEVEL_RANDOM))
    with refused("NOT_SEATED"):
        await node.ask(at(game), caller)


async def test_a_hint_is_only_for_the_turn_that_is_open(node):
    game_id = await node.create(ANN, BOT_LEVEL_RANDOM)
    with refused("GAME_NOT_STARTED"):
        await node.ask(at(game := await node.view(game_id)), ANN)
    await node.join(game_id, ANN)
    with refused("STALE_VERSION"):
        await node.ask(at(game), ANN)
    with refused("GAME_OVER"):
        await node.ask(at(await node.resign(game_id, ANN)), ANN)


async def test_a_full_queue_of_hints_refuses_another(start_node, monkeypatch):
    monkeypatch.setattr(hints, "_MOST_AT_ONCE", 0)
    node = await start_node()
    _, game = await node.turn(await node.deal(ANN, BOT_LEVEL_RANDOM))
    with refused("OVERLOADED"):
        await node.ask(at(game), ANN)
