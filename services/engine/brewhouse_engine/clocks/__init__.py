"""Outages, and the games that are due."""
