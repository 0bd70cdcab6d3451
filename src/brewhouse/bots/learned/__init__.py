"""The evaluation that the expert has learned from its own games, and the search that uses it."""
