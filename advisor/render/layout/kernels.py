"""The table of kernels, and a section for each that has something to say."""

from collections import defaultdict
from collections.abc import Iterator

from advisor.model.kernel_report import KernelReport
from advisor.render import kernel_words, overview, program_words, report_words
from advisor.render.document import (
    Bar,
    Block,
    Cell,
    Column,
    Command,
    Field,
    Items,
    More,
    Paragraph,
    Row,
    Section,
    Span,
    Table,
    Text,
    figure,
    term,
)
from advisor.render.layout import counters
from advisor.render.layout.findings import advice, place, rule_badge
from advisor.render.layout.kernel_index import Listed
from advisor.render.layout.line_totals import line_address
from advisor.render.layout.view import MOST_PANELS, View
from advisor.render.terminal import cut
from advisor.wording import count, percent, share, time, times

_SOL_HINT = "Speed of Light: the busiest {} unit, as a percentage of its peak. A high value does not prove useful work."


def _share_of_gpu(view: View, kernel: KernelReport) -> float | None:
    if kernel.total_ns is None or kernel.cpu or not view.report.all_gpu_ns:
        return None
    return kernel.total_ns / view.report.all_gpu_ns


def _best_edit(kernel: KernelReport) -> Span | None:
    if kernel.warnings:
        return Span(kernel.warnings[0].rule, "warning", badge=True)
    if kernel.at_limit and not kernel.part_of:
        return Span("at its limit", "good", badge=True)
    return rule_badge(kernel.part_of)


def _keywords(view: View, entry: Listed) -> str:
    operators = [total.name for total in view.totals.launchers.get(entry.rank, [])]
    return " ".join([view.totals.families.get(entry.rank, ""), *operators]).strip()


def _row(view: View, entry: Listed) -> Row:
    kernel = entry.kernel
    has_panel = entry.rank <= MOST_PANELS
    name = Span(entry.label, "name" if view.page else None, entry.address if has_panel else None, in_full=kernel.name)
    sol = []
    for unit in ("compute", "memory"):
        sol.append(figure(kernel.facts.get(f"sol_{unit}"), percent))
        if view.page and sol[-1].value is not None:
            sol[-1].bar = Bar(sol[-1].value, unit)
    is_judged = kernel.sol or kernel.units or kernel.cpu or kernel.sampled
    sampled = "in a group" if kernel.evidence == "group" else ""
    if kernel.evidence == "sampled":
        sampled = kernel_words.for_samples().busiest(kernel.sampled)
    return Row(
        Cell(Span(str(entry.rank or ""), "muted"), entry.rank),
        [name, Span(f" {entry.shape}", "muted")] if entry.shape else name,
        figure(kernel.launches, count),
        figure(kernel.total_ns, time),
        figure(_share_of_gpu(view, kernel), share),
        *sol,
        sampled,
        term(kernel.verdict) if is_judged and kernel.verdict != "unknown" else None,
        figure(kernel.headroom, times),
        _best_edit(kernel),
        figure(kernel.warnings[0].saves_ns if kernel.warnings else None, time),
        panel=entry.address if has_panel else None,
        address=None if has_panel else entry.address,
        keywords=_keywords(view, entry) if view.page else "",
    )


def _by_name(listed: list[Listed]) -> list[Listed]:
    """A library launches one kernel in many shapes. Each name is one row, which has no rank."""
    alike: dict[str, list[Listed]] = defaultdict(list)
    for entry in listed:
        alike[entry.label].append(entry)
    merged = []
    for first, *others in alike.values():
        if others:
            group = [entry.kernel for entry in (first, *others)]
            sums = {"launches": sum(one.launches for one in group), "total_ns": sum(one.total_ns or 0 for one in group)}
            kernel = first.kernel.model_copy(update={**sums, "facts": {}, "verdict": "unknown"})
            first = first._replace(shape=f"in {len(group)} shapes", kernel=kernel)
        merged.append(first._replace(rank=0))
    return sorted(merged, key=lambda entry: -(entry.kernel.total_ns or 0))


def _listed(view: View) -> tuple[list[Listed], int]:
    """The kernels of the table, and how many are left out."""
    report, listed = view.report, view.kernels.listed
    if view.verbose and not view.depth.every_kernel and overview.is_large(report):
        return _by_name(listed), 0
    if view.verbose or view.depth.every_kernel:
        return listed, 0
    if view.depth.limit:
        return listed[: view.depth.limit], len(listed[view.depth.limit :])
    least_ns = overview.NEGLIGIBLE * (report.gpu_ns or 0)
    heavy = [entry for entry in listed[: overview.TOP_KERNELS] if (entry.kernel.total_ns or 0) >= least_ns]
    has_other_tables = overview.is_large(report) and bool(view.totals.tables)
    if len(heavy) < 2 or (has_other_tables and not (view.top_kernels or report.overall)):
        return [], len(listed) - len(view.top_kernels)
    return heavy, len(listed) - len(heavy)


