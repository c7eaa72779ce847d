"""Reads many files for one report, without holding their counters and timelines in memory.

Each file is first read for its outline, the kernels' names and times, and for a rank's digest. Those decide which
launches stand for the rest and which rank is described, and only their files are read again.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from advisor import readers, workers
from advisor.analysis.jobs.digest import Digest, digests_of
from advisor.analysis.jobs.job import Job
from advisor.analysis.kernel.subjects import grouped
from advisor.analysis.serving.captures import is_capture_trace
from advisor.errors import AdvisorError
from advisor.knowledge.catalogue import knowledge
from advisor.model.identity import CONFIGURATION
from advisor.model.memory import Memory
from advisor.model.run import Kernel, Run
from advisor.services.strays import stand_ins

# One rank is read twice, so two files gain nothing from being read side by side.
_LEAST_LARGE_FILES = 3
LARGE_BYTES = 2_000_000


def read(path: Path) -> Run:
    return readers.read(path, knowledge().native_names)


def _read_or_part(path: Path) -> Run:
    """`nsys stats` writes kernels, copies and API calls to a file each, and vLLM's front end a trace of its own."""
    try:
        return read(path)
    except readers.NoKernelsError as error:
        if error.part is None:
            raise
        return error.part


def _with_kernels(runs: list[Run], paths: Sequence[Path]) -> list[Run]:
    if not any(run.kernels or run.memory for run in runs):
        if not any(run.totals for run in runs):
            read(paths[0])  # says why
        raise AdvisorError(f"{paths[0]}: holds no kernel, and neither do the other files. Add the table of kernels.")
    return runs


def _bare(kernel: Kernel) -> Kernel:
    """Without its measurements, but with its identity."""
    counters = {name: kernel.counters[name] for name in CONFIGURATION if name in kernel.counters}
    return kernel.model_copy(
        update={"counters": counters, "warp_opcodes": {}, "thread_opcodes": {}, "static_opcodes": {}, "lines": []}
    )


def _totals(memories: list[Memory]) -> list[Memory]:
    return [Memory(device=own.device, allocator=own.allocator, peak_bytes=own.peak_bytes) for own in memories]


def _outline(run: Run, chosen: Collection[int] = (), with_timeline: bool = False) -> Run:
    """With counters only for the chosen kernels."""
    if run.other_ranks or any(device.kind == "cpu" for device in run.devices):
        return run
    # A timeline refers to the kernels by their place, and has each only once for a shape.
    kernels = list(run.kernels)
    if run.timeline is None:
        kernels = []
        for subject in grouped([run]):
            kernels.append(
                subject.kernel.model_copy(update={"launches": subject.launches, "total_ns": subject.total_ns})
            )
    for index, kernel in enumerate(kernels):
        if index not in chosen and kernel.total_ns is not None:
            kernels[index] = _bare(kernel)
    dropped: dict[str, object] = {} if with_timeline else {"timeline": None, "memory": _totals(run.memory)}
    return run.model_copy(update={"kernels": kernels, "repeats": [], **dropped})


class _Glance(NamedTuple):
    outline: Run
    wall_ns: int = -1  # without a timeline
    digests: Sequence[Digest] = ()
    has_counters: bool = False
    only_captures: bool = False
    ran_out: bool = False

    @property
    def is_a_program(self) -> bool:
        return self.wall_ns >= 0 and bool(self.outline.kernels) and not self.only_captures


def _glance(assumptions: Mapping[str, float], path: Path) -> _Glance:
    run = _read_or_part(path)
    wall_ns = run.timeline.wall_ns if run.timeline else -1
    has_counters = any(_bare(kernel) != kernel for kernel in run.kernels)
    digests, ran_out = digests_of(run.by_rank(), assumptions), any(memory.fatal_failure for memory in run.memory)
    return _Glance(_outline(run), wall_ns, digests, has_counters, is_capture_trace(run), ran_out)


def _read_again(request: tuple[Path, Collection[int], bool]) -> Run:
    path, chosen, with_timeline = request
    return _outline(_read_or_part(path), chosen, with_timeline)


def _peak_bytes(glance: _Glance) -> int:
    return max((memory.peak_bytes for memory in glance.outline.memory), default=0)


def _described(glances: list[_Glance], job: Job) -> list[int]:
    """The files whose timelines a report needs: that of the rank which sets the pace, and those of its captures."""
    working = [at for at, glance in enumerate(glances) if not glance.only_captures] or range(len(glances))
    pacing = [at for at in working if glances[at].ran_out]
    pacing += [at for at in working if any(digest is job.last for digest in glances[at].digests)]
    speaker = pacing[0] if pacing else max(working, key=lambda at: (glances[at].wall_ns, _peak_bytes(glances[at])))
    rank = glances[speaker].outline.origin.rank
    captures = [at for at, own in enumerate(glances) if own.only_captures and own.outline.origin.rank in (rank, None)]
    return [speaker, *captures]


def read_whole(paths: Sequence[Path]) -> list[Run]:
    if len(paths) == 1:
        return [read(paths[0])]
    runs = _with_kernels([_read_or_part(path) for path in paths], paths)
    programs = {at: run for at, run in enumerate(runs) if run.timeline and run.kernels and not is_capture_trace(run)}
    for at, empty in stand_ins(paths, programs).items():
        runs[at] = empty
    return runs


def _is_worth_two_passes(paths: Sequence[Path]) -> bool:
    if not all(path.is_file() for path in paths):  # a pipe can be read only once
        return False
    large = [path for path in paths if path.stat().st_size >= LARGE_BYTES]
    return len(paths) >= workers.LEAST_ITEMS or len(large) >= _LEAST_LARGE_FILES


def gather(paths: Sequence[Path], assumptions: Mapping[str, float]) -> tuple[list[Run], Job | None]:
    """The job is None where the runs are whole, and so show it themselves."""
    if not _is_worth_two_passes(paths):
        return read_whole(paths), None
    glances = list(workers.each(partial(_glance, dict(assumptions)), paths, _LEAST_LARGE_FILES))
    programs = {at: glance.outline for at, glance in enumerate(glances) if glance.is_a_program}
    for at, empty in stand_ins(paths, programs).items():
        glances[at] = _Glance(empty)
    runs = _with_kernels([glance.outline for glance in glances], paths)
    job = Job([digest for glance in glances for digest in glance.digests], assumptions)
    described = _described(glances, job)
    typical = {id(subject.kernel) for subject in grouped(runs)}
    chosen: dict[int, set[int]] = defaultdict(set, {at: set() for at in described})
    for at, run in enumerate(runs):
        for index, kernel in enumerate(run.kernels if glances[at].has_counters else ()):
            if id(kernel) in typical:
                chosen[at].add(index)
    again = workers.each(_read_again, [(paths[at], own, at in described) for at, own in chosen.items()])
    for at, run in zip(chosen, again, strict=True):
        runs[at] = run
    return runs, job
