"""Takes tracing out of the timelines of a simulated host and GPU, and holds them against the untraced ones."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.collect.assemble.tracing_cost import TracingCost
from advisor.collect.journal import BareSteps
from advisor.model.builder import TimelineBuilder
from advisor.model.timeline import Operation

KERNEL, SYNC = Operation(kind="kernel", kernel=0), Operation(kind="sync")
# The host's time before a launch, the kernel's time, and whether the host then waits for it.
CALLS = st.lists(st.tuples(st.integers(1, 50_000), st.integers(1, 100_000), st.booleans()), min_size=1, max_size=30)


def played(calls, call_ns=0, drained_at=None):
    """The builder, the end of the last kernel, and the holds."""
    builder, host, gpu, holds = TimelineBuilder(), 0, 0, []
    for place, (host_ns, gpu_ns, waits) in enumerate(calls):
        if place == drained_at:
            holds.append((host, max(host, gpu)))
            host = max(host, gpu)
        host += host_ns + call_ns
        builder.add_event(builder.operation(KERNEL), max(host, gpu), gpu_ns)
        gpu = max(host, gpu) + gpu_ns
        if waits:
            builder.add_event(builder.operation(SYNC), host, gpu - host)
            host = gpu
    return builder, gpu, holds


def kernel_starts(builder):
    return [start for _, operation, start, _ in builder.in_order() if operation == KERNEL]


@given(CALLS, st.integers(0, 30_000))
def test_a_known_cost_gives_back_the_untraced_timeline(calls, call_ns):
    builder, _, _ = played(calls, call_ns)
    TracingCost(builder, 0, []).remove(call_ns, is_carried=True)
    assert kernel_starts(builder) == kernel_starts(played(calls)[0])


@given(CALLS, st.integers(0, 30_000))
def test_traced_steps_come_down_to_the_bare_ones(calls, call_ns):
    (builder, traced_ns, _), (_, bare_ns, _) = played(calls, call_ns), played(calls)
    cost = TracingCost(builder, 0, [])
    clock = cost.remove(cost.measured_call_ns(BareSteps(0, traced_ns, bare_ns), 0), is_carried=True)
    assert clock(traced_ns) == bare_ns


def test_traced_steps_come_down_to_the_bare_ones_and_keep_a_long_wait():
    builder = TimelineBuilder()
    # Each call took 9 us where it takes 4 bare, records were read before the third, and a batch before the fourth.
    for start_us in (9, 19, 529, 2539):
        builder.add_event(builder.operation(KERNEL), 1000 * start_us, 1000)
    cost = TracingCost(builder, 0, [(20_000, 520_000)])
    cost.remove(cost.measured_call_ns(BareSteps(0, 2_540_000, 2_020_000), 0), is_carried=True)
    assert [start // 1000 for start in kernel_starts(builder)] == [4, 9, 14, 2019]


def test_a_queue_that_the_collector_emptied_leaves_no_gap():
    calls = [(10_000, 100_000, False)] * 20 + [(500_000, 100_000, False)]
    builder, _, holds = played(calls, drained_at=20)
    TracingCost(builder, 0, holds).remove(0, is_carried=True)
    assert kernel_starts(builder) == kernel_starts(played(calls)[0])


@pytest.mark.parametrize(("estimate_then_ns", "call_ns"), [(10_000, 20_000), (20_000, 10_000)])
def test_steps_on_a_host_that_was_slow_just_then_count_for_less(estimate_then_ns, call_ns):
    calls = [(10_000, 1000, False)] * 50
    (builder, traced_ns, _), (_, bare_ns, _) = played(calls, 20_000), played(calls)
    bare = BareSteps(0, traced_ns, bare_ns, estimate_then_ns)
    assert TracingCost(builder, 0, []).measured_call_ns(bare, 10_000) == call_ns


def test_bare_steps_that_keep_the_gpu_busy_do_not_lower_the_estimate():
    calls = [(5000, 20_000, False)] * 50
    (builder, traced_ns, _), (_, bare_ns, _) = played(calls, 30_000), played(calls)
    cost, a_little_slow = TracingCost(builder, 0, []), BareSteps(0, traced_ns, bare_ns + 20_000)
    assert cost.measured_call_ns(a_little_slow, 28_000) == 28_000
    assert 14_000 <= cost.measured_call_ns(a_little_slow, 1000) <= 16_000
