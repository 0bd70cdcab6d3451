import itertools

import pytest

from brewhouse.game import referee
from brewhouse.record import verify
from brewhouse_engine.clocks import deadlines
from brewhouse_engine.storage import keys
from brewhouse_engine.storage.game_logs import GameLogs
from tests.support.engines import ANN, BOB, refused
from tests.support.waiting import wait_until


def log_key(game_id):
    return keys.partition_of(game_id).log(game_id)


async def finish(node, game_id):
    await node.resign(game_id, BOB)
    await wait_until(lambda: not len(node.engine.compactor.compactions), "the compaction")


async def rewrite(store, game_id, change):
    """Stores the log again, after `change` has had its list of ids and fields."""
    entries = await store.call("XRANGE", log_key(game_id), "-", "+")
    change(entries)
    await store.call("DEL", log_key(game_id))
    for entry_id, values in entries:
        await store.call("XADD", log_key(game_id), entry_id, *values)


@pytest.fixture
def logs(store):
    return GameLogs(store, "reader", read_archived=None)


@pytest.fixture
async def game_id(node):
    game_id = await node.deal()
    await node.play(game_id, moves=8)
    return game_id


async def test_a_finished_log_shrinks_and_every_range_of_it_reads_as_before(
    node, other, store, logs, game_id
):
    before = await logs.read(game_id)
    size = await store.call("MEMORY", "USAGE", log_key(game_id))
    await finish(node, game_id)

    assert await store.call("XLEN", log_key(game_id)) == 3
    assert await store.call("MEMORY", "USAGE", log_key(game_id)) < size
    assert not await store.call("EXISTS", keys.partition_of(game_id).compacting)
    whole = await logs.read(game_id)
    assert (whole[:-1], bool(whole[-1].seal)) == (before, True)
    versions = range(1, len(whole) + 2)
    for first, last in itertools.product(versions, [None, *versions]):
        assert await logs.read(game_id, first, last) == whole[first - 1 : last]
    assert verify(await other.export(game_id)).sound


async def test_the_first_and_last_entries_stay_as_an_older_engine_reads_them(node, store, game_id):
    await finish(node, game_id)
    first, _, last = await store.call("XRANGE", log_key(game_id), "-", "+")

    assert (first[1][::2], last[1][::2]) == ([b"p", b"h"], [b"p", b"h", b"s"])


async def test_a_log_in_the_format_that_an_older_engine_serves_is_left_alone(
    node, store, monkeypatch
):
    monkeypatch.setattr(referee, "FORMAT_VERSION", 1)
    game_id = await node.deal()
    await finish(node, game_id)

    assert await store.call("XLEN", log_key(game_id)) == 4


async def test_a_log_that_goes_on_is_left_alone(store, logs, game_id):
    await logs.compact(game_id)

    assert await store.call("XLEN", log_key(game_id)) == len(await logs.read(game_id))


@pytest.mark.parametrize("field", [1, 3], ids=["payload", "hash"])
async def test_a_damaged_log_is_left_as_it_is_for_an_admin(node, store, game_id, field):
    def damage(entries):
        entries[4][1][field] += b"!"

    await rewrite(store, game_id, damage)
    await finish(node, game_id)

    assert await store.call("XLEN", log_key(game_id)) == 12


@pytest.mark.parametrize(
    ("at", "reason"), [(0, "LOG_TOO_NEW"), (5, "LOG_BROKEN"), (60, "LOG_BROKEN")]
)
async def test_a_compacted_log_that_is_damaged_or_too_new_is_refused(
    node, other, store, game_id, at, reason
):
    def damage(entries):
        data = bytearray(entries[1][1][1])
        data[at] ^= 2
        entries[1][1][1] = bytes(data)

    await finish(node, game_id)
    await rewrite(store, game_id, damage)

    with refused(reason):
        await other.view(game_id, ANN)


async def test_a_late_look_at_version_3_does_not_take_a_compacted_log_for_it(node, store, game_id):
    await finish(node, game_id)
    part = keys.partition_of(game_id)
    used, news = (
        (log_key(game_id), part.deadlines, part.outbox),
        await store.call("XLEN", part.outbox),
    )

    await store.run(deadlines._RESCHEDULE, used, (game_id, 3, 1 << 50, b"a reminder", "channel"))

    assert await store.call("ZSCORE", part.deadlines, game_id) is None
    assert await store.call("XLEN", part.outbox) == news
