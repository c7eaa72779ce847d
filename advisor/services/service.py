"""The one object under the command line, the Python API and the MCP server.

Each method imports its machinery when it runs, which keeps start-up short.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from advisor.collect import DEFAULT_BUDGET_S, STEPS_BUDGET_S, Strategy
from advisor.errors import AdvisorError
from advisor.knowledge.catalogue import knowledge
from advisor.knowledge.rulebook import load_rulebook
from advisor.knowledge.settings import load_settings

if TYPE_CHECKING:
    from advisor.collect.journal import Options
    from advisor.learn.answer import Answer
    from advisor.learn.worked import Worked
    from advisor.model.detail import Extent
    from advisor.model.report import Report
    from advisor.model.review import Review
    from advisor.model.run import Run
    from advisor.model.term import Term
    from advisor.model.what_if import Question
    from advisor.model.why import Reasoning
    from advisor.services.explain import Explainer
    from advisor.services.review import Reviewer
    from advisor.trying.runner import ScriptRunner


@dataclass(frozen=True)
class Selection:
    """Which part of the files a report covers, and in what detail."""

    per_launch: bool = False
    patterns: tuple[str, ...] = ()
    seconds: tuple[float, float] | None = None
    detail: "Extent | None" = None
    question: "Question | None" = None
    kind: str | None = None


EVERYTHING = Selection()


class Service:
    """Holds the settings and the rules. Without `config`, the settings are those of the working folder."""

    def __init__(self, config: Path | None = None, rule_folders: Sequence[Path] | None = None) -> None:
        self._config = config
        self.settings = load_settings(config)
        self.rulebook = load_rulebook(self.settings, rule_folders or [])

    def assume(self, facts: Mapping[str, float], cpu: str | None = None) -> None:
        self.rulebook = replace(self.rulebook, assumptions={**self.rulebook.assumptions, **facts}, cpu=cpu)

    def _explainer(self, selection: Selection) -> "Explainer":
        from advisor.services.explain import Explainer

        question = replace(selection.question, prices=self.settings.prices) if selection.question else None
        return Explainer(
            self.rulebook,
            selection.per_launch,
            selection.patterns,
            selection.seconds,
            selection.detail,
            question,
            selection.kind,
        )

    def explain(self, paths: Sequence[Path], selection: Selection = EVERYTHING) -> "Report":
        return self._explainer(selection).report(paths)

    def explain_runs(self, runs: Sequence["Run"], selection: Selection = EVERYTHING) -> "Report":
        return self._explainer(selection).report_of(runs)

    def table(self, paths: Sequence[Path], selection: Selection = EVERYTHING) -> Iterator[str]:
        return self._explainer(selection).table(paths)

    def why(self, rule_id: str, paths: Sequence[Path], selection: Selection = EVERYTHING) -> "Reasoning":
        return self._explainer(selection).why(self.rulebook.named(rule_id), paths)

    def why_runs(self, rule_id: str, runs: Sequence["Run"], selection: Selection = EVERYTHING) -> "Reasoning":
        return self._explainer(selection).why_of(self.rulebook.named(rule_id), runs)

    def compare(self, base: Sequence[Path], head: Sequence[Path], gating: bool) -> "Review":
        """Sides that do not compare are an error."""
        review = self.reviewer().review(head, base, self._config, gating)
        if review.status == "not-comparable":
            raise AdvisorError(f"Not comparable. {review.notes[0]}")
        return review

    def reviewer(self) -> "Reviewer":
        from advisor.services.review import Reviewer

        return Reviewer(self.settings, self.rulebook)

    def collector_options(
        self,
        counters: bool = True,
        source: bool = True,
        kernels: tuple[str, ...] = (),
        regions: tuple[str, ...] = (),
        budget_s: float = DEFAULT_BUDGET_S,
    ) -> "Options":
        from advisor.services.record import collector_options

        return collector_options(self.rulebook, counters, source, kernels, regions, budget_s)

    def usual_strategy(self) -> Strategy:
        """A policy that forbids a kernel's flaw can be checked only with counters for every kernel."""
        forbidden = self.settings.check.get("forbid")
        causes = (rule.cause for rule in self.rulebook.for_findings("kernel"))
        return "replay" if isinstance(forbidden, list) and any(cause in forbidden for cause in causes) else "steps"

    def require_gpu(self) -> None:
        from advisor.collect.cuda.driver import load_driver

        try:
            load_driver().device_count()
        except AdvisorError as error:
            cause = str(error).split(". ")[0]
            raise AdvisorError(f"{cause}. 'try' runs the script, so use it on a machine with an NVIDIA GPU.") from None

    def trying_options(self, source: bool) -> "Options":
        """For the short recording that trials are planned from."""
        method = knowledge().trying.method
        options = self.collector_options(source=source, budget_s=method.counters_s)
        return replace(options, strategy="steps", steps_budget_s=STEPS_BUDGET_S, steps=method.recorded_steps)

    def script_runner(
        self, command: Sequence[str], scratch: Path, writable: Sequence[Path], unprotected: bool = False
    ) -> "ScriptRunner":
        from advisor.trying.isolation.views import best_views, places_for
        from advisor.trying.runner import ScriptRunner

        trying = knowledge().trying
        views = best_views(places_for(command, trying.caches, writable), scratch.resolve(), unprotected)
        return ScriptRunner(command, scratch.resolve(), trying.environment, views)

    def try_patch(self, command: Sequence[str], diff: str, folder: Path, budget_s: float) -> "Report":
        from advisor.trying.patches import measured_apart

        with measured_apart(command, diff, folder, budget_s) as run_file:
            return self.explain([run_file])

    def learn(
        self, question: str, source: "Path | Run | None", patterns: Sequence[str]
    ) -> "tuple[Answer, list[Worked]]":
        """The answer, and with a file or a run, the same worked through with its numbers."""
        from advisor.learn.answer import answer

        answered = answer(question, self.rulebook)
        if source is None:
            return answered, []
        from advisor.services.learning import work_through

        return answered, work_through(answered, source, self._explainer(EVERYTHING), patterns)

    def terms(self) -> "Mapping[str, Term]":
        from advisor.learn.terms import terms

        return terms(self.rulebook)
