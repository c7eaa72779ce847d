"""A program's families, operators and modules, each with its address and the calls that make it up."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from advisor.model.detail import Calls
from advisor.model.program_report import ProgramReport
from advisor.model.step_report import OperatorTotal
from advisor.render import overview
from advisor.render.layout.kernel_index import KernelIndex
from advisor.render.program_words import family_label, module_name

_MOST_SHAPES = 3
_MOST_NAMED = 2
_MOST_LAUNCHERS = 5
# An edit is named in a row when it saves this share of the row's time, and a row under an edit likewise.
_TELLING_SHARE = 0.1

Key = tuple[str, str | None]
_KEYS: dict[str, Callable[[Calls], Key]] = {
    "family": lambda calls: (calls.family, calls.family),
    "operator": lambda calls: (calls.scope.name if calls.scope else calls.family, calls.family),
    "module": lambda calls: (calls.module, None),
}


@dataclass(frozen=True)
class Total:
    """Its time is for a steady step where one is known. Only a report with detail has its `calls`."""

    address: str
    name: str
    time_ns: float
    figures: OperatorTotal
    calls: list[Calls]

    @cached_property
    def savings_ns(self) -> dict[str, float]:
        savings_ns: dict[str, float] = defaultdict(float)
        for calls in self.calls:
            for rule, share in calls.rules.items():
                savings_ns[rule] += share * calls.gpu_ns
        return dict(savings_ns)

    def is_shortened_by(self, rule: str) -> bool:
        return self.savings_ns.get(rule, 0) > _TELLING_SHARE * self.time_ns

    @property
    def best_rule(self) -> str | None:
        return max(filter(self.is_shortened_by, self.savings_ns), key=self.savings_ns.__getitem__, default=None)


def arguments(calls: Calls) -> str:
    if calls.scope is None:
        return ""
    shapes = [str(list(shape)) for shape in calls.scope.shapes if shape]
    return " ".join(shapes[:_MOST_SHAPES]) + (" …" if len(shapes) > _MOST_SHAPES else "")


def _name(kind: str, total: OperatorTotal) -> str:
    """Work outside any operator is listed by its family, in brackets."""
    if kind == "module":
        return module_name(total.name)
    if kind == "family":
        return family_label(total.family)
    return f"({family_label(total.family)})" if total.name == total.family else total.name


class CallTotals:
    """`tables` has the totals of each kind that is worth a table, most time first."""

    def __init__(self, program: ProgramReport | None, all_calls: list[Calls], kernels: KernelIndex) -> None:
        self.tables: dict[str, list[Total]] = {}
        self._by_key: dict[tuple[str, Key], Total] = {}
        self._addresses: set[str] = set()
        self._all_calls = all_calls
        self._kernels = kernels
        if program is None:
            return
        if overview.has_families(program) and any(total.family != "other" for total in program.families):
            self._add("family", program.families)
        if overview.has_operators(program):
            self._add("operator", program.operators)
        self._add("module", program.modules)

    def _address(self, kind: str, name: str) -> str:
        """From the name, so that it is the same in the report of another run."""
        address = stem = f"{kind}-{re.sub(r'[^A-Za-z0-9_]+', '-', name).strip('-')}"
        repeat = 1
        while address in self._addresses:
            repeat += 1
            address = f"{stem}-{repeat}"
        self._addresses.add(address)
        return address

    def _add(self, kind: str, all_figures: list[OperatorTotal]) -> None:
        calls_of = defaultdict(list)
        for calls in self._all_calls:
            calls_of[_KEYS[kind](calls)].append(calls)
        totals = []
        for figures in all_figures:
            if time_ns := overview.time_of(figures):
                key = (figures.name, figures.family)
                totals.append(
                    Total(self._address(kind, figures.name), _name(kind, figures), time_ns, figures, calls_of[key])
                )
                self._by_key[kind, key] = totals[-1]
        if totals:
            self.tables[kind] = sorted(totals, key=lambda total: -total.time_ns)

    def of_calls(self, kind: str, calls: Calls) -> Total | None:
        return self._by_key.get((kind, _KEYS[kind](calls)))

    def operator_named(self, name: str) -> Total | None:
        return next((total for total in self.tables.get("operator", []) if total.figures.name == name), None)

    def shortened_by(self, rule: str) -> list[Total]:
        """The operators in which an edit saves most."""
        totals = [total for total in self.tables.get("operator", []) if total.is_shortened_by(rule)]
        totals.sort(key=lambda total: -total.savings_ns[rule])
        least_ns = _TELLING_SHARE * sum(total.savings_ns[rule] for total in totals)
        return [total for total in totals[:_MOST_NAMED] if total.savings_ns[rule] > least_ns]

    @cached_property
    def launchers(self) -> dict[int, list[Total]]:
        """The operators that launch each kernel, by its rank."""
        totals: dict[int, dict[str, Total]] = defaultdict(dict)
        for calls in sorted(self._all_calls, key=lambda calls: -calls.gpu_ns):
            if calls.scope and (total := self.of_calls("operator", calls)):
                for entry in filter(None, map(self._kernels.of_identity, calls.kernels_ns)):
                    totals[entry.rank][total.address] = total
        return {rank: list(own.values())[:_MOST_LAUNCHERS] for rank, own in totals.items()}

    @cached_property
    def families(self) -> dict[int, str]:
        """The names of the families in which each kernel runs, by its rank."""
        names: dict[int, set[str]] = defaultdict(set)
        for calls in self._all_calls:
            for entry in filter(None, map(self._kernels.of_identity, calls.kernels_ns)):
                names[entry.rank].add(family_label(calls.family))
        return {rank: " ".join(sorted(own)) for rank, own in names.items()}
