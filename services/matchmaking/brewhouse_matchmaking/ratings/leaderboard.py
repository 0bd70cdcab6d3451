"""Leaderboards, as lines of text that sort best first.

A page resumes after a line and not at an offset, so that a rating which moves between two pages
does not push anybody else out of both, or into both.
"""

import asyncio
from dataclasses import dataclass

from brewhouse_matchmaking.keys import Generation
from brewhouse_matchmaking.ratings.skill import Skill
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction

_ABOVE_ANY_RATING = 500_000


@dataclass(frozen=True)
class Line:
    text: str
    rank: int

    @property
    def player_id(self) -> str:
        return self.text.partition(":")[2]


def add(transaction: Transaction, generation: Generation, player_id: str, skill: Skill) -> None:
    for board in _boards(generation, skill):
        transaction.write("ZADD", board, 0, _text(player_id, skill))


def remove(transaction: Transaction, generation: Generation, player_id: str, skill: Skill) -> None:
    for board in _boards(generation, skill):
        transaction.write("ZREM", board, _text(player_id, skill))


async def lines_after(store: Store, board: str, text: str, most: int) -> list[Line]:
    found = await store.call("ZRANGEBYLEX", board, f"({text}", "+", "LIMIT", 0, most)
    return await asyncio.gather(*(_ranked(store, board, line.decode()) for line in found))


async def line_of(store: Store, board: str, player_id: str, skill: Skill) -> Line | None:
    text = _text(player_id, skill)
    is_listed = await store.call("ZSCORE", board, text) is not None
    return await _ranked(store, board, text) if is_listed else None


async def _ranked(store: Store, board: str, text: str) -> Line:
    return Line(text, 1 + await store.call("ZLEXCOUNT", board, "-", f"({text.partition(':')[0]}"))


def _text(player_id: str, skill: Skill) -> str:
    return f"{_ABOVE_ANY_RATING - skill.value:06d}:{player_id}"


def _boards(generation: Generation, skill: Skill) -> list[str]:
    if not skill.game_count:
        return []
    kinds = [True] if skill.provisional else [True, False]
    return [generation.leaderboard(with_provisional=kind) for kind in kinds]
