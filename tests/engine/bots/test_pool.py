import multiprocessing

from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_SEARCH
from brewhouse_engine.bots import workers as bot_workers
from tests.support.engines import ANN
from tests.support.waiting import wait_until


async def test_a_late_bots_worker_is_killed_and_its_seat_still_moves(start_node, monkeypatch):
    monkeypatch.setattr(bot_workers, "_LONGEST_JOB_SECONDS", 0.01)
    node = await start_node()
    node.engine.bot_pool._search_seconds = 3600
    others = set(multiprocessing.active_children())
    game_id = await node.deal(ANN, BOT_LEVEL_SEARCH)
    while (game := await node.view(game_id, ANN)).legal_actions:
        await node.submit(game, ANN)
    workers = await wait_until(lambda: set(multiprocessing.active_children()) - others)

    await node.watch(game_id, after_version=game.version).next()
    await wait_until(lambda: not any(worker.is_alive() for worker in workers), "its death")
    assert (await node.turn(game_id))[1].version > game.version
