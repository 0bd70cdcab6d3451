"""Delivers notices to apps' own servers."""
