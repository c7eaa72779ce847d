"""The fixes as they are worded for CuPy, which is imported only by the process that needs it."""

import ctypes
import uuid

import numpy as np

from .case import case, in_a_process


def cupy_case(rule, words, **options):
    return case(rule, words, framework="cupy", traced=False, **options)


@cupy_case("tiny-launches", "stream.begin_capture()")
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


@cupy_case("per-item-loop", "cp.bincount(labels.ravel(), values.ravel())")
def cupy_sums_by_label(fixed):
    import cupy as cp

    random = cp.random.default_rng(0)
    labels, values = random.integers(0, 100, (512, 512)), random.random((512, 512))
    if fixed:
        return lambda: cp.bincount(labels.ravel(), values.ravel()).tolist()
    return lambda: [float(values[labels == label].sum()) for label in range(100)]


@cupy_case("fft-length", "cupyx.scipy.fft.next_fast_len(n)", tolerance=None)
def cupy_fast_length(fixed):
    import cupy as cp
    from cupyx.scipy.fft import next_fast_len

    side = next_fast_len(251) if fixed else 251
    waves = cp.ones((256, side, side), cp.complex64)
    return lambda: cp.fft.fft2(waves)[0, 0, :1].real


@cupy_case("allocation-churn", "take free_all_blocks() out of the loop")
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


@cupy_case("page-faults", "default allocator in place of malloc_managed")
def cupy_default_allocator(fixed):
    import cupy as cp

    return refilled(cp.cuda.alloc if fixed else cp.cuda.malloc_managed, False)


@cupy_case("page-faults", "cp.cuda.runtime.memPrefetchAsync()")
def cupy_prefetch(fixed):
    import cupy as cp

    return refilled(cp.cuda.malloc_managed, fixed)


@cupy_case("pageable-copies", "x.get(out=buffer)")
def cupy_pinned_download(fixed):
    import cupy as cp
    import cupyx

    x, buffer = cp.linspace(1, 2, 2**23, dtype=cp.float32), cupyx.empty_pinned(2**23, np.float32)
    return lambda: cp.sin(x).get(out=buffer if fixed else None)[-8:]


@cupy_case("pageable-copies", "cp.cuda.get_current_stream().synchronize() before you refill")
def cupy_pinned_upload(fixed):
    import cupy as cp
    import cupyx

    x, buffer = cp.empty(2**23, cp.float32), (cupyx.empty_pinned if fixed else np.empty)(2**23, np.float32)
    buffer[:] = 0

    def step():
        total = 0
        for number in range(8):
            if fixed:
                cp.cuda.get_current_stream().synchronize()
            buffer[-8:] = number
            x.set(buffer)
            total = total + x[-8:]
        return total

    return step


@cupy_case("copy-in-loop", "stream.wait_event()")
def cupy_overlapped_copies(fixed):
    import cupy as cp
    import cupyx

    frames, arrays = cupyx.empty_pinned((10, 2**22), np.float32), cp.zeros((2, 2**22), cp.float32)
    frames[:] = np.arange(10)[:, None]
    blend = cp.ElementwiseKernel("T x", "T y", "for (int k = 0; k < 70; k++) y = 0.999f * y + 0.001f * x", "blend")
    computing, copying = cp.cuda.get_current_stream(), cp.cuda.Stream(non_blocking=True)
    total, used = cp.zeros(2**22, cp.float32), [computing.record(), computing.record()]

    def step():
        for number, frame in enumerate(frames):
            side = number % 2
            if fixed:
                copying.wait_event(used[side])
                arrays[side].set(frame, stream=copying)
                computing.wait_event(copying.record())
            else:
                arrays[side].set(frame)
            blend(arrays[side], total)
            used[side] = computing.record()
        return total[:8].get()

    return step


@cupy_case("copies-in-chain", "cp.ElementwiseKernel with `raw` inputs")
def cupy_stencil(fixed):
    import cupy as cp

    size = 2**24
    now = cp.random.default_rng(0).random(size, cp.float32)
    later, source = cp.empty_like(now), "v = 0.5f * (u[i ? i - 1 : n - 1] + u[i + 1 < n ? i + 1 : 0])"
    smooth = cp.ElementwiseKernel("raw T u, int32 n", "T v", source, "smooth")

    def step():
        nonlocal now, later
        if fixed:
            now, later = smooth(now, size, later), now
        else:
            now = 0.5 * (cp.roll(now, 1) + cp.roll(now, -1))
        return now[:8]

    return step


