"""One generation of ratings: the fold of the results from the first up to some position.

The ratings in use are one generation, and a rebuild is the next. Both move by `advance`, so a
rebuild can't compute anything differently.
"""

import asyncio
from collections.abc import Sequence
from itertools import compress

from brewhouse.internal.v1.matchmaking_pb2 import StoredRatingChanges, StoredRuling, StoredSkill
from brewhouse.v1.history_pb2 import FinishedGame
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.absentees import absent_among
from brewhouse_matchmaking.keys import Generation
from brewhouse_matchmaking.ratings import leaderboard
from brewhouse_matchmaking.ratings.rulings import as_ruled, is_excused
from brewhouse_matchmaking.ratings.skill import Skill, after_game
from brewhouse_matchmaking.results.results import Results
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction

_RESULTS_PER_STEP = 100
_PLAYED_ENTRIES_A_SEAT = 10


async def read_generation(transaction: Transaction, key: str) -> Generation:
    return Generation(int(await transaction.read("GET", key) or 0))


async def read_position(transaction: Transaction, generation: Generation) -> int:
    return int(await transaction.read("HGET", generation.progress, "position") or 0)


async def read_skills(
    store: Store, generation: Generation, player_ids: Sequence[str]
) -> list[Skill]:
    encoded = await store.call("HMGET", generation.skills, *player_ids)
    return [decode_skill(skill) for skill in encoded]


def decode_skill(encoded: bytes | None) -> Skill:
    if encoded is None:
        return Skill()
    stored = StoredSkill.FromString(encoded)
    return Skill(stored.mu, stored.sigma, stored.game_count)


async def advance(
    store: Store, transaction: Transaction, generation: Generation, position: int
) -> int:
    """Takes in a few results after `position`, which the transaction has read. Says how many.

    The position is written with the ratings, which is what makes each result count once.
    """
    results = Results(store)
    games = await results.after(position, _RESULTS_PER_STEP)
    if not games:
        return 0
    rated = {at: game for at, game in enumerate(games, position + 1) if game.result.rated}
    if rated:
        voided = await results.are_voided(list(rated.values()))
        rated = dict(compress(rated.items(), (not void for void in voided)))
    if rated:
        await _rate(store, transaction, generation, rated)
    transaction.write("HSET", generation.progress, "position", position + len(games))
    return len(games)


async def relist(transaction: Transaction, player_id: str, *, shown: bool) -> None:
    """Puts a rated player on the leaderboards or takes them off, in a rebuild's too."""
    for key in (keys.LIVE_GENERATION, keys.BUILDING_GENERATION):
        generation = await read_generation(transaction, key)
        transaction.write("HINCRBY", generation.progress, "relistings", 1)
        if encoded := await transaction.read("HGET", generation.skills, player_id):
            change = leaderboard.add if shown else leaderboard.remove
            change(transaction, generation, player_id, decode_skill(encoded))


async def _rate(
    store: Store, transaction: Transaction, generation: Generation, games: dict[int, FinishedGame]
) -> None:
    last_positions = {
        standing.player_id: position
        for position, game in games.items()
        for standing in game.result.standings
    }
    player_ids = list(last_positions)
    # This makes the commit fail if somebody is erased, banned or let back in the meantime.
    await transaction.read("HGET", generation.progress, "relistings")
    absent, before, rulings = await asyncio.gather(
        absent_among(store, player_ids),
        read_skills(store, generation, player_ids),
        Results(store).rulings_on(list(games.values())),
    )

    skills = dict(zip(player_ids, before, strict=True))
    for (position, game), ruling in zip(games.items(), rulings, strict=True):
        changes = _apply(game, ruling, skills)
        transaction.write("HSET", generation.changes, position, changes.SerializeToString())
    transaction.write("HINCRBY", generation.progress, "games", len(games))

    for player_id, old in zip(player_ids, before, strict=True):
        new = skills[player_id]
        stored = StoredSkill(
            mu=new.mu,
            sigma=new.sigma,
            game_count=new.game_count,
            position=last_positions[player_id],
        )
        transaction.write("HSET", generation.skills, player_id, stored.SerializeToString())
        leaderboard.remove(transaction, generation, player_id, old)
        if player_id not in absent:
            leaderboard.add(transaction, generation, player_id, new)


def _apply(
    game: FinishedGame, ruling: StoredRuling, skills: dict[str, Skill]
) -> StoredRatingChanges:
    came = [each for each in game.result.standings if not is_excused(each, ruling)]
    if len(standings := as_ruled(came, ruling)) < 2:
        return StoredRatingChanges()
    # A judge who sets the places vouches for the game.
    played = bool(ruling.ranks) or game.version >= _PLAYED_ENTRIES_A_SEAT * len(standings)
    before = [skills[standing.player_id] for standing in standings]
    shares = [game.turn_order_shares[each.seat] for each in came] if game.turn_order_shares else []
    after = after_game(before, standings, shares, played=played)
    stored = StoredRatingChanges()
    for standing, old, new in zip(standings, before, after, strict=True):
        skills[standing.player_id] = new
        stored.changes.add(
            player_id=standing.player_id,
            before=old.value,
            after=new.value,
            provisional=new.provisional,
        )
    return stored
