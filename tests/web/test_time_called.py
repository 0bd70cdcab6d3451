from contextlib import aclosing

import pytest
from playwright.async_api import expect

from brewhouse.v1.notice_pb2 import Notice
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]

TIME_CALLED = Notice.TournamentNews.TOPIC_TIME_CALLED
KEEP_TOASTS = """() => {
    const place = document.querySelector(".toasts");
    window.toasts = [];
    const keep = () => place.innerText && toasts.push(place.innerText);
    keep();
    const changes = { subtree: true, childList: true, characterData: true };
    new MutationObserver(keep).observe(place, changes);
}"""


async def test_a_call_of_time_shows_and_gives_an_untimed_game_a_clock(visit, new_guest, make_admin):
    judge = (await make_admin(await new_guest("Olive"))).tournament
    game = {"time_control": {"untimed": {}}, "private": True}
    created = await judge.create_tournament(
        request_id="cup", name="Cup", settings={"table_size": 2, "game": game, "grace_seconds": 300}
    )
    cup = {"tournament_id": created.tournament.id}
    players = [await new_guest(name) for name in ("Ada", "Bob")]
    for player, name in zip(players, ("Ada", "Bob"), strict=True):
        await player.tournament.register_for_tournament(**cup, name=name)
    await judge.start_round(**cup, round=1)

    async def games():
        return (await players[1].game.list_my_games()).games

    [game] = await wait_until(games, "the table's game")
    await players[1].game.join_game(game_id=game.id, entropy=bytes(16))
    ada = await visit(client=players[0])
    await ada.open(f"/game/{game.id}")
    await ada.sees("Round 1")
    await expect(ada.page.locator(".clock")).to_have_count(0)

    await ada.page.evaluate(KEEP_TOASTS)
    ruling = {"call_time": {"round": 1}}
    await judge.make_ruling(**cup, request_id="time", ruling=ruling, reason="The hall closes")
    await expect(ada.page.get_by_role("status").filter(has_text="Time is called.")).to_be_visible()

    # Notices come in order, so once a later one has had its toast, this one's turn is past.
    async with aclosing(players[0].notice.watch_notices()) as stream:
        await anext(one async for one in stream if one.notice.tournament_news.topic == TIME_CALLED)
    await players[1].friend.add_friend(player_id=players[0].player_id)
    await ada.sees("would like to be your friend")
    assert [words for words in await ada.page.evaluate("toasts") if "friend" not in words] == []
    await ada.page.locator(".toast").click(position={"x": 5, "y": 5})
    await ada.page.locator(".clock:visible").first.click()
    await ada.sees("only what their clock shows")
