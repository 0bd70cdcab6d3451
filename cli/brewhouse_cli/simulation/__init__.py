"""Private: plays many games between bots with no server, and counts what happens."""
