"""The fixes as they are worded for Numba, which is imported only by the process that needs it."""

import numpy as np

from .case import case

SIZE, THREADS, PASSES = 2**22, 256, 10


def relaxing(size=SIZE):
    """Numba's cuda module, a launch that updates an array in place, and values for it."""
    np.row_stack = np.vstack  # some numba-cuda releases need this alias, which NumPy 2.5 lacks
    from numba import cuda

    @cuda.jit
    def relax(x, passes):
        index = cuda.grid(1)
        for _ in range(passes):
            x[index] = np.float32(0.99) * x[index] + np.float32(0.02)

    return cuda, relax[size // THREADS, THREADS], np.linspace(0, 1, size, dtype=np.float32)


def numba_case(rule, words):
    return case(rule, words, framework="numba", traced=False)


@numba_case("copy-in-loop", "Call cuda.to_device() once before the loop")
def numba_uploaded_once(fixed):
    cuda, relax, values = relaxing()

    def step():
        x = cuda.to_device(values) if fixed else values
        for _ in range(PASSES):
            relax(x, 1)
        return (x.copy_to_host(values) if fixed else x)[:8]

    return step


@numba_case("sync-in-loop", "cuda.synchronize() only after the loop")
def numba_without_waits(fixed):
    cuda, relax, values = relaxing()
    x = cuda.to_device(values)

    def step():
        for _ in range(PASSES):
            relax(x, 32)
            if not fixed:
                cuda.synchronize()
        return x[:8].copy_to_host()

    return step


@numba_case("host-work", "@cuda.reduce")
def numba_reduced_on_the_gpu(fixed):
    cuda, relax, values = relaxing()
    x, largest = cuda.to_device(values), cuda.reduce(lambda a, b: max(a, b))

    def step():
        relax(x, 1)
        return float(largest(x) if fixed else x.copy_to_host().max())

    return step


@numba_case("allocation-churn", "refill them with copy_to_device()")
def numba_reused_arrays(fixed):
    cuda, relax, values = relaxing(2**19)
    kept = cuda.device_array(values.shape, values.dtype)

    def step():
        for _ in range(PASSES):
            x = kept if fixed else cuda.device_array(values.shape, values.dtype)
            x.copy_to_device(values)
            relax(x, 1)
        return x[:8].copy_to_host()

    return step


@numba_case("pageable-copies", "cuda.pinned_array")
def numba_pinned(fixed):
    cuda, relax, values = relaxing()
    x, host = cuda.to_device(values), (cuda.pinned_array if fixed else np.empty)(SIZE, np.float32)
    host[:] = values

    def step():
        x.copy_to_device(host)
        relax(x, 1)
        return x.copy_to_host(host)[:8]

    return step


@numba_case("page-faults", "cuda.to_device() in place of cuda.managed_array()")
def numba_not_managed(fixed):
    cuda, relax, values = relaxing()
    managed = cuda.managed_array(SIZE, np.float32)

    def step():
        if fixed:
            relax(x := cuda.to_device(values), 1)
            return x[:8].copy_to_host()
        managed[:] = values
        relax(managed, 1)
        cuda.synchronize()
        return np.array(managed[:8])

    return step


@numba_case("tiny-launches", "Move the loop into the kernel")
def numba_loop_in_the_kernel(fixed):
    cuda, relax, values = relaxing(2**15)
    x = cuda.to_device(values)

    def step():
        for _ in range(1 if fixed else 100):
            relax(x, 100 if fixed else 1)
        return x[:8].copy_to_host()

    return step


@numba_case("copy-in-loop", "Call copy_to_host() only after the loop")
def numba_downloaded_once(fixed):
    cuda, relax, values = relaxing()
    x = cuda.to_device(values)

    def step():
        for _ in range(PASSES):
            relax(x, 1)
            if not fixed:
                x.copy_to_host(values)
        return x.copy_to_host(values)[:8]

    return step
