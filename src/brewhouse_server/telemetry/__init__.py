"""Logging, metrics and the ops port."""
