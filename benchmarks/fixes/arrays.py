"""CuPy and JAX, which are imported only by the process that needs them."""

import ctypes
import itertools

import numpy as np

from .case import case


@case("tiny-launches", "stream.begin_capture()", traced=False)
def cupy_graph(fixed):
    import cupy as cp

    field, stream = cp.linspace(0, 1, 10000, dtype=cp.float32), cp.cuda.Stream(non_blocking=True)
    change = cp.empty_like(field)

    def advance():
        for _ in range(50):
            cp.multiply(cp.sin(field, out=change), 0.001, out=change)
            cp.add(field, change, out=field)
        return field

    advance()
    if not fixed:
        return advance
    with stream:
        stream.begin_capture()
        advance()
        graph = stream.end_capture()
    return lambda: graph.launch() or field


@case("per-item-loop", "cp.bincount(labels.ravel(), values.ravel())", traced=False)
def cupy_sums_by_label(fixed):
    import cupy as cp

    random = cp.random.default_rng(0)
    labels, values = random.integers(0, 100, (512, 512)), random.random((512, 512))
    if fixed:
        return lambda: cp.bincount(labels.ravel(), values.ravel()).tolist()
    return lambda: [float(values[labels == label].sum()) for label in range(100)]


@case("fft-length", "cupyx.scipy.fft.next_fast_len(n)", tolerance=None, traced=False)
def cupy_fast_length(fixed):
    import cupy as cp
    from cupyx.scipy.fft import next_fast_len

    side = next_fast_len(251) if fixed else 251
    waves = cp.ones((256, side, side), cp.complex64)
    return lambda: cp.fft.fft2(waves)[0, 0, :1].real


@case("unfused-attention", ".swapaxes(1, 2)", tolerance=2e-2, compiles=True, traced=False)
def jax_heads_first(fixed):
    import jax

    q, k, v = jax.random.normal(jax.random.key(0), (3, 8, 8, 2048, 64), jax.numpy.bfloat16)

    @jax.jit
    def attend(q, k, v):
        if not fixed:
            return jax.nn.softmax(q @ k.swapaxes(2, 3) / 8) @ v
        swapped = (array.swapaxes(1, 2) for array in (q, k, v))
        return jax.nn.dot_product_attention(*swapped, implementation="cudnn").swapaxes(1, 2)

    return lambda: attend(q, k, v).block_until_ready()


@case("recompilation", "Pad inputs to a few sizes", compiles=True, traced=False)
def jax_padded_inputs(fixed):
    import jax

    total, lengths = jax.jit(lambda x: jax.numpy.sin(x).sum()), itertools.count(100)

    def step():
        x = np.arange(next(lengths), dtype=np.float32)
        return float(total(np.pad(x, (0, -len(x) % 1024)) if fixed else x))

    return step


@case("allocation-churn", "take free_all_blocks() out of the loop", traced=False)
def cupy_kept_pool(fixed):
    import cupy as cp

    x = cp.linspace(0, 1, 2**24, dtype=cp.float32)

    def step():
        total = (cp.sin(x) + x)[-8:].get()
        if not fixed:
            cp.get_default_memory_pool().free_all_blocks()
        return total

    return step


def refilled(allocate, prefetches):
    """The host writes 32 MB, and the GPU reads them."""
    import cupy as cp

    values = np.ones(2**23, np.float32)
    memory = allocate(values.nbytes)
    x = cp.ndarray(values.shape, cp.float32, memory)

    def step():
        if allocate is cp.cuda.malloc_managed:
            ctypes.memmove(memory.ptr, values.ctypes.data, values.nbytes)
        else:
            x.set(values)
        if prefetches:
            cp.cuda.runtime.memPrefetchAsync(memory.ptr, values.nbytes, 0, 0)
        return cp.sin(x)[-8:].get()

    return step


@case("page-faults", "default allocator in place of malloc_managed", traced=False)
def cupy_default_allocator(fixed):
    import cupy as cp

    return refilled(cp.cuda.alloc if fixed else cp.cuda.malloc_managed, False)


@case("page-faults", "cp.cuda.runtime.memPrefetchAsync()", traced=False)
def cupy_prefetch(fixed):
    import cupy as cp

    return refilled(cp.cuda.malloc_managed, fixed)
