"""Finished games that have left Redis."""
