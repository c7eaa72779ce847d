"""The table of torch.profiler's `key_averages()`.

Operators, ranges, API calls and kernels share it, and each kernel's time stands in an operator's row too.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from advisor.errors import AdvisorError
from advisor.knowledge.catalogue import knowledge
from advisor.model.run import UNLISTED, Run, Total
from advisor.readers.text import numbers, units
from advisor.readers.text.heading import Heading, Layout
from advisor.readers.text.source import Sign, Source
from advisor.readers.text.table import Row, rows
from advisor.readers.text.traced import API_CALL, Traced
from advisor.readers.text.values import Values, mark_of
from advisor.readers.torch.categories import DRIVERS_STALLS, PROFILERS_STALLS
from advisor.readers.traces.transfers import transfer
from advisor.wording import time

_HEADER = re.compile(
    r"^(?=.*\bName\b)(?=.*\b(?:Self (?:CPU|CUDA|XPU|GPU|Device)|CUDA total)\b)(?=.*\bCalls\b)", re.IGNORECASE
)
SIGN = Sign("torch.profiler", _HEADER, ("self cpu", "self cuda", "cuda total"))
_WORDED = re.compile(r"name|overload name|input shapes|source location")
_SPACED = (
    r"Self \w+ (?:total|Mem)|Self \w+|\w+ time(?: avg)?|\w+ total|\w+ Mem|(?:#|Number) of Calls|Input Shapes"
    r"|Source Location|Node ID|Total \w*FLOPs|Overload Name"
)
_LAYOUT = Layout(_HEADER, _WORDED, _SPACED)
_FOOTER = re.compile(r"\W*Self (?:CUDA|XPU|GPU|Device) time total: *([\d.,]+) ?(\w+)", re.IGNORECASE)
# Markdown's emphasis in a pasted table, but no pointer to a pointer.
_BOLD = re.compile(r"(?<![\w>*])\*\*(.+?)\*\*")
_SELF_GPU = ("self cuda", "self xpu", "self gpu", "self device")
_TOTAL_GPU = ("cuda total", "xpu total", "gpu total", "device total")
_OPERATOR = re.compile(r"\w+::\w+|\w+Backward\d*|autograd::engine.*|record_param_comms")
# What no compiler gives a kernel: the marks of a range's label, outside a signature.
_LABEL = re.compile(r"[^<(]*?(?:[#/*]|(?<!:):(?!:)|\(\d)|[^<(…]*[ -][^<(…]*$|\w+\.\w+|[^<]*\)#")
_SIGNATURE = re.compile(r"void |_Z|.*[<(…]")
_AMD_SUFFIX = re.compile(r"( \[clone )?\.kd\]?$")
# Times are printed with three decimals, so sums of them differ by this share.
_ROUNDING = 0.01
# Before release 1.7 a GPU time includes those of nested operators. One with this share of its CPU time has few.
_INNERMOST_SHARE = 0.9


class _Entry(NamedTuple):
    name: str
    calls: int
    cpu_ns: float | None
    gpu_ns: float | None

    @property
    def ran_on_host(self) -> bool:
        if self.cpu_ns is None:
            return bool(_OPERATOR.fullmatch(self.name) or API_CALL.match(self.name))
        return self.cpu_ns > 0 or not self.gpu_ns


@dataclass
class _Table:
    heading: Heading
    rows: list[Row] = field(default_factory=list)
    gpu_ns: float | None = None


def _tables(source: Source) -> list[_Table]:
    tables: list[_Table] = []

    def lines() -> Iterator[str]:
        for line in source:
            line = _BOLD.sub(r"\1", line) if "**" in line else line
            footer = _FOOTER.match(line)
            if footer is None:
                yield line
            elif tables and (value := numbers.parse(footer[1].replace(",", "."))):
                tables[-1].gpu_ns = value * (units.nanoseconds_in(footer[2]) or 0) or None

    for row in rows(source, _LAYOUT, lines()):
        if not tables or tables[-1].heading is not row.heading:
            tables.append(_Table(row.heading))
        tables[-1].rows.append(row)
    return tables


def _own_gpu_time(row: Row, values: Values, cpu_ns: float | None) -> float | None:
    if any(title in row.heading for title in _SELF_GPU):
        return values.time(row, *_SELF_GPU)
    own_cpu_ns = values.time(row, "self cpu", "self cpu total")
    if own_cpu_ns is None or own_cpu_ns >= _INNERMOST_SHARE * (cpu_ns or 0):
        return values.time(row, *_TOTAL_GPU)
    return None


def _entries(source: Source, table: _Table, values: Values) -> list[_Entry]:
    entries = []
    for row in table.rows:
        name = _AMD_SUFFIX.sub("", re.sub(r"\.\.\.$", "…", row.text("name")))
        calls = values.count(row, "# of calls", "number of calls", "calls")
        lacks_time = any(title in row.heading for title in _SELF_GPU) and values.number(row, *_SELF_GPU) is None
        if not name or calls is None or lacks_time:
            source.losses.drop(row.line_number, name)
            continue
        if name in (*PROFILERS_STALLS, *DRIVERS_STALLS):
            continue  # it repeats the GPU time of the launches that it held up
        cpu_ns = values.time(row, "cpu total", "self cpu", "self cpu total")
        entries.append(_Entry(name, calls, cpu_ns, _own_gpu_time(row, values, cpu_ns)))
    return entries


def _is_surely_gpu_work(name: str) -> bool:
    return bool(transfer(name) or knowledge().library_of(name) or _SIGNATURE.match(name))


def _gpu_work(entries: list[_Entry], total_ns: float | None) -> list[_Entry]:
    """Kernels and copies. A range has a twin without CPU time too, which spans its kernels and the gaps between."""
    on_host = {entry.name: entry for entry in entries if entry.ran_on_host}
    work, doubtful = [], []
    for entry in entries:
        if entry.ran_on_host or not entry.gpu_ns or (_LABEL.match(entry.name) and not transfer(entry.name)):
            continue
        twin = on_host.get(entry.name)
        # A compiled kernel is launched by an operator of its own name, which is credited with its time.
        if twin and not (twin.gpu_ns and (_is_surely_gpu_work(entry.name) or twin.gpu_ns == entry.gpu_ns)):
            continue
        work.append(entry)
        if not _is_surely_gpu_work(entry.name):
            doubtful.append(entry)
    if total_ns is None:
        return work
    # The row limit may hide a range's CPU row, but the total under the table leaves ranges out.
    operators_times = {entry.gpu_ns for entry in on_host.values()}
    doubtful.sort(key=lambda entry: (entry.gpu_ns in operators_times, -(entry.gpu_ns or 0)))
    for entry in doubtful:
        if sum(kept.gpu_ns or 0 for kept in work) > (1 + _ROUNDING) * total_ns:
            work.remove(entry)
    return work


def _check_total(source: Source, traced: Traced, total_ns: float, work: list[_Entry], entries: list[_Entry]) -> None:
    """Some releases count the twins of ranges in the total too: all of them, or those of collectives."""
    shown_ns = sum(entry.gpu_ns or 0 for entry in work)
    twins = [entry for entry in entries if not entry.ran_on_host and entry not in work]
    for counted in ([], twins, [twin for twin in twins if twin.name.startswith("nccl:")]):
        if math.isclose(shown_ns + sum(twin.gpu_ns or 0 for twin in counted), total_ns, rel_tol=_ROUNDING):
            return
    if shown_ns < total_ns:
        traced.add_total(Total(kind="unlisted", name=UNLISTED, count=1, total_ns=total_ns - shown_ns))
        fault = f"cover {time(shown_ns)} of its {time(total_ns)} on the GPU. Print it with row_limit=-1, or explain"
    else:
        fault = f"add up to {time(shown_ns)}, more than its {time(total_ns)} on the GPU, so some count twice. Explain"
    source.losses.leave_out(f"The table's rows {fault} the file from export_chrome_trace().")


def _add_table(source: Source, traced: Traced, table: _Table, entries: list[_Entry]) -> None:
    operators = []
    for entry in entries:
        if entry.ran_on_host and API_CALL.match(entry.name):
            if entry.cpu_ns is not None:
                traced.add_total(Total(kind="api", name=entry.name, count=entry.calls, total_ns=entry.cpu_ns))
        elif entry.ran_on_host and entry.gpu_ns:
            traced.add_total(Total(kind="operator", name=entry.name, count=entry.calls, total_ns=entry.gpu_ns))
            operators.append(entry)
        elif entry.cpu_ns and _LABEL.match(entry.name) and not _OPERATOR.fullmatch(entry.name):
            traced.add_total(Total(kind="range", name=entry.name, count=entry.calls, total_ns=entry.cpu_ns))
    work = _gpu_work(entries, table.gpu_ns)
    if operators and all(transfer(entry.name) for entry in work):
        work = operators
        source.notes.append("The table names no kernel, so each operator's call stands for a launch.")
        if not any(title in table.heading for title in _SELF_GPU):
            source.notes.append("It has no 'Self CUDA' column, so operators that mostly call others are left out.")
    for entry in work:
        traced.add_summary(entry.name, entry.calls, entry.gpu_ns)
    if table.gpu_ns:
        _check_total(source, traced, table.gpu_ns, work, entries)


def read(source: Source) -> Run:
    tables = _tables(source)
    values = Values(source, mark_of(source, (row for table in tables for row in table.rows), _LAYOUT, "."))
    traced = Traced()
    reports = 0
    for table in tables:
        entries = _entries(source, table, values)
        reports += any(entry.gpu_ns for entry in entries)
        _add_table(source, traced, table, entries)
    if any("self npu" in table.heading or "self mtia" in table.heading for table in tables):
        raise AdvisorError(f"{source.path}: is a table of an NPU or an MTIA, and advisor supports only GPUs.")
    if tables and not traced.kernels and not source.losses.dropped_rows():
        raise AdvisorError(
            f"{source.path}: this table shows no GPU time. Profile with ProfilerActivity.CUDA, and print it with "
            "table(sort_by='self_cuda_time_total', row_limit=-1)."
        )
    run = traced.run("torch.profiler", reports)
    if any("self xpu" in table.heading for table in tables):
        run.devices[0].vendor = "intel"
    return run