def _overall(view: View) -> list[Block]:
    overall = view.report.overall
    if overall is None or not (view.verbose or overall.level):
        return []
    items = [f"{label} {percent(value)}" for label, value in overall.percent.items()]
    items += [f"{label} level {value:.1f}" for label, value in overall.level.items()]
    title = f"All kernels, of the {count(overall.kernels)} with counters, weighted by {overall.weighted_by}:"
    return [Paragraph(title, "muted"), Items(items)]


def _table(view: View) -> Iterator[Section]:
    report = view.report
    if len(report.kernels) == 1 and view.top_kernels and view.depth.limit is None:
        return
    listed, left_out = _listed(view)
    on_cpu = all(kernel.cpu for kernel in report.kernels)
    columns = [
        Column("#", True),
        Column("Name"),
        Column("Launches", True, "In the whole run."),
        Column("Time", True, "Of all its launches in the whole run."),
        Column("Share", True, "Of all kernels' time in the whole run."),
        Column("Compute", True, _SOL_HINT.format("compute")),
        Column("Memory", True, _SOL_HINT.format("memory")),
        Column("Sampled", hint="Its busiest unit as a percentage of the peak, and the uncertainty.", page_only=True),
        Column("Verdict", hint="What limits the kernel as it is written. Point at a verdict for its meaning."),
        Column("Headroom", True, "How many times faster its needed work could run.", page_only=True),
        Column("Best edit", hint="The edit that would gain most. A grey one is an edit of the whole program."),
        Column("Saves", True, "The predicted saving of that edit, over all launches.", page_only=True),
    ]
    rows = [_row(view, entry) for entry in listed]
    table = Table(
        columns,
        rows,
        left_out=left_out,
        noun="other kernel" if view.top_kernels and not rows else "kernel",
        address="kernels",
    )
    blocks = [table, *_overall(view)]
    if view.page and len(listed) > MOST_PANELS:
        blocks.append(Paragraph(f"Only the first {MOST_PANELS:,} have details. Choose others with --kernel.", "muted"))
    elif not view.page and view.verbose and len(view.top_kernels) < len(report.kernels):
        blocks.append(Paragraph("-v --kernel NAME gives the details of one.", "muted"))
    title = "Reports" if on_cpu else "Kernels"
    facts = [Span("in the whole run", "muted")] if view.step and rows else []
    yield Section(title if rows else "", blocks, facts, name=title, address="kernel-list")


def _facts(view: View, entry: Listed) -> list[Text]:
    kernel = entry.kernel
    facts: list[Text] = []
    if kernel.site:
        facts.append(Span(program_words.place(kernel.site), "place", line_address(kernel.site)))
    if kernel.total_ns is not None:
        each = time(kernel.total_ns / kernel.launches)
        facts.append(time(kernel.total_ns) if kernel.cpu else f"{count(kernel.launches)} x {each}")
    if (part := _share_of_gpu(view, kernel)) is not None:
        facts.append(f"{share(part)} of GPU time")
    if view.page and kernel.per_step:
        facts.append(
            f"{time(kernel.per_step.total_ns)} a step" if kernel.per_step.launches else "only outside the steps"
        )
    return [*facts, *filter(None, [view.on_timeline(entry.address)])]


def _configuration(kernel: KernelReport) -> Paragraph:
    return Paragraph(Span(kernel.configuration, "code") if kernel.configuration else "", "muted")


def _verdict(view: View, kernel: KernelReport) -> Paragraph:
    if kernel.at_limit:
        summary = f"{kernel.summary} " if view.verbose and kernel.summary else ""
        return Paragraph([summary, Span(kernel.at_limit, "good")])
    return Paragraph(f"{kernel.summary} {kernel.as_written or ''}".strip())


def _notes(view: View, entry: Listed) -> list[Block]:
    kernel = entry.kernel
    blocks: list[Block] = []
    if launchers := view.totals.launchers.get(entry.rank):
        links: list[str | Span] = []
        for total in launchers:
            links += [", ", Span(cut(total.name, 60), link=total.address)]
        blocks.append(Paragraph(["Launched by ", *links[1:], "."]))
    for note in kernel.notes:
        if kernel.part_of and kernel.part_of in note:
            before, rule, after = note.partition(kernel.part_of)
            blocks.append(Paragraph([before, Span(rule, link=f"finding-{rule}"), after], "muted"))
        elif note not in view.common_notes:
            blocks.append(Paragraph(note, "muted"))
    if view.verbose and kernel.library:
        blocks.append(Paragraph(f"It is from {kernel.library}, so advice covers only shape, type and layout.", "muted"))
    return blocks


