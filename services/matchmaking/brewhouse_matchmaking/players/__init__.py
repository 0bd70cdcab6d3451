"""Blocks, and all that matchmaking keeps about a player."""
