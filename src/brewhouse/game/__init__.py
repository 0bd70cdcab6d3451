"""A game's log: its fold, the referee that makes the next entry, and its signatures."""
