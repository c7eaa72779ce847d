"""Brings the content of an older run file to the current version."""

from typing import Any, Literal

from pydantic import Field

from advisor.model.builder import TimelineBuilder
from advisor.model.run import VERSION, Gap, Run
from advisor.model.timeline import Operation, Timeline

# Version 1 said only in its notes what was missing.
_GAP_OF_WORDS: dict[str, Gap] = {
    " is cut short at line ": "cut-short",
    "The process ended abruptly": "cut-short",
    "Part of the run was not recorded": "cut-short",
    "The profiler reported an error": "profiler-error",
    "No counters": "no-counters",
}


class _OperationV1(Operation):
    region: str | None = None


class _TimelineV1(Timeline):
    operations: list[_OperationV1]  # type: ignore[assignment]


class _RunV1(Run):
    version: Literal[1]  # type: ignore[assignment]
    timeline: _TimelineV1 | None = None
    repeats: list["_RunV1"] = Field(default=[])  # type: ignore[assignment]


class _RunV2(Run):
    version: Literal[2]  # type: ignore[assignment]
    repeats: list["_RunV2"] = Field(default=[])  # type: ignore[assignment]


def _timeline(old: _TimelineV1, device_of_kernel: list[int]) -> Timeline:
    """Regions become spans. Version 1 gave only kernels a device, so other work takes that of its stream."""
    device_of_stream: dict[int | None, int] = {}
    for operation in old.operations:
        if operation.kernel is not None:
            device_of_stream.setdefault(operation.stream, device_of_kernel[operation.kernel])

    operations = []
    for operation in old.operations:
        fields: dict[str, Any] = dict(operation)
        del fields["region"]
        if operation.kernel is None:
            fields["device"] = device_of_stream.get(operation.stream, 0)
        else:
            fields["device"] = device_of_kernel[operation.kernel]
        operations.append(Operation(**fields))
    if not any(operation.region for operation in old.operations):
        # The columns stay as they are, which spares a pass over millions of events.
        kept: dict[str, Any] = {**dict(old), "operations": operations}
        return Timeline.model_construct(**kept)

    builder = TimelineBuilder()
    numbers = [builder.operation(operation) for operation in operations]
    labels = [tuple(operation.region.split("/")) if operation.region else () for operation in old.operations]
    for index, start, duration in old.events():
        builder.add_event(numbers[index], start, duration, labels=labels[index])
    return builder.build(0, old.wall_ns, old.collector_ns, old.whole_script)


def _from_version_1(old: _RunV1) -> Run:
    for words, gap in _GAP_OF_WORDS.items():
        if any(words in note for note in old.origin.notes):
            old.origin.add_gap(gap)
    run = Run.of(old.origin, old.devices, old.kernels)
    if old.timeline:
        run.timeline = _timeline(old.timeline, [kernel.device for kernel in old.kernels])
    run.totals = old.totals
    run.repeats = [_from_version_1(repeat) for repeat in old.repeats]
    return run


def _from_version_2(old: _RunV2) -> Run:
    """Version 3 only adds fields."""
    fields: dict[str, Any] = {**dict(old), "version": VERSION}
    fields["repeats"] = [_from_version_2(repeat) for repeat in old.repeats]
    return Run.model_construct(**fields)


def upgraded_run(content: dict[str, Any]) -> Run:
    """Raises pydantic's ValidationError if the content is no run of an older version."""
    if content.get("version") == 2:
        return _from_version_2(_RunV2.model_validate(content))
    return _from_version_1(_RunV1.model_validate(content))
