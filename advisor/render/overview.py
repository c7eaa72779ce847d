"""What a short report shows, in any format."""

from collections.abc import Iterable

from advisor.model.finding import Finding
from advisor.model.kernel_report import KernelReport
from advisor.model.program_report import ProgramReport
from advisor.model.report import Action, Report
from advisor.model.step_report import OperatorTotal

TOP_KERNELS = 5
MOST_KERNELS = 8
MOST_ACTIONS = 3
MOST_SECTIONS = 40
# Under this share of the GPU's time, a kernel or a saving is not worth a reader's attention.
NEGLIGIBLE = 0.01
OWN_KERNELS_SHARE = 0.1

RankedKernel = tuple[int, KernelReport]


def time_of(total: OperatorTotal) -> float:
    """For a steady step where one is known."""
    return total.gpu_ns if total.step_ns is None else total.step_ns


def has_operators(program: ProgramReport) -> bool:
    return any(total.name != total.family for total in program.operators)


def has_families(program: ProgramReport) -> bool:
    """A program of the user's own kernels is better read kernel by kernel."""
    named = [time_of(total) for total in program.families if total.family != "other" and time_of(total)]
    return has_operators(program) or (len(named) > 1 and sum(named) > sum(map(time_of, program.families)) / 2)


def worth_showing(findings: list[Finding]) -> list[Finding]:
    """A note with a gain is a flaw that does not pay; a note without one is something that the reader should know."""
    worth = [finding for finding in findings if finding.severity == "warning" or finding.speedup is None]
    return worth[:MOST_ACTIONS]


def actions(report: Report) -> list[Action]:
    """A single kernel's edit needs no list, since its section follows, unless charts push that off the screen."""
    listed = report.do_first.actions
    has_charts = report.program is not None and bool(report.program.utilisation)
    if len(listed) == 1 and listed[0].kernel is not None and not has_charts:
        return []
    return listed


def program_findings(report: Report, every: bool) -> list[Finding]:
    """Those that Do first does not show. One that a kernel's section points to is shown even if it does not pay."""
    if report.program is None:
        return []
    listed = {action.finding.rule for action in actions(report) if action.kernel is None}
    others = [finding for finding in report.program.findings if finding.rule not in listed]
    if every:
        return others
    worth = {finding.rule for finding in worth_showing(report.program.findings)}
    worth |= {later.rule for later in report.do_first.later}
    pointed_to = {kernel.part_of for _, kernel in top(report, False)}
    return [finding for finding in others if finding.rule in worth or finding.rule in pointed_to]


def _has_own_story(kernel: KernelReport) -> bool:
    has_figures = kernel.sol or kernel.units or kernel.evidence == "sampled"
    return bool(kernel.warnings or (has_figures and not kernel.part_of))


def _is_blank(kernel: KernelReport) -> bool:
    """Its section would be a name and nothing else."""
    judged = kernel.sol or kernel.units or kernel.findings or kernel.cpu or kernel.other_counters
    return kernel.total_ns is None and not judged and kernel.grid is None


def is_large(report: Report) -> bool:
    """A program of so many kernels that most get a row in a table, and no section."""
    program = report.program
    return program is not None and (len(report.kernels) > MOST_SECTIONS or has_operators(program))


class _ShortReport:
    """Decides which kernels get a section without -v."""

    def __init__(self, report: Report) -> None:
        self._least_ns = NEGLIGIBLE * (report.gpu_ns or 0)
        self._is_large = is_large(report)
        self._has_families = report.program is not None and has_families(report.program)
        self._acted_on = {id(action.finding) for action in report.do_first.actions}

    def shows(self, rank: int, kernel: KernelReport) -> bool:
        if kernel.warnings and id(kernel.warnings[0]) in self._acted_on:
            return True
        outside_steps = kernel.per_step is not None and not kernel.per_step.launches
        family_tells_all = self._has_families and kernel.library and not _has_own_story(kernel)
        if (outside_steps and rank > 1) or family_tells_all or _is_blank(kernel):
            return False
        is_heavy = rank <= TOP_KERNELS and (kernel.total_ns is None or kernel.total_ns >= self._least_ns)
        if self._is_large:
            return is_heavy and _has_own_story(kernel) and kernel.library is None
        if rank == 1 or (is_heavy and not kernel.part_of):
            return True
        return any((warning.saves_ns or 0) >= self._least_ns for warning in kernel.warnings)


def top(report: Report, every: bool) -> list[RankedKernel]:
    """The kernels that get a section."""
    ranked = list(enumerate(report.kernels, 1))
    if not every:
        short = _ShortReport(report)
        return [(rank, kernel) for rank, kernel in ranked if short.shows(rank, kernel)][:MOST_KERNELS]
    if not is_large(report):
        return ranked
    telling = []
    for rank, kernel in ranked:
        if _has_own_story(kernel) and (kernel.total_ns or 0) >= NEGLIGIBLE * (report.gpu_ns or 0):
            telling.append((rank, kernel))
    return telling[:MOST_KERNELS]


def top_notes(report: Report) -> list[str]:
    """The kernels' word that they have no counters is left out where the collector said why, or none would help."""
    common = common_notes(report)
    is_needless = "no-counters" in report.gaps or (report.program is not None and not has_own_kernels(report))
    if is_needless and all(kernel.skipped for kernel in report.kernels):
        common = common[1:]
    return report.notes + common


def common_notes(report: Report) -> list[str]:
    """What holds for every kernel is said once, at the top."""
    if len(report.kernels) < 2:
        return []
    first, *others = report.kernels
    # The last note of a covered kernel points up to a finding, so it cannot stand at the top.
    notes = first.notes[:-1] if first.part_of else first.notes
    return [note for note in notes if all(note in kernel.notes for kernel in others)]


def has_own_kernels(report: Report) -> bool:
    own_ns = sum(kernel.total_ns or 0 for kernel in report.kernels if kernel.library is None)
    return own_ns >= OWN_KERNELS_SHARE * (report.gpu_ns or 0)


def wants_counters(report: Report) -> bool:
    """Counters tell little about kernels that the user cannot edit."""
    return not is_large(report) or has_own_kernels(report)


def unchecked(kernels: Iterable[KernelReport]) -> list[str]:
    return sorted({item.rule for kernel in kernels for item in kernel.unchecked})
