"""Compares a game with the one that its player chose."""

from brewhouse.game.built_in import is_not_the_built_in
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse.v1.log_pb2 import Create


def differences(create: Create, chosen: GameSettings, seat_count: int | None) -> list[str]:
    """A ruleset or a clock that was left to the server may be any."""
    settings = create.settings
    found = {
        "another ruleset": chosen.ruleset not in ("", settings.ruleset),
        f"cards that are not the built-in {settings.ruleset}": is_not_the_built_in(
            settings.ruleset, create.ruleset_hash
        ),
        "another clock": chosen.HasField("time_control")
        and chosen.time_control != settings.time_control,
        f"{'' if settings.characters else 'no '}Characters": chosen.characters
        != settings.characters,
        f"{'a' if settings.rated else 'no'} rating at stake": chosen.rated != settings.rated,
        f"{len(create.occupants)} seats": seat_count not in (None, len(create.occupants)),
        "a seed that somebody chose": create.sandbox,
        "a first seat that somebody chose": create.HasField("first_seat"),
    }
    return [difference for difference, holds in found.items() if holds]
