"""Brewhouse as `brewhouse up` runs it, and loads for it."""

import gc
import http.client
import secrets
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing

from prometheus_client.parser import text_string_to_metric_families
from pydantic import SecretStr

from benchmarks.bench.runs import GAMES_AT_ONCE, MOVES_IN_A_GAME, Contender
from brewhouse.client import Client
from brewhouse_cli.load.games import Games, Via
from brewhouse_cli.load.seat import Target
from brewhouse_cli.load.tally import Summary, Tally
from brewhouse_cli.stack.ports import LOOPBACK
from brewhouse_cli.stack.services import Service
from brewhouse_cli.stack.supervisor import Stack
from brewhouse_server.settings import RedisSettings
from brewhouse_server.store import Store

_LIMITS = (
    "PLAYER_CALLS_PER_MINUTE",
    "ADDRESS_CALLS_PER_MINUTE",
    "ADDRESS_GUESTS_PER_HOUR",
    "ADDRESS_STREAMS",
    "PLAYER_CREATIONS_PER_HOUR",
    "ADDRESS_CREATIONS_PER_HOUR",
    "UNFINISHED_GAMES_PER_PLAYER",
)


def new_stack(replicas: int | Mapping[str, int] = 1, /, **settings: str) -> Stack:
    """As shipped, with rate limits that are checked but too high to refuse."""
    limits = {f"BREWHOUSE_{name}": str(10**9) for name in _LIMITS}
    shipped = {"BREWHOUSE_RATE_LIMITS": "on", "BREWHOUSE_LOG_LEVEL": "info"}
    return Stack(replicas=replicas, settings=limits | shipped | settings)


def connect_store(stack: Stack) -> Store:
    variables = stack.settings
    return Store(
        RedisSettings(
            redis_addresses=[variables["BREWHOUSE_REDIS_ADDRESSES"]],
            redis_password=SecretStr(variables["BREWHOUSE_REDIS_PASSWORD"]),
        )
    )


def metric(service: Service, name: str) -> float:
    """The sum of a service's samples with that name."""
    with closing(http.client.HTTPConnection(LOOPBACK, service.ops_port, timeout=60)) as connection:
        connection.request("GET", "/metrics")
        families = text_string_to_metric_families(connection.getresponse().read().decode())
    return sum(one.value for family in families for one in family.samples if one.name == name)


async def new_guests(stack: Stack, exits: AsyncExitStack, count: int) -> list[Client]:
    clients = [Client(stack.http_url, grpc_address=stack.grpc_address) for _ in range(count)]
    for client in clients:
        await (await exits.enter_async_context(client)).sign_in_as_guest("Bench")
    return clients


async def deal(clients: Sequence[Client]) -> tuple[str, list[Client]]:
    """A public game that has been dealt, and its players in the order of their seats."""
    host, *guests = clients
    table = (await host.table.create_table()).table
    for guest in guests:
        await guest.table.join_table(table_id=table.id)
    game_id = (await host.table.start_table(table_id=table.id)).table.game_id
    seated = {}
    for client in clients:
        joined = await client.game.join_game(game_id=game_id, entropy=secrets.token_bytes(32))
        seated[joined.game.your_seat] = client
    return game_id, [seated[seat] for seat in sorted(seated)]


class Ours(Contender):
    def __init__(self, stack: Stack, games: Games) -> None:
        super().__init__(stack.children)
        self.games = games

    async def play(self, rate: float, seconds: float) -> Summary:
        games = self.games
        games.tally = Tally()
        games.pace.set(rate)
        await games.play_for(seconds)
        games.pace.set(0)
        return games.tally.summary()


@asynccontextmanager
async def ours(
    stack: Stack,
    count: int = GAMES_AT_ONCE,
    via: Via = Via.PLAY,
    most_head_start: int = MOVES_IN_A_GAME,
) -> AsyncIterator[Ours]:
    async with Games(Target(stack.http_url, stack.grpc_address), count, via) as games:
        await games.sit_down(most_head_start)
        # The collector's pauses in this process would count as the server's latency.
        gc.freeze()
        try:
            yield Ours(stack, games)
        finally:
            gc.unfreeze()
