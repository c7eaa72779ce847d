"""All cases, which each module registers as it is imported."""

from . import cupy_arrays, host, jax_arrays, launches, loops, native, numba_kernels, start_up, trainers, work  # noqa: F401
from .case import CASES

__all__ = ["CASES"]
