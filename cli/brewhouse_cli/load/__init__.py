"""Private: a load of real games, for `brewhouse load` and the benchmarks."""
