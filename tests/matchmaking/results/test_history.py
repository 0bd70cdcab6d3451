import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.matchmaking_pb2 import ErasePlayerDataRequest
from brewhouse.v1 import history_pb2 as api
from brewhouse_server.rpc.pages import page_token
from tests.matchmaking.harness import Player, called_off, deliver, ended, finish_rebuilds, refused


@pytest.fixture
def visitor(matchmaking):
    return Player(matchmaking, "")


def ids(games):
    return [game.game_id for game in games]


def news_ids(news):
    return [item.game.game_id for item in news]


def public_games(count):
    return [ended(new_id(), new_id()) for _ in range(count)]


async def test_a_history_gives_each_rating_change_and_replay_newest_first(matchmaking, players):
    ada, bo = players[:2]
    games = [ended(ada.id, bo.id), ended(ada.id, "", rated=False), ended(bo.id, ada.id)]
    await deliver(matchmaking, *games, *public_games(1))

    first = await ada.ask(api.ListPlayerGamesRequest(page_size=2))
    rest = await ada.ask(api.ListPlayerGamesRequest(page_token=first.next_page_token))
    lost, casual, won = *first.games, *rest.games
    assert ids([won, casual, lost]) == news_ids(games)
    assert not rest.next_page_token
    assert (won.rating_changes[0].before, won.rating_changes[0].after) == (1500, 1566)
    assert not casual.rating_changes
    assert lost.rating_changes[1].before == 1566
    assert lost.rating_changes[1].after == (await matchmaking.ratings.of([ada.id]))[0].value
    assert won.replay_path == f"/#/replay/{won.game_id}"


async def test_a_private_game_is_listed_only_for_its_player_and_admins(
    matchmaking, players, visitor
):
    ada = players[0]
    await deliver(matchmaking, ended(ada.id, players[1].id, private=True))
    request = api.ListPlayerGamesRequest(player_id=ada.id)
    callers = [ada, Player(matchmaking, admin=True), players[2], visitor]
    assert [len((await caller.ask(request)).games) for caller in callers] == [1, 1, 0, 0]
    assert await visitor.ask(api.ListFinishedGamesRequest()) == api.ListFinishedGamesResponse()


async def test_a_voided_game_is_marked_and_shows_no_rating_change(matchmaking, visitor):
    (game,) = public_games(1)
    await deliver(matchmaking, game)
    await matchmaking.ratings.void(game.game.game_id)
    (listed,) = (await visitor.ask(api.ListFinishedGamesRequest())).games
    assert listed.voided
    assert not listed.rating_changes


@pytest.mark.parametrize("newest_first", [False, True])
async def test_the_public_list_has_each_finished_game_once(matchmaking, visitor, newest_first):
    games = public_games(5)
    await deliver(matchmaking, *games[:3], called_off(new_id(), time_ms=1), *games)

    listed, request = [], api.ListFinishedGamesRequest(page_size=2, newest_first=newest_first)
    for _ in range(3):
        page = await visitor.ask(request)
        listed += ids(page.games)
        request.page_token = page.next_page_token
    assert listed == news_ids(games)[:: -1 if newest_first else 1]
    assert (page.total_size, page.next_page_token) == (5, "")


async def test_the_feed_resumes_after_any_cursor_with_no_gap_or_repeat(matchmaking, visitor):
    games = public_games(130)
    await deliver(matchmaking, *games[:120])
    async with visitor.watch(api.WatchFinishedGamesRequest(from_start=True)) as receive:
        assert not (await receive()).HasField("game")
        heard = [await receive() for _ in range(7)]

    async with visitor.watch(
        api.WatchFinishedGamesRequest(after_cursor=heard[-1].cursor)
    ) as receive:
        await receive()
        heard += [await receive() for _ in range(113)]
        await deliver(matchmaking, ended(new_id(), new_id(), private=True), *games[110:])
        heard += [await receive() for _ in range(10)]
    assert ids(message.game for message in heard) == news_ids(games)
    assert all(len(message.game.rating_changes) == 2 for message in heard)


async def test_a_feed_from_now_on_can_resume_before_it_has_had_a_game(matchmaking, visitor):
    before, missed = public_games(2)
    await deliver(matchmaking, before)
    async with visitor.watch(api.WatchFinishedGamesRequest()) as receive:
        cursor = (await receive()).cursor
    await deliver(matchmaking, missed)
    async with visitor.watch(api.WatchFinishedGamesRequest(after_cursor=cursor)) as receive:
        await receive()
        assert (await receive()).game.game_id == missed.game.game_id


