"""Compacts each game's log as it ends."""

from brewhouse.game.game import Game
from brewhouse_engine.games.repository import GameListener
from brewhouse_engine.games.tasks import GameTasks
from brewhouse_engine.storage.game_logs import GameLogs

_FIRST_COMPACTED_FORMAT = 2
"""An engine that can't read a compacted log refuses this log format, by the log's first entry."""


class Compactor(GameListener):
    """A log that it misses, as when its engine is killed, only takes more room."""

    def __init__(self, logs: GameLogs) -> None:
        self.compactions = GameTasks("compaction", logs.compact)

    def appended(self, game: Game) -> None:
        if game.result and game.create.format_version >= _FIRST_COMPACTED_FORMAT:
            self.compactions.start(game.id)
