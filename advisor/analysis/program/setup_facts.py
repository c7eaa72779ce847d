"""The facts of a kind of step that come from how the program is set up."""

from advisor.analysis.program.calls.roles import roles_named
from advisor.analysis.program.events import Events
from advisor.analysis.program.host_lines import awaits_own_workers
from advisor.analysis.program.steps.kinds import Kinds
from advisor.analysis.program.steps.shapes import shapes_vary
from advisor.analysis.program.steps.step import StepKind
from advisor.model.run import Run
from advisor.model.watch import Loader, Watch, WatchedKind


def trainer_facts(run: Run) -> dict[str, float]:
    """A trace that names no trainer may still be of one. Only samples of the host rule that out."""
    names = {scope.name for scope in run.timeline.scopes if scope.kind == "range"} if run.timeline else set()
    if run.watch:
        names |= {sample.function for sample in run.watch.samples if sample.function}
    roles = {role for name in names for role in roles_named(name)}
    facts = {"uses_trainer": "trainer" in roles, "uses_lightning": "lightning" in roles}
    return {name: is_used for name, is_used in facts.items() if is_used or run.watch}


def _rolls_out(kind: StepKind) -> bool:
    return kind.repeats and not kind.trains and not kind.name.startswith("evaluate")


def _decodes(kind: StepKind) -> bool:
    return any(member.name.startswith("decode") for member in kind.family())


def _batches_in_a_pass(loader: Loader, watch: Watch) -> float | None:
    """Known where a loop over the loader lies inside another kind of step."""
    kinds = {kind.name: kind for kind in watch.kinds}
    kind = kinds.get(loader.kind or "")
    if kind is None:
        return None
    if kind.parent and kind.site and loader.site and kind.site.line == loader.site.line:
        return kind.count / max(1, kinds[kind.parent].count)
    # Beside an epoch's loop over another loader, its own loop was too short to be a kind.
    is_in_epoch = any(other.kind in kinds and kinds[other.kind].parent == kind.name for other in watch.loaders)
    return 1 if is_in_epoch else None


def _loading_ns(loader: Loader, watch: Watch) -> int:
    return sum(sample.time_ns for sample in watch.samples if sample.in_loader and sample.kind == loader.kind)


def _loader_facts(kind: StepKind, watch: Watch, run: Run) -> dict[str, float]:
    """Of the loader that takes most of the step."""
    names = {member.name for member in kind.family()}
    loaders = [loader for loader in watch.loaders if loader.kind in names]
    facts: dict[str, float] = {"host_cores": run.host.cores} if run.host else {}
    if loaders:
        loader = max(loaders, key=lambda loader: (_loading_ns(loader, watch), -loader.workers))
        facts |= {"loader_has_workers": loader.workers > 0, "loader_workers": loader.workers}
        facts["loader_keeps_workers"] = loader.persistent_workers
        if batches := _batches_in_a_pass(loader, watch):
            facts["loader_batches"] = batches
    elif any(sample.kind in names and awaits_own_workers(sample, watch) for sample in watch.samples):
        facts |= {"loader_has_workers": True, "loader_is_users_own": True}
        if watch.worker_processes:
            facts["loader_workers"] = watch.worker_processes
    if watch.worker_cores is not None:
        facts["loader_cores"] = watch.worker_cores
    if watch.process_cores is not None:
        facts["process_cores"] = watch.process_cores
    return facts


def _input_facts(watched: WatchedKind, may_train: bool) -> dict[str, float]:
    """A model in training mode may be sampled from now and differentiated later, as in policy gradients."""
    facts: dict[str, float] = {}
    for name, share in (("step_padding", watched.padding), ("step_ignored_labels", watched.ignored_labels)):
        if share and share.fraction is not None:
            facts[name] = share.fraction
    if watched.gradients is not None:
        facts["step_keeps_gradients"] = watched.gradients and not (may_train and watched.training)
    return facts


def setup_facts(kind: StepKind, kinds: Kinds, run: Run, events: Events | None) -> dict[str, float]:
    outer = next((outer for outer in kinds.outer if kind in outer.family()), kind)
    is_inner = outer is not kind
    evaluates = kind.name.startswith("evaluate") and not (kind.watched and kind.watched.training)
    facts: dict[str, float] = {"kind_is_inner": is_inner}
    facts["kind_feeds_training"] = is_inner and outer.trains and not kind.trains and not evaluates
    facts["step_decodes"] = _decodes(kind) and not kind.trains
    facts["step_has_rollout"] = kind.trains and any(map(_rolls_out, kind.children))
    facts["kind_is_untimed"] = kind.watched is not None and not kind.timed_ns
    facts["run_decodes"] = any(map(_decodes, kinds.outer))
    facts["run_accumulates"] = any(own.name.startswith("micro-batch") for own in kinds.every)
    facts["run_trains"] = any(own.trains for own in kinds.outer)
    if events is not None:
        facts["step_shapes_vary"] = any(shapes_vary(events, member) for member in kind.family())
    if run.watch:
        facts["run_is_whole"] = run.watch.is_whole
        facts |= _loader_facts(kind, run.watch, run)
    if kind.watched:
        facts |= _input_facts(kind.watched, may_train=outer.trains)
    return facts
