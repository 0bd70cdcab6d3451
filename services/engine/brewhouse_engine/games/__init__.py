"""What the engine's features share: the one owner of a game, and who sees what of it."""
