"""Where the time of a step, or of the whole run, goes."""

from collections.abc import Iterator, Mapping

from advisor.model.program_report import ProgramReport
from advisor.model.step_report import StepKindReport
from advisor.render import job_words, overview, program_words, report_words
from advisor.render.document import (
    Bar,
    Block,
    Cell,
    Column,
    Field,
    More,
    Paragraph,
    Part,
    Parts,
    Row,
    Section,
    Span,
    Table,
    Text,
    figure,
    term,
)
from advisor.render.layout.view import MOST_PANELS, View
from advisor.render.terminal import cut
from advisor.wording import count, plural, share, size, time

_COLOURS = {
    "compute": "busy",
    "kernels": "busy",
    "copies": "moving",
    "exposed communication": "talking",
    "start-up and exit": "range",
    "forward": "phase0",
    "backward": "phase1",
    "optimizer": "phase2",
}
_IDLE_COLOURS = 4
_MOST_ROWS = 20
_FIRST_KINDS = 10


def time_parts(times_ns: Mapping[str, float]) -> Parts:
    """What has no colour of its own is time that the GPU lost."""
    parts, idle = [], 0
    for label, spent in times_ns.items():
        if spent > 0:
            parts.append(Part(term(label), spent, time(spent), _COLOURS.get(label, f"idle{idle % _IDLE_COLOURS}")))
            idle += label not in _COLOURS
    return Parts(parts)


def _whole_run(program: ProgramReport) -> list[Block]:
    times_ns = dict(program.time_ns)
    # It can be most of a short run, and would leave nothing of the bar.
    outside_ns = times_ns.pop("start-up and exit", 0)
    untraced_ns = times_ns.pop("untraced steps", 0)
    blocks: list[Block] = [time_parts(times_ns)] if any(times_ns.values()) else []
    if untraced_ns:
        blocks.append(Paragraph(f"Steps that were not traced took another {time(untraced_ns)}.", "muted"))
    if outside_ns:
        blocks.append(Paragraph(f"Start-up and exit took another {time(outside_ns)}.", "muted"))
    return blocks


def _regions(program: ProgramReport, most: int) -> Table:
    rows = []
    for region in program.regions[:most]:
        rows.append(Row(cut(region.name, 200), figure(region.launches, count), figure(region.gpu_ns, time)))
    columns = [Column("Name"), Column("Launches", True), Column("On the GPU", True)]
    return Table(columns, rows, left_out=len(program.regions[most:]), noun="region")


def _activities(program: ProgramReport, most: int) -> Table:
    rows = []
    for activity in program.activities[:most]:
        figures = figure(activity.count, count), figure(activity.total_ns, time), figure(activity.bytes, size)
        line = Span(program_words.place(activity.site), "place") if activity.site else None
        rows.append(Row(cut(activity.kind, 60), *figures, line))
    columns = [Column("Kind"), Column("Count", True), Column("Time", True), Column("Size", True), Column("Line")]
    return Table(columns, rows, left_out=len(program.activities[most:]), noun="row")


def _work(view: View) -> Field:
    """The page's legend for the colours of its timeline and tables."""
    whole_ns = sum(view.parts.times_ns.values())
    parts = [
        Part(name, spent, share(spent / whole_ns), view.parts.colour(name))
        for name, spent in view.parts.times_ns.items()
    ]
    title = "Work by family" if view.parts.by_family else "Work by kernel"
    return Field(title, [Parts(parts, address="work")] if len(parts) > 1 else [])


def _notable_kinds(program: ProgramReport) -> list[StepKindReport]:
    working = report_words.working_kinds(program)
    whole = sum(kind.share for kind in working if kind.parent is None)
    return [kind for kind in working if kind.share > overview.NEGLIGIBLE * whole]


def _breakdown(view: View, program: ProgramReport) -> list[Block]:
    step = program.step
    blocks: list[Block] = [] if step else [Field("The run", _whole_run(program))]
    for device in program.devices if step or len(program.devices) > 1 else []:
        label = program_words.device_label(program, device)
        parts = program_words.labelled_parts(program, device)
        note = f"idle for {time(device.parts_ns['idle'])}" if len(parts.keys() - _COLOURS.keys()) > 1 else ""
        blocks.append(Field(label or "The GPU's time", [time_parts(parts)], label, note))
    if step:
        blocks.append(Paragraph(program_words.overrun(step), "muted"))
    if step and len(phases := program_words.phases(step)) > 1:
        blocks.append(Field("Work by phase", [time_parts(phases)]))
    if view.page:
        blocks.append(_work(view))
    if not view.leaves_out_gpu_work:
        blocks.append(Field(term("Least time", "operator-floor"), [Paragraph(program_words.needed_work(program))]))
    if step:
        blocks.append(Field(term("Profiler", "step-gain"), [Paragraph(program_words.slowdown(step))]))
    if view.leaves_out_gpu_work:
        return blocks
    # The table of kinds shows where else kernels ran.
    if step and len(_notable_kinds(program)) < 2:
        blocks.append(Field(term("Outside the steps", "warm-up"), [Paragraph(program_words.set_apart(step))]))
    blocks.append(Field(term("Counters", "counter-sampling"), [Paragraph(program_words.evidence(program))]))
    most = MOST_PANELS if view.page else _MOST_ROWS
    more: list[Block] = [Field("Regions", [_regions(program, most)], "regions")]
    more.append(Field("Beside kernels", [_activities(program, most)], "other"))
    if step and program.wall_ns is not None:
        more.insert(
            0, Field("The run", [Paragraph(f"{time(program.wall_ns)} in all"), *_whole_run(program)], "the run")
        )
    if step:
        more.append(Paragraph(program_words.FOUND_BY[step.found_by], "muted"))
    return [*blocks, More("More about the whole run", more)]


