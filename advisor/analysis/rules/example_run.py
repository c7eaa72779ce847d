"""Builds the run that a rule's test describes, as a profiler would have recorded it."""

from collections import defaultdict

from advisor.knowledge.rule_test import ExampleCall, RuleTest
from advisor.model.builder import TimelineBuilder
from advisor.model.run import Device, Kernel, Origin, Run, Total
from advisor.model.stored import CallSite
from advisor.model.timeline import NONE, Operation, OperationKind, Scope, ScopeKind

_NS_A_US = 1000
_LAUNCH_NS, _LATENCY_NS = 2000, 5000
_PHASE_RANGES = {"backward": "autograd::engine::evaluate_function", "optimizer": "Optimizer.step#Adam.step"}
_API_NAMES = {"sync": "cudaStreamSynchronize", "allocation": "cudaMalloc", "compile": "cuModuleLoadData"}


class _Recorder:
    """One host thread and one stream."""

    def __init__(self) -> None:
        self.builder = TimelineBuilder()
        self.kernels: dict[str, Kernel] = {}
        self.times: dict[Operation | str, list[int]] = defaultdict(list)
        self._host = self._gpu = 0

    def _add(self, operation: Operation, start: int, duration: int, span: int, call_ns: int) -> None:
        call = self._host, self._host + call_ns
        self.builder.add_event(self.builder.operation(operation), start, duration, span=span, call=call)
        self.times[operation].append(duration)
        self._host += call_ns

    def _kernel(self, name: str, duration: int) -> int:
        kernel = self.kernels.get(name)
        if kernel is None:
            self.kernels[name] = Kernel(name=name, grid=(4096, 1, 1), block=(128, 1, 1), total_ns=duration)
        else:
            kernel.launches += 1
            kernel.total_ns = (kernel.total_ns or 0) + duration
        return list(self.kernels).index(name)

    def _run_on_gpu(self, operation: Operation, duration: int, span: int, holds_host: bool) -> None:
        start = max(self._gpu, self._host + _LATENCY_NS)
        self._gpu = start + duration
        self._add(operation, start, duration, span, self._gpu - self._host if holds_host else _LAUNCH_NS)

    def _make(self, call: ExampleCall, site: CallSite, span: int) -> None:
        duration = round(call.us * _NS_A_US)
        self._host += round(call.host_us * _NS_A_US)
        if call.kernel:
            kernel = self._kernel(call.kernel, duration)
            self._run_on_gpu(
                Operation(kind="kernel", kernel=kernel, site=site, in_graph=call.in_graph), duration, span, False
            )
        elif call.copies:
            copy = Operation(kind="copy", direction=call.copies, bytes=call.bytes, site=site)
            copy = copy.model_copy(update={"pageable": call.pageable, "managed": call.managed})
            self._run_on_gpu(copy, duration, span, bool(call.pageable))
        elif call.driver:
            kind: OperationKind = "compile" if call.driver == "compile" else "allocation"
            operation = Operation(kind=kind, site=site, takes_memory=call.driver == "growth")
            self._add(operation, self._host, duration, span, duration)
        if call.waits:
            wait_ns = max(0, self._gpu - self._host) + _LAUNCH_NS
            self._add(Operation(kind="sync", site=site), self._host, wait_ns, span, wait_ns)

    def _open(self, scope: Scope, parent: int) -> int:
        return self.builder.add_span(self.builder.scope(scope), self._host, self._host, parent)

    def call(self, call: ExampleCall, line: int, parent: int) -> None:
        named: list[tuple[ScopeKind, str | None]] = [
            ("range", _PHASE_RANGES.get(call.phase or "")),
            ("range", call.range),
            ("module", call.module),
        ]
        scopes = [Scope(kind=kind, name=name) for kind, name in named if name]
        scopes += [Scope(kind="operator", name=name) for name in call.inside]
        if call.operator:
            shapes = tuple(map(tuple, call.shapes))
            scopes.append(Scope(kind="operator", name=call.operator, shapes=shapes, types=(call.type,) * len(shapes)))
        start, spans = self._host, [parent]
        for scope in scopes:
            spans.append(self._open(scope, spans[-1]))
        for part in call.loop:
            for _ in range(part.times):
                self.call(part, line, spans[-1])
        if not call.loop:
            self._make(call, CallSite(file="test.py", line=call.line or line), spans[-1])
        for span in spans[1:]:
            self.builder.end_span(span, self._host)
        if call.range:
            self.times[call.range].append(self._host - start)

    def step(self, calls: list[ExampleCall], number: int | None) -> None:
        span = NONE if number is None else self._open(Scope(kind="step", name="ProfilerStep"), NONE)
        for line, call in enumerate(calls, 1):
            if number is None or number % call.every == 0:
                for _ in range(call.times):
                    self.call(call, line, span)
        if span != NONE:
            self.builder.end_span(span, self._host)


def _row(what: Operation | str, times: list[int]) -> Total | None:
    row = Total(kind="range", name=str(what), count=len(times), total_ns=sum(times), longest_ns=max(times))
    if isinstance(what, str):
        return row
    if what.kind == "copy":
        size = None if what.bytes is None else what.bytes * len(times)
        own = {"kind": "copy", "name": "memcpy", "direction": what.direction, "bytes": size, "managed": what.managed}
        return row.model_copy(update=own)
    return row.model_copy(update={"kind": "api", "name": _API_NAMES[what.kind]}) if what.kind in _API_NAMES else None


def example_run(test: RuleTest) -> Run:
    """Each call stands on a line of its own. With 0 steps, the calls are made once and nothing marks them."""
    recorder = _Recorder()
    for number in range(1, test.steps + 1) or [None]:
        recorder.step([*test.calls, *test.also], number)
    origin, kernels = Origin(tool="test", timing="test-trace"), list(recorder.kernels.values())
    run = Run.of(origin, [Device(name=test.card)], kernels, None if test.summary else recorder.builder.build())
    if test.summary:
        run.totals = [row for what, times in recorder.times.items() if (row := _row(what, times))]
    return run
