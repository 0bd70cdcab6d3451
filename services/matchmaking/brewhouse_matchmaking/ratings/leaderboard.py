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
    for board in _boards(generation, skill) if skill.game_count else ():
        transaction.write("ZADD", board, 0, _text(player_id, skill))


def remove(transaction: Transaction, generation: Generation, player_id: str, skill: Skill) -> None:
    for board in _boards(generation, skill):
        transaction.write("ZREM", board, _text(player_id, skill))


async def lines_after(store: Store, board: str, text: str, most: int) -> list[Line]:
    found = await store.call("ZRANGEBYLEX", board, f"({text}", "+", "LIMIT", 0, most)
    texts = [line.decode() for line in found]
    ahead = await asyncio.gather(
        *(store.call("ZLEXCOUNT", board, "-", f"({line.partition(':')[0]}") for line in texts)
    )
    return [Line(line, count + 1) for line, count in zip(texts, ahead, strict=True)]


def _text(player_id: str, skill: Skill) -> str:
    return f"{_ABOVE_ANY_RATING - skill.value:06d}:{player_id}"


def _boards(generation: Generation, skill: Skill) -> list[str]:
    kinds = [True] if skill.provisional else [True, False]
    return [generation.leaderboard(with_provisional=kind) for kind in kinds]
