"""Reads typed lines without blocking, so that the game's stream stays alive meanwhile."""

import asyncio
import os
import termios

_STDIN = 0


class Keyboard:
    def __init__(self) -> None:
        self._unread = b""

    @property
    def echoes(self) -> bool:
        return os.isatty(_STDIN)

    def forget_typing(self) -> None:
        """What was typed before a menu was shown can't have been meant for it."""
        if self.echoes:
            termios.tcflush(_STDIN, termios.TCIFLUSH)

    async def line(self) -> str | None:
        """The next line, or None at the end of the input."""
        while b"\n" not in self._unread:
            if not (more := await _read()):
                break
            self._unread += more
        if not self._unread:
            return None
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode("utf-8-sig", errors="replace").strip()


async def _read() -> bytes:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    try:
        loop.add_reader(_STDIN, readable.set)
    except OSError:
        # A plain file can't be waited for, and needn't be.
        readable.set()
    try:
        await readable.wait()
        return os.read(_STDIN, 4096)
    except OSError:
        return b""
    finally:
        loop.remove_reader(_STDIN)
