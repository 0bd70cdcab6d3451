"""The web client: static files, which the gateway serves."""
