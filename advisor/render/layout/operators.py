"""The tables of a program's families, operators and modules."""

from collections import defaultdict
from collections.abc import Iterator

from advisor.model.detail import Calls
from advisor.model.identity import KernelId
from advisor.model.run import UNLISTED
from advisor.render import kernel_words, overview, program_words
from advisor.render.document import Bar, Block, Cell, Column, Items, Row, Section, Span, Table, Tiles, figure
from advisor.render.layout.call_totals import Total, arguments
from advisor.render.layout.findings import place, rule_badge
from advisor.render.layout.line_totals import line_address
from advisor.render.layout.view import View
from advisor.render.terminal import cut
from advisor.wording import count, percent, share, size, time

_TITLES = {"family": "Families", "operator": "Operators", "module": "Modules"}
_FIRST_ROWS = 5
_MOST_PRINTED = 60
_MOST = 0.5


def _floor_time(time_ns: float) -> str:
    return "<1 ns" if time_ns < 1 else time(time_ns)


def _heaviest_calls(total: Total, kind: str) -> Table:
    alike: dict[tuple[str, str], list[Calls]] = defaultdict(list)
    for calls in total.calls:
        if calls.scope:
            alike[calls.scope.name, arguments(calls)].append(calls)
    rows = []
    for (operator, shapes), group in alike.items():
        floors = [calls.floor_ns for calls in group if calls.floor_ns is not None]
        name = shapes if kind == "operator" and shapes else f"{cut(operator, 60)} {shapes}"
        calls_made = figure(sum(calls.count for calls in group), count)
        floor = figure(sum(floors) if len(floors) == len(group) else None, _floor_time)
        rows.append(Row(name, calls_made, figure(sum(calls.gpu_ns for calls in group), time), floor))
    rows.sort(key=lambda row: -(row.cells[2].value or 0))
    columns = [Column("Heaviest calls"), Column("Calls", True), Column("Time", True), Column("Least time", True)]
    return Table(columns, rows[:_FIRST_ROWS])


def heaviest_kernels(view: View, all_calls: list[Calls]) -> Table:
    times: dict[KernelId, float] = defaultdict(float)
    for calls in all_calls:
        for identity, time_ns in calls.kernels_ns.items():
            times[identity] += time_ns
    rows = []
    for identity in sorted(times, key=lambda identity: -times[identity])[:_FIRST_ROWS]:
        if entry := view.kernels.of_identity(identity):
            rows.append(Row([view.link_to(entry), " ", Span(entry.shape, "muted")], figure(times[identity], time)))
    return Table([Column("Heaviest kernels"), Column("Time", True)], rows)


def _details(view: View, total: Total, kind: str) -> list[Block]:
    figures = total.figures
    facts = [figures.name] if kind == "module" else []
    if figures.flops:
        facts.append(f"{count(figures.flops / figures.calls)} FLOPs a call")
    if figures.bytes:
        facts.append(f"{size(figures.bytes / figures.calls)} a call")
    facts += [f"{phase} {share(spent / figures.gpu_ns)}" for phase, spent in figures.phases_ns.items()]
    facts.append(f"{time(figures.gpu_ns)} in the whole run")
    blocks: list[Block] = [Items([*facts, *filter(None, [view.on_timeline(total.address)])])]
    if figures.sampled:
        words = kernel_words.for_samples()
        blocks.append(Items([f"From {words.basis(figures.sampled)}:", *words.figures(figures.sampled)]))
    blocks += [place(line, len(figures.lines) > 1) for line in figures.lines]
    return [*blocks, Tiles([_heaviest_calls(total, kind), heaviest_kernels(view, total.calls)])]


def _main_line(total: Total) -> Span | None:
    lines = total.figures.lines
    if lines and (lines[0].share or 0) >= 100 * _MOST:
        return Span(program_words.short_place(lines[0]), "place", line_address(lines[0]))
    return None


def _columns(view: View, kind: str) -> list[Column]:
    per = " in a step" if view.step else ""
    return [
        Column(kind.capitalize()),
        Column("Calls", True, f"Calls that launched work on the GPU{per}.", page_only=True),
        Column("Per step" if view.step else "Time", True, f"The time of its kernels and copies{per}."),
        Column("Share", True, f"Its share of all the GPU's work{per}."),
        Column(page_only=True),
        Column(
            "Least time",
            True,
            "The least time for the FLOPs and bytes that its shapes need. The dark part of the bar.",
            page_only=True,
        ),
        Column("Speed of Light", True, "The least time over the time taken. Near 100%, only doing less work can help."),
        Column("Bound by", hint="Whether the arithmetic or the bytes set the least time."),
        Column("Busiest unit, sampled", hint="As a percentage of its peak, with the uncertainty."),
        Column("Line", hint="The line of your program behind most of its time."),
        Column("Edit", hint="The edit that would save most of its time.", page_only=True),
    ]


def _table(view: View, kind: str, totals: list[Total], whole_ns: float) -> Table:
    shown = totals if view.page else totals[:_MOST_PRINTED]
    first = sum(total.time_ns >= overview.NEGLIGIBLE * whole_ns for total in totals[:_FIRST_ROWS])
    # A line that all rows share tells nothing.
    lines_differ = first == 1 or len(set(map(_main_line, shown if view.verbose else shown[:first]))) > 1
    rows = []
    for total in shown:
        figures = total.figures
        sol = None if figures.floor_ns is None or not figures.gpu_ns else 100 * figures.floor_ns / figures.gpu_ns
        sol_cell = figure(sol, percent)
        name, chart = [Span(cut(total.name, 120))], Cell()
        if view.page:
            family = program_words.family_label(figures.family)
            chart.bar = Bar(100 * total.time_ns / totals[0].time_ns, view.parts.colour(family), sol or 0)
            if kind == "operator" and figures.name != figures.family:
                name.append(Span(f" {family}", "muted"))
        elif sol is not None:
            sol_cell.bar = Bar(sol)
        rows.append(
            Row(
                name,
                figure(figures.calls if figures.step_calls is None else figures.step_calls, count),
                figure(total.time_ns, time),
                figure(total.time_ns / whole_ns, share),
                chart,
                figure(None if sol is None else total.time_ns * sol / 100, _floor_time),
                sol_cell,
                figures.bound_by,
                kernel_words.for_samples().busiest(figures.sampled) if figures.sampled else None,
                _main_line(total) if lines_differ else None,
                rule_badge(total.best_rule),
                address=total.address,
                details=_details(view, total, kind) if view.page else (),
            )
        )
    left_out, noun = len(totals) - len(shown), "row" if view.verbose else ""
    return Table(_columns(view, kind), rows, first, left_out, noun, address=f"{kind}-table")


def operators(view: View) -> Iterator[Section]:
    if view.program is None:
        return
    listed_ns = sum(map(overview.time_of, view.program.families))
    whole_ns = listed_ns + view.program.time_ns.get(UNLISTED, 0)
    for kind, totals in view.totals.tables.items():
        named_ns = sum(total.time_ns for total in totals if total.figures.name != total.figures.family)
        if kind == "operator" and not view.verbose and named_ns < _MOST * listed_ns:
            continue
        owner = "all GPUs'" if len(view.program.devices) > 1 else "the GPU's"
        facts = [f"{owner} work{' in a step' if view.step else ''}"] if view.page else []
        title = _TITLES[kind]
        yield Section(title, [_table(view, kind, totals, whole_ns)], facts, name=title, address=title.lower())
