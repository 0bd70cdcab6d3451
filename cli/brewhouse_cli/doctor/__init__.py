"""Private: the checks behind `brewhouse doctor`."""
