"""The cards that Brewhouse has shipped, so that other cards can't pass under their names."""

from brewhouse.rules.loading import builtin_editions


def is_not_the_built_in(name: str, ruleset_hash: bytes) -> bool:
    """Whether other cards go by the name of a built-in ruleset. Any edition of it will do."""
    hashes = [edition.hash for edition in builtin_editions(name)]
    return bool(hashes) and ruleset_hash not in hashes
