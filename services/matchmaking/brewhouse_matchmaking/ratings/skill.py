"""What one game's ranks do to its players' ratings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from openskill.models import BradleyTerryFull

from brewhouse.v1.log_pb2 import Standing

_STARTING_MU = 25.0
_STARTING_SIGMA = _STARTING_MU / 3
_STARTING_VALUE = 1500
_POINTS_PER_MU = 25
_SETTLED_SIGMA = 6.0
_NEWCOMER_GAMES = 3

# Not the library's default, Plackett-Luce: in openskill 6.2 it gives ranks 1, 1, 3, 4 the same
# gain for the third player as for the winners. The parameters are spelled out so that a new
# default can't change a rebuild.
_MODEL = BradleyTerryFull(
    mu=_STARTING_MU, sigma=_STARTING_SIGMA, beta=_STARTING_MU / 6, tau=_STARTING_MU / 300
)


@dataclass(frozen=True, slots=True)
class Skill:
    """OpenSkill's belief about a player. The default is a new account's."""

    mu: float = _STARTING_MU
    sigma: float = _STARTING_SIGMA
    game_count: int = 0

    @property
    def value(self) -> int:
        """The number that players see.

        It leaves sigma out, or a loss that made the estimate surer could raise it.
        """
        return round(_STARTING_VALUE + (self.mu - _STARTING_MU) * _POINTS_PER_MU)

    @property
    def provisional(self) -> bool:
        return self.sigma > _SETTLED_SIGMA

    @property
    def is_newcomer(self) -> bool:
        """A new account costs nothing to make, so it moves no rating but another newcomer's."""
        return self.game_count < _NEWCOMER_GAMES


def after_game(
    skills: Sequence[Skill],
    standings: Sequence[Standing],
    shares: Sequence[float] = (),
    *,
    played: bool = True,
) -> list[Skill]:
    """The new skill of each standing's player.

    `shares` says how often each one's seat wins among equals. Without it, all seats are alike.

    Whoever left is rated as if they alone came last, so that they gain nothing from leaving
    later than, or together with, somebody else. That is all that an unplayed game does.
    """
    ranks = [standing.rank for standing in standings]
    shares = shares or [1.0] * len(skills)
    rated = _rate_as_played(skills, ranks, shares) if played else list(skills)
    for place, standing in enumerate(standings):
        if standing.departure_reason:
            alone_last = [*ranks[:place], max(ranks) + 1, *ranks[place + 1 :]]
            new = _rate(skills, alone_last, shares)[place]
            rated[place] = new if played else replace(skills[place], mu=new.mu)
    return rated


def _rate_as_played(
    skills: Sequence[Skill], ranks: Sequence[int], shares: Sequence[float]
) -> list[Skill]:
    """Newcomers are rated against everyone, and the rest among themselves."""
    regulars = [place for place, skill in enumerate(skills) if not skill.is_newcomer]
    rated = list(skills) if len(regulars) == len(skills) else _rate(skills, ranks, shares)
    own = [skills[place] for place in regulars]
    if len(regulars) > 1:
        own = _rate(own, [ranks[at] for at in regulars], [shares[at] for at in regulars])
    for place, skill in zip(regulars, own, strict=True):
        rated[place] = skill
    return rated


def _rate(skills: Sequence[Skill], ranks: Sequence[int], shares: Sequence[float]) -> list[Skill]:
    """Each player is lent their seat's advantage for the update, and gives it back afterwards."""
    lent = _advantages(skills, shares)
    teams = [
        [_MODEL.rating(skill.mu + advantage, skill.sigma)]
        for skill, advantage in zip(skills, lent, strict=True)
    ]
    rated = _MODEL.rate(teams, ranks=[float(rank) for rank in ranks])
    return [
        Skill(new.mu - advantage, new.sigma, old.game_count + 1)
        for old, (new,), advantage in zip(skills, rated, lent, strict=True)
    ]


def _advantages(skills: Sequence[Skill], shares: Sequence[float]) -> list[float]:
    """In mu, so that the model's odds between two equals are the ratio of their shares.

    Its log odds are a gap in mu over a spread that narrows as ratings settle, so a fixed bonus
    would be too small for newcomers or too large for regulars.
    """
    variance = fmean(skill.sigma**2 for skill in skills) + _MODEL.tau**2 + _MODEL.beta**2
    return [math.sqrt(2 * variance) * math.log(share / min(shares)) for share in shares]
