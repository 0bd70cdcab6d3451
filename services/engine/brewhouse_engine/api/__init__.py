"""The engine's handlers, and the link that carries the public ones."""
