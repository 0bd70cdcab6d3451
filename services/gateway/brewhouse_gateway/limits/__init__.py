"""Limits that hold across replicas."""
