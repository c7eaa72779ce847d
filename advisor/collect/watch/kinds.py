"""Which of the program's loops are kinds of step, and what they are called."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from advisor.collect.watch.loops import Loop
from advisor.collect.watch.stacks import Sign

_MOST_OF_THE_TIME, _LEAST_SHARE = 0.8, 0.05
# A quicker loop around a rollout and its updates, say, is the program's step. A slower one goes over epochs.
_LONGEST_ITERATION_NS = 2_000_000_000
# A loop of fewer passes around another, such as one over the splits of a data set, only arranges that one's steps.
_LEAST_OUTER_PASSES = 4
_LEAST_INNER_PASSES = 8
# About the time between two samples.
_SHORTEST_VISIT_SEEN_NS = 20_000_000
_EVALUATES = re.compile(r"eval|valid|test", re.IGNORECASE)


class Kind(NamedTuple):
    """`beside` is the kind whose loop holds this one's now and then, as training holds evaluation."""

    loop: Loop
    name: str
    parent: "Kind | None"
    beside: "Kind | None"


def _interrupts(child: Loop, loop: Loop) -> bool:
    """Whether it runs only now and then. One whose visits are easily missed may run in every pass."""
    if child.needs_a_sample and child.steady_ns < _SHORTEST_VISIT_SEEN_NS * child.entries:
        return False
    return not child.runs_in_most_passes_of(loop)


class _Tree:
    def __init__(self, loops: Sequence[Loop], only_measured: bool) -> None:
        self._only_measured = only_measured
        self._signs: dict[Loop, set[Sign]] = defaultdict(set)
        for loop in loops:
            for holder in (loop, *loop.ancestors()):
                self._signs[holder] |= loop.signs
        self._children: dict[Loop | None, list[Loop]] = defaultdict(list)
        for loop in loops:
            if loop.entries and not loop.is_dropped and self._signs[loop] & {"gpu", "model", "backward"}:
                parent = next((one for one in loop.ancestors() if not one.is_dropped), None)
                self._children[parent].append(loop)
        self._prefills = {loop.prefill for loop in loops}
        self._trains = any("optimizer" in loop.signs for loop in loops)
        self._names: Counter[str] = Counter()
        self.kinds: list[Kind] = []
        for loop in self._children[None]:
            self._visit(loop, None, None)

    def _visit(self, loop: Loop, parent: Kind | None, beside: Kind | None) -> None:
        if self._only_arranges(loop):
            for child in self._children[loop]:
                if self._is_worth_a_kind(child, loop):
                    self._visit(child, parent, beside)
            return
        kind = Kind(loop, self._unique(self._name(loop, parent)), parent, beside)
        self.kinds.append(kind)
        for child in self._children[loop]:
            if _interrupts(child, loop):
                self._visit(child, parent, kind)
            elif self._holds_steps(child, loop):
                self._visit(child, kind, None)

    def _children_with_a_model(self, loop: Loop) -> list[Loop]:
        return [child for child in self._children[loop] if "model" in self._signs[child]]

    def _dominates(self, child: Loop, loop: Loop) -> bool:
        return loop.inner_ns[child] >= _MOST_OF_THE_TIME * loop.steady_ns

    def _is_worth_a_kind(self, child: Loop, loop: Loop) -> bool:
        is_torchs = bool(self._signs[child] & {"model", "backward", "loader"})
        return is_torchs or child.has_window or loop.inner_ns[child] >= _LEAST_SHARE * loop.steady_ns

    def _only_arranges(self, loop: Loop) -> bool:
        """As a loop over epochs does."""
        is_measured = loop.steps or loop.is_traced or loop.name
        if not loop.passes or (self._only_measured and not is_measured):
            return True
        if loop.name or loop.has_window or "optimizer" in loop.signs:
            return False
        least_ns = _LEAST_SHARE * loop.steady_ns
        with_a_model = [child for child in self._children_with_a_model(loop) if loop.inner_ns[child] >= least_ns]
        if len(with_a_model) > 1 and loop.passes > 1 and loop.mean_ns < _LONGEST_ITERATION_NS:
            return False
        is_short = loop.passes < _LEAST_OUTER_PASSES * loop.entries
        for child in self._children[loop]:
            is_training = bool(self._signs[child] & {"optimizer", "backward"}) or "loader" in child.signs
            if self._dominates(child, loop) and child.passes > child.entries and (is_short or is_training):
                return True
        return False

    def _holds_steps(self, child: Loop, loop: Loop) -> bool:
        """Of a loop that runs in every step. Most are only a part of it, such as one over the parameters."""
        signs = self._signs[child]
        if child.has_window or child.prefill or child in self._prefills:
            return True
        if child.passes <= child.entries + 1:
            return any(self._holds_steps(inner, loop) for inner in self._children[child])
        if signs & {"backward", "optimizer", "loader"}:
            return True
        if "model" in signs and "optimizer" in self._signs[loop] - loop.signs:
            return True
        return self._dominates(child, loop) and child.passes >= _LEAST_INNER_PASSES * child.entries

    def _name(self, loop: Loop, parent: Kind | None) -> str:
        signs = self._signs[loop]
        if loop.name:
            return loop.name
        if "optimizer" in loop.signs:
            follows_rollout = any(kind.parent is parent and kind.name.startswith("rollout") for kind in self.kinds)
            return "update" if follows_rollout else "train"
        if loop in self._prefills or loop.prefill:
            return "decode" if loop.prefill else "prefill"
        if any(child.prefill for child in self._children[loop]):
            return "generate"
        if "optimizer" in signs:
            with_a_model = self._children_with_a_model(loop)
            is_epoch = bool(with_a_model) and all("loader" in self._signs[child] for child in with_a_model)
            return "epoch" if is_epoch else "iteration"
        if "backward" in signs:
            return "micro-batch" if parent else "train"
        if _EVALUATES.search(loop.function) or (self._trains and loop.settings.get("training") is False):
            return "evaluate"
        if "model" not in signs:
            return "step"
        return "rollout" if parent and parent.name.startswith("iteration") else "inference"

    def _unique(self, name: str) -> str:
        self._names[name] += 1
        return name if self._names[name] == 1 else self._unique(f"{name} {self._names[name]}")


def kinds_among(loops: Sequence[Loop], only_measured: bool = False) -> list[Kind]:
    """A parent comes before its children. A loop that was never measured, as while setting up, can be left out."""
    return _Tree(list(loops), only_measured).kinds
