"""Ratings, which are a fold of the ordered results."""
