"""The Brewhouse library: the rules of Brew, bots, game records and a client."""
