"""WatchGame and Play."""
