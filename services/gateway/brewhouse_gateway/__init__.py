"""Private: the gateway service, the only public door."""
