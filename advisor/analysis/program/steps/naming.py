"""Gives kinds of step the names that users have for them."""

from collections import Counter

from advisor.analysis.program.steps.contents import Contents
from advisor.analysis.program.steps.sorting import Sorter
from advisor.analysis.program.steps.step import StepKind

UNNAMED = ""
_PREFILL_RATIO = 2
# An evaluation's batch is seldom smaller than training's. A rollout's has a row for each environment.
_ROLLOUT_RATIO = 4


def _is_token_of(token: Contents, prefill: Contents) -> bool:
    makes_token = token.decodes or (token.multiplies_vectors and token.waits)
    return makes_token and prefill.multiplies and not prefill.trains and prefill.gpu_ns > _PREFILL_RATIO * token.gpu_ns


def _acts_for(own: Contents, training: Contents) -> bool:
    """Whether it is a policy that the host asks for actions."""
    if not (own.only_infers and own.waits and training.updates):
        return False
    if not (own.batches and training.batches):
        return own.draws_at_random
    is_small = _ROLLOUT_RATIO * own.batches[0].units <= training.batches[0].units
    return is_small or (own.draws_at_random and not training.draws_at_random)


def _name(own: Contents, siblings: list[Contents], parent: Contents | None) -> str:
    if not own.launches:
        return "idle"
    if own.trains and parent:
        return "update" if own.updates else "micro-batch"
    if own.trains:
        return "train"
    if any(_is_token_of(other, own) for other in siblings):
        return "prefill"
    if own.decodes or any(_is_token_of(own, other) for other in siblings):
        return "decode"
    if parent and parent.updates > 1:
        return "rollout"
    if parent and own.looks_up and own.samplings:
        return "decode"
    if any(_acts_for(own, other) for other in (*siblings, parent) if other):
        return "rollout"
    if own.multiplies and any(other.trains for other in siblings):
        return "evaluate"
    if own.multiplies and any(other.decodes for other in siblings):
        return "prefill"
    if parent:
        return "batch" if own.is_network else "iteration"
    return "inference" if own.is_network else "step"


def _name_by_children(kind: StepKind) -> str | None:
    inner = {child.name for child in kind.children}
    if "decode" in inner:
        return "generate"
    return "iteration" if inner & {"update", "rollout"} else None


def _name_all(sorter: Sorter, kinds: list[StepKind], parent: Contents | None) -> None:
    contents = {kind: sorter.contents(kind.steps[len(kind.steps) // 2]) for kind in kinds}
    for kind in kinds:
        _name_all(sorter, kind.children, contents[kind])
        if kind.name == UNNAMED:
            siblings = [contents[other] for other in kinds if other is not kind and other.repeats]
            kind.name = _name_by_children(kind) or _name(contents[kind], siblings, parent)


def name_kinds(sorter: Sorter, kinds: list[StepKind]) -> None:
    """Of kinds with one name, the largest keeps it and the others get a number."""
    _name_all(sorter, kinds, None)
    seen: Counter[str] = Counter()
    everyone = [member for kind in kinds for member in kind.family()]
    for kind in sorted(everyone, key=lambda kind: -kind.total_ns):
        seen[kind.name] += 1
        if seen[kind.name] > 1:
            kind.name = f"{kind.name} {seen[kind.name]}"
