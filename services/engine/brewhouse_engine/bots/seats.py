"""Moves for bots, and for stand-ins."""

import hashlib

import structlog

from brewhouse import rules
from brewhouse.game.game import Game
from brewhouse.v1.log_pb2 import ACTOR_STAND_IN
from brewhouse_engine.bots.pool import BotPool
from brewhouse_engine.games.append_plan import server_is_to_move
from brewhouse_engine.games.repository import GameListener, GameRepository
from brewhouse_engine.games.tasks import GameTasks
from brewhouse_engine.play import commands

_log = structlog.get_logger()


class BotSeats(GameListener):
    def __init__(self, games: GameRepository, pool: BotPool) -> None:
        self.turns = GameTasks("bot seat", self._play)
        self._games = games
        self._pool = pool

    def appended(self, game: Game) -> None:
        if server_is_to_move(game):
            self.turns.start(game.id)

    async def _play(self, game_id: str) -> None:
        while server_is_to_move(game := (await self._games.read(game_id, fresh=False)).game):
            await self._games.change(game_id, commands.server_move(game, await self._choose(game)))

    async def _choose(self, game: Game) -> rules.Action:
        seat = game.seat_to_act
        if seat is None or game.next_actor == ACTOR_STAND_IN:
            return rules.stand_in(game.state)
        seen, actions = game.state.seen_by(seat), game.legal_actions()
        # From the commitment, so that a sandbox game repeats, and the bot learns no secret.
        digest = hashlib.sha256(b"%b%d" % (game.create.seed_commitment, game.version)).digest()
        try:
            level = game.seats[seat].bot_level
            return actions[
                await self._pool.choose(level, int.from_bytes(digest[:8]), seen, actions)
            ]
        except Exception:
            # A bot has no clock, so one that kept failing would hang its game.
            _log.exception("bot failed", game_id=game.id)
            return rules.stand_in(seen)
