import base64

from brewhouse.ids import new_id
from brewhouse.internal.v1.engine_pb2 import SetJudgesRequest
from brewhouse.record import verify
from brewhouse.v1 import game_admin_pb2, game_pb2
from brewhouse_engine.storage import keys
from tests.support.engines import ADMIN, ANN, BOB, CAT, STRANGER, refused


async def test_a_caller_sees_only_its_own_hand_and_its_own_actions(node):
    game_id = await node.deal()
    player, mine = await node.turn(game_id)
    theirs = await node.view(game_id, ANN if player == BOB else BOB)

    assert [hand.seat for hand in mine.hands] == [mine.your_seat]
    assert [hand.seat for hand in theirs.hands] == [theirs.your_seat]
    assert not theirs.legal_actions
    for spectator in ("", STRANGER, ADMIN):
        view = await node.view(game_id, spectator)
        assert (view.hands, view.legal_actions, view.HasField("your_seat")) == ([], [], False)
        assert view.board == mine.board


async def test_an_earlier_version_looks_as_it_did_even_after_the_end(node):
    game_id = await node.deal()
    seen = []
    for _ in range(12):
        seen += [(caller, await node.view(game_id, caller)) for caller in (ANN, "")]
        await node.play(game_id, moves=1)
    last = await node.resign(game_id, BOB)

    for caller, view in seen:
        assert await node.view(game_id, caller, at_version=view.version) == view
    with refused("NO_SUCH_VERSION"):
        await node.view(game_id, at_version=last.version + 1)


async def test_text_is_sent_only_on_request(node):
    game_id = await node.deal()
    player, plain = await node.turn(game_id)
    worded = await node.view(game_id, player, include_text=True)

    assert (plain.action_labels, plain.HasField("prompt")) == ([], False)
    assert len(worded.action_labels) == len(worded.legal_actions)
    assert worded.prompt.text
    entries = await node.entries(game_id, include_text=True)
    assert entries[1].lines[0].text == "Seat 1 joins."


async def test_a_private_game_is_not_found_in_any_call_except_by_those_with_a_right(node):
    tournament_id = new_id()
    game_id = await node.deal(settings={"private": True}, tournament_id=tournament_id)
    await node.ask(SetJudgesRequest(tournament_id=tournament_id, player_ids=[CAT]))

    for asked in (game_id, new_id(), "}{ not an id"):
        for request in [
            game_pb2.GetGameRequest(game_id=asked, at_version=99),
            game_pb2.ListEntriesRequest(game_id=asked),
            game_pb2.GetReceiptRequest(game_id=asked),
            game_pb2.JoinGameRequest(game_id=asked),
            game_pb2.ResignGameRequest(game_id=asked),
            game_pb2.SubmitActionRequest(game_id=asked),
        ]:
            with refused("GAME_NOT_FOUND"):
                await node.ask(request, STRANGER)
        for kind in (game_pb2.WatchGameRequest, game_pb2.PlayRequest, game_pb2.ExportGameRequest):
            with refused("GAME_NOT_FOUND"):
                await node.stream(kind(game_id=asked), STRANGER).next()

    for caller in (ANN, CAT, ADMIN):
        assert (await node.view(game_id, caller)).version == 3
    await node.play(game_id, moves=1)
    assert not (await node.ask(game_pb2.ListLiveGamesRequest())).games
    assert verify(await node.export(game_id, CAT)).verdict == "unfinished"
    with refused("GAME_NOT_OVER"):
        await node.export(game_id, ANN)


async def test_the_seed_is_in_no_reply_until_the_game_ends(node, store):
    game_id = await node.deal()
    await node.play(game_id, moves=20)
    seed = await store.call("GET", keys.partition_of(game_id).seed(game_id))
    replies = [
        await node.view(game_id, ANN, include_text=True),
        *await node.entries(game_id, include_text=True, include_payload=True),
        await node.ask(game_admin_pb2.InspectGameRequest(game_id=game_id), ADMIN),
    ]
    shown = b"".join(reply.SerializeToString() for reply in replies)
    shown += await node.export(game_id, ADMIN)

    for spelling in (seed, seed.hex().encode(), base64.b64encode(seed)):
        assert spelling not in shown
    assert (await node.resign(game_id, ANN)).result.seed == seed


async def test_pages_of_entries_make_up_the_log(node):
    game_id = await node.deal()
    await node.play(game_id, moves=8)
    request, paged = game_pb2.ListEntriesRequest(game_id=game_id, page_size=4), []
    while not paged or request.page_token:
        page = await node.ask(request)
        paged += page.entries
        request.page_token = token = page.next_page_token or ""
        if token:
            with refused("BAD_PAGE_TOKEN"):
                await node.ask(game_pb2.ListEntriesRequest(game_id=game_id, page_token=token[1:]))

    assert paged == await node.entries(game_id)
    assert [entry.version for entry in paged] == list(range(1, 12))


async def test_my_games_has_the_unfinished_ones_with_those_that_wait_for_me_first(node, clock):
    waiting_for_bob = await node.create()
    await node.join(waiting_for_bob, ANN)
    clock.jump(0.1)
    waiting_for_ann = await node.create()
    await node.resign(await node.deal(), BOB)
    await node.create(BOB, CAT)

    games = (await node.ask(game_pb2.ListMyGamesRequest(), ANN)).games

    assert [(game.id, game.your_move) for game in games] == [
        (waiting_for_ann, True),
        (waiting_for_bob, False),
    ]
    assert games[0].deadline_time_ms == clock.now + 90_000


async def test_live_games_are_the_public_ones_under_way_newest_first(node, clock):
    older = (await node.play(await node.deal(), moves=1)).id
    clock.jump(0.1)
    newer = (await node.play(await node.deal(), moves=1)).id
    await node.create()
    await node.resign((await node.play(await node.deal(), moves=1)).id, BOB)

    games = (await node.ask(game_pb2.ListLiveGamesRequest())).games

    assert [game.id for game in games] == [newer, older]
