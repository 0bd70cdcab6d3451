"""Backups: a snapshot of Redis, with the keys that go with it."""
