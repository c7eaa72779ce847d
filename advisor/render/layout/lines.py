"""The program's own lines: in print those that keep the GPU idle, and on the page all."""

from collections import defaultdict
from collections.abc import Iterator

from advisor.model.finding import Location
from advisor.model.host_report import HostLine, HostPart
from advisor.model.watch import BACKWARD, LOADER, HostState
from advisor.render import program_words
from advisor.render.document import (
    Bar,
    Block,
    Cell,
    Column,
    Items,
    Paragraph,
    Row,
    Section,
    Span,
    Table,
    Text,
    Tiles,
    figure,
)
from advisor.render.layout.line_totals import Line, host_location, line_address
from advisor.render.layout.operators import heaviest_kernels
from advisor.render.layout.view import MOST_PANELS, View
from advisor.render.terminal import cut
from advisor.wording import number, time

_FIRST_ROWS = 5
_LONGEST_CODE = 120
# A short report lists lines only if the GPU is idle for this share of a step, and each must take a tenth of that.
_NOTABLE_IDLE = 0.1
_WAITS_FOR: dict[HostState, str] = {
    "gpu": "waiting for the GPU",
    "worker": "waiting for a worker",
    "file": "waiting for a file",
    "lock": "sleep, lock or socket",
}


def _doing(part: HostPart) -> str:
    """A function is recorded with its package but not its module, which together would be no name that exists."""
    if part.function == BACKWARD and part.state not in _WAITS_FOR:
        return "its backward pass"
    if part.state in _WAITS_FOR or part.function is None:
        return _WAITS_FOR.get(part.state, "the line itself")
    package, _, name = part.function.partition(".")
    return cut(f"{name} ({package})" if name and part.function != LOADER else part.function, 48)


def _host_parts(host: HostLine) -> Table:
    rows = [Row(_doing(part), figure(part.time_ns, time), figure(part.idle_ns, time)) for part in host.parts]
    return Table([Column("Python's time"), Column("Time", True), Column("GPU idle", True)], rows[:_FIRST_ROWS])


def _cores(view: View) -> Paragraph:
    cores = view.program.cores if view.program else None
    if cores is None:
        return Paragraph("")
    workers = "" if cores.workers is None else f", and its workers {cores.workers:.1f}"
    return Paragraph(
        f"Of {number(cores.available)} CPU cores, the program keeps {cores.process:.1f} busy{workers}.", "muted"
    )


def _named(location: Location) -> Text:
    return [Span(program_words.place(location), "place"), "  ", Span(cut(location.text or "", _LONGEST_CODE), "code")]


def python_lines(view: View) -> Iterator[Section]:
    host_lines = view.program.host_lines if view.program else []
    if view.page or view.step is None or not host_lines:
        return
    least_ns = _NOTABLE_IDLE * view.step.time_ns
    if view.step.parts_ns["idle"] < least_ns and not view.verbose:
        return
    rows = []
    for host in host_lines:
        times = figure(host.time_ns, time), figure(host.idle_ns, time)
        rows.append(
            Row(_named(host_location(host)), *times, _doing(max(host.parts, key=lambda part: part.idle_ns or 0)))
        )
    notable = sum((host.time_ns if host.idle_ns is None else host.idle_ns) >= least_ns / 10 for host in host_lines)
    if not (notable or view.verbose):
        return
    columns = [Column("Line"), Column("Per step", True), Column("GPU idle", True), Column("Due to")]
    yield Section("Python lines", [Table(columns, rows, first=min(notable, _FIRST_ROWS)), _cores(view)], name="Lines")


def _operators(view: View, line: Line) -> list[Text]:
    times: dict[Span, float] = defaultdict(float)
    for calls in line.calls:
        if calls.scope and (total := view.totals.of_calls("operator", calls)):
            times[Span(cut(total.name, 60), link=total.address)] += calls.gpu_ns
    heaviest = sorted(times, key=lambda link: -times[link])[:_FIRST_ROWS]
    return [[link, f" {time(times[link])}"] for link in heaviest]


def _details(view: View, line: Line) -> list[Block]:
    links = _operators(view, line)
    if on_timeline := view.on_timeline(line_address(line.location)):
        links.append(on_timeline)
    tables: list[Block] = [_host_parts(line.host)] if line.host else []
    if line.gpu_ns:
        tables.append(heaviest_kernels(view, line.calls))
    return [Items(links), Tiles(tables)] if links or tables else []


def _timed(time_ns: float | None, longest_ns: float, colour: str) -> Cell:
    return Cell(time(time_ns), time_ns, Bar(100 * time_ns / longest_ns, colour)) if time_ns else Cell()


def _row(view: View, line: Line, longest_ns: float) -> Row:
    edits: list[str | Span] = []
    for address, rule in line.findings.items():
        edits += [" ", Span(rule, link=address, badge=True)]
    return Row(
        _named(line.location),
        _timed(line.gpu_ns, longest_ns, "busy"),
        _timed(line.idle_ns, longest_ns, "wait"),
        figure(line.host.time_ns if line.host else None, time),
        edits[1:],
        address=line_address(line.location),
        details=_details(view, line),
    )


def lines(view: View) -> Iterator[Section]:
    if not (view.page and view.lines):
        return
    longest_ns = max(max(line.gpu_ns, line.idle_ns or 0) for line in view.lines) or 1
    columns = [
        Column("Line"),
        Column("GPU busy", True, "The time of the kernels and copies that this line asks for."),
        Column("GPU idle", True, "The time for which the GPU had nothing to do while Python ran this line."),
        Column("Python", True, "The time for which Python ran this line, or waited in it."),
        Column("Edit", hint="The findings that name this line."),
    ]
    rows = [_row(view, line, longest_ns) for line in view.lines[:MOST_PANELS]]
    table = Table(columns, rows, first=_FIRST_ROWS, address="line-table")
    facts = [f"in {program_words.one_of(view.step.kind)}"] if view.step else []
    yield Section("Python lines", [table, _cores(view)], facts, name="Lines", address="lines")
