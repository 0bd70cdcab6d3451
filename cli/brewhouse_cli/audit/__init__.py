"""The parts of `brewhouse verify`, `audit` and `replay`."""
