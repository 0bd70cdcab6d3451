"""Reads rulesets from TOML files."""

import codecs
import json
import os
import re
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec

from brewhouse.rules.errors import RulesetError
from brewhouse.rules.ruleset import (
    MAX_BYTES,
    TOO_LARGE,
    Ruleset,
    canonical_json,
    ruleset_from_content,
)
from brewhouse.rules.validation import checked
from brewhouse.terminal import printable

_BUILTIN_NAMES = ("standard", "tabletop")
_MAX_DOTS = 100


def builtin_rulesets() -> dict[str, Ruleset]:
    """The rulesets that come with Brewhouse, by name."""
    return {name: _builtin(name) for name in _BUILTIN_NAMES}


def load_ruleset(path: str | os.PathLike[str]) -> Ruleset:
    """The ruleset in a TOML file. Its layout, comments and encoding don't affect the hash."""
    try:
        with Path(path).open("rb") as file:
            return _from_toml(file.read(MAX_BYTES + 1))
    except OSError as error:
        problem = f"{error.strerror}."
    except RulesetError as error:
        problem = str(error)
    raise RulesetError(f"Can't use the ruleset {printable(str(path))}: {problem}")


@cache
def _builtin(name: str) -> Ruleset:
    return _from_toml((files("brewhouse.rules") / "rulesets" / f"{name}.toml").read_bytes())


def _from_toml(data: bytes) -> Ruleset:
    if len(data) > MAX_BYTES:
        raise RulesetError(TOO_LARGE)
    text = _decoded(data)
    for number, line in enumerate(text.split("\n"), 1):
        # tomllib's time and memory grow with the square of the parts of a key, such as a.b.c.
        if len(re.findall(r"\.+", line)) > _MAX_DOTS:
            raise RulesetError(f"Line {number} has over {_MAX_DOTS} dots. Split it up.")
    try:
        tree = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise RulesetError(f"It is not valid TOML: {printable(str(error))}.") from None
    document = checked(_with_base(tree))
    return ruleset_from_content(canonical_json(msgspec.to_builtins(document)))


def _decoded(data: bytes) -> str:
    utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if utf_16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise RulesetError(f"Line {line} is not UTF-8 text. Save the file as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _with_base(tree: dict[str, Any]) -> dict[str, Any]:
    """Fills in what the file leaves out from the built-in ruleset that it `extends`."""
    if "extends" not in tree:
        return tree
    name = tree.pop("extends")
    if name not in _BUILTIN_NAMES:
        raise RulesetError(f"Field `extends`: expected {' or '.join(_BUILTIN_NAMES)}.")
    base = json.loads(_builtin(name).content)
    for section in ("numbers", "village"):
        if isinstance(tree.setdefault(section, {}), dict):
            tree[section] = base[section] | tree[section]
    return {cards: base[cards] for cards in ("forests", "potions", "creatures")} | tree
