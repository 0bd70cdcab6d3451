"""The review of a finished game: its chances, its mistakes, and how much of it was luck.

Only `judge` imports NumPy, so a process that has that run elsewhere never does.
"""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import NamedTuple

from brewhouse import text, wire
from brewhouse.errors import BrewhouseError
from brewhouse.game.game import Game
from brewhouse.rules import Action, Ruleset, State
from brewhouse.v1.game_pb2 import GameReview
from brewhouse.v1.log_pb2 import ACTOR_STAND_IN, EntryContent

_MISTAKES_A_SEAT = 5
_LEAST_COST = 0.01


class NoReviewError(BrewhouseError):
    """The game has not finished, or was never dealt."""


class Change(NamedTuple):
    """What one entry did to the board."""

    version: int
    before: State
    after: State
    action: Action | None
    chosen: bool
    """False for a stand-in's action, which is nobody's mistake."""
    departed: list[int]
    winners: list[int]
    """Empty until a result names some."""


async def _judge_here(change: Change) -> bytes:
    return judge(change)


async def review_game(
    ruleset: Ruleset,
    payloads: Sequence[bytes],
    judging: Callable[[Change], Awaitable[bytes]] = _judge_here,
) -> GameReview:
    """From a whole log. `judging` has `judge` run, for one entry at a time, wherever it likes."""
    if not EntryContent.FromString(payloads[-1]).HasField("result"):
        raise NoReviewError("The game has not finished, so it has no review yet.")
    found = GameReview()
    for change in _changes(ruleset, payloads):
        found.MergeFromString(await judging(change))
    if not found.steps:
        raise NoReviewError("The game was never dealt, so there is nothing to review.")
    return GameReview(
        steps=found.steps, mistakes=_costliest(found.mistakes), swings=_swings(found.steps)
    )


def judge(change: Change) -> bytes:
    """A serialized GameReview of one step, with its mistake if it had one."""
    from brewhouse.bots import analysis

    version, before, after, action, chosen, departed, winners = change
    seats, part = range(len(after.seats)), GameReview()
    chances = _shared(winners, seats) if winners else analysis.win_chances(after, departed)
    step = part.steps.add(version=version, win_chances=chances)
    if not before.round:
        even = _shared([seat for seat in seats if seat not in departed], seats)
        step.luck.extend(got - due for got, due in zip(chances, even, strict=True))
    elif action is not None:
        step.luck.extend(analysis.luck_in(before, action, after, departed))
        seen = before.seen_by(before.to_act)
        mistake = analysis.mistake_in(seen, action) if chosen else None
        if mistake and mistake.cost >= _LEAST_COST:
            part.mistakes.add(
                version=version,
                seat=seen.to_act,
                cost=mistake.cost,
                action=wire.encode_action(action),
                label=text.action_label(seen, action),
                better_action=wire.encode_action(mistake.better_action),
                better_label=text.action_label(seen, mistake.better_action),
            )
    return part.SerializeToString()


def _changes(ruleset: Ruleset, payloads: Sequence[bytes]) -> Iterator[Change]:
    """From the deal on."""
    game = Game(payloads[0], ruleset)
    for payload in payloads[1:]:
        before, game, entry = game.state, game.copy(), EntryContent.FromString(payload)
        game.apply(payload)
        if game.state.round:
            yield Change(
                game.version,
                before,
                game.state,
                wire.decode_action(entry.action) if entry.HasField("action") else None,
                chosen=entry.actor != ACTOR_STAND_IN,
                departed=[at for at, seat in enumerate(game.seats) if seat.departure_version],
                winners=[one.seat for one in entry.result.standings if one.rank == 1],
            )


def _shared(among: Sequence[int], seats: range) -> list[float]:
    return [(seat in among) / len(among) for seat in seats]


def _costliest(mistakes: Sequence[GameReview.Mistake]) -> Iterator[GameReview.Mistake]:
    counts = Counter[int]()
    for mistake in sorted(mistakes, key=lambda one: -one.cost):
        counts[mistake.seat] += 1
        if counts[mistake.seat] <= _MISTAKES_A_SEAT:
            yield mistake


def _swings(steps: Sequence[GameReview.Step]) -> Iterator[GameReview.Swing]:
    ending = steps[-1].win_chances
    for seat, chance in enumerate(ending):
        luck = sum(step.luck[seat] for step in steps if step.luck)
        yield GameReview.Swing(luck=luck, choice=chance - 1 / len(ending) - luck)
