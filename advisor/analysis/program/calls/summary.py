"""Fills the table of calls from a profiler's summary, which has neither an order nor most of the host's time."""

import re

from advisor.analysis.kernel.subjects import subjects_in
from advisor.analysis.program.calls.call import Call, Member
from advisor.analysis.program.calls.call_facts import call_facts
from advisor.analysis.program.calls.table import CallTable
from advisor.knowledge.catalogue import knowledge
from advisor.model.run import Run, Total
from advisor.model.timeline import Operation, OperationKind

_ALLOCATES = re.compile(r"(cuda|hip)(Malloc|Host(Alloc|Malloc|Register))(?!\w*Async)|cuMem(Alloc|HostAlloc)(?!Async)")
_FREES = re.compile(r"(cuda|hip)(Free|HostFree|HostUnregister)(?!Async)|cuMemFree(?!Async)")


def _described(call: Call, **more: float) -> Call:
    call.a_step = call.count
    call.facts = call_facts(call, has_shapes=False) | {"call_repeats": call.count} | more
    return call


def _kernel_calls(run: Run) -> list[Call]:
    calls = []
    for index, subject in enumerate(subjects_in(run)):
        if subject.total_ns is not None:
            member = Member(Operation(kind="kernel", kernel=index), subject.kernel, subject.launches, subject.total_ns)
            calls.append(_described(Call(site=subject.kernel.site, count=subject.launches, members={index: member})))
    return calls


def _copy_call(row: Total) -> Call:
    size = None if row.bytes is None else row.bytes // row.count
    kind: OperationKind = "memset" if row.kind == "memset" else "copy"
    operation = Operation(kind=kind, direction=row.direction, bytes=size, managed=row.managed)
    return _described(Call(count=row.count, members={0: Member(operation, None, row.count, row.total_ns)}))


def _allocator_calls(rows: list[Total], kernel_ns: float) -> list[Call]:
    allocations = [row for row in rows if _ALLOCATES.match(row.name)]
    frees = [row for row in rows if _FREES.match(row.name)]
    if not allocations + frees:
        return []
    # A free also waits for the kernels before it, and the longest call may have started CUDA.
    time_ns = sum(row.total_ns for row in allocations) + max(0.0, sum(row.total_ns for row in frees) - kernel_ns)
    time_ns -= max(row.longest_ns or row.total_ns / row.count for row in allocations + frees)
    count = sum(row.count for row in allocations + frees)
    return [_described(Call(count=count, activity="allocating"), call_host_ns=max(0.0, time_ns) / count)]


def _other_call(row: Total) -> Call | None:
    if row.kind == "api" and knowledge().kernel_kinds.waits.search(row.name):
        member = Member(Operation(kind="sync"), None, row.count, row.total_ns)
        return _described(Call(count=row.count, members={0: member}), call_waits=1, call_blocks=1)
    if row.kind == "api" and "MemPrefetch" in row.name:
        return _described(Call(count=row.count), call_prefetches=1)
    if row.kind == "range" and knowledge().kernel_families.ranges.loader.search(row.name):
        return _described(Call(count=row.count, activity="loading"), call_host_ns=row.total_ns / row.count)
    if row.kind == "unlisted":
        return _described(Call(count=row.count), call_ns=row.total_ns / row.count)
    if row.kind == "fault" and row.name.startswith("GPU"):
        timed = {"call_fault_ns": row.total_ns / row.count} if row.total_ns else {}
        return _described(Call(count=row.count), call_faults=1, **timed)
    return None


def table_of_summary(run: Run) -> CallTable:
    calls = _kernel_calls(run)
    rows = [row for row in run.totals if row.count]
    calls += _allocator_calls([row for row in rows if row.kind == "api"], sum(call.gpu_ns for call in calls))
    for row in rows:
        if call := _copy_call(row) if row.kind in ("copy", "memset") else _other_call(row):
            calls.append(call)
    return CallTable(calls)
