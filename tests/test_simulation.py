"""The simulation of a step and the cost model, held against times that are worked out by hand.

The last tests plant mistakes in the simulation's source, to show that the cases here would notice.
"""

import inspect
import sys
import types

import pytest

from advisor.analysis.cards import card_facts, card_named
from advisor.analysis.program import simulation
from advisor.analysis.program.calls.call import Call
from advisor.analysis.program.calls.sequence import Entry
from advisor.analysis.program.calls.table import CallTable, Stretch
from advisor.analysis.program.cost import Change, combined, cost
from advisor.analysis.program.judge import Program
from advisor.analysis.program.step_facts import StepFacts
from advisor.analysis.rules.example_run import example_run
from advisor.analysis.values import Facts
from advisor.knowledge.rule_test import RuleTest
from advisor.knowledge.rulebook import Rulebook

LATENCY = 5


def launch(host, gpu, blocks=False, profiled=True, **facts):
    call = Call(count=1, a_step=1, facts={"call_ns": gpu or 0, "call_host_ns": host, **facts})
    return Entry(call, host, profiled, gpu, blocks)


def simulated(module, *stretches, slowdown=1, repeats=True, timed=None):
    calls = [entry.call for entries, _ in stretches for entry in entries]
    table = CallTable(calls, [Stretch(*stretch) for stretch in stretches], repeats)
    return module.Simulation(table, StepFacts(calls, None, {"launch_latency_ns": LATENCY}, {}), slowdown, timed)


def the_slower_of_host_and_gpu_sets_the_pace(module):
    kernel = launch(host=100, gpu=400)
    step = simulated(module, ([kernel], 1))
    assert step.before == module.Outcome(400, 400)
    assert step.after({kernel.call: Change(gpu=0.5)}) == module.Outcome(200, 200)
    assert step.after({kernel.call: Change(gpu=0.1)}) == module.Outcome(100, 40)
    assert step.speedup({kernel.call: Change(host=0)}) == 1


def a_wait_makes_them_take_turns(module):
    kernel = launch(host=100, gpu=400, blocks=True)
    step = simulated(module, ([kernel], 1))
    assert step.before.time_ns == 100 + LATENCY + 400
    assert step.after({kernel.call: Change(unblocks=True)}).time_ns == 400
    assert step.after({kernel.call: Change(host=0.5)}).time_ns == 50 + LATENCY + 400


def the_gpu_finishes_one_step_while_the_host_begins_the_next(module):
    first, second = launch(host=100, gpu=10, blocks=True), launch(host=10, gpu=300)
    assert simulated(module, ([first, second], 1)).before.time_ns == 10 + LATENCY + 300 + 10
    assert simulated(module, ([first, second], 1), repeats=False).before.time_ns == 100 + 10 + 10 + 300 + 2 * LATENCY


def a_profiler_slows_launches_and_not_the_programs_own_work(module):
    entries = [launch(host=600, gpu=None, profiled=False), launch(host=400, gpu=10)]
    step = simulated(module, (entries, 1), slowdown=2)
    assert (step.before.time_ns, step.unprofiled_share) == (800, 0.8)


def a_measured_step_sets_the_profilers_slowdown(module):
    step = simulated(module, ([launch(host=3000, gpu=10)], 1), slowdown=1.3, timed=1000)
    assert step.before.time_ns == pytest.approx(1000, rel=0.002)


def what_a_busy_gpu_leaves_of_a_measured_step_is_not_the_hosts(module):
    for traced_host, timed in (700, 1080), (2100, 1000), (350, 2000):
        kernel = launch(host=traced_host, gpu=1000)
        step = simulated(module, ([kernel], 1), slowdown=1.3, timed=timed)
        assert step.after({kernel.call: Change(gpu=0.01)}).time_ns == pytest.approx(traced_host / 3.5)


def a_rare_step_counts_by_its_weight(module):
    usual, stalled = launch(host=100, gpu=10), launch(host=10_000, gpu=10)
    assert simulated(module, ([usual], 0.99), ([stalled], 0.01)).before.time_ns == pytest.approx(199)


