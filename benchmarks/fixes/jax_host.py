"""What the host does between JAX's compiled calls."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from .case import in_a_process, large
from .jax_arrays import jax_case, layers, normal, weights_of

UPDATES = 10


def nnx_training():
    """A model of many small layers, its optimizer, and one update of both."""
    import optax
    from flax import nnx

    rngs, x = nnx.Rngs(0), normal(32, 32)
    model = nnx.Sequential(*(part for _ in range(12) for part in (nnx.Linear(32, 32, rngs=rngs), nnx.tanh)))

    def update(model, optimizer):
        loss, gradients = nnx.value_and_grad(lambda model: ((model(x) - x) ** 2).mean())(model)
        optimizer.update(model, gradients)
        return loss

    return model, nnx.Optimizer(model, optax.adam(1e-3), wrt=nnx.Param), update


@jax_case("host-work", "Split it once outside the loop (nnx.split, eqx.partition)")
def jax_split_once(fixed):
    import jax
    from flax import nnx

    model, optimizer, update = nnx_training()
    if not fixed:
        walking = nnx.jit(update)
        return lambda: float([walking(model, optimizer) for _ in range(UPDATES)][-1])
    graph, state = nnx.split((model, optimizer))
    arrays, structure = jax.tree.flatten(state)

    @jax.jit(donate_argnums=0)
    def flat_update(arrays):
        merged = nnx.merge(graph, jax.tree.unflatten(structure, arrays))
        loss = update(*merged)
        return jax.tree.leaves(nnx.state(merged)), loss

    def step():
        nonlocal arrays
        for _ in range(UPDATES):
            arrays, loss = flat_update(arrays)
        return float(loss)

    return step


@jax_case("host-work", "Split it once outside the loop (nnx.split, eqx.partition)")
def jax_partitioned_once(fixed):
    import equinox as eqx
    import jax

    model, x = eqx.nn.MLP(32, 32, 32, 12, key=jax.random.key(0)), normal(32, 32)

    def update(model):
        loss, gradients = eqx.filter_value_and_grad(lambda model: ((jax.vmap(model)(x) - x) ** 2).mean())(model)
        return eqx.apply_updates(model, jax.tree.map(lambda gradient: -0.1 * gradient, gradients)), loss

    weights, rest = eqx.partition(model, eqx.is_array)
    arrays, structure = jax.tree.flatten(weights)

    def flat_update(arrays):
        model, loss = update(eqx.combine(jax.tree.unflatten(structure, arrays), rest))
        return jax.tree.leaves(eqx.filter(model, eqx.is_array)), loss

    if fixed:
        return updating(jax.jit(flat_update, donate_argnums=0), arrays)
    return updating(eqx.filter_jit(update), model)


def updating(update, state):
    def step():
        nonlocal state
        for _ in range(UPDATES):
            state, loss = update(state)
        return float(loss)

    return step


def many_arrays():
    """A state of many small arrays, and its update."""
    import jax

    state = {f"layer{number}": {"scale": jax.device_put(normal(32) + number)} for number in range(60)}

    def update(state):
        state = jax.tree.map(lambda array: 0.99 * array + 0.01, state)
        return state, state["layer1"]["scale"].sum()

    return state, update


@jax_case("host-work", "takes and returns its state as a flat list (jax.tree.flatten) with donate_argnums")
def jax_donated_state(fixed):
    import jax

    state, update = many_arrays()
    arrays, structure = jax.tree.flatten(state)

    def flat_update(arrays):
        state, loss = update(jax.tree.unflatten(structure, arrays))
        return jax.tree.leaves(state), loss

    return updating(jax.jit(flat_update, donate_argnums=0), arrays) if fixed else updating(jax.jit(update), state)


@jax_case("host-work", "run several steps in one jax.lax.scan")
def jax_scanned_steps(fixed):
    import jax

    state, update = many_arrays()
    if not fixed:
        return updating(jax.jit(update), state)
    scanned = jax.jit(lambda state: jax.lax.scan(lambda state, _: update(state), state, length=UPDATES))

    def step():
        nonlocal state
        state, losses = scanned(state)
        return float(losses[-1])

    return step


def reporting(report):
    """Ten updates, whose outputs go to report(number, outputs). The last report is the result."""
    import jax

    x, weights = jax.device_put(normal(large(4096), large(2048))), weights_of(large(2048))
    predict = jax.jit(lambda x, weights: layers(x, weights, 24)[:128])
    return lambda: [report(number, predict(x, weights)) for number in range(1, UPDATES + 1)][-1]


def median(outputs):
    return np.median(np.abs(np.asarray(outputs)))


@jax_case("host-work", "Do it only every 10 or 100 steps")
def jax_rare_metric(fixed):
    return reporting(lambda number, outputs: None if fixed and number % 10 else median(outputs))


@jax_case("host-work", "or in a thread, or with jax.numpy")
def jax_metric_in_a_thread(fixed):
    if not fixed:
        return reporting(lambda _, outputs: median(outputs))
    thread = ThreadPoolExecutor(1)
    step = reporting(lambda _, outputs: thread.submit(median, outputs))
    return lambda: step().result()


@jax_case("host-work", "with jax.numpy under jax.jit")
def jax_metric_under_jit(fixed):
    import jax

    on_gpu = jax.jit(lambda outputs: jax.numpy.median(abs(outputs)))
    return reporting(lambda _, outputs: float(on_gpu(outputs)) if fixed else median(outputs))


@jax_case("host-work", "Call gc.freeze() once before the loop")
def jax_frozen_objects(fixed):
    setup = "import gc, jax; samples = [[number] for number in range(10**6)]; x = jax.numpy.ones(8)"
    return in_a_process(setup + ("; gc.freeze()" if fixed else ""), "(gc.collect(), jax.numpy.sin(x).sum())[1]", {})


@jax_case("recompilation", "keep changing numbers out of static_argnums")
def jax_traced_number(fixed):
    import jax

    scaled = jax.jit(lambda x, rate: (x * rate).sum(), static_argnums=() if fixed else 1)
    x, numbers = jax.device_put(normal(1024)), itertools.count(1)
    return lambda: float(scaled(x, 1 / next(numbers)))


@jax_case("recompilation", "apply jax.jit once, outside the loop")
def jax_jitted_once(fixed):
    import jax

    def jitted():
        return jax.jit(lambda x: jax.numpy.sin(x).sum())

    x, once = jax.device_put(normal(1024)), jitted()
    return lambda: float((once if fixed else jitted())(x))
