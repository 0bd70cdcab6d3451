"""Private: finds, shows and compares rulesets for the command line."""
