from brewhouse.v1.game_pb2 import ListScoresRequest
from tests.support.engines import ANN, BOB, STRANGER, refused


async def test_scores_run_from_the_deal_to_the_result_and_count_hidden_potions(node):
    game_id = await node.deal()
    await node.play(game_id)

    steps = (await node.ask(ListScoresRequest(game_id=game_id))).steps

    standings = sorted((await node.view(game_id)).result.standings, key=lambda each: each.seat)
    assert list(steps[-1].scores) == [standing.score_by_source for standing in standings]
    assert (steps[0].version, [score.total for score in steps[0].scores]) == (3, [0, 0])
    for step in steps[:-1]:
        view = await node.view(game_id, ANN, at_version=step.version)
        shown = view.board.seats[view.your_seat].score
        assert step.scores[view.your_seat].total == shown.total + view.hands[0].points


async def test_scores_are_kept_back_until_the_end_and_from_strangers_to_a_private_game(node):
    game_id = await node.deal(settings={"private": True})
    with refused("GAME_NOT_OVER"):
        await node.ask(ListScoresRequest(game_id=game_id), ANN)

    await node.resign(game_id, BOB)

    assert len((await node.ask(ListScoresRequest(game_id=game_id), ANN)).steps) == 1
    with refused("GAME_NOT_FOUND"):
        await node.ask(ListScoresRequest(game_id=game_id), STRANGER)
