import numpy as np
import pytest

from brewhouse.bots.learned.evaluation import Evaluation
from brewhouse.bots.learned.learning import Learner, untrained
from brewhouse.bots.learned.network import gradient, layers, new_network, output
from brewhouse.bots.learned.self_play import play_games
from brewhouse.rules import builtin_rulesets
from tests.bots.games import dealt


def test_the_gradient_matches_finite_differences():
    random = np.random.default_rng(0)
    network = [random.normal(size=each.shape) for each in new_network([3, 4, 2], random)]
    rows, targets = random.normal(size=(9, 3)), random.normal(size=9)

    def loss():
        return ((output(network, rows) - targets) ** 2).mean() / 2

    slopes = gradient(network, layers(network, rows), output(network, rows) - targets)

    for weights, slope in zip(network, slopes, strict=True):
        for at in np.ndindex(weights.shape):
            before = loss()
            weights[at] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(slope[at], abs=1e-4)
            weights[at] -= 1e-7


def test_a_little_study_lowers_the_error_and_what_is_learned_can_be_saved(tmp_path):
    random = np.random.default_rng(0)
    games = play_games(None, builtin_rulesets()["standard"], seats=2, count=3, seed=0, whim=1)
    learner = Learner(evaluation := untrained(games, random), random)

    def error():
        leads = evaluation.from_workings(evaluation.workings(games.positions))
        return ((leads - np.repeat(games.results, games.lengths, 0)) ** 2).mean()

    before = error()
    for _ in range(25):
        learner.study([games], rate=0.003, trust=1)

    assert error() < before / 2
    evaluation.save(tmp_path / "weights")
    loaded = Evaluation.load(tmp_path / "weights")
    assert loaded.of([dealt(1)]).tolist() == evaluation.of([dealt(1)]).tolist()
