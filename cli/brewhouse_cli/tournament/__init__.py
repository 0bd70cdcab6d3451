"""The parts of `brewhouse tournament`."""