def a_graph_removes_only_the_launching(module):
    kernel = launch(host=100, gpu=10, call_launching_ns=70)
    assert simulated(module, ([kernel], 1)).after({kernel.call: Change(in_graph=True)}).time_ns == pytest.approx(30)
    with_more_work = Change(host=3).then(Change(in_graph=True))
    assert simulated(module, ([kernel], 1)).after({kernel.call: with_more_work}).time_ns == pytest.approx(230)


def hidden_communication_limits_a_faster_step(module):
    kernel = launch(host=1, gpu=400)
    hidden = launch(host=1, gpu=300, call_is_communication=1)._replace(gpu_ns=0)
    assert simulated(module, ([kernel, hidden], 1)).after({kernel.call: Change(gpu=0.25)}).time_ns == 300


CASES = [
    the_slower_of_host_and_gpu_sets_the_pace,
    a_wait_makes_them_take_turns,
    the_gpu_finishes_one_step_while_the_host_begins_the_next,
    a_profiler_slows_launches_and_not_the_programs_own_work,
    a_measured_step_sets_the_profilers_slowdown,
    what_a_busy_gpu_leaves_of_a_measured_step_is_not_the_hosts,
    a_rare_step_counts_by_its_weight,
    a_graph_removes_only_the_launching,
    hidden_communication_limits_a_faster_step,
]
MISTAKES = [
    ("host + self._latency_ns", "host"),
    ("max(gpu, host + self._latency_ns)", "(host + self._latency_ns)"),
    ("blocks and not own.unblocks", "blocks"),
    ("host = max(host, gpu)", "pass"),
    ("2 if self._table.repeats else 1", "1"),
    ("host_ns / host_slowdown if profiled else host_ns", "host_ns / host_slowdown"),
    ("own.host * (", "("),
    ("busy += gpu_ns * own.gpu", "busy += gpu_ns"),
    ("max(host - host_before, busy)", "host - host_before"),
    ("time_ns += weight * played.time_ns", "time_ns += played.time_ns"),
    ("max(time_ns, self._summed(communicating, factors))", "time_ns"),
    ("if change.in_graph and host_ns", "if False"),
    ("self._fitted_slowdown(timed_ns)", "host_slowdown"),
]


@pytest.mark.parametrize("case", CASES)
def test_the_simulation(case):
    case(simulation)


@pytest.mark.parametrize(("right", "wrong"), MISTAKES)
def test_a_planted_mistake_is_noticed(right, wrong, monkeypatch):
    source = inspect.getsource(simulation)
    assert right in source
    mistaken = types.ModuleType("mistaken")
    monkeypatch.setitem(sys.modules, "mistaken", mistaken)
    exec(source.replace(right, wrong, 1), vars(mistaken))
    with pytest.raises(AssertionError):
        for case in CASES:
            case(mistaken)


def priced(call, change=None, card=None):
    test = RuleTest(name="priced", calls=[call], expect="silent")
    main = Program(example_run(test), Rulebook({}, {})).main
    other = Facts(assumptions=card_facts(card_named(card))) if card else None
    return cost(main.table.calls[0], main.facts, change or Change(), other).gpu_ns / 1000


PRODUCT = {"kernel": "ampere_sgemm_128x64_nn", "us": 2700, "operator": "aten::mm", "shapes": [[4096, 4096]] * 2}
TINY = {"kernel": "elementwise_kernel", "us": 2, "operator": "aten::add", "shapes": [[8], [8]]}


def test_an_unchanged_call_costs_what_was_measured():
    assert priced(PRODUCT) == 2700


def test_a_larger_batch_costs_in_proportion_unless_the_kernel_is_tiny():
    assert priced(PRODUCT, Change(batch=4)) == pytest.approx(4 * 2700, rel=0.05)
    assert priced(TINY, Change(batch=4)) == pytest.approx(2, rel=0.1)


def test_another_card_is_priced_by_the_peak_that_limits_the_call():
    at_its_peak = 2 * 4096**3 / 19.5e6
    assert 1.05 * at_its_peak < priced(PRODUCT, card="A100 80GB") < 2700 * 67 / 19.5


def test_of_two_types_the_narrower_holds():
    call = Call()
    both = combined([{call: Change(number_type="half")}, {call: Change(number_type="tf32")}])[call]
    assert priced(PRODUCT, both) == priced(PRODUCT, Change(number_type="half"))
    assert priced(PRODUCT, both) < priced(PRODUCT, Change(number_type="tf32")) < 2700
