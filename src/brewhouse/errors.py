"""The root of every error that Brewhouse raises on purpose."""


class BrewhouseError(Exception):
    """A failure whose text is a sentence for the person who caused it, or who can fix it."""

    exit_status = 1
    """What the command line exits with."""
