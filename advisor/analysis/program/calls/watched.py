"""Corrects a traced step by what our collector saw in the undisturbed ones."""

from collections import defaultdict

from advisor.analysis.program.calls.call import Call
from advisor.analysis.program.calls.call_facts import call_facts
from advisor.analysis.program.calls.roles import roles_named
from advisor.analysis.program.calls.sequence import Entry
from advisor.analysis.program.calls.table import CallTable, Stretch
from advisor.analysis.program.steps.step import StepKind
from advisor.model.step_report import HostActivity
from advisor.model.stored import CallSite
from advisor.model.watch import BACKWARD, COMPILATION, GARBAGE_COLLECTION, LOADER, HostSample

# Of a step. Lines with less are the small change of any Python loop.
_LEAST_SHARE = 0.04
_FILE_ROLES = {"saving", "reading"}
_NEVER_LAUNCHING = {"on_host", "saving", "environment", "tokenizing"}


def _line(site: CallSite | None) -> tuple[str, int] | None:
    return (site.file, site.line) if site else None


def _is_loading(sample: HostSample) -> bool:
    return sample.in_loader or sample.function == LOADER


def _activity(activity: HostActivity, own: list[HostSample], scale: float, kind: StepKind) -> Call:
    """`scale` turns the samples' time into that of one step."""
    heaviest = max(own, key=lambda sample: sample.time_ns)
    call = Call(site=heaviest.site, count=1, activity=activity, a_step=1)
    call.facts = call_facts(call, has_shapes=False)
    call.facts |= dict.fromkeys(("call_exposed_ns", "call_waits", "call_blocks"), 0)
    call.facts |= {"call_host_ns": scale * sum(sample.time_ns for sample in own), "call_repeats": kind.count}
    if activity == "working":
        roles = roles_named(heaviest.function or "")
        call.function = heaviest.function
        call.facts["call_collects_garbage"] = heaviest.function == GARBAGE_COLLECTION
        call.facts["call_uses_files"] = heaviest.state == "file" or bool(roles & _FILE_ROLES)
        if roles & _FILE_ROLES:
            call.facts["call_reads_files"] = "reading" in roles
        call.facts["call_runs_environment"] = "environment" in roles
        call.facts["call_tokenizes"] = "tokenizing" in roles
        call.facts["call_runs_host_library"] = "on_host" in roles
        call.facts["call_walks_model"] = "wraps_jit" in roles
        call.facts["call_stages_upload"] = "uploading" in roles
    return call


def _own_shares(table: CallTable) -> dict[tuple[str, int] | None, float]:
    """For each line that asks something of the GPU: the share of its traced time that lay in long gaps, if most did."""
    all_ns: dict[tuple[str, int] | None, float] = defaultdict(float)
    gaps_ns: dict[tuple[str, int] | None, float] = defaultdict(float)
    for call in table.calls:
        time_ns = call.a_step * call.facts["call_host_ns"]
        if call.members or call.activity == "working":
            all_ns[_line(call.site)] += time_ns
            gaps_ns[_line(call.site)] += time_ns * (call.activity == "working")
    return {line: gaps_ns[line] / ns if 2 * gaps_ns[line] > ns else 0 for line, ns in all_ns.items()}


def _own_work(table: CallTable, samples: list[HostSample]) -> list[list[HostSample]]:
    """For each line, the samples that are no launching. A trace charges a gap to the call after it, and they do not."""
    shares = _own_shares(table)
    by_line: dict[object, list[HostSample]] = defaultdict(list)
    for sample in samples:
        if sample.state == "gpu" or _is_loading(sample) or sample.function in (BACKWARD, COMPILATION):
            continue
        roles = roles_named(sample.function or "")
        if sample.function == GARBAGE_COLLECTION:
            by_line[GARBAGE_COLLECTION].append(sample)
        elif roles & _NEVER_LAUNCHING:
            by_line[_line(sample.site)].append(sample)
        elif "bookkeeping" not in roles and (share := shares.get(_line(sample.site), 1)):
            by_line[_line(sample.site)].append(sample.model_copy(update={"time_ns": round(share * sample.time_ns)}))
    least_ns = _LEAST_SHARE * sum(sample.time_ns for sample in samples)
    return [own for own in by_line.values() if sum(sample.time_ns for sample in own) > least_ns]


def _places(entries: list[Entry], activity: HostActivity) -> dict[int, float]:
    """Where the traced steps had that activity, or else where they had waited for the GPU. Each has its share."""
    weights = {}
    for place, entry in enumerate(entries):
        if entry.call.activity == activity:
            weights[place] = entry.host_ns + 1 if activity == "working" else 1
    if not weights and activity == "working":
        weights = {place: 1 for place, entry in enumerate(entries) if entry.blocks}
    total = sum(weights.values())
    return {place: weight / total for place, weight in weights.items()} or {0: 1}


def _replaced(table: CallTable, activity: HostActivity, calls: list[Call]) -> CallTable:
    stretches = []
    for entries, weight in table.stretches:
        places = _places(entries, activity)
        corrected = []
        for place, entry in enumerate(entries):
            if entry.call.activity != activity:
                corrected.append(entry)
            if place in places:
                share = places[place] / weight / len(table.stretches)
                corrected += [Entry(call, share * call.facts["call_host_ns"]) for call in calls]
        stretches.append(Stretch(corrected, weight))
    others = [call for call in table.calls if call.activity != activity]
    return CallTable([*others, *calls], stretches, table.repeats)


def _limit_compiling(table: CallTable, kind: StepKind, launch_ns: float) -> None:
    """The few traced steps may have met more new shapes than the timed ones, which also had their launches to make."""
    compiling = [call for call in table.calls if call.activity == "compiling"]
    traced_ns = sum(call.a_step * call.facts["call_host_ns"] for call in compiling)
    launches = sum(call.a_step * call.facts["call_launches"] for call in table.calls)
    most_ns = max(0, kind.mean_ns - min(launches * launch_ns, *kind.times_ns))
    if traced_ns <= most_ns:
        return
    for call in compiling:
        call.facts["call_host_ns"] *= most_ns / traced_ns
    table.scale_entries(compiling, host=most_ns / traced_ns)


def with_watched_host(table: CallTable, kind: StepKind, samples: list[HostSample], launch_ns: float) -> CallTable:
    """A few slow, traced steps miss a loader's stalls, since its queue fills, and work that only some steps do."""
    sampled_ns = sum(sample.time_ns for sample in samples)
    if not kind.timed_ns or not sampled_ns or not table.stretches:
        return table
    scale = kind.timed_ns / sampled_ns
    # An epoch has a loader for training, and another for evaluation.
    loading: dict[str | None, list[HostSample]] = defaultdict(list)
    for sample in filter(_is_loading, samples):
        loading[sample.kind].append(sample)
    if loading:
        table = _replaced(table, "loading", [_activity("loading", own, scale, kind) for own in loading.values()])
    _limit_compiling(table, kind, launch_ns)
    working = [_activity("working", own, scale, kind) for own in _own_work(table, samples)]
    return _replaced(table, "working", working)
