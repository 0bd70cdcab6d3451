"""Private: generated code for `brewhouse.internal.v1`."""
