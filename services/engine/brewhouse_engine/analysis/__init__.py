"""Hints and reviews, which the expert works out in the search bots' processes."""
