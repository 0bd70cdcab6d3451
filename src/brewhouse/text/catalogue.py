"""Sentences by key."""

from collections.abc import Mapping
from functools import lru_cache
from string import Formatter
from types import MappingProxyType

from brewhouse.text.forms import FORMS
from brewhouse.v1.board_pb2 import Text


class Catalogue:
    """Templates such as `"{seat:seat} gains {points} VP."`, by key.

    What follows a colon is the argument's form, from docs/text.md. An argument with no form is
    printed as it is.

    >>> Catalogue({"hello": "Hello, {seat:seat}."}).say("hello", seat=0).text
    'Hello, Seat 1.'
    """

    def __init__(self, templates: Mapping[str, str]) -> None:
        self.templates = MappingProxyType(dict(templates))

    def say(self, key: str, /, **arguments: object) -> Text:
        values = tuple([(name, str(value)) for name, value in arguments.items()])
        return Text.FromString(_serialized(key, self.templates[key], values))


@lru_cache(maxsize=1 << 14)
def _serialized(key: str, template: str, values: tuple[tuple[str, str], ...]) -> bytes:
    arguments, words = dict(values), []
    for literal, name, form, _ in Formatter().parse(template):
        words.append(literal)
        if name is not None:
            words.append(FORMS[form](arguments[name]) if form else arguments[name])
    return Text(key=key, arguments=arguments, text="".join(words)).SerializeToString()
