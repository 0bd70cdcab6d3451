"""Tells players what has happened: on a stream of their own, and through their app's webhook."""
