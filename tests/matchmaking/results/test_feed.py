import random

import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.internal.v1.matchmaking_pb2 import StoredRuling
from brewhouse.v1 import history_pb2 as api
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.results.cursors import note_restore
from tests.matchmaking.harness import Player, deliver, ended, refused

STARTED, FINISHED = api.CHANGE_KIND_STARTED, api.CHANGE_KIND_FINISHED
CORRECTED, DELETED = api.CHANGE_KIND_CORRECTED, api.CHANGE_KIND_PLAYER_DELETED


@pytest.fixture
def admin(matchmaking):
    return Player(matchmaking, admin=True)


async def read(caller, cursor="", **fields):
    """Every change after the cursor, and where to go on from."""
    changes = []
    while True:
        page = await caller.ask(api.ListChangesRequest(after_cursor=cursor, **fields))
        changes, cursor = [*changes, *page.changes], page.cursor
        if not page.more:
            return changes, cursor


async def kinds(caller, **fields):
    return [change.kind for change in (await read(caller, **fields))[0]]


def reversal(news):
    return StoredRuling(ranks={one.player_id: 2 - n for n, one in enumerate(news.game.occupants)})


async def test_a_reversal_and_a_voiding_are_sent_and_listed(matchmaking, players):
    ada, bo, stranger = players[:3]
    await deliver(matchmaking, news := ended(ada.id, bo.id))
    game_id = news.game.game_id
    async with stranger.watch(api.WatchChangesRequest()) as receive:
        assert not (await receive()).HasField("change")
        await matchmaking.ratings.overrule(game_id, reversal(news))
        await deliver(matchmaking)
        sent = (await receive()).change
        (listed,) = (await stranger.ask(api.ListFinishedGamesRequest())).games
        for game in (sent.game, listed):
            assert (game.overruled, game.standings[0].player_id) == (True, bo.id)
        await matchmaking.ratings.void(game_id)
        await deliver(matchmaking)
        assert (await receive()).change.game.voided
    assert await kinds(stranger) == [STARTED, FINISHED, CORRECTED, CORRECTED]


async def test_a_ruling_that_overtakes_its_result_follows_it(matchmaking, admin):
    news = ended(new_id(), new_id())
    await matchmaking.ratings.void(news.game.game_id)
    await deliver(matchmaking, news)
    await deliver(matchmaking)
    assert await kinds(admin) == [STARTED, FINISHED, CORRECTED]


async def test_a_deletion_does_not_tell_whom_else_the_player_met(matchmaking, players, admin):
    ada, bo, cy, stranger = players[:4]
    await deliver(matchmaking, *(ended(ada.id, one.id, private=True) for one in (bo, cy)))
    await matchmaking.ratings.erase(ada.id)
    await deliver(matchmaking)
    for caller, fields in ((bo, {}), (bo, {"player_id": ada.id}), (admin, {"player_id": cy.id})):
        assert await kinds(caller, **fields) == [STARTED, FINISHED, DELETED]
    assert await kinds(bo, player_id=cy.id) == await kinds(stranger) == []


async def test_a_players_games_since_a_time(matchmaking, players):
    ada = players[0]
    games = [ended(ada.id, new_id()) for _ in range(4)]
    for news, hours in zip(games, (0, 30, 1, 31), strict=True):
        news.time_ms += hours * 3_600_000
    await deliver(matchmaking, *games)
    listed = await ada.ask(api.ListPlayerGamesRequest(since_time_ms=games[1].time_ms))
    assert [game.game_id for game in listed.games] == [games[n].game.game_id for n in (3, 1)]


async def test_a_restore_names_the_last_place_that_it_kept(matchmaking, admin, store):
    await deliver(matchmaking, ended(new_id(), new_id()))
    _, kept = await read(admin)
    backup = {key: await store.call("DUMP", key) async for key in store.scan("mm:*")}
    await deliver(matchmaking, later := ended(new_id(), new_id()))
    _, lost = await read(admin)

    for key in [key async for key in store.scan("mm:*")]:
        await store.call("DEL", key)
    for key, dump in backup.items():
        await store.call("RESTORE", key, 0, dump)
    await note_restore(store)
    await deliver(matchmaking, later)
    with refused("FEED_REWOUND") as refusal:
        await read(admin, lost)
    assert refusal.value.metadata["cursor"] == kept
    assert await kinds(admin, cursor=kept) == [STARTED, FINISHED]


