"""The cards that Brewhouse has shipped, so that other cards can't pass under their names."""

RELEASED_HASHES = {
    "standard": {"345a40d65dd7900c0dcaeae4c8356234a2385c7be2639f30eee5bdd0a1e41391"},
    "tabletop": {"19132c0f83afb3e3273169d0cfaab83d3f269699e1ec47e86e862f193a560881"},
}
"""A hash is never taken out, since games that were played with it stay."""


def is_not_the_built_in(name: str, ruleset_hash: bytes) -> bool:
    """Whether other cards go by the name of a built-in ruleset."""
    return name in RELEASED_HASHES and ruleset_hash.hex() not in RELEASED_HASHES[name]
