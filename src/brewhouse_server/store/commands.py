"""Commands, scripts and replies."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self, cast

import hiredis

Argument = str | bytes | int | float
Command = tuple[Argument, ...]

pack = cast("Callable[[Command], bytes]", hiredis.pack_command)

_KEYLESS = frozenset({"CONFIG", "INFO", "PING", "PUBLISH", "SCAN", "SCRIPT", "TIME"})
_KEY_COMES_SECOND = frozenset({"MEMORY", "OBJECT", "XGROUP", "XINFO", "ZDIFF"})


@dataclass(frozen=True, slots=True)
class Script:
    source: str
    sha: str

    @classmethod
    def beside(cls, module_file: str, name: str) -> Self:
        """The Lua file `name`, in the folder of a module's `__file__`."""
        return cls.of(Path(module_file).with_name(name).read_text("utf-8"))

    @classmethod
    def of(cls, source: str) -> Self:
        return cls(source, hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest())


def fields(reply: Sequence[bytes]) -> dict[bytes, bytes]:
    """A flat reply of names and values, such as HGETALL's, as a dict."""
    return dict(zip(reply[::2], reply[1::2], strict=True))


def key_of(command: Command) -> Argument | None:
    """The key that decides which node a command goes to."""
    name = command[0]
    if name in _KEYLESS:
        return None
    if name in _KEY_COMES_SECOND:
        return command[2]
    if name in ("XREAD", "XREADGROUP"):
        return command[command.index("STREAMS") + 1]
    return command[1]


def as_bytes(value: Argument) -> bytes:
    return value if isinstance(value, bytes) else str(value).encode()
