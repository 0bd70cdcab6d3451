"""What only the player can decide."""

from collections.abc import Awaitable, Callable
from enum import StrEnum, auto
from typing import NamedTuple


class Topic(StrEnum):
    OTHER_TERMS = auto()
    """The game is not the one that the player chose. Join it all the same?"""
    PLEDGE = auto()
    """In a slow game, a pledge means coming back on this device. Pledge?"""
    NO_PLEDGES = auto()
    """The game can't take a pledge. Join it without?"""
    NEW_KEY = auto()
    """No key that this device has kept vouches for the server's new one. Trust it?"""


class Question(NamedTuple):
    topic: Topic
    sentence: str


Ask = Callable[[Question], Awaitable[bool]]


async def say_no(_question: Question) -> bool:
    return False
