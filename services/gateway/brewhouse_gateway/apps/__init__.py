"""Third-party apps and their secret keys."""
