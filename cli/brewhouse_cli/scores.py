"""The parts of a score, as the rules and the API both name them."""

SOURCES = ("potions", "forests", "creatures", "tokens", "ingredients")
