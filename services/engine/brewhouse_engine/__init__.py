"""Private: the engine service, the only writer of games."""
