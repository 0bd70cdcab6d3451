"""Private: the gateway service, the only one that clients call."""
