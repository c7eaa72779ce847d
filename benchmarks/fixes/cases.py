"""All cases, which each module registers as it is imported."""

from . import (  # noqa: F401
    attention,
    batches,
    compiled,
    cupy_arrays,
    graphs,
    host,
    jax_arrays,
    jax_host,
    loaders,
    loops,
    native,
    numba_kernels,
    precision,
    start_up,
    trainers,
    waits,
    work,
)
from .case import CASES

__all__ = ["CASES"]
