"""Tickets meet only within a pool, which is all those that ask for the same kind of game."""

from brewhouse.v1.game_setup_pb2 import GameSettings

QUEUES = ("casual", "rated", "correspondence")


def pool_name(settings: GameSettings) -> str:
    """Spelled out, since equal messages need not have equal bytes from release to release."""
    clock = settings.time_control
    return "/".join(
        [
            "rated" if settings.rated else "casual",
            "characters" if settings.characters else "plain",
            f"{clock.live.bank_seconds}+{clock.live.increment_seconds}s",
            f"{clock.correspondence.days_per_turn}d",
            settings.ruleset,
        ]
    )


def queue_label(settings: GameSettings) -> str:
    """Which of QUEUES the pool counts under in metrics, whose labels must be few."""
    if settings.time_control.HasField("correspondence"):
        return "correspondence"
    return "rated" if settings.rated else "casual"
