"""What one game's ranks do to its players' ratings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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
    skills: Sequence[Skill], standings: Sequence[Standing], *, played: bool = True
) -> list[Skill]:
    """The new skill of each standing's player.

    Whoever left is rated as if they alone came last, so that they gain nothing from leaving
    later than, or together with, somebody else. That is all that an unplayed game does.
    """
    ranks = [standing.rank for standing in standings]
    rated = _rate_as_played(skills, ranks) if played else list(skills)
    for place, standing in enumerate(standings):
        if standing.departure_reason:
            alone_last = [*ranks[:place], max(ranks) + 1, *ranks[place + 1 :]]
            new = _rate(skills, alone_last)[place]
            rated[place] = new if played else replace(skills[place], mu=new.mu)
    return rated


def _rate_as_played(skills: Sequence[Skill], ranks: Sequence[int]) -> list[Skill]:
    """Newcomers are rated against everyone, and the rest among themselves."""
    regulars = [place for place, skill in enumerate(skills) if not skill.is_newcomer]
    rated = list(skills) if len(regulars) == len(skills) else _rate(skills, ranks)
    own = [skills[place] for place in regulars]
    if len(regulars) > 1:
        own = _rate(own, [ranks[place] for place in regulars])
    for place, skill in zip(regulars, own, strict=True):
        rated[place] = skill
    return rated


def _rate(skills: Sequence[Skill], ranks: Sequence[int]) -> list[Skill]:
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
    rated = _MODEL.rate(teams, ranks=[float(rank) for rank in ranks])
    return [
        Skill(new.mu, new.sigma, old.game_count + 1)
        for old, (new,) in zip(skills, rated, strict=True)
    ]
