"""The one ordered stream of results, and the lists and the feed that are read from it."""
