"""The cards that Brewhouse has shipped, so that other cards can't pass under their names."""

import json
from functools import cache
from pathlib import Path

EDITIONS_FILE = Path(__file__).with_name("editions.json")
"""Each edition's hash, by name. It is generated, so that a client need not load the rules."""


def is_not_the_built_in(name: str, ruleset_hash: bytes) -> bool:
    """Whether other cards go by the name of a built-in ruleset. Any edition of it will do."""
    hashes = _hashes_in(EDITIONS_FILE)
    return name in hashes and ruleset_hash.hex() not in hashes[name]


@cache
def _hashes_in(file: Path) -> dict[str, list[str]]:
    return dict(json.loads(file.read_bytes()))