def _path(view: View, kernel: KernelReport, described: set[str]) -> Field:
    """One launch as it is, after each edit in turn, and at its floor."""
    title = term("The edits in order", "needed-work")
    if not kernel.total_ns or not (len(kernel.path) > 1 or (view.page and kernel.needed_work)):
        return Field(title, [])
    launch_ns = kernel.total_ns / kernel.launches

    def row(label: Text, time_ns: float, colour: str, note: Text = "") -> Row:
        return Row(label, Cell(bar=Bar(100 * time_ns / launch_ns, colour)), time(time_ns), note)

    rows = [row("As written", launch_ns, "busy")]
    for number, edit in enumerate(kernel.path, 1):
        gain = Span(kernel_words.step_gain(edit, number == 1), "good")
        rows.append(row([f"{number}. ", term(edit.rule)], launch_ns / edit.speedup.estimate, "gained", gain))
        if edit.fix and edit.rule not in described:
            rows[-1].details = [Paragraph(edit.fix + " That changes the numbers." * edit.changes_numbers)]
            rows[-1].is_open = True
    if kernel.needed_work:
        rows.append(row("Needed work", kernel.needed_work.least_ns, "c9"))
    table = Table([Column(), Column(), Column(numeric=True), Column(wraps=True)], rows)
    return Field(
        title if kernel.path else "A launch", [table], "in order", "predicted times of a launch" * bool(kernel.path)
    )


def _headroom(view: View, kernel: KernelReport) -> Field:
    words = kernel_words.headroom(kernel) if view.verbose or not kernel.at_limit else ""
    if words and view.verbose:
        words += f" {kernel_words.assumptions(kernel)}"
        for finding in kernel.findings:
            if finding.changes_numbers and finding.speedup and finding.speedup.estimate > (kernel.headroom or 1):
                words += f" The edit {finding.rule} can gain more, since it changes the precision."
    return Field(term("Headroom", "needed-work"), [Paragraph(words)], "headroom")


def _hot_spots(view: View, kernel: KernelReport) -> Field:
    spots = kernel.hot_spots
    if not view.verbose:
        spots = [spot for spot in spots[:1] if spot.basis == "sampled" and not kernel.at_limit]
    blocks: list[Block] = []
    for spot in spots:
        blocks.append(Paragraph(f"For {percent(spot.share)} of their time, warps {kernel_words.hot_spot(spot)}."))
        if spot.place:
            blocks.append(place(spot.place))
    return Field(term("What the warps wait for", "stall-sampling"), blocks, "waits")


def _section(view: View, entry: Listed) -> Section:
    kernel = entry.kernel
    findings = kernel.findings if view.verbose or kernel.cpu else overview.worth_showing(kernel.findings)
    edits: list[Block] = []
    for finding in findings:
        edit = advice(view, finding, entry.address)
        if not view.page and any(action.finding is finding for action in view.actions):
            edit.fix = ""
        edits.append(edit)
    path = _path(view, kernel, {finding.rule for finding in findings})
    limits = [_headroom(view, kernel), _hot_spots(view, kernel)]
    blocks: list[Block] = [_configuration(kernel), _verdict(view, kernel), *_notes(view, entry)]
    # A page is read from the top, and a terminal from its last lines.
    if view.page:
        blocks += [*edits, path, *limits, *counters.charts(view, kernel), *counters.details(view, kernel)]
        blocks += _not_checked(view, [kernel])
    else:
        blocks += [*counters.charts(view, kernel), *limits, *counters.details(view, kernel), *edits, path]
    if kernel.name != view.name_of(entry):
        name = Paragraph(Span(kernel.name if view.page else cut(kernel.name, 400), "code"))
        blocks.append(More("Its full name", [Field("Name", [name], "name")]))
    title: Text = [f"{entry.rank:<2} ", Span(view.name_of(entry), "name")]
    return Section(title, blocks, _facts(view, entry), address=entry.address, is_panel=True)


def _sections(view: View) -> Iterator[Section]:
    printed = {entry.rank for entry in view.top_kernels[: overview.MOST_SECTIONS]}
    for entry in view.kernels.listed[:MOST_PANELS] if view.page else view.top_kernels[: view.depth.limit]:
        section = _section(view, entry)
        section.is_printed = entry.rank in printed
        yield section


def kernels(view: View) -> Iterator[Section]:
    """The table leads to the sections. Where it is only a count of the other kernels, it follows them."""
    table = list(_table(view))
    yield from (section for section in table if section.title)
    yield from _sections(view)
    yield from (section for section in table if not section.title)


def _not_checked(view: View, kernels: list[KernelReport]) -> list[Block]:
    rules = overview.unchecked(kernels)
    if not rules:
        return []
    blocks: list[Block] = [Paragraph(report_words.not_checked(rules, view.verbose), "muted")]
    if view.report.collect_more:
        blocks.append(Command("To collect them:", view.report.collect_more))
    return blocks


def not_recorded(view: View) -> Iterator[Section]:
    report = view.report
    blocks: list[Block] = [Paragraph(program_words.record_more(view.program), "muted")] if view.program else []
    unchecked = _not_checked(view, [entry.kernel for entry in view.top_kernels])
    if unchecked and (report.overall or not overview.is_large(report)):
        blocks += [] if view.page else unchecked
    elif report.collect_more and not report.overall and overview.wants_counters(report):
        blocks.append(Paragraph("The kernels' own code was not judged, for lack of counters.", "muted"))
        blocks.append(Command("To collect them:", report.collect_more))
    yield Section("", blocks)
