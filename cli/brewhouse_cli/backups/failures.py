"""Says which disk or which Redis a failure is due to."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from redis.exceptions import RedisError

from brewhouse.errors import BrewhouseError
from brewhouse_server.reasons import ApiError, CommonReason, describe

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
# Redis takes back a write that did not fit, which leaves a little room.
_AS_GOOD_AS_FULL_BYTES = 8 << 20


@contextmanager
def writing_to(path: Path, advice: str = "free some space there") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise BrewhouseError(f"The disk of {path} is full; {advice}.") from None
        raise BrewhouseError(f"Can't write {error.filename or path}: {error.strerror}.") from None


def check_room_for_redis(folder: Path) -> None:
    """A Redis whose disk fills just exits, and may have no room to log why."""
    if shutil.disk_usage(folder).free < _AS_GOOD_AS_FULL_BYTES:
        raise BrewhouseError(f"The disk of {folder} is full; free some space there for Redis.")


@contextmanager
def using_redis() -> Iterator[None]:
    """A player is told only that the store is away. The operator is told why."""
    try:
        yield
    except (ApiError, RedisError) as error:
        if isinstance(error, ApiError) and error.reason != CommonReason.STORE_UNAVAILABLE.name:
            raise
        raise BrewhouseError(f"Redis can't be used: {describe(error).rstrip('.')}.") from None
