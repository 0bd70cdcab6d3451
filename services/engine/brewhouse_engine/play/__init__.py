"""Joining, moving and resigning."""
