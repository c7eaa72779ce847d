"""Everything that is known of one run as a whole: its card, its kinds of step, and its calls."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from advisor.analysis.cards import card_facts, card_of
from advisor.analysis.devices import is_other_vendor
from advisor.analysis.frameworks import engine_of_run, framework_of_run
from advisor.analysis.program.breakdown import waiting_facts
from advisor.analysis.program.calls.call import Call
from advisor.analysis.program.calls.functions import name_main_function
from advisor.analysis.program.calls.grouping import calls_in
from advisor.analysis.program.calls.host_work import relate_host_work
from advisor.analysis.program.calls.summary import table_of_summary
from advisor.analysis.program.calls.table import CallTable, table_of_kind
from advisor.analysis.program.calls.watched import with_watched_host
from advisor.analysis.program.events import Events
from advisor.analysis.program.host_lines import samples_of
from advisor.analysis.program.setup_facts import setup_facts, trainer_facts
from advisor.analysis.program.step_facts import StepFacts, counted_facts
from advisor.analysis.program.steps.kinds import Kinds, find_kinds
from advisor.analysis.program.steps.step import RUN, StepKind
from advisor.analysis.program.wall_time import measured_compilations, wall_time_facts
from advisor.analysis.values import Facts
from advisor.knowledge.catalogue import knowledge
from advisor.model.run import Run
from advisor.model.step_report import Specification

if TYPE_CHECKING:
    from advisor.analysis.sampled.run import SampledRun
    from advisor.analysis.serving.server import Server


class Recording:
    def __init__(
        self,
        run: Run,
        assumptions: Mapping[str, float],
        given: Mapping[str, float] | None = None,
        main_kind: str | None = None,
    ) -> None:
        """`given` facts hold whatever the run shows. `main_kind` names the kind to describe, if the run has it."""
        self.run = run
        self.events = Events(run, run.timeline) if run.timeline else None
        busiest = self.events.devices[0] if self.events and self.events.devices else 0
        self.device = run.devices[busiest] if run.devices else None
        self.specification: Specification | None = None
        self._assumptions = dict(assumptions)
        if self.device and (known := card_of(self.device)):
            card, self.specification = known
            self._assumptions = card_facts(card) | self._assumptions
        self._given = dict(given or {})
        self.constants = Facts(None, self.device, self._given, self._assumptions)
        self.engine = self.events.engine if self.events else engine_of_run(run)
        self.kinds = find_kinds(self.events, self.constants) if self.events else Kinds([StepKind(RUN, [])], [])
        self.main = self.kinds.named(main_kind) or self.kinds.main
        self.has_steps = self.main.repeats and bool(self.main.steps)

    def add_facts(self, facts: Mapping[str, float]) -> None:
        """For the rules of every kind. Those that were given still hold."""
        self._given = {**facts, **self._given}

    @cached_property
    def server(self) -> "Server | None":
        if self.engine is None or self.events is None:
            return None
        from advisor.analysis.serving.server import Server

        return Server(self.engine, self.events, self.kinds, self.constants)

    @cached_property
    def host_slowdown(self) -> float:
        """How much longer the host takes to launch work under the tool that recorded it."""
        if self.run.origin.host_corrected:
            return 1
        fact = knowledge().tool(self.run.origin.tool).host_slowdown
        if self.run.host is not None:  # from run file 3 on, all that our tracing costs stays in the timeline
            fact = "watched_host_slowdown"
        slowdown = (self.constants(fact) if fact else None) or 1
        if self.run.origin.python_stacks:
            slowdown *= self.constants("python_stacks_host_slowdown") or 1
        return slowdown

    @cached_property
    def sampled(self) -> "SampledRun | None":
        if self.events is None or not self.events.timeline.series:
            return None
        from advisor.analysis.sampled.run import SampledRun

        return SampledRun(self.run, self.events)

    @cached_property
    def all_calls(self) -> list[Call]:
        if self.events is None:
            return self.table_of(self.main).calls
        return calls_in(self.events, range(len(self.events)))

    @cached_property
    def main_calls(self) -> list[Call]:
        """In all steps of the main kind. Empty where the program has no loop."""
        if self.events is None or not self.has_steps:
            return []
        if sum(len(step.events) for step in self.main.steps) == len(self.events):
            return self.all_calls
        return calls_in(self.events, self.main.events())

    def table_of(self, kind: StepKind) -> CallTable:
        if self.events is None:
            return self._summary
        samples = samples_of(kind, self.run)
        table = table_of_kind(self.events, kind, self.constants, self.host_slowdown)
        table = with_watched_host(table, kind, samples, self.constants("most_launch_ns") or 0)
        relate_host_work(table)
        name_main_function(table, samples)
        return table

    @cached_property
    def _summary(self) -> CallTable:
        return table_of_summary(self.run)

    def _loader_has_workers(self) -> bool | None:
        ranges = knowledge().kernel_families.ranges
        if self.run.watch and self.run.watch.loaders:
            return any(loader.workers for loader in self.run.watch.loaders)
        scopes = self.events.timeline.scopes if self.events else self.run.totals
        loaders = [scope.name for scope in scopes if scope.kind == "range" and ranges.loader.search(scope.name)]
        return any(ranges.parallel_loader.search(name) for name in loaders) if loaders else None

    @cached_property
    def _facts_of_run(self) -> dict[str, float]:
        framework = framework_of_run(self.run)
        facts: dict[str, float] = {f"launched_by_{name}": name == framework for name in knowledge().frameworks}
        facts |= {f"served_by_{name}": name == self.engine for name in knowledge().serving.engines}
        if self.device:
            facts["card_is_amd"] = is_other_vendor(self.device)
        facts |= trainer_facts(self.run)
        facts["has_timeline"] = self.events is not None
        if (has_workers := self._loader_has_workers()) is not None:
            facts["loader_has_workers"] = has_workers
        if self.events is not None:
            steps_from = self.main.steps[0].start if self.has_steps else 0
            compilations = measured_compilations(self.events, steps_from, self.constants("loop_repeats") or 0)
            facts |= {"measured_compiles": len(compilations), "measured_compile_ns": self.events.time_of(compilations)}
            facts |= wall_time_facts(self.events)
        return facts

    def facts_of(self, kind: StepKind, table: CallTable) -> StepFacts:
        facts = self._facts_of_run | counted_facts(table) | setup_facts(kind, self.kinds, self.run, self.events)
        facts["steps"] = kind.count if kind.repeats else 0
        if self.events is not None:
            facts |= {"step_ns": kind.mean_ns, "kind_share": kind.total_ns / (self.kinds.total_ns or 1)}
            facts |= waiting_facts(self.events, kind)
        if self.server:
            facts |= self.server.facts_of(kind)
        if kind.work:
            facts["step_units"] = kind.work.units
        return StepFacts(table.calls, self.device, facts | self._given, self._assumptions)

    def facts_of_part(self, calls: list[Call], whole: StepFacts) -> StepFacts:
        """Of some calls of a kind, such as those of one line."""
        given = {name: value for name in ("steps", "has_timeline") if (value := whole(name)) is not None}
        return StepFacts(calls, self.device, given, self._assumptions)
