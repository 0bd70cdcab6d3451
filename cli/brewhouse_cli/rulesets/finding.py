"""Finds the ruleset that a word on the command line stands for."""

import os

from brewhouse.rules import Ruleset, RulesetError, load_ruleset
from brewhouse.rules.loading import BUILTIN_NAMES, builtin_ruleset


def find_ruleset(name: str) -> Ruleset:
    if ruleset := builtin_ruleset(name):
        return ruleset
    if not os.path.lexists(name):
        raise RulesetError(
            f"There is no ruleset or file named {name!r}. The built-in rulesets are "
            f"{' and '.join(BUILTIN_NAMES)}."
        )
    return load_ruleset(name)
