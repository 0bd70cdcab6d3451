"""The parts of `brewhouse verify`, `export` and `replay`."""
