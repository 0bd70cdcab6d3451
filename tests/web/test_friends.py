"""Finding, challenging and avoiding other players, and being told wherever one is."""

from uuid import uuid4

import pytest
from playwright.async_api import expect

from tests.support.waiting import wait_until
from tests.web.tour import rated_game

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


async def open_what_waits(visitor, words):
    await visitor.click("waiting for you")
    await visitor.page.locator("dialog a", has_text=words).click()


async def test_two_become_friends_and_a_challenge_and_a_rematch_find_them_on_any_page(
    visit, new_guest
):
    clients = [await new_guest(name) for name in ("Ada", "Bob")]
    ada, bob = [await visit(client=client) for client in clients]
    handle = f"Bob_{uuid4().hex[:8]}"
    await bob.open("/account")
    await bob.fill("A handle", handle)
    await bob.click("Save")
    await bob.sees("Saved.")
    await ada.open("/friends")
    await ada.fill("Their handle or link", f"@{handle}")
    await ada.click("Find")
    await ada.click("Add friend")
    await open_what_waits(bob, "Friend request")
    await bob.click("Accept")
    await bob.sees("Online")

    await ada.click("Challenge")
    await ada.click("Send the challenge")
    await open_what_waits(bob, "Challenge")
    await bob.click("Decline")
    await ada.sees("The challenge is off")
    await ada.open("/friends")
    await ada.click("Challenge")
    await ada.click("Send the challenge")
    await ada.sees("Kept for Bob")
    await ada.open("/how-to-play")
    await open_what_waits(bob, "Challenge")
    await bob.click("Accept the challenge")
    assert await ada.game_id() == await bob.game_id()

    await bob.click("Resign")
    await bob.click("Yes, resign")
    await ada.sees("You win!")
    await ada.open("/tournaments")
    await bob.click("Rematch")
    await open_what_waits(ada, "Rematch")
    await expect(ada.button("Accept the rematch")).to_be_visible()
    await bob.click("Take it back")
    await ada.sees("The rematch is off")
    await expect(ada.page.locator(".calling")).to_have_count(0)


async def test_a_player_who_is_matched_on_another_page_is_taken_to_the_game(visit, new_guest):
    client, bob = await new_guest("Ada"), await new_guest("Bob")
    ada, her_laptop = await visit(client=client), await visit(client=client)
    await her_laptop.open("/how-to-play")
    await ada.open("/")
    await ada.click("Find players")
    await ada.click("Join the queue")
    await ada.sees("Looking for players")
    await ada.open("/tournaments")
    await ada.page.reload()

    ticket = (await bob.matchmaking.create_ticket(player_counts=[2])).ticket
    game_id = await bob.wait_for_match(ticket)
    await ada.sees("Waiting for the players")
    await bob.game.join_game(game_id=game_id, entropy=bytes(16))
    assert await ada.game_id() == game_id
    await bob.game.resign_game(game_id=game_id)
    await her_laptop.sees("A game of yours has ended.")
    assert her_laptop.page.url.endswith("/how-to-play")


async def test_a_block_holds_at_a_friends_table_and_a_dead_link_says_so(visit, new_guest):
    host, client, pest = [await new_guest(name) for name in ("Host", "Ada", "Pest")]
    ada, bob, newcomer = await visit(client=client), await visit(client=pest), await visit()
    table = (await host.table.create_table()).table
    await client.table.join_table(table_id=table.id)
    await ada.open(f"/player/{pest.player_id}")
    await ada.click("Report")
    await ada.click("Send to the admins")
    await ada.sees("The admins have your report.")
    await ada.click("Block")
    await ada.click("Yes, block")
    await ada.sees("Unblock")
    await bob.open(f"/join/{table.invite_code}")
    await expect(bob.page.locator(".notice p")).to_have_text("You can't join this table.")

    await ada.open("/account")
    await ada.click("Unblock")
    await ada.sees("You have blocked nobody.")
    await bob.page.reload()
    await bob.sees("Leave the table")
    for player in (pest, client, host):
        await player.table.leave_table(table_id=table.id)
    for path in (f"/table/{table.id}", f"/join/{table.invite_code}"):
        await newcomer.open("/how-to-play")
        await newcomer.open(path)
        await newcomer.sees("This table has closed.")


async def test_unplayed_games_a_ban_and_a_deleted_rival_as_the_pages_show_them(
    visit, new_guest, make_admin
):
    client, rival, admin = [await new_guest(name) for name in ("Ada", "Rival", "Admin")]

    async def recorded(count):
        async def all_are_in():
            return (await client.history.get_player_record()).win_count == count

        await wait_until(all_are_in, "the results")

    for _ in range(3):
        guest = await new_guest()
        asked = await client.table.challenge_player(
            player_id=guest.player_id, settings={"rated": True}
        )
        game_id = (await guest.table.join_table(table_id=asked.table.id)).table.game_id
        for player in (client, guest):
            await player.game.join_game(game_id=game_id, entropy=bytes(16))
        await guest.game.resign_game(game_id=game_id)
    await recorded(3)
    ada = await visit(client=client)
    figures = ada.page.get_by_label("Record").locator("dd")
    await ada.open(f"/player/{client.player_id}")
    await expect(figures).to_have_text(["1500?", "none", "3", "0", "0"])

    game_id = await rated_game(client, rival)
    await recorded(4)
    [rating] = (await rival.rating.get_ratings()).ratings
    await (await make_admin(admin)).admin.ban_player(player_id=rival.player_id, reason="Testing")
    await ada.open(f"/player/{rival.player_id}")
    await expect(figures).to_have_text([f"{rating.value}?", "none", "0", "0", "1"])
    await admin.admin.unban_player(player_id=rival.player_id)
    await ada.page.reload()
    await expect(figures.nth(1)).not_to_have_text("none")

    await rival.player.delete_account()
    await ada.open(f"/game/{game_id}")
    await ada.click("Rematch")
    await ada.sees("One of that game's players is no longer here.")
