"""What the engine keeps in Redis."""
