"""A game, named by its id or by a link to its page."""

import re
from typing import NamedTuple

from brewhouse.ids import is_id

_LINK = re.compile(
    r"(https?://[^#?\s]+?)(?:/index\.html)?/?(?:\?[^#]*)?#/(?:replay|game)/([\w-]+).*"
)


class NamedGame(NamedTuple):
    server: str
    game_id: str


def named_game(text: str, default_server: str) -> NamedGame | None:
    """A link names its own server."""
    text = text.strip()
    if link := _LINK.fullmatch(text):
        return NamedGame(*link.groups())
    return NamedGame(default_server, text) if is_id(text) else None
