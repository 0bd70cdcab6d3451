"""Reads rulesets from TOML files: a host's own, and every edition of the built-in ones."""

import codecs
import json
import os
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from itertools import chain, count, islice, takewhile
from pathlib import Path
from typing import Any

import msgspec

from brewhouse.rules.errors import RulesetError, RulesetFileError
from brewhouse.rules.extending import edit, inherit
from brewhouse.rules.ruleset import (
    MAX_BYTES,
    TOO_LARGE,
    Ruleset,
    canonical_json,
    ruleset_from_content,
)
from brewhouse.rules.schema import EDITS, Document
from brewhouse.rules.validation import faults, likely, sentence
from brewhouse.terminal import printable

BUILTIN_NAMES = ("standard", "tabletop")
_FOLDER = Path(__file__).parent / "rulesets"
_MAX_DOTS = 100
_MAX_FILES = 8
_MAX_FAULTS = 100


def builtin_rulesets() -> dict[str, Ruleset]:
    """The latest edition of each ruleset that comes with Brewhouse, by name."""
    return {name: _builtin(_edition_files(name)[-1]) for name in BUILTIN_NAMES}


def builtin_editions(name: str) -> list[Ruleset]:
    """Every edition that has gone by a built-in ruleset's name, from the first."""
    return [_builtin(file) for file in _edition_files(name)] if name in BUILTIN_NAMES else []


def builtin_ruleset(name: str) -> Ruleset | None:
    """The latest edition for a name such as `standard`, or the first for `standard@1`."""
    name, at, edition = name.partition("@")
    if name not in BUILTIN_NAMES:
        return None
    files = _edition_files(name)
    file = {str(n): file for n, file in enumerate(files, 1)}.get(edition) if at else files[-1]
    return _builtin(file) if file else None


def load_ruleset(path: str | os.PathLike[str]) -> Ruleset:
    """The ruleset in a TOML file. Its layout, comments and encoding don't affect the hash."""
    return _load(Path(path), extended_by=())


def extends_a_file(data: bytes) -> bool:
    """Whether a ruleset file is of no use without another."""
    try:
        return _is_file_name(_parsed(data).get("extends"))
    except RulesetError:
        return False


def _edition_files(name: str) -> list[Path]:
    earlier = (_FOLDER / "earlier" / f"{name}@{number}.toml" for number in count(1))
    return [*takewhile(Path.exists, earlier), _FOLDER / f"{name}.toml"]


@cache
def _builtin(file: Path) -> Ruleset:
    return load_ruleset(file)


def _load(path: Path, extended_by: Sequence[Path]) -> Ruleset:
    try:
        with path.open("rb") as file:
            tree = _parsed(file.read(MAX_BYTES + 1))
        if "extends" in tree:
            base = _base(tree.pop("extends"), [*extended_by, path])
            tree = inherit(tree, json.loads(base.content))
        elif key := likely("extends", tree.keys() - {*Document.__struct_fields__, *EDITS}):
            # Every field would be missing too, which would hide the cause.
            raise RulesetError(f"Unknown field `{printable(key[:60])}`. Did you mean `extends`?")
        found = list(islice(chain(map(sentence, edit(tree)), faults(tree)), _MAX_FAULTS + 1))
        if not found:
            document = msgspec.convert(tree, Document)
            return ruleset_from_content(canonical_json(msgspec.to_builtins(document)))
        if len(found) > _MAX_FAULTS:
            found[-1] = f"There are more faults than these {_MAX_FAULTS}."
    except RulesetFileError:
        raise
    except OSError as error:
        found = [f"{error.strerror}."]
    except RulesetError as error:
        found = [str(error)]
    raise RulesetFileError(printable(str(path)), found)


def _base(name: Any, files: Sequence[Path]) -> Ruleset:
    """What the last of `files` extends. Each of the others extends the one after it."""
    if isinstance(name, str) and (ruleset := builtin_ruleset(name)):
        return ruleset
    if not _is_file_name(name):
        problem = (
            f"expected {' or '.join(BUILTIN_NAMES)}, an edition of one such as standard@1, "
            "or a file whose name ends in .toml"
        )
    elif not os.path.isfile(path := files[-1].parent / name):  # noqa: PTH113 - It never raises.
        problem = f"there is no file {str(path)[:300]}"
    elif any(map(path.samefile, files)):
        problem = f"the files go round in a circle: {', '.join(map(str, [*files, path]))}"
    elif len(files) == _MAX_FILES:
        problem = f"at most {_MAX_FILES} files can extend one another"
    else:
        return _load(path, files)
    raise RulesetError(sentence((("extends",), problem)))


def _is_file_name(name: Any) -> bool:
    return isinstance(name, str) and name.lower().endswith(".toml")


def _parsed(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise RulesetError(TOO_LARGE)
    text = _decoded(data)
    for number, line in enumerate(text.split("\n"), 1):
        # tomllib's time and memory grow with the square of the parts of a key, such as a.b.c.
        if len(re.findall(r"\.+", line)) > _MAX_DOTS:
            raise RulesetError(f"Line {number} has over {_MAX_DOTS} dots. Split it up.")
    try:
        tree = tomllib.loads(text)
        # A fault may quote any value, and Python can't write one that is too long or too deep.
        repr(tree)
    except (ValueError, RecursionError) as error:
        raise RulesetError(f"It is not valid TOML: {printable(str(error))}.") from None
    return tree


def _decoded(data: bytes) -> str:
    utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if utf_16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise RulesetError(f"Line {line} is not UTF-8 text. Save the file as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
