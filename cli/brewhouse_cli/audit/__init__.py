"""The parts of `brewhouse verify`, `audit`, `replay` and `review`."""
