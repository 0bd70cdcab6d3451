"""Generated code for the public API, `brewhouse.v1`."""
