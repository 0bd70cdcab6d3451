"""Makes a tournament's games, all with the cards of its first."""

from functools import partial

from brewhouse.internal.v1.engine_pb2 import CreateGameRequest
from brewhouse.tournament.state import Game, State
from brewhouse.v1.game_setup_pb2 import NO_SHOW_POLICY_PLAY_ON, Occupant
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction, transact


class Games:
    def __init__(self, store: Store, engine: EngineClient) -> None:
        self._store = store
        self._engine = engine

    async def make(self, state: State, game: Game) -> bool:
        """False means that the game never can be made."""
        request = _request(state, game)
        pinned = await self._store.call("HGET", keys.tournament_head(state.id), "ruleset")
        request.ruleset_hash = pinned or await self._pin_cards(state)
        return await self._engine.keep_promise(request)

    async def is_spent(self, state: State, game: Game) -> bool:
        """Whether a game can't be made because it was played before a restore."""
        return await self._engine.is_spent(_request(state, game))

    async def _pin_cards(self, state: State) -> bytes:
        """Makes the first game if need be. Empty if no game can be made."""
        for game in [each for each in state.games.values() if each.table == 1]:
            await self._engine.keep_promise(_request(state, game))
            if made := await self._engine.find(game.id):
                return await transact(self._store, partial(_pin, state.id, made.ruleset_hash))
        return b""


async def _pin(tournament_id: str, ruleset_hash: bytes, transaction: Transaction) -> bytes:
    if pinned := await transaction.read("HGET", keys.tournament_head(tournament_id), "ruleset"):
        return bytes(pinned)
    transaction.allow_when_full()
    transaction.write("HSET", keys.tournament_head(tournament_id), "ruleset", ruleset_hash)
    return ruleset_hash


def _request(state: State, game: Game) -> CreateGameRequest:
    return CreateGameRequest(
        game_id=game.id,
        settings=state.settings.game,
        occupants=[Occupant(player_id=player_id) for player_id in state.player_ids(game)],
        join_seconds=game.grace_seconds,
        first_seat=game.first_seat,
        no_show_policy=NO_SHOW_POLICY_PLAY_ON,
        tournament_id=state.id,
    )
