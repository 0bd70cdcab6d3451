import asyncio

import pytest
from google.protobuf.json_format import MessageToDict

from brewhouse.bots.review import review_game
from brewhouse.record import read_records
from brewhouse.record.verifier import ruleset_of
from brewhouse.v1.game_pb2 import GetGameReviewRequest
from brewhouse_engine.analysis import reviews
from tests.support.engines import ADMIN, ANN, BOB, CAT, DAN, STRANGER, refused
from tests.support.waiting import wait_until


class Slices:
    """Stands in for an engine's workers, and runs nothing until it is opened."""

    def __init__(self, node, opened=False):
        self.count, self.open = 0, asyncio.Event()
        node.engine.reviews._workers = self
        if opened:
            self.open.set()

    async def run(self, _urgency, job):
        self.count += 1
        await self.open.wait()
        return job()


async def finished(node, moves=0, **fields):
    game_id = await node.deal(**fields)
    await node.play(game_id, moves)
    await node.resign(game_id, BOB)
    return game_id


async def ask(node, game_id, caller=ANN, **fields):
    return await node.ask(GetGameReviewRequest(game_id=game_id, **fields), caller)


async def review_of(node, game_id, caller=ANN, **fields):
    async def ready():
        response = await ask(node, game_id, caller, **fields)
        return response.HasField("review") and response.review

    return await wait_until(ready, "the review")


async def test_the_engines_review_is_the_one_that_the_record_gives(node):
    game_id = await finished(node, moves=8)

    review = await review_of(node, game_id, "", include_text=True)

    (record,) = read_records(await node.export(game_id))
    offline = await review_game(ruleset_of(record), [entry.payload for entry in record.entries])
    assert MessageToDict(review) == MessageToDict(offline)
    assert [step.version for step in review.steps] == list(range(3, 13))
    assert review.steps[-1].win_chances == [1, 0]
    assert all(mistake.better_label.text for mistake in review.mistakes)
    plain = (await ask(node, game_id)).review
    assert not any(mistake.HasField("better_label") for mistake in plain.mistakes)


async def test_nobody_gets_a_review_while_a_game_goes_on(node):
    game_id = await node.deal(ANN, BOB, CAT)
    await node.resign(game_id, CAT)
    for caller in (ANN, CAT, STRANGER, ADMIN, ""):
        with refused("GAME_NOT_OVER"):
            await ask(node, game_id, caller)


async def test_a_game_that_was_never_dealt_has_no_review(node):
    await node.resign(game_id := await node.create(), ANN)
    with refused("NEVER_DEALT"):
        await ask(node, game_id)


async def test_a_private_games_review_is_private_even_once_it_is_made(node):
    Slices(node, opened=True)
    await review_of(node, game_id := await finished(node, settings={"private": True}))
    with refused("GAME_NOT_FOUND"):
        await ask(node, game_id, STRANGER)


async def test_two_engines_make_one_review_between_them_and_keep_it(node, other, redis_server):
    first, second, game_id = Slices(node), Slices(other), await finished(node)
    await asyncio.gather(*(ask(one, game_id) for one in (node, other) * 3))
    await wait_until(lambda: first.count + second.count)
    for one in (node, other):
        await one.engine.reviews.renew_leases()
    assert (await ask(node, game_id)).progress == (await ask(other, game_id)).progress == 0.5

    first.open.set()
    second.open.set()

    assert await review_of(node, game_id) == await review_of(other, game_id)
    assert sorted([first.count, second.count]) == [0, 2]
    (key,) = redis_server.client.keys("engine:review:*")
    assert redis_server.client.ttl(key) == -1


async def test_a_review_whose_engine_dies_is_made_by_another(node, other, redis_server):
    Slices(node), Slices(other, opened=True)
    await ask(node, game_id := await finished(node))
    await node.stop()
    (lease,) = redis_server.client.keys("engine:review-lease:*")
    assert redis_server.client.ttl(lease) > 0

    redis_server.client.expire(lease, 0)

    assert len((await review_of(other, game_id)).steps) == 2


async def test_a_review_that_fails_says_so_and_is_tried_again_later(node, redis_server):
    node.engine.reviews._workers = None
    game_id = await finished(node)
    with refused("REVIEW_FAILED"):
        await review_of(node, game_id)

    Slices(node, opened=True)
    redis_server.client.delete(*redis_server.client.keys("engine:review-lease:*"))

    assert await review_of(node, game_id)


async def test_only_beginning_a_review_counts_towards_its_rate(start_node):
    Slices(node := await start_node(reviews_per_hour=1), opened=True)
    first, second = await finished(node), await finished(node)
    await review_of(node, first)
    with refused("TOO_MANY_REVIEWS"):
        await ask(node, second)
    assert await review_of(node, second, BOB) == await review_of(node, second, ANN)


async def test_the_queue_has_a_bound_and_one_caller_cannot_fill_it(node, monkeypatch):
    monkeypatch.setattr(reviews, "_MOST_AT_ONCE", 4)
    Slices(node)
    *some, fourth, fifth = [await finished(node) for _ in range(5)]
    for game_id in some:
        await ask(node, game_id)
    with refused("TOO_MANY_REVIEWS"):
        await ask(node, fourth)
    await ask(node, fourth, CAT)
    with refused("OVERLOADED"):
        await ask(node, fifth, DAN)
    assert not (await ask(node, fourth, DAN)).HasField("review")


async def test_an_archived_game_has_a_review_which_goes_if_unread(
    start_node, redis_server, tmp_path
):
    node = await start_node(archive_url=str(tmp_path), archive_after_seconds=0)
    Slices(node, opened=True)
    game_id = await finished(node)
    await node.engine.archiver.step()
    await wait_until(lambda: not redis_server.client.keys("engine:*:log:*"), "the archiving")

    assert len((await review_of(node, game_id)).steps) == 2
    (key,) = redis_server.client.keys("engine:review:*")
    assert redis_server.client.ttl(key) == pytest.approx(90 * 86_400, abs=600)
