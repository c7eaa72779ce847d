"""Predicts a step's time after edits, by playing its calls through a host and a GPU that run side by side.

That is what makes a gain stop at the next limit: a faster GPU only waits longer for a host that is slow.
"""

from typing import NamedTuple

from advisor.analysis.program.calls.call import Call
from advisor.analysis.program.calls.sequence import Entry
from advisor.analysis.program.calls.table import CallTable
from advisor.analysis.program.cost import Change, Changes, cost
from advisor.analysis.program.step_facts import StepFacts

# The range in which a tracer's slowdown of the host is sought, and the halvings that find it to a thousandth.
_LEAST_SLOWDOWN, _MOST_SLOWDOWN, _HALVINGS = 0.7, 30.0, 12
# A host that lengthens a step by less than this does not show in its time.
_CLOSE = 0.02


class Factors(NamedTuple):
    """What an edit does to the times of a call."""

    gpu: float = 1
    host: float = 1
    unblocks: bool = False


_SAME = Factors()


class Outcome(NamedTuple):
    """Of the mean step."""

    time_ns: float
    gpu_ns: float
    waits_for_workers: bool = False


class Simulation:
    def __init__(self, table: CallTable, step: StepFacts, host_slowdown: float, timed_ns: float | None = None) -> None:
        """`timed_ns` is the step's time with no tracing, where that was measured."""
        self._table = table
        self._step = step
        self._latency_ns = step("launch_latency_ns") or 0
        self._priced: dict[tuple[Call, Change], Factors] = {}
        self.host_slowdown = host_slowdown
        if timed_ns and table.stretches:
            self.host_slowdown = self._fitted_slowdown(timed_ns)
        # Workers make batches at their own pace, however fast the loop asks for them.
        self._loading = [call for call in table.calls if call.activity == "loading"]
        self._starved = self._loading if step("step_waits_for_workers") else []
        self._supply_ns = step("step_supply_ns") or 0
        if self._starved:
            self._supply_ns = timed_ns or self._outcome({}, host_slowdown=1).time_ns
        self.before = self.after({})

    def _fitted_slowdown(self, timed_ns: float) -> float:
        """Where the GPU sets the pace, the step only bounds the host's time, and a remainder is not the host's."""
        fitted = self._slowdown_for(timed_ns)
        usual = self._step("watched_host_slowdown") or 1
        at_usual, busy_share = self._outcome({}, usual), self._step("busy_gpu_share") or 1
        gpu_sets_pace = at_usual.gpu_ns >= busy_share * at_usual.time_ns
        no_host_is_so_slow = self._outcome({}, _LEAST_SLOWDOWN).time_ns < timed_ns
        if gpu_sets_pace and (at_usual.gpu_ns >= busy_share * timed_ns or no_host_is_so_slow):
            return max(fitted, usual)
        return fitted

    def _slowdown_for(self, timed_ns: float) -> float:
        wanted_ns = max(timed_ns, (1 + _CLOSE) * self._outcome({}, _MOST_SLOWDOWN).time_ns)
        low, high = _LEAST_SLOWDOWN, _MOST_SLOWDOWN
        for _ in range(_HALVINGS):
            middle = (low * high) ** 0.5
            if self._outcome({}, middle).time_ns > wanted_ns:
                low = middle
            else:
                high = middle
        return high

    def factors(self, call: Call, change: Change) -> Factors:
        if (call, change) not in self._priced:
            facts, priced = self._step.of_call(call), cost(call, self._step, change)
            time_ns, host_ns, host = facts("call_ns"), facts("call_host_ns"), priced.host
            if change.in_graph and host_ns:
                kept = (facts("compiled_graph_kept") or 0) if facts("step_graph_is_compiled") else 0
                # Work that another edit gives the host, such as a sparse update, is no launching.
                host *= 1 - (1 - kept) * (facts("call_launching_ns") or 0) / host_ns / max(1, change.host)
            self._priced[call, change] = Factors(priced.gpu_ns / time_ns if time_ns else 1, host, change.unblocks)
        return self._priced[call, change]

    def _played(self, entries: list[Entry], factors: dict[Call, Factors], host_slowdown: float) -> Outcome:
        """A second pass over the steps starts as the first one ends, as a step of a long run does."""
        host = gpu = 0.0
        for _ in range(2 if self._table.repeats else 1):
            host_before, busy = host, 0.0
            for call, host_ns, profiled, gpu_ns, blocks in entries:
                own = factors.get(call, _SAME)
                host += own.host * (host_ns / host_slowdown if profiled else host_ns)
                if gpu_ns is not None and own.gpu:
                    gpu = max(gpu, host + self._latency_ns) + gpu_ns * own.gpu
                    busy += gpu_ns * own.gpu
                if blocks and not own.unblocks:
                    host = max(host, gpu)
        if not self._table.repeats:
            return Outcome(max(host, gpu), busy)
        return Outcome(max(host - host_before, busy), busy)

    def _summed(self, calls: list[Call], factors: dict[Call, Factors]) -> float:
        return sum(call.a_step * call.facts["call_ns"] * factors.get(call, _SAME).gpu for call in calls)

    def _outcome(self, factors: dict[Call, Factors], host_slowdown: float) -> Outcome:
        if not self._table.stretches:
            total_ns = self._summed(self._table.calls, factors) + self._table.other_ns
            return Outcome(total_ns, total_ns)
        time_ns = gpu_ns = 0.0
        for entries, weight in self._table.stretches:
            played = self._played(entries, factors, host_slowdown)
            time_ns += weight * played.time_ns
            gpu_ns += weight * played.gpu_ns
        # No edit is known to shorten a wait for something that is not recorded.
        time_ns += self._step("step_stalled_ns") or 0
        # Communication that compute hides today still takes its time when the compute is faster.
        communicating = [call for call in self._table.calls if call.facts.get("call_is_communication")]
        return Outcome(max(time_ns, self._summed(communicating, factors)), gpu_ns)

    def after(self, changes: Changes) -> Outcome:
        """Changes to the calls of other tables are passed over."""
        factors = {call: self.factors(call, changes[call]) for call in self._table.calls if call in changes}
        if not self._supply_ns or not self._table.stretches:
            return self._outcome(factors, self.host_slowdown)
        supply_ns = self._supply_ns * max((factors.get(call, _SAME).host for call in self._loading), default=1)
        fed = self._outcome(factors | dict.fromkeys(self._starved, Factors(host=0)), self.host_slowdown)
        return Outcome(max(fed.time_ns, supply_ns), fed.gpu_ns, waits_for_workers=supply_ns > fed.time_ns)

    def speedup(self, changes: Changes) -> float:
        if not changes or not self.before.time_ns:
            return 1
        return self.before.time_ns / max(1.0, self.after(changes).time_ns)

    def can_price(self, changes: Changes) -> bool:
        """Without the order of the calls, nothing shows what the host, or a copy, keeps the GPU waiting for."""
        if self._table.stretches or not changes:
            return True
        launching = [call for call in changes if call.facts.get("call_launches") != 0]
        return any(self.factors(call, changes[call]).gpu != 1 for call in launching)

    @property
    def unprofiled_share(self) -> float:
        """The step's time with no profiler attached, over its time as recorded."""
        recorded_ns = self._outcome({}, host_slowdown=1).time_ns
        # A server's only step began on an empty GPU. Under load, its host prepares it while the one before it runs.
        if self._step("served_by_engine") and self._step("steps") == 1:
            recorded_ns = max(recorded_ns, self._step("step_ns") or 0)
        return self.before.time_ns / max(1.0, recorded_ns)
