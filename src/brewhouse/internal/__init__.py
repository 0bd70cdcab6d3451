"""Private: what the services say to each other."""
