"""The parts of `brewhouse export`."""
