"""One pass over one pool: read its tickets, find tables among them, and claim those.

Replicas need no leader. Where two find overlapping tables, the claim script lets one through.
"""

import asyncio
import math
from dataclasses import dataclass, field

from brewhouse.ids import new_id
from brewhouse.internal.v1.matchmaking_pb2 import StoredMatch, StoredTicket
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse_matchmaking import keys, metrics
from brewhouse_matchmaking.players.blocks import Blocks
from brewhouse_matchmaking.queue.grouping import Candidate, Group, find_groups
from brewhouse_server.store import Argument, Script, Store
from brewhouse_server.store.transaction import Transaction

_CLAIM = Script.beside(__file__, "claim.lua")
# Redis serves nobody else during a script, and games' moves wait behind it.
_MATCHES_PER_SCRIPT = 100


@dataclass
class PassReport:
    claimed_game_ids: list[str] = field(default_factory=list)
    left_waiting: list[Candidate] = field(default_factory=list)
    settings: GameSettings = field(default_factory=GameSettings)
    """What the pool's tickets ask for."""
    lost_a_race: bool = False
    """Whether some table fell through, so that another pass may seat the rest of it."""


async def run_pass(store: Store, blocks: Blocks, pool: str, now_ms: int) -> PassReport:
    with metrics.MATCHING_PASS.time():
        encoded = await store.call("HVALS", keys.pool(pool))
        if not encoded:
            await _forget_if_empty(store, pool)
            return PassReport()
        settings = StoredTicket.FromString(encoded[0]).ticket.settings
        candidates = await asyncio.to_thread(lambda: list(map(_candidate, encoded)))
        blocked = await blocks.of_each([candidate.player_id for candidate in candidates])
        groups, left_waiting = await asyncio.to_thread(find_groups, candidates, blocked, now_ms)

        claimed = []
        for start in range(0, len(groups), _MATCHES_PER_SCRIPT):
            batch = groups[start : start + _MATCHES_PER_SCRIPT]
            matches = [_match(group, settings) for group in batch]
            claimed += await _claim(store, pool, matches, now_ms)
        return PassReport(claimed, left_waiting, settings, len(claimed) < len(groups))


def _candidate(encoded: bytes) -> Candidate:
    stored = StoredTicket.FromString(encoded)
    ticket = stored.ticket
    patience_ms = ticket.bot_fill.after_seconds * 1000 if ticket.HasField("bot_fill") else math.inf
    return Candidate(
        ticket.id,
        stored.player_id,
        tuple(ticket.player_counts),
        ticket.queue_time_ms,
        ticket.create_time_ms,
        stored.rating,
        ticket.create_time_ms + patience_ms,
        ticket.bot_fill.level,
    )


def _match(group: Group, settings: GameSettings) -> StoredMatch:
    match = StoredMatch()
    match.game.game_id = new_id()
    match.game.settings.CopyFrom(settings)
    for candidate in group.candidates:
        match.game.occupants.add(player_id=candidate.player_id)
        match.seats.add(
            ticket_id=candidate.ticket_id,
            player_id=candidate.player_id,
            queue_time_ms=candidate.queue_time_ms,
        )
    for _ in range(group.bot_count):
        match.game.occupants.add(bot_level=group.candidates[0].bot_level)
        match.game.settings.rated = False
    return match


async def _claim(store: Store, pool: str, matches: list[StoredMatch], now_ms: int) -> list[str]:
    words: list[Argument] = [now_ms, keys.match(""), keys.blocks("")]
    for match in matches:
        words += [match.game.game_id, match.SerializeToString(), len(match.seats)]
        words += [seat.ticket_id for seat in match.seats]
        words += [seat.player_id for seat in match.seats]
    touched = [keys.pool(pool), keys.TICKET_DEADLINES, keys.CLAIMS, keys.UNSTARTED_MATCHES]
    return [game_id.decode() for game_id in await store.run(_CLAIM, touched, words)]


async def _forget_if_empty(store: Store, pool: str) -> None:
    transaction = Transaction(store)
    if not await transaction.read("EXISTS", keys.pool(pool)):
        transaction.allow_when_full()
        transaction.write("SREM", keys.POOLS, pool)
        await transaction.commit()
