"""Decides whether a restore is a planned move, which rewinds nothing and so marks no game."""

from brewhouse_cli.backups.bundle import Backup
from brewhouse_server.clock import system_clock
from brewhouse_server.settings import SettingsError

_LONGEST_MOVE_MS = 7 * 86_400_000


def is_move(backup: Backup | None, claimed: bool | None, trial: bool) -> bool:
    """The old server is known to have played nothing since a backup for a move.

    Another that was restored from it may have, and if its journal is out of reach, only the
    operator can know. So they must say, and an old file is never taken at their word.
    """
    if backup is None or not backup.for_move:
        obstacle = "needs a backup from `brewhouse backup --move`"
    elif trial:
        obstacle = "can't be a trial"
    elif system_clock() - backup.time_ms > _LONGEST_MOVE_MS:
        obstacle = "needs a backup from the last seven days"
    elif claimed is None:
        raise SettingsError(
            "This backup was made for a move. If no server has run from it yet, add --move, which "
            "keeps its games rated. If one has, add --no-move."
        )
    else:
        return claimed
    if claimed:
        raise SettingsError(f"A restore with --move {obstacle}.")
    return False