async def test_an_organiser_pays_nothing_for_tournaments_that_are_over(
    matchmaking, players, store, monkeypatch
):
    for organiser, count in zip(players, (1, 100), strict=False):
        for _ in range(count):
            await store.call("ZADD", keys.tournaments_by(organiser.id), 0, f"1:{new_id()}")
    await deliver(matchmaking, ended(new_id(), new_id()))
    calls, call = [], store.call
    monkeypatch.setattr(store, "call", lambda *words: calls.append(words) or call(*words))
    await read(players[0])
    few = len(calls)
    await read(players[1])
    assert len(calls) == 2 * few


def news_of_a_game(chance, people, tournaments):
    end = ended(*chance.sample(people, 2), private=chance.random() < 0.4, rated=False)
    end.game.tournament_id = chance.choice(["", *tournaments])
    end.ended.nobody_moved = chance.random() < 0.2
    if chance.random() < 0.2:
        del end.ended.result.standings[:]
    news = [GameNews(game=end.game, created={}), end]
    if not (end.ended.nobody_moved or end.game.settings.private):
        news.append(GameNews(game=end.game, shown=True))
    return end, news * chance.randint(1, 2)


@pytest.mark.parametrize("seed", range(3))
async def test_a_follower_ends_with_what_a_fresh_reader_sees(matchmaking, players, admin, seed):
    chance, ratings = random.Random(seed), matchmaking.ratings
    people, tournaments = [one.id for one in players], [new_id(), new_id()]
    ends, steps = [], [(ratings.erase, one) for one in people[3:]]
    for _ in range(12):
        end, news = news_of_a_game(chance, people, tournaments)
        ends.append(end)
        steps += [(matchmaking.on_game_news, one.SerializeToString()) for one in news]
        game_id = end.game.game_id
        rulings = [(ratings.overrule, game_id, one) for one in (reversal(end), StoredRuling())]
        steps += chance.sample([*rulings, (ratings.void, game_id)], chance.randint(0, 2))
    chance.shuffle(steps)
    followers = []
    for caller in [admin, Player(matchmaking, ""), *players[:2]] * 3:
        player_id, tournament_id = (chance.choice(["", *ids[:1]]) for ids in (people, tournaments))
        fields = {"player_id": player_id, "tournament_id": tournament_id}
        followers.append((caller, fields, [], [""]))

    async def follow(caller, fields, seen, cursors):
        size = chance.randint(1, 5)
        changes, cursor = await read(caller, cursors[-1], page_size=size, **fields)
        seen += changes
        cursors.append(cursor)

    for step, *arguments in steps:
        await step(*arguments)
        if chance.random() < 0.5:
            await deliver(matchmaking)
        await follow(*chance.choice(followers))
    await deliver(matchmaking)
    await deliver(matchmaking)

    for caller, fields, seen, cursors in followers:
        await follow(caller, fields, seen, cursors)
        assert seen == (await read(caller, **fields))[0]
        for at in chance.sample(range(len(seen)), min(2, len(seen))):
            assert (await read(caller, seen[at].cursor, **fields))[0] == seen[at + 1 :]

    everything, _ = await read(admin)
    assert {change.player_id for change in everything if change.kind == DELETED} == {*people[3:]}
    for end in ends:
        story = [change for change in everything if change.game_id == end.game.game_id]
        ending = FINISHED if end.ended.result.standings else api.CHANGE_KIND_CALLED_OFF
        assert [one.kind for one in story] == [STARTED, ending, *[CORRECTED] * (len(story) - 2)]
        if ending == FINISHED:
            game = (await admin.ask(api.GetFinishedGameRequest(game_id=end.game.game_id))).game
            game.ClearField("cursor")
            assert story[-1].game == game