@cupy_case("elementwise-chain", "@cp.fuse")
def cupy_fused(fixed):
    import cupy as cp

    def activate(x):
        return 0.5 * x * (1 + cp.tanh(0.8 * (x + 0.04 * x * x * x)))

    x, function = cp.linspace(0, 1, 2**24, dtype=cp.float32), cp.fuse(activate) if fixed else activate
    return lambda: function(x)[-8:]


@cupy_case("float64-work", "dtype=cp.float32", also=("where these lines' arrays are made",))
def cupy_single_precision(fixed):
    import cupy as cp

    x = cp.linspace(0, 1, 2**24, dtype=cp.float32 if fixed else None)
    return lambda: cp.abs(cp.fft.rfft(cp.sin(x)))[:8]


@cupy_case("float64-promotion", "create it with dtype=cp.float32")
def cupy_no_promotion(fixed):
    import cupy as cp

    x, weights = cp.ones((4096, 4096), cp.float32), cp.linspace(0, 1, 4096, dtype=cp.float32 if fixed else None)
    return lambda: cp.abs(cp.fft.rfft2(x * weights))[0]


@cupy_case("host-work", "Do it with CuPy on the GPU")
def cupy_statistics_on_the_gpu(fixed):
    import cupy as cp

    x = cp.linspace(0, 1, 2**21, dtype=cp.float32)
    return lambda: float((cp.sin(x) if fixed else cp.sin(x).get()).mean())


@cupy_case("sync-in-loop", "Test for convergence only every 10 or 100 passes")
def cupy_rare_tests(fixed):
    import cupy as cp

    def step():
        x = cp.ones(2**22, cp.float32)
        for number in range(1, 21):
            x = cp.sin(x) + 0.1
            if (not fixed or number % 10 == 0) and x[0] < 0:
                break
        return x[:8]

    return step


@cupy_case("compile-in-region", "Create each RawKernel once")
def cupy_value_as_an_argument(fixed):
    import cupy as cp

    source = 'extern "C" __global__ void shift(float* x, float by) { x[threadIdx.x] += BY; }'
    x, once, amounts = cp.zeros(256, cp.float32), cp.RawKernel(source.replace("BY", "by"), "shift"), iter(range(10**6))

    def step():
        amount = next(amounts)
        # The comment keeps an earlier run's cache on the disk from hiding the cost.
        kernel = once if fixed else cp.RawKernel(source.replace("BY", f"{amount} /* {uuid.uuid4()} */"), "shift")
        kernel((1,), (256,), (x, cp.float32(amount)))
        return x

    return step


@cupy_case("tf32-off", "CUPY_TF32=1")
def cupy_tf32(fixed):
    setup = "import cupy as cp; x = cp.random.default_rng(0).random((4096, 4096), cp.float32)"
    return in_a_process(setup, "(x @ x)[0, 0]", {"CUPY_TF32": "1"} if fixed else {})


@cupy_case("blocking-launches", "Remove CUDA_LAUNCH_BLOCKING=1")
def cupy_no_launch_blocking(fixed):
    setup = "import cupy as cp; x = cp.ones(2**21, cp.float32)"
    step = "[cp.sin(x, out=x) for _ in range(100)][-1][0]"
    return in_a_process(setup, step, {} if fixed else {"CUDA_LAUNCH_BLOCKING": "1"})


@cupy_case("host-bound", "Move NumPy steps to CuPy")
def cupy_windowed_on_the_gpu(fixed):
    import cupy as cp

    signal = np.random.default_rng(0).random(2**21, np.float32)

    def step():
        xp, x = (cp, cp.asarray(signal)) if fixed else (np, signal)
        return abs(cp.fft.rfft(cp.asarray(xp.log1p(x) * xp.cos(x))))[:8]

    return step


@cupy_case("copy-in-loop", "Upload once before the loop and download once after it")
def cupy_uploaded_once(fixed):
    import cupy as cp

    field = np.linspace(0, 1, 2**22, dtype=np.float32)

    def step():
        x = cp.asarray(field) if fixed else field
        for _ in range(10):
            x = cp.sin(x) if fixed else cp.sin(cp.asarray(x)).get()
        return cp.asnumpy(x)[-8:]

    return step


@cupy_case("copy-in-loop", "keep the host's arrays in pinned memory (cupyx.empty_pinned) and reuse them")
def cupy_kept_pinned_arrays(fixed):
    import cupy as cp
    import cupyx

    frame, kept = (cupyx.empty_pinned if fixed else np.empty)((2, 2**22), np.float32)
    frame[:] = 0

    def step():
        firsts = []
        for number in range(4):
            frame[-8:] = number
            firsts.append(cp.cos(cp.asarray(frame)).get(out=kept if fixed else None)[-1])
        return np.array(firsts)

    return step
