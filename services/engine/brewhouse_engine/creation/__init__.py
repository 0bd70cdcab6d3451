"""New games and their settings."""
