"""The queue: tickets, the search for tables among them, and the games that they end in."""
