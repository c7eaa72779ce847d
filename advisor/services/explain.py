"""Joins files and the judge for `explain`."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from advisor import workers
from advisor.analysis.explain import explain
from advisor.analysis.jobs.job import Job
from advisor.analysis.outliers import spread
from advisor.analysis.program.joining import speaking_for
from advisor.analysis.serving.captures import with_captured_operators
from advisor.analysis.values import Facts
from advisor.errors import AdvisorError
from advisor.files import expanded
from advisor.knowledge.catalogue import knowledge
from advisor.knowledge.rule import Rule
from advisor.knowledge.rulebook import Rulebook
from advisor.model.detail import Extent
from advisor.model.report import Report
from advisor.model.run import Run
from advisor.model.trial_report import TrialReport
from advisor.model.what_if import Question
from advisor.patterns import matches
from advisor.services import gathering

if TYPE_CHECKING:
    from advisor.model.why import Reasoning


def _each_rank(runs: Sequence[Run]) -> list[Run]:
    return [rank for run in runs for rank in run.by_rank()]


@dataclass(frozen=True)
class Explainer:
    rulebook: Rulebook
    per_launch: bool
    patterns: tuple[str, ...]
    seconds: tuple[float, float] | None
    detail: Extent | None = None
    question: Question | None = None
    kind: str | None = None

    def read(self, files: Sequence[Path]) -> tuple[list[Run], Job | None]:
        if self.per_launch:
            runs, job = gathering.read_whole(files), None
        else:
            runs, job = gathering.gather(files, self.rulebook.assumptions)
        for_cpu = self.rulebook.cpu or "claimed_gflops" in self.rulebook.assumptions
        if for_cpu and not any(device.kind == "cpu" for run in runs for device in run.devices):
            raise AdvisorError(
                f"{files[0]}: is a GPU profile, and --cpu and --claimed-gflops are for CPUs. Leave them out."
            )
        if self.seconds:
            from advisor.analysis.cpu.facts import within

            runs = [within(run, *self.seconds) for run in runs]
        return runs, job

    def report(self, paths: Sequence[Path]) -> Report:
        files = expanded(paths)
        runs, job = self.read(files)
        report = self.report_of(runs, job)
        if report.program and report.program.serving:  # its files hold other requests or stages, and are no repeats
            return report
        names = [str(file) for file, run in zip(files, runs, strict=True) for _ in run.by_rank()]
        report.spread = spread(_each_rank(runs), names, Facts(assumptions=self.rulebook.assumptions))
        return report

    def _trials(self, runs: Sequence[Run]) -> list[TrialReport]:
        run = speaking_for(runs) if any(run.trials for run in runs) else None
        if run is None:
            return []
        from advisor.trying.verdicts import assess

        paying = Facts(assumptions=self.rulebook.assumptions)("paying_speedup") or 1
        return [assess(trial, paying) for trial in run.trials]

    def report_of(self, runs: Sequence[Run], job: Job | None = None) -> Report:
        runs = with_captured_operators(_each_rank(runs))
        return explain(
            runs,
            self.rulebook,
            self.per_launch,
            self.patterns,
            self.detail,
            self._trials(runs),
            job=job,
            question=self.question,
            chosen_kind=self.kind,
        )

    def why(self, rule: Rule, paths: Sequence[Path]) -> "Reasoning":
        return self.why_of(rule, *self.read(expanded(paths)))

    def why_of(self, rule: Rule, runs: Sequence[Run], job: Job | None = None) -> "Reasoning":
        from advisor.analysis.why import why

        runs = with_captured_operators(_each_rank(runs))
        return why(rule, runs, self.rulebook, self.per_launch, self.patterns, self._trials(runs), job)

    def _rows(self, file: Path) -> str:
        from advisor.render import csv_table

        rows = ""
        for run in _each_rank(self.read([file])[0]):
            if not self.patterns or any(matches(kernel.name, self.patterns) for kernel in run.kernels):
                rows += csv_table.rows(self.report_of([run]), str(file), run.origin.rank, knowledge().facts)
        return rows

    def table(self, paths: Sequence[Path]) -> Iterator[str]:
        """Each file is judged alone. The rows wait on disk, so that a bad file leaves no half table in the output."""
        from advisor.render import csv_table

        files = expanded(paths)
        parts = (workers.each if all(file.is_file() for file in files) else map)(self._rows, files)
        try:
            with tempfile.SpooledTemporaryFile(1 << 22, "w+", encoding="utf-8", newline="") as waiting:
                for part in parts:
                    waiting.write(part)
                if not waiting.tell():
                    raise AdvisorError(f"No kernel's name holds '{self.patterns[0]}'. 'explain -v' lists them all.")
                waiting.seek(0)
                yield csv_table.header(knowledge().facts)
                yield from iter(lambda: waiting.read(1 << 20), "")
        except OSError as error:
            raise AdvisorError(
                f"A temporary file cannot be written ({error.strerror}). Free space, or set TMPDIR."
            ) from None
