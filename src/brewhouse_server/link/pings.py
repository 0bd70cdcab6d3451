"""A frozen process keeps its connections open, so each end of a link needs signs of life.

A ping is a call to one of two paths, which the server ends at once.
"""

PING_SECONDS = 0.4

SERVING = "serving"
NOT_SERVING = "not serving"
"""The caller runs, but is starting, draining or without its store."""
