"""The fixes as they are worded for JAX, which is imported only by the process that needs it."""

import itertools
import multiprocessing
import tempfile

import numpy as np

from .case import case, compute_for, in_a_process, large


def jax_case(rule, words, **options):
    return case(rule, words, framework="jax", traced=False, **options)


def normal(*shape):
    return np.random.default_rng(0).standard_normal(shape, np.float32)


def layers(x, weights, count=4):
    import jax

    for _ in range(count):
        x = jax.numpy.tanh(x @ weights)
    return x


def weights_of(width):
    import jax

    return jax.device_put(normal(width, width) / np.float32(width**0.5))


@jax_case("unfused-attention", ".swapaxes(1, 2)", tolerance=2e-2)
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


@jax_case("recompilation", "Pad inputs to a few sizes")
def jax_padded_inputs(fixed):
    import jax

    total, lengths = jax.jit(lambda x: jax.numpy.sin(x).sum()), itertools.count(100)

    def step():
        x = np.arange(next(lengths), dtype=np.float32)
        return float(total(np.pad(x, (0, -len(x) % 1024)) if fixed else x))

    return step


@jax_case("blocking-save", "AsyncCheckpointer")
def jax_saved_meanwhile(fixed):
    import jax
    import orbax.checkpoint as orbax

    weights, x = weights_of(large(2048)), jax.device_put(normal(large(65536), large(2048)))
    saver = (orbax.AsyncCheckpointer if fixed else orbax.Checkpointer)(orbax.StandardCheckpointHandler())
    folder, numbers, update = tempfile.TemporaryDirectory(), itertools.count(), jax.jit(layers)

    def step():
        saver.save(f"{folder.name}/{next(numbers)}", {"weights": weights})
        for _ in range(16):
            result = update(x, weights).block_until_ready()
        if fixed:
            saver.wait_until_finished()
        return result[0]

    return step


@jax_case("allocation-churn", "Leave XLA_PYTHON_CLIENT_ALLOCATOR unset")
def jax_kept_pool(fixed):
    setup = "import jax; x = jax.numpy.ones(2**24); wave = jax.jit(jax.numpy.sin)"
    return in_a_process(setup, "wave(wave(x))[0]", {} if fixed else {"XLA_PYTHON_CLIENT_ALLOCATOR": "platform"})


@jax_case("copy-in-loop", "between np.asarray() and jnp.asarray() with jax.numpy")
def jax_no_round_trip(fixed):
    import jax.numpy as jnp

    x = jnp.asarray(normal(2**22))

    def step():
        y = jnp.sin(x)
        return jnp.cos(jnp.clip(y, 0, 0.5) if fixed else jnp.asarray(np.clip(np.asarray(y), 0, 0.5)))[:8]

    return step


@jax_case("float64-work", "dtype=jnp.float32")
def jax_single_precision(fixed):
    import jax

    jax.config.update("jax_enable_x64", True)
    x = jax.numpy.linspace(0, 1, large(2**28), dtype=jax.numpy.float32 if fixed else None)
    wave = jax.jit(lambda x: jax.numpy.exp(jax.numpy.sin(x)))
    return lambda: wave(x)[-8:]


@jax_case("tf32-off", '"jax_default_matmul_precision", "tensorfloat32"', tolerance=1e-2)
def jax_tf32(fixed):
    import jax

    x, weights = jax.device_put(normal(large(4096), large(2048))), weights_of(large(2048))
    jax.config.update("jax_default_matmul_precision", "tensorfloat32" if fixed else "highest")
    forward = jax.jit(layers).lower(x, weights).compile()
    return lambda: forward(x, weights)[0]


@jax_case("mixed-precision-off", "x.astype(jnp.bfloat16)", tolerance=5e-2)
def jax_bf16(fixed):
    import jax

    x, weights = jax.device_put(normal(large(8192), large(2048))), weights_of(large(2048))
    kind = jax.numpy.bfloat16 if fixed else jax.numpy.float32
    forward = jax.jit(lambda x, weights: layers(x.astype(kind), weights.astype(kind)))
    return lambda: forward(x, weights)[0]


@jax_case("memory-format", 'dimension_numbers=("NHWC", "HWIO", "NHWC")', tolerance=2e-2)
def jax_channels_last(fixed):
    import jax

    x, filters = normal(large(64), 64, 56, 56), normal(64, 64, 3, 3) / 24
    layouts = ("NHWC", "HWIO", "NHWC") if fixed else ("NCHW", "OIHW", "NCHW")
    if fixed:
        x, filters = x.transpose(0, 2, 3, 1), filters.transpose(2, 3, 1, 0)
    x, filters = (jax.numpy.asarray(one, jax.numpy.bfloat16).repeat(8 if one is x else 1, 0) for one in (x, filters))
    convolve = jax.jit(lambda x, w: jax.lax.conv_general_dilated(x, w, (1, 1), "SAME", dimension_numbers=layouts))

    first_pixel = jax.jit(lambda y: y[0, 0, 0] if fixed else y[0, :, 0, 0])
    return lambda: first_pixel(convolve(convolve(x, filters), filters))


@jax_case("elementwise-chain", "under jax.jit")
def jax_fused(fixed):
    import jax

    def activate(x):
        return 0.5 * x * (1 + jax.numpy.tanh(0.8 * (x + 0.04 * x**3)))

    x, function = jax.device_put(normal(large(2**25))), jax.jit(activate) if fixed else activate
    return lambda: function(x)[:8]


