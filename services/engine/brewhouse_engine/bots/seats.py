"""Moves for bots, and for stand-ins."""

import asyncio
import contextvars
import hashlib

import structlog

from brewhouse import rules
from brewhouse.game.clocks import EntryTime
from brewhouse.game.referee import Referee
from brewhouse.v1.log_pb2 import ACTOR_BOT, ACTOR_STAND_IN
from brewhouse_engine.bots.pool import BotPool
from brewhouse_engine.games.cache import Cache, CachedGame
from brewhouse_engine.games.repository import Command, GameRepository
from brewhouse_server.reasons import ApiError
from brewhouse_server.tasks import stop_task

_log = structlog.get_logger()


class BotSeats:
    """Nothing here needs to survive: a game whose move is not made comes due, on any engine."""

    def __init__(self, cache: Cache, scribe: GameRepository, thinkers: BotPool) -> None:
        self._cache = cache
        self._scribe = scribe
        self._thinkers = thinkers
        self._playing: dict[str, asyncio.Task[None]] = {}

    async def __aenter__(self) -> "BotSeats":
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*map(stop_task, tuple(self._playing.values())))

    def wake(self, live: CachedGame) -> None:
        if live.id not in self._playing:
            playing = asyncio.create_task(self._play(live.id), context=contextvars.Context())
            self._playing[live.id] = playing

    async def _play(self, game_id: str) -> None:
        try:
            while await self._move(game_id):
                pass
        except ApiError as error:
            _log.warning("bot held up", game_id=game_id, problem=error.message)
        except Exception:
            _log.exception("bot seat failed", game_id=game_id)
        finally:
            del self._playing[game_id]

    async def _move(self, game_id: str) -> bool:
        async with self._cache.hold(game_id) as live:
            game = live.fold
            if game is None or (seat := game.seat_to_act) is None:
                return False
            if game.next_actor == ACTOR_STAND_IN:
                await self._scribe.write(live, _act(game.hash, seat, rules.stand_in(game.state)))
                return True
            if game.next_actor != ACTOR_BOT:
                return False
            head, level = game.hash, game.seats[seat].bot_level
            seen, actions = game.state.seen_by(seat), game.legal_actions()
            # From the commitment, so that a sandbox game repeats, and the bot learns no secret.
            digest = hashlib.sha256(b"%b%d" % (game.create.seed_commitment, game.version)).digest()

        # The game is not held meanwhile, so players can watch it, or resign.
        try:
            index = await self._thinkers.choose(level, int.from_bytes(digest[:8]), seen, actions)
        except Exception:
            # A bot has no clock, so one that kept failing would hang its game.
            _log.exception("bot failed", game_id=game_id)
            index = actions.index(rules.stand_in(seen))
        async with self._cache.hold(game_id) as live:
            if live.fold is not None:
                await self._scribe.write(live, _act(head, seat, actions[index]))
        return True


def _act(head: bytes, seat: int, action: rules.Action) -> Command:
    def command(referee: Referee, at: EntryTime) -> bytes | None:
        return referee.act(seat, action, at) if referee.game.hash == head else None

    return command
