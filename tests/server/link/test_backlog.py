import asyncio

import pytest

from brewhouse_server.link import backlog
from brewhouse_server.link.backlog import Backlog
from brewhouse_server.link.client import Link, OwnCall


def with_in_hand(count):
    calls = Backlog()
    for call in range(count):
        calls.add(call)
    calls.hand_over()
    return calls


async def is_held(gathering):
    for _ in range(3):
        await asyncio.sleep(0)
    return not gathering.done()


@pytest.fixture
def _no_timer(monkeypatch):
    monkeypatch.setattr(backlog, "_SECONDS_FOR_A_CALL", 3600)
    monkeypatch.setattr(backlog, "_LONGEST_GATHER_SECONDS", 3600)


@pytest.mark.usefixtures("_no_timer")
async def test_a_batch_for_a_server_with_little_to_do_is_not_held():
    assert not await is_held(asyncio.create_task(with_in_hand(3).let_gather()))


@pytest.mark.usefixtures("_no_timer")
async def test_a_batch_is_held_until_it_is_five_times_what_the_server_has_in_hand():
    calls = with_in_hand(10)
    gathering = asyncio.create_task(calls.let_gather())
    for call in range(100, 125):
        calls.add(call)
    calls.settle(range(4))
    assert await is_held(gathering)
    calls.settle([4])
    assert not await is_held(gathering)


async def test_a_call_that_ends_before_its_batch_goes_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(backlog, "_MOST_UNANSWERED", 1)
    link = Link("other", "127.0.0.1")
    with link.open("/a/b", OwnCall(b"", None)) as remote:
        remote.send(b"")
        assert link.backlog.full
    link.backlog.hand_over()
    assert not link.backlog.full


async def test_calls_that_are_never_answered_do_not_hold_a_batch_for_ever():
    gathering = asyncio.create_task(with_in_hand(100).let_gather())
    done, _ = await asyncio.wait([gathering], timeout=30)
    assert done
