"""What Redis keeps for each player, game and tournament: `python -m benchmarks.storage`."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, aclosing

from brewhouse.client import Client
from brewhouse_cli.stack.supervisor import Stack
from brewhouse_cli.tournament.demo import make_admin, play_tournament
from brewhouse_server.clock import system_clock
from brewhouse_server.store import Store
from tests.gateway.players.provider import CLIENT_ID, LoopbackProvider
from tests.support.playing import play_enough_to_rate
from tests.support.stacks import InspectableStack
from tests.support.waiting import wait_until

PLAYERS = 600
"""Enough that the collections which all players share outgrow Redis's compact encodings."""
SEATS = 4
ENTRANTS, ROUNDS = 32, 3

_AT_ONCE = 40
_LOGS, _NOTICES, _TOURNAMENTS = b":log:", b":notices:", (b":tournaments:", b":judges:")


class Scales:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._sizes: dict[bytes, int] = {}

    async def growth(self) -> dict[bytes, int]:
        """By key, since it was last asked."""
        keys = list({key async for key in self._store.scan("*")})
        sizes = dict(zip(keys, await asyncio.gather(*map(self._size, keys)), strict=True))
        before, self._sizes = self._sizes, sizes
        return {key: sizes.get(key, 0) - before.get(key, 0) for key in sizes.keys() | before.keys()}

    async def _size(self, key: bytes) -> int:
        """Zero for what soon goes: the outboxes, and every expiring key but the notices."""
        if b"outbox" in key or (_NOTICES not in key and await self._store.call("TTL", key) >= 0):
            return 0
        return await self._store.call("MEMORY", "USAGE", key, "SAMPLES", 0) or 0


def _total(growth: dict[bytes, int], *parts: bytes) -> int:
    return sum(size for key, size in growth.items() if any(part in key for part in parts))


def _show(what: str, size: float) -> None:
    print(f"{what:<50}{size:>10,.0f} bytes", flush=True)


async def _for_each(players: Iterable[Client], act: Callable[[Client], Awaitable[object]]) -> None:
    turns = asyncio.Semaphore(_AT_ONCE)

    async def in_turn(player: Client) -> None:
        async with turns:
            await act(player)

    await asyncio.gather(*map(in_turn, players))


async def _short_rated_games(players: list[Client]) -> None:
    """One for each player. They end by resignation, which changes the size of nothing but a log."""
    tables: dict[str, list[Client]] = {}

    async def sit(player: Client) -> None:
        asked = await player.matchmaking.create_ticket(
            player_counts=[SEATS], settings={"rated": True}
        )
        game_id = await player.wait_for_match(asked.ticket)
        await player.game.join_game(game_id=game_id, entropy=secrets.token_bytes(32))
        table = tables.setdefault(game_id, [])
        table.append(player)
        if len(table) == SEATS:
            await play_enough_to_rate(table, game_id)
            for leaver in table[1:]:
                await leaver.game.resign_game(game_id=game_id)

    async def hear_the_end(player: Client) -> None:
        async def rated() -> bool:
            games = (await player.history.list_player_games(player_id=player.player_id)).games
            return any(game.game_id in tables and game.rating_changes for game in games)

        await wait_until(rated, "a rating")
        async with aclosing(player.notice.watch_notices()) as messages:
            async for message in messages:
                if message.notice.game_over.game_id in tables:
                    return

    await _for_each(players, sit)
    await _for_each(players, hear_the_end)


async def _weigh_games(scales: Scales, players: list[Client]) -> None:
    """A player's first game also makes their own keys, which a second round tells apart."""
    kept, notices = [], []
    for _ in range(2):
        await _short_rated_games(players)
        growth = await scales.growth()
        kept.append(sum(growth.values()) - _total(growth, _LOGS, _NOTICES))
        notices.append(_total(growth, _NOTICES))
    _show("A rated game, without its log", kept[1] / (PLAYERS / SEATS))
    _show("A player's rating and lists of games", (kept[0] - kept[1]) / PLAYERS)
    _show("A player's notices of a first game", notices[0] / PLAYERS)
    _show("A player's notices of a further game", notices[1] / PLAYERS)


