"""Finds the function of a library in which a step spends most of its time."""

from collections import defaultdict

from advisor.analysis.program.calls.call import Call
from advisor.analysis.program.calls.roles import roles_named
from advisor.analysis.program.calls.table import CallTable
from advisor.model.watch import HostSample

# One such operator has no algorithm to choose.
_PLAIN = ("elementwise", "copy", "transfer", "reduction", "indexing", "softmax", "norm", "product", "fused")
# Nor have these, whatever wraps them: fused attention is the better algorithm, and collectives have their own rules.
_TUNED = ("attention", "communication")


def _is_worth_naming(function: str | None) -> bool:
    """Of a model and its layers, the report's tables say more."""
    return function is not None and not roles_named(function) & {"layer", "whole_model"}


def _sampled(calls: list[Call], samples: list[HostSample]) -> tuple[str, float, list[Call]] | None:
    times: dict[tuple[str, int, str], int] = defaultdict(int)
    for sample in samples:
        # A wait for the GPU is no fault of the function that waits.
        if sample.site and sample.function and sample.state != "gpu" and _is_worth_naming(sample.function):
            times[sample.site.file, sample.site.line, sample.function] += sample.time_ns
    if not any(times.values()):
        return None
    file, line, function = key = max(times, key=times.__getitem__)
    own = [call for call in calls if call.site and (call.site.file, call.site.line) == (file, line)]
    return function, times[key] / sum(sample.time_ns for sample in samples), own


def _traced(calls: list[Call]) -> tuple[str, float, list[Call]] | None:
    of_operator: dict[str, list[Call]] = defaultdict(list)
    for call in calls:
        is_plain = call.family in _PLAIN and call.scope is not None and call.scope.name == call.outer_operator
        is_plain = is_plain or call.family in _TUNED
        if call.phase in (None, "forward") and not is_plain and _is_worth_naming(call.outer_operator):
            of_operator[call.outer_operator or ""].append(call)

    def time_ns(some: list[Call]) -> float:
        return max(sum(call.a_step * call.facts[name] for call in some) for name in ("call_ns", "call_host_ns"))

    if not of_operator or not time_ns(calls):
        return None
    operator = max(of_operator, key=lambda name: time_ns(of_operator[name]))
    return operator, time_ns(of_operator[operator]) / time_ns(calls), of_operator[operator]


def name_main_function(table: CallTable, samples: list[HostSample]) -> None:
    found = [each for each in (_sampled(table.calls, samples), _traced(table.calls)) if each]
    for call in table.calls:
        call.facts["call_function_share"] = 0
    if found:
        function, share, calls = max(found, key=lambda each: each[1])
        for call in calls:
            if call.activity in (None, "working"):
                call.function = call.function or function
            call.facts["call_function_share"] = share