def step_time(view: View) -> Iterator[Section]:
    program, step = view.program, view.step
    if program is None:
        if view.page:
            yield Section(term("Where the time went", "wall-time"), [_work(view)], name="Time", address="time")
        return
    blocks = _breakdown(view, program)
    rank: list[Text] = list(filter(None, [job_words.described_rank(program)]))
    if step:
        facts: list[Text] = [
            time(step.time_ns) + " as recorded" * bool(program_words.slowdown(step)),
            Span(program_words.step_title(step), "muted"),
            *rank,
        ]
        title = program_words.one_of(step.kind)
        yield Section(term(title[0].upper() + title[1:], "steady-step"), blocks, facts, name="Step", address="time")
        return
    length = "a summary, so idle time is unknown"
    if program.wall_ns is not None:
        length = time(program.wall_ns) + (", the longest of them" if view.report.spread and not rank else "")
    yield Section(term("Whole run", "wall-time"), blocks, [length, *rank], name="Time", address="time")


def _nested(all_kinds: list[StepKindReport], parent: str | None, depth: int) -> Iterator[tuple[StepKindReport, int]]:
    for kind in all_kinds:
        if kind.parent == parent:
            yield kind, depth
            yield from _nested([other for other in all_kinds if other is not kind], kind.name, depth + 1)


def _other_kind(program: ProgramReport, notable: list[StepKindReport]) -> str:
    if program.step is None:
        return ""
    for kind in notable:
        if kind.name != program.step.kind and kind.name not in program_words.NOT_STEPS and kind.gpu_ns:
            described = program_words.one_of(program.step.kind)
            return f"The breakdown below is of {described}; 'advisor explain --kind NAME' describes another kind."
    return ""


def kinds(view: View) -> Iterator[Section]:
    if view.program is None:
        return
    working = report_words.working_kinds(view.program)
    whole = sum(kind.share for kind in working if kind.parent is None)
    notable = _notable_kinds(view.program)
    if len(view.program.step_kinds if view.verbose and not view.page else notable) < 2:
        return
    all_kinds = view.program.step_kinds if view.verbose else working
    is_slowed = any(kind.unprofiled_ns and time(kind.unprofiled_ns) != time(kind.time_ns) for kind in all_kinds)
    rows = []
    for kind, depth in _nested(sorted(all_kinds, key=lambda kind: kind not in working), None, 0):
        name: Text = ["· " * depth, Span(cut(kind.name, 60), link=view.steps_of(kind.name))]
        part = Cell()
        if kind in working and whole:
            part = Cell(share(kind.share / whole), kind.share, Bar(100 * kind.share / whole))
        usual = " to ".join(dict.fromkeys(map(time, kind.spread_ns))) if kind.count > 1 else ""
        times = figure(kind.time_ns, time), figure(kind.gpu_ns or None, time)
        work = rate = ""
        if kind.units and kind.unit and not view.program.serving:  # a server's own table has them
            work, rate = plural(kind.units, kind.unit), program_words.rate(kind)
        rows.append(Row(name, part, figure(kind.count, count), *times, work, rate, usual))
    columns = [
        Column("Kind", hint="A kind that is set in under another is a part of it."),
        Column("Share", True, "Of the time after start-up."),
        Column("Count", True),
        Column("Mean time", True, "As recorded."),
        Column("On the GPU", True, "The time of its kernels."),
        Column("Work", hint="In the mean step."),
        Column("Rate, unprofiled" if is_slowed else "Rate"),
        Column("Usual range", hint="Eight in ten lie between these times."),
    ]
    table = Table(columns, rows, first=_FIRST_KINDS, noun="kind")
    blocks: list[Block] = [table, Paragraph(_other_kind(view.program, notable), "muted")]
    yield Section(term("Kinds of step", "step-kinds"), blocks, name="Kinds of step", address="kinds")


def spread(view: View) -> Iterator[Section]:
    # The table of ranks shows as much.
    if view.program and view.program.ranks and view.report.spread and not view.report.spread.outliers:
        return
    has_ranks = view.program is not None and bool(view.program.ranks)
    if has_ranks and not (view.report.spread and view.report.spread.outliers):
        return
    if lines := report_words.spread(view.report, view.verbose):
        yield Section("Runs", list(map(Paragraph, lines)), address="runs")
