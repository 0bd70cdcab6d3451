"""Private: what the three services share in order to run."""
