"""Accounts, as a person names them and reads of them."""

from collections.abc import Iterable

from grpc import StatusCode

from brewhouse.client import CallError, Client
from brewhouse.errors import BrewhouseError
from brewhouse.ids import is_id
from brewhouse.v1.game_setup_pb2 import BotLevel

_IDS_IN_A_CALL = 200


async def player_ids(client: Client, typed: Iterable[str], known: Iterable[str] = ()) -> list[str]:
    """Each once. Every one must be an account's handle or id, or be among the `known` ids."""
    ids = dict.fromkeys([each if is_id(each) else await _owner(client, each) for each in typed])
    found = {*await display_names(client, ids), *known}
    if unknown := [each for each in ids if each not in found]:
        raise BrewhouseError(f"No player has the id {unknown[0]}.")
    return list(ids)


async def display_names(client: Client, ids: Iterable[str]) -> dict[str, str]:
    """By id, for those that are accounts' ids. An app's is not, nor is a bot's empty one."""
    wanted, found = list(dict.fromkeys(filter(None, ids))), {}
    for start in range(0, len(wanted), _IDS_IN_A_CALL):
        batch = wanted[start : start + _IDS_IN_A_CALL]
        for player in (await client.player.batch_get_players(player_ids=batch)).players:
            found[player.id] = player.display_name
    return found


async def labels(client: Client, ids: Iterable[str]) -> dict[str, str]:
    """As `display_names`, with the id after each name."""
    return {one: f"{name} ({one})" for one, name in (await display_names(client, ids)).items()}


async def signed_in_as(client: Client) -> str:
    """As "player ID", "app ID" or "nobody". It stays the same when a token or a key is replaced."""
    if client.credential is None:
        return "nobody"
    try:
        return f"player {client.player_id or (await client.player.get_account()).account.player.id}"
    except CallError as error:
        if error.reason != "ROLE_REQUIRED":
            raise
        return f"app {(await client.app.get_app()).app.id}"


def bot_name(level: BotLevel.ValueType) -> str:
    known = BotLevel.Name(level) if level in BotLevel.values() else "unknown"
    return f"{known.removeprefix('BOT_LEVEL_').capitalize()} bot"


async def _owner(client: Client, handle: str) -> str:
    try:
        return (await client.player.find_player(handle=handle)).player.id
    except CallError as error:
        if error.code not in (StatusCode.NOT_FOUND, StatusCode.INVALID_ARGUMENT):
            raise
        raise BrewhouseError(f'No player has the handle or id "{handle}".') from error
