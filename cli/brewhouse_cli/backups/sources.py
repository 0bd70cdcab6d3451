"""What a backup is taken of: the deployment that the environment names, or a data folder."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from brewhouse.errors import BrewhouseError
from brewhouse.files import exists
from brewhouse_cli.backups.failures import check_room_for_redis, writing_to
from brewhouse_cli.backups.loading import running
from brewhouse_cli.backups.saved_settings import SavedSettings, portable_settings, read_rulesets
from brewhouse_cli.environment import refuse_misspellings
from brewhouse_cli.stack.data_folder import DataFolder, FolderInUseError
from brewhouse_cli.stack.services import LocalRedis
from brewhouse_cli.stack.settings_file import load_settings_file
from brewhouse_server.reasons import ApiError
from brewhouse_server.settings import RedisSettings, SettingsError, load_settings

_KEYS = ("BREWHOUSE_SERVICE_TOKEN", "BREWHOUSE_SIGNING_KEY", "BREWHOUSE_TOKEN_KEYS")


class Source(NamedTuple):
    redis: RedisSettings
    secrets: dict[str, str]
    settings: SavedSettings


def from_environment(say: Callable[[str], None]) -> Source:
    settings = SavedSettings(portable_settings(os.environ), read_rulesets(os.environ, say))
    return Source(load_settings(RedisSettings), _secrets(), settings)


@contextmanager
def from_folder(folder: DataFolder, say: Callable[[str], None]) -> Iterator[Source]:
    """Adds the folder's settings to the environment. If it is stopped, runs its Redis alone."""
    with ExitStack() as held:
        with writing_to(folder.path):
            if not exists(folder.secrets_file):
                raise BrewhouseError(f"{folder.path} is not a data folder; name one in --data-dir.")
            text = ""
            if folder.settings_file.exists():
                text = folder.settings_file.read_text("utf-8-sig", "surrogateescape")
            load_settings_file(folder.settings_file)
            # A misspelt recipient would leave the backup in the clear.
            refuse_misspellings()
            redis = _redis_of(folder, held)
        rulesets = read_rulesets(os.environ, say)
        try:
            yield Source(redis, _secrets(), SavedSettings(text, rulesets))
        except ApiError:
            check_room_for_redis(folder.redis)
            raise


def _redis_of(folder: DataFolder, held: ExitStack) -> RedisSettings:
    try:
        lock = held.enter_context(folder.claim())
    except FolderInUseError:
        os.environ.update(folder.running_settings() | _chosen_here())
        return load_settings(RedisSettings)
    if not any(folder.redis.iterdir()):
        raise BrewhouseError(f"{folder.redis} is empty, so there is nothing to back up.")
    os.environ.update(folder.secrets())
    password = os.environ["BREWHOUSE_REDIS_PASSWORD"]
    return held.enter_context(running(LocalRedis(folder, password, lock), password, folder.redis))


def _chosen_here() -> dict[str, str]:
    """A change to the settings of backups needs no restart of the server."""
    return {k: v for k, v in os.environ.items() if k.startswith("BREWHOUSE_BACKUP_")}


def _secrets() -> dict[str, str]:
    if missing := [name for name in _KEYS if not os.environ.get(name)]:
        raise SettingsError(f"{missing[0]} is not set, and a backup must hold it.")
    return {name: os.environ[name] for name in _KEYS}
