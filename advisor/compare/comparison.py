"""Everything that changed between two sides, for one rank."""

from advisor.compare import program_causes
from advisor.compare.alignment import Alignment, Pair
from advisor.compare.causes import cause_of_new_kernel
from advisor.compare.extent import step_factor, with_longer_step
from advisor.compare.kernels import KernelComparison, longest_launch_ns
from advisor.compare.noise import Thresholds, typical
from advisor.compare.policy import Policy
from advisor.compare.replaced import gone_and_new
from advisor.compare.rows import Row, RowMaker, add_steps_left_out
from advisor.compare.sides import Advice
from advisor.compare.totals import TotalComparison
from advisor.compare.whole import line_key
from advisor.model.baseline import Baseline, Timed
from advisor.model.finding import Location
from advisor.model.review import ALL_KERNELS, COPIES, IDLE_TIME, STEP_TIME, WALL_TIME, Change, Kind, Moved, Outcome


class Comparison:
    def __init__(self, base: Baseline, head: Baseline, advice: Advice, policy: Policy, ranks: int) -> None:
        self.step_factor = step_factor(base, head)
        base = with_longer_step(base, self.step_factor or 1)
        self._base, self._head, self._advice = base, head, advice
        self.alignment = Alignment(base, head, "step" if self.step_factor else "launch")
        comparisons = len(head.kernels) + len(head.regions) + len(head.operators) + len(head.modules) + 2
        maker = RowMaker(base, head, policy, comparisons * ranks)
        kernels = KernelComparison(base, head, self.alignment, maker)
        self.totals = TotalComparison(base, head, self.alignment, maker, kernels)
        kernels.describe(advice)
        self.kernels = kernels.rows
        self._blame_new_kernel()
        self._blame_program()

    def _blame_new_kernel(self) -> None:
        """Takes the cause of a new kernel that accounts for most of the growth. A slower old one names its own."""
        total = self.totals.all_kernels.change
        if total.outcome != "worse":
            return
        gone, new = gone_and_new(self.totals.all_kernels.members)
        largest = max((row.change for row in new), key=lambda kernel: kernel.growth_ns, default=None)
        if largest and largest.growth_ns > total.growth_ns / 2:
            before = [(self._base.kernels[row.change.name], row.pair.before_ns) for row in gone]
            entry = self._head.kernels[largest.name]
            total.cause = largest.cause = cause_of_new_kernel(entry, total.growth_ns / largest.growth_ns, before)

    def _blame_program(self) -> None:
        base, head = self._base, self._head
        whole = self.totals.whole.change
        is_same = whole.outcome == self.totals.all_kernels.change.outcome == "same"
        whole.came = program_causes.only_in(head, base, is_same)
        whole.went = program_causes.only_in(base, head, is_same)
        self._count_waits()
        # The kernels can show a change that the host's noise hides in the whole.
        changed = whole if whole.outcome in ("worse", "better") else self.totals.all_kernels.change
        if changed.outcome in ("worse", "better") and changed.ratio:
            self._blame(changed, changed.ratio)
        if whole.finding is None:
            self._add_finding(whole, whole.came)
        if program_causes.has_more_waits(head, base) and whole.cause in (None, program_causes.WAIT_CAUSE):
            whole.location = self._new_wait() or whole.location

    def _blame(self, change: Change, ratio: float) -> None:
        fast, slow, sign = self._base, self._head, 1
        if ratio < 1:
            fast, slow, sign = slow, fast, -1
        kernels_ns = self.totals.all_kernels.change.growth_ns
        growth = program_causes.Growth(ratio**sign, sign * change.growth_ns, sign * kernels_ns)
        cause = program_causes.blamed(fast, slow, growth)
        if cause is None:
            return
        change.cause = cause
        flaw, remaining = slow.program.flaws.get(cause), fast.program.flaws.get(cause)
        change.cause_is_old = remaining is not None and remaining.warning
        if ratio > 1:
            self._add_finding(change, [cause])
        elif flaw and not change.cause_is_old and change is self.totals.whole.change:
            change.predicted = flaw.speedup

    def _add_finding(self, change: Change, blamed: list[str]) -> None:
        for finding in self._advice.program.findings if self._advice.program else []:
            if finding.cause in blamed:
                change.finding = finding
                change.location = finding.lines[0] if finding.lines else None
                return

    def _count_waits(self) -> None:
        base, head, step = self._base.step, self._head.step, self.totals.step
        if base and head and step:
            before, after = sum(base.waits.values()), sum(head.waits.values())
            if round(after - before):
                step.change.moved.insert(0, Moved(fact="waits", label="waits a step", base=before, head=after))

    def _new_wait(self) -> Location | None:
        """The rule's finding may rank it behind older ones."""
        base, head, program = self._base.step, self._head.step, self._advice.program
        if not (base and head and program and program.step):
            return None
        line = max(head.waits, key=lambda line: head.waits[line] - base.waits.get(line, 0))
        return next((waits.site for waits in program.step.waits if line_key(waits.site) == line), None)


def _head_only(kind: Kind, name: str, timed: Timed, outcome: Outcome, by_step: bool) -> Row:
    times = timed.step_ns if by_step and timed.step_ns else timed.times_ns
    change = Change(name=name, kind=kind, outcome=outcome, head_ns=typical(timed.times_ns), after_ns=typical(times))
    change.in_step = times is timed.step_ns
    return Row(change, Pair([], times), Thresholds(0, 0, 0, 0), spent_ns=change.after_ns)


def head_only(head: Baseline, advice: Advice, outcome: Outcome) -> list[Row]:
    """Every figure of a head that has nothing to be compared with."""
    rows = []
    for name, entry in head.kernels.items():
        row = _head_only("kernel", name, entry, outcome, by_step=False)
        row.spent_ns = longest_launch_ns(entry)
        if report := advice.kernels.get(name):
            row.change.location = report.site
        rows.append(row)
    wholes: list[tuple[Kind, str, Timed]] = [("region", name, timed) for name, timed in head.regions.items()]
    kernels_ns, step_ns = (head.step.kernels_ns, head.step.time_ns) if head.step else ([], [])
    for name, times, in_step in ((ALL_KERNELS, head.total_ns, kernels_ns), (WALL_TIME, head.steady_ns, step_ns)):
        if times:
            wholes.append(("total", name, Timed(times_ns=times, step_ns=in_step)))
    for kind, name, timed in wholes:
        rows.append(add_steps_left_out(_head_only(kind, name, timed, outcome, by_step=False), head, timed.step_ns))
    if head.step:
        for name, times in ((STEP_TIME, head.step.time_ns), (IDLE_TIME, head.step.idle_ns)):
            rows.append(_head_only("total", name, Timed(times_ns=times, step_ns=times), outcome, by_step=True))
    if head.copies:
        copies = head.copies
        if head.step and not copies.step_ns:
            copies = copies.model_copy(update={"step_ns": [0]})
        rows.append(_head_only("total", COPIES, copies, outcome, by_step=True))
    rows += [_head_only("operator", name, timed, outcome, by_step=True) for name, timed in head.operators.items()]
    rows += [_head_only("module", name, timed, outcome, by_step=True) for name, timed in head.modules.items()]
    return rows
