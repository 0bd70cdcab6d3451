"""The expert is given whole games here, which differ only in what the seat to act can't see."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from brewhouse import rules
from brewhouse.bots import SeededChance
from brewhouse.bots.expert import ExpertBot
from brewhouse.bots.review import Change, judge
from brewhouse.game.chain import commit_to
from brewhouse.v1.game_pb2 import GameReview, GetHintRequest, GetHintResponse
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_EXPERT
from brewhouse_engine.analysis.handlers import AnalysisHandlers
from brewhouse_engine.analysis.hints import Hints
from brewhouse_engine.bots import pool
from brewhouse_engine.bots.seats import BotSeats
from tests.game.games import ScriptedGame


class InThisProcess:
    async def run(self, _urgency, job):
        return job()


def twins(seat):
    """One position, with three deals of the rival's Potions and three seeds."""
    script = ScriptedGame("pb").deal()
    game, state = script.game, script.game.state
    script.play_until(lambda: state.to_act == seat)
    seen = state.seen_by(seat)
    seen.seats[1 - seat].hand += (rules.state.HIDDEN,) * 2
    # Keeps the game close, so that a poor move has something to lose.
    seen.seats[seat].tokens += 12
    games = []
    for number in range(3):
        twin = game.copy().with_state(rules.guess_hidden(seen, SeededChance(number)))
        twin.create = type(game.create)()
        twin.create.CopyFrom(game.create)
        twin.create.seed_commitment = commit_to(bytes([number]) * 32)
        games.append(twin)
    assert len({twin.state.seats[1 - seat].hand for twin in games}) == 3
    return games


async def test_the_experts_move_is_the_same(monkeypatch):
    built, shown = pool.built_in_bot, []

    def with_a_step_limit(*arguments):
        assert isinstance(built(*arguments), ExpertBot)
        bot = ExpertBot(steps=12, clock=lambda: 0)
        return SimpleNamespace(
            choose=lambda seen, legal: shown.append(seen) or bot.choose(seen, legal)
        )

    monkeypatch.setattr(pool, "built_in_bot", with_a_step_limit)
    bots, moves = pool.BotPool(1, 1), set()
    bots.searchers = InThisProcess()
    for game in twins(1):
        game.seats[1].bot_level = BOT_LEVEL_EXPERT
        moves.add(await BotSeats(None, bots)._choose(game))

    assert len(moves) == 1
    assert shown == [shown[0]] * 3


async def test_a_hint_is_the_same():
    hints = set()
    for game in twins(0):
        games = SimpleNamespace(read=AsyncMock(return_value=SimpleNamespace(game=game)))
        access = SimpleNamespace(seat=AsyncMock(return_value=0))
        handlers = AnalysisHandlers(games, access, Hints(InThisProcess()), None)
        request = GetHintRequest(expected_version=game.version)
        hints.add(await handlers.get_hint(request, SimpleNamespace(caller=None)))

    (hint,) = hints
    assert len(GetHintResponse.FromString(hint).suggestions) == 3


def test_a_mistakes_cost_is_the_same():
    def mistakes(game, action, seed):
        after = game.state.copy()
        rules.advance(after, action, SeededChance(seed))
        part = GameReview.FromString(judge(Change(9, game.state, after, action, True, [], [])))
        return [(one.cost, one.better_label.text) for one in part.mistakes]

    games = twins(0)
    for action in games[0].legal_actions()[::5]:
        if found := mistakes(games[0], action, 0):
            assert [mistakes(games[seed], action, seed) for seed in (1, 2)] == [found] * 2
            return
    pytest.fail("No action here is a mistake.")
