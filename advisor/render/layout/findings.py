"""The edits to make first, and the other findings."""

from collections.abc import Iterator

from advisor.knowledge.catalogue import knowledge
from advisor.model.finding import Finding, Location
from advisor.model.report import Action
from advisor.render import memory_words, overview, program_words, report_words
from advisor.render.document import Advice, Block, More, Paragraph, Place, Section, Span, Text
from advisor.render.layout.line_totals import line_address
from advisor.render.layout.view import View
from advisor.render.terminal import cut
from advisor.wording import percent, time, times

# A short report gives the reasons of this many edits, and only the lines of the others.
_MOST_REASONS = 2
_LONGEST_CODE = 240
# Lines that carry less of a flaw cannot give its gain alone.
_WHOLE_PCT = 80


def place(location: Location, with_share: bool = False) -> Place:
    where = program_words.place(location)
    if with_share and location.share is not None and location.share < 99.5:
        where += f" ({percent(location.share)})"
    return Place(Span(where, link=line_address(location)), cut(location.text or "", _LONGEST_CODE))


def rule_badge(rule: str | None) -> Span | None:
    return Span(rule, link=f"finding-{rule}", badge=True) if rule else None


def _places(view: View, finding: Finding, of_program: bool) -> list[Place]:
    """The lines that carry much of a flaw, and its operator where their code is unknown."""
    least = 0 if view.verbose and not view.page else knowledge().breakdowns.cutoffs.line_pct
    lines = [line for line in finding.lines if line is finding.lines[0] or (line.share or 0) >= least]
    places = [place(line, of_program or len(finding.lines) > 1) for line in lines]
    shown_pct = sum(line.share or 100 for line in lines)
    if of_program and lines and shown_pct < _WHOLE_PCT and finding.severity == "warning":
        places.append(Place(f"and {percent(100 - shown_pct)} on other lines; the gain needs the edit there too"))
    if finding.call and (finding.call.is_function or not (lines and lines[0].text)):
        total = view.totals.operator_named(finding.call.operator)
        places.append(Place(Span(program_words.call_of(finding), link=total.address if total else None)))
    elif of_program and not lines and (totals := view.totals.shortened_by(finding.rule)):
        where: list[str | Span] = ["saves most in "]
        for total in totals:
            is_family = total.figures.name == total.figures.family
            name = program_words.family_label(total.figures.family) if is_family else total.name
            where += [Span(cut(name, 48), link=total.address), " and "]
        places.append(Place(where[:-1]))
    return places


def emphasised(gain: str, *figures: str) -> Text:
    """With the first of these figures that it holds set apart, and the way to what its basis means."""
    pieces = [Span(gain)]
    if found := next((figure for figure in figures if figure in gain), None):
        before, _, after = gain.partition(found)
        pieces = [Span(before), Span(found, "figure"), Span(after)]
    for basis in (Span("measured", link="tried"), Span("predicted", term="step-gain")):
        before, is_there, after = pieces[-1].text.partition(basis.text)
        if is_there:
            pieces[-1:] = [Span(before), basis, Span(after)]
    return pieces


def advice(view: View, finding: Finding, owner: str | None = None) -> Advice:
    """`owner` is the address of its kernel, unless it is about the program."""
    address = f"{owner or 'finding'}-{finding.rule}"
    is_warning = finding.severity == "warning"
    gain: Text = report_words.gain(finding) if owner else report_words.program_gain(view.report, finding)
    if is_warning and finding.speedup:
        gain = emphasised(str(gain), report_words.factor(finding.speedup))
    return Advice(
        finding.rule,
        finding.severity,
        gain,
        finding.says + program_words.batches(finding) + memory_words.peak_after(finding, view.program),
        _places(view, finding, owner is None),
        finding.fix or "",
        finding.changes_numbers,
        learn=finding.learn[0] if is_warning and finding.learn else "",
        address=address,
        aside=view.on_timeline(address),
    )


def _first_edit(view: View, number: int, action: Action) -> Advice:
    finding = action.finding
    entry = view.kernels.of_finding(finding) if action.kernel else None
    edit = advice(view, finding, entry.address if entry else None)
    edit.number, edit.learn = number, ""
    edit.data = {"id": f"kernel:{entry.rank}" if entry else "program", "speedup": action.speedup}
    if finding.experiment:
        edit.data["basis"] = "measured"
    own = report_words.factor(finding.speedup) if finding.speedup and not action.kernel else times(action.speedup)
    edit.gain = emphasised(report_words.action_gain(view.report, action), own, time(action.saves_ns))
    if action.kernel:
        edit.address = f"edit-{number}"
        edit.subject = view.link_to(entry, 32) if entry else Span(cut(action.kernel, 32), "name")
    if action.site and not finding.lines:
        edit.places.insert(0, place(action.site))
    is_said_below = action.kernel and not view.page
    # With neither a line nor a reason, nothing would say what the edit is about.
    is_brief = number > _MOST_REASONS and bool(finding.lines) and not view.verbose and view.depth.limit is None
    if is_said_below or is_brief:
        edit.says = ""
    return edit


def do_first(view: View) -> Iterator[Section]:
    edits: list[Block] = [_first_edit(view, number, action) for number, action in enumerate(view.actions, 1)]
    if edits:
        sentences = [
            report_words.together(view.report) if len(edits) > 1 else "",
            report_words.later_edits(view.report),
        ]
        together = Paragraph(Span(" ".join(filter(None, sentences)), "good") if any(sentences) else "")
        title = "Once it fits" if memory_words.as_subject(view.report) else "Do first"
        yield Section(title, [*edits, together], name=title, address="edits")


def first_edit(view: View) -> Iterator[Section]:
    """With its reason, since no kernel's section follows. The other edits are only named."""
    if not view.report.do_first.actions:
        return
    first, *others = view.report.do_first.actions
    edit = _first_edit(view, 1, first)
    edit.says = advice(view, first.finding).says
    names = ", ".join(dict.fromkeys(action.finding.rule for action in others))
    rest = Paragraph(f"Then: {names}. {report_words.together(view.report)}" if others else "", "muted")
    yield Section("Do first", [edit, rest], name="Do first", address="edits")


def other_findings(view: View) -> Iterator[Section]:
    worth_reading = overview.program_findings(view.report, False)
    others = overview.program_findings(view.report, view.verbose)
    blocks: list[Block] = [advice(view, finding) for finding in others if finding in worth_reading]
    rest: list[Block] = [advice(view, finding) for finding in others if finding not in worth_reading]
    names = ", ".join(finding.rule for finding in others if finding not in worth_reading)
    yield Section(
        "Also seen" if view.actions else "Findings",
        [*blocks, More(f"Smaller findings: {names}", rest)],
        address="other-findings",
    )