@jax_case("tiny-launches", "jax.lax.scan")
def jax_scanned(fixed):
    import jax

    def advance(state, push):
        return 0.9 * jax.numpy.sin(state) + push, None

    def looped(state, pushes):
        for push in pushes:
            state, _ = advance(state, push)
        return state

    run = jax.jit(lambda state, pushes: jax.lax.scan(advance, state, pushes)[0]) if fixed else looped
    pushes = jax.device_put(normal(50, 1000))
    return lambda: run(pushes[0], pushes)


@jax_case("per-item-loop", "jax.vmap")
def jax_mapped(fixed):
    import jax

    items, one = jax.device_put(normal(32, 64, 64)), jax.jit(lambda item: jax.numpy.tanh(item @ item).sum(0))
    return lambda: jax.vmap(one)(items) if fixed else jax.numpy.stack([one(item) for item in items])


@jax_case("per-item-loop", "jax.ops.segment_sum")
def jax_sums_by_label(fixed):
    import jax

    values, labels = jax.device_put(normal(2**16)), jax.numpy.arange(2**16) % 50
    if fixed:
        return lambda: jax.ops.segment_sum(values, labels, 50)
    return lambda: jax.numpy.stack([jax.numpy.where(labels == label, values, 0).sum() for label in range(50)])


@jax_case("small-batch", "run several seeds or inputs at once with jax.vmap", tolerance=None, work=2)
def jax_doubled_batch(fixed):
    import jax

    x, weights, forward = jax.device_put(normal(64 if fixed else 32, 128)), weights_of(128), jax.jit(layers)
    return lambda: forward(x, weights)


@jax_case("sync-in-loop", "jax.device_get() only every 10 or 100 steps")
def jax_rare_reads(fixed):
    import jax

    x, weights = jax.device_put(normal(large(1024), large(1024))), weights_of(large(1024))
    loss = jax.jit(lambda x, weights: (layers(x, weights) ** 2).mean())
    if fixed:
        return lambda: np.stack(jax.device_get([loss(x, weights) for _ in range(10)]))
    return lambda: [float(loss(x, weights)) for _ in range(10)]


def batches_step(take, ahead):
    """Ten updates, each of which reads its loss. With `ahead`, the next batch is taken while the update runs."""
    import jax

    weights, loss = weights_of(large(2048)), jax.jit(lambda x, weights: (layers(x, weights, 24) ** 2).mean())

    def step():
        losses, batch = [], take(0)
        for number in range(1, 11):
            pending = loss(batch, weights)
            if ahead:
                batch = take(number)
            losses.append(float(pending))
            if not ahead:
                batch = take(number)
        return losses

    return step


@jax_case("pageable-copies", "jax.device_put() on the next batch while this step runs")
def jax_uploaded_ahead(fixed):
    import jax

    data = normal(2, large(4096), large(2048))
    return batches_step(lambda number: jax.device_put(data[number % 2]), ahead=fixed)


@jax_case("host-work", "Put the data on the GPU once with jax.device_put()")
def jax_data_on_the_gpu(fixed):
    import jax

    data, weights = normal(large(16384), 1024), weights_of(1024)
    rows, kept = np.random.default_rng(0).integers(len(data), size=large(2048)), jax.device_put(data)
    indexed, forward = jax.jit(lambda data, rows, weights: layers(data[rows], weights)), jax.jit(layers)
    return lambda: (indexed(kept, rows, weights) if fixed else forward(data[rows], weights))[0]


def prepared_batch(number):
    compute_for(0.005)
    return np.full((64, large(2048)), number / 10, np.float32)


@jax_case("data-loading", "Prepare batches in worker processes")
def jax_workers(fixed):
    import jax

    if not fixed:
        return batches_step(lambda number: jax.device_put(prepared_batch(number)), ahead=False)
    workers, batches = multiprocessing.get_context("fork").Pool(4), iter(())

    def take(number):
        nonlocal batches
        if number == 0:
            batches = workers.imap(prepared_batch, range(11))
        return jax.device_put(next(batches))

    return batches_step(take, ahead=True)


@jax_case("host-bound", "move NumPy steps into the function under jax.jit", tolerance=1e-2)
def jax_scaled_under_jit(fixed):
    import jax

    samples, weights = normal(large(8192), 512), weights_of(512)

    def scaled(x):
        return (x - x.mean(0)) / x.std(0)

    predict = jax.jit(lambda x: layers(scaled(x) if fixed else x, weights)[:8])
    return lambda: np.array(predict(samples if fixed else scaled(samples)))


@jax_case("mixed-precision-off", "give the Flax layers dtype=jnp.bfloat16", tolerance=5e-2)
def jax_flax_bf16(fixed):
    import jax
    from flax import linen

    kind, x = jax.numpy.bfloat16 if fixed else None, jax.device_put(normal(large(8192), large(2048)))
    model = linen.Sequential([part for _ in range(4) for part in (linen.Dense(large(2048), dtype=kind), linen.tanh)])
    weights, forward = model.init(jax.random.key(0), x[:1]), jax.jit(lambda weights, x: model.apply(weights, x))
    return lambda: forward(weights, x)[0]
