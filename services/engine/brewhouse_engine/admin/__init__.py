"""Inspection, judges' rulings, restores and gauges."""
