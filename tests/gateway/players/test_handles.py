import asyncio

import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1.player_pb2 import ROLE_ADMIN
from brewhouse_gateway.auth.forbidden_words import ForbiddenWords
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.handles import Handles
from brewhouse_server.reasons import ApiError
from tests.gateway.wire import refused


async def test_a_handle_finds_one_player_until_it_is_given_up(cast):
    ada, bo, admin = await cast.player(), await cast.player(), await cast.player(role=ROLE_ADMIN)
    handle, find = new_id()[:20], cast.client().player.find_player
    assert (await ada.player.set_handle(handle=f"@{handle.upper()}")).player.handle == handle
    assert (await find(handle=handle.title())).player.id == ada.player_id
    with refused("PLAYER_NOT_FOUND"):
        await find(handle=handle[:-1])
    with refused("HANDLE_TAKEN"):
        await bo.player.set_handle(handle=handle)
    for wrong in ("ab", "a" * 21, "a b c", "zoë", "@"):
        with refused("NAME_INVALID"):
            await bo.player.set_handle(handle=wrong)

    await ada.player.set_handle(handle="")
    await bo.player.set_handle(handle=handle)
    await admin.admin.ban_player(player_id=bo.player_id, reason="Rude")
    with refused("PLAYER_NOT_FOUND"):
        await find(handle=handle)
    await admin.admin.reset_player_name(player_id=bo.player_id)
    await ada.player.set_handle(handle=handle)


async def test_parallel_calls_leave_each_handle_that_is_shown_with_its_one_player(store):
    accounts, ids = Accounts(store), [new_id(), new_id()]
    handles = Handles(store, accounts)
    for player_id in ids:
        await accounts.add(StoredAccount(id=player_id))
    claims = await asyncio.gather(*(handles.set(one, "ada") for one in ids), return_exceptions=True)
    [winner] = [each for each in claims if isinstance(each, StoredAccount)]

    async def change_after_another_call(*arguments):
        del accounts.change
        await handles.set(winner.id, "other")
        return await accounts.change(*arguments)

    accounts.change = change_after_another_call
    await handles.set(winner.id, "ada")
    assert (await handles.find("ada")).id == winner.id


async def test_a_handle_keeps_its_look_alikes_from_others(store):
    accounts, mine, theirs = Accounts(store), new_id(), new_id()
    handles = Handles(store, accounts)
    for player_id in (mine, theirs):
        await accounts.add(StoredAccount(id=player_id))
    for handle in ("emil", "ernil", "emi1"):
        await handles.set(mine, handle)
        with pytest.raises(ApiError, match="looks the same"):
            await handles.set(theirs, "erni1")
    await handles.set(mine, "")
    await handles.set(theirs, "emil")


def test_a_forbidden_word_is_found_behind_letters_of_other_scripts():
    words = ForbiddenWords(["admin", "corn"])
    assert all(map(words.found_in, ["\u0430dmin", "AD\u041cIN", "ADM\u0406N", "\u0421\u043eRN"]))
    assert not any(map(words.found_in, ["Malcom", "Adam"]))


async def test_forbidden_words_are_refused_in_any_case_or_accents(cast, extra_gateway):
    gateway = await extra_gateway(forbidden_name_words=["Troll"])
    ada = await cast.player(gateway=gateway)
    for attempt in (
        lambda: cast.player("A TRÖLL", gateway=gateway),
        lambda: ada.player.rename_player(display_name="tr\u200doll"),
        lambda: ada.player.set_handle(handle="a_troll"),
        lambda: ada.app.register_app(display_name="\N{FULLWIDTH LATIN CAPITAL LETTER T}rolls"),
    ):
        with refused("NAME_INVALID"):
            await attempt()
    with refused("PLAYER_NOT_FOUND"):
        await ada.player.find_player(handle="a_troll")
