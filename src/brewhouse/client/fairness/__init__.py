"""What a player's client checks and keeps, so that it need not trust the server."""
