"""A table's result as a judge types it."""

import re
from collections.abc import Mapping, Sequence

from brewhouse.errors import BrewhouseError
from brewhouse.v1.tournament_log_pb2 import Placing
from brewhouse.v1.tournament_view_pb2 import Tournament
from brewhouse_cli.tournament.arguments import entrant_number

_FORFEIT = "forfeit"


def read_placings(
    tournament: Tournament, typed: Sequence[str], places: str | None, had: Mapping[int, int]
) -> list[Placing]:
    """The places are those given; or else follow the scores; or with no scores, the order.

    Where only some scores are typed, the others stay what they `had`. With none, the server sees
    to that, since it also knows the scores that a forfeit has hidden.
    """
    parts = [
        re.fullmatch(f"(.*?)(?:=([0-9]{{1,6}}|{_FORFEIT}))?", each, re.DOTALL) for each in typed
    ]
    results = [(entrant_number(tournament, part[1]), part[2]) for part in parts if part]
    played = [(entrant, score) for entrant, score in results if score != _FORFEIT]
    scores = [int(score) for _, score in played if score]
    if places is not None:
        if not re.fullmatch("[1-4](,[1-4])*", places) or places.count(",") + 1 != len(played):
            raise BrewhouseError("--places takes one place for each who played, such as 1,1,3.")
        ranks = [int(place) for place in places.split(",")]
    elif not scores:
        ranks = list(range(1, len(played) + 1))
    elif len(scores) == len(played):
        ranks = [1 + sum(other > score for other in scores) for score in scores]
    else:
        raise BrewhouseError("Give a score for everyone who played, or for nobody.")
    kept = had if scores else {}
    placed = zip(played, ranks, strict=True)
    return [
        *(
            Placing(entrant=entrant, rank=rank, score=int(score or kept.get(entrant, 0)))
            for (entrant, score), rank in placed
        ),
        *(Placing(entrant=entrant) for entrant, score in results if score == _FORFEIT),
    ]
