"""Private: the matchmaking service, which decides who sits with whom."""