@pytest.mark.parametrize(
    ("cursor", "reason"),
    [
        ("nonsense", "BAD_PAGE_TOKEN"),
        (page_token("results", "-1"), "BAD_PAGE_TOKEN"),
        (page_token("results", "9" * 30), "BAD_PAGE_TOKEN"),
        (page_token("results", "7"), "FEED_REWOUND"),
    ],
)
async def test_a_cursor_that_is_not_among_the_results_is_refused(visitor, cursor, reason):
    with refused(reason):
        await visitor.ask(api.WatchFinishedGamesRequest(after_cursor=cursor))


async def test_a_cursor_from_before_a_restore_is_refused_though_new_games_have_passed_it(
    matchmaking, visitor, redis_server
):
    await deliver(matchmaking, *public_games(2))
    cursor = (await visitor.ask(api.ListFinishedGamesRequest())).games[-1].cursor
    redis_server.client.flushall()
    await deliver(matchmaking, *public_games(3))
    with refused("FEED_REWOUND"):
        async with visitor.watch(api.WatchFinishedGamesRequest(after_cursor=cursor)) as receive:
            await receive()


async def test_a_game_in_which_nobody_moved_is_rated_but_in_no_public_list(
    matchmaking, players, visitor
):
    ada, bo = players[:2]
    news = ended(ada.id, bo.id)
    news.ended.nobody_moved = True
    await deliver(matchmaking, news)
    assert not (await visitor.ask(api.ListFinishedGamesRequest())).games
    assert not (await visitor.ask(api.ListPlayerGamesRequest(player_id=ada.id))).games
    [own] = (await ada.ask(api.ListPlayerGamesRequest())).games
    assert len(own.rating_changes) == 2


async def test_a_record_counts_what_its_reader_may_see_and_no_voided_game(
    matchmaking, players, visitor
):
    ada, bo = players[:2]
    voided = ended(bo.id, ada.id, rated=False)
    drawn, lost = ended(ada.id, bo.id, ranks=[1, 1]), ended(bo.id, ada.id, rated=False)
    await deliver(matchmaking, ended(ada.id, bo.id), drawn, lost, voided)
    await deliver(matchmaking, ended(ada.id, bo.id, private=True))
    await matchmaking.ratings.void(voided.game.game_id)

    request = api.GetPlayerRecordRequest(player_id=ada.id)
    own, public = await ada.ask(request), await visitor.ask(request)
    assert (own.win_count, own.draw_count, own.loss_count, own.rank) == (2, 1, 1, 1)
    assert (public.win_count, public.points) == (1, own.points[:2])
    assert (own.points[0].value, own.points[-1].value) == (1566, own.rating.value)
    newcomer = await players[2].ask(api.GetPlayerRecordRequest())
    assert (newcomer.rank, newcomer.rating.value, newcomer.points) == (0, 1500, [])


@pytest.mark.parametrize("deleted", [False, True])
async def test_ratings_follow_when_one_game_or_all_of_a_cheats_are_voided(
    matchmaking, players, monkeypatch, deleted
):
    monkeypatch.setattr("brewhouse_matchmaking.results.voiding._BATCH", 2)
    cheat, bo, cy = players[:3]
    admin, honest = Player(matchmaking, admin=True), ended(bo.id, cy.id)
    won = [ended(cheat.id, bo.id, private=private) for private in (False, True, False)]
    await deliver(matchmaking, *won[:2], honest, won[2])
    if deleted:
        await cheat.ask(ErasePlayerDataRequest(player_id=cheat.id))

    async def void(**what):
        count = (await admin.ask(api.VoidGamesRequest(**what))).game_count
        await finish_rebuilds(matchmaking)
        (rating,) = await matchmaking.ratings.of([bo.id])
        return count, rating.game_count, rating.value

    assert [await void(player_id=cheat.id) for _ in range(2)] == [(3, 1, 1566)] * 2
    assert await void(game_id=honest.game.game_id) == (1, 0, 1500)
    with refused("RESULT_NOT_FOUND"):
        await void(game_id=new_id())
    with refused("BAD_REQUEST"):
        await void()