async def _weigh_tournament(scales: Scales, stack: Stack, organiser: Client) -> None:
    calls, settings = organiser.tournament, {"rounds": ROUNDS, "table_size": SEATS}
    event = (await calls.create_tournament(name="Open", settings=settings)).tournament
    rows = [{"name": f"Player {number:05}"} for number in range(ENTRANTS)]
    codes = (await calls.import_roster(tournament_id=event.id, rows=rows)).codes
    await calls.start_round(tournament_id=event.id, round=1)
    await asyncio.gather(*(play_tournament(stack, code) for code in codes))
    growth = await scales.growth()
    _show("A tournament, without its games and accounts", _total(growth, *_TOURNAMENTS))


async def _weigh(stack: InspectableStack, provider: LoopbackProvider) -> None:
    async with AsyncExitStack() as exits:
        scales = Scales(await exits.enter_async_context(Store(stack.redis_settings)))
        admin, *players = [
            await exits.enter_async_context(stack.client()) for _ in range(PLAYERS + 1)
        ]
        await make_admin(stack, admin)
        await scales.growth()

        async def weigh(what: str, act: Callable[[Client], Awaitable[object]]) -> None:
            await _for_each(players, act)
            growth = await scales.growth()
            _show(what, (sum(growth.values()) - _total(growth, _NOTICES)) / PLAYERS)

        async def sign_up(player: Client) -> None:
            await player.sign_in_as_guest("Ada Lovelace")
            refresh_token = player.credential.refresh_token
            player.adopt(await player.player.refresh_token(refresh_token=refresh_token))

        async def proof(player: Client) -> dict[str, str]:
            nonce = (await player.player.create_nonce()).nonce
            return {"nonce": nonce, "id_token": provider.id_token(nonce, sub=player.player_id)}

        async def link_and_sign_in(player: Client) -> None:
            await player.player.link_identity(**await proof(player))
            await player.player.sign_in(**await proof(player))

        await weigh("An account with one device", sign_up)
        await weigh("An identity and a second device", link_and_sign_in)
        await _weigh_games(scales, players)
        await _weigh_tournament(scales, stack, admin)
        await weigh("An app with one key", lambda p: p.app.register_app(display_name="Cauldron"))
        await weigh("A first block", lambda p: p.block.block_player(player_id=admin.player_id))
        await weigh(
            "A report with 100 characters of comment",
            lambda p: p.player.report_player(player_id=admin.player_id, comment="x" * 100),
        )
        ring = dict(zip(players, [*players[1:], players[0]], strict=True))
        await _for_each(players, lambda p: p.friend.add_friend(player_id=ring[p].player_id))
        await weigh(
            "Two friends for each player",
            lambda p: ring[p].friend.add_friend(player_id=p.player_id),
        )
        await weigh("A handle", lambda p: p.player.set_handle(handle=p.player_id[:12]))
        await weigh("A recovery code", lambda p: p.player.create_recovery_code())
        await weigh("An admin's act", lambda p: admin.admin.inspect_player(player_id=p.player_id))

        async def come_and_go(player: Client) -> None:
            await player.sign_in_as_guest("Ada Lovelace")
            await player.player.delete_account()

        await _for_each(players, come_and_go)
        growth = await scales.growth()
        _show("A deleted account", _total(growth, b":account:", b":erased") / PLAYERS)


async def main() -> None:
    async with LoopbackProvider(system_clock) as provider:
        trust = {"BREWHOUSE_OIDC_ISSUERS": provider.issuer, "BREWHOUSE_OIDC_AUDIENCES": CLIENT_ID}
        async with InspectableStack(settings=trust, sandbox=False) as stack:
            await _weigh(stack, provider)


if __name__ == "__main__":
    asyncio.run(main())
