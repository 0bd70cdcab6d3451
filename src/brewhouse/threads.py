"""Keeps NumPy from starting a thread for each core, which only slows sums as small as ours."""

import os

_VARIABLES = "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"


def keep_numpy_to_one_thread() -> None:
    """For this process, if it has yet to import NumPy, and for those that it starts."""
    os.environ.update(dict.fromkeys(_VARIABLES, "1"))
