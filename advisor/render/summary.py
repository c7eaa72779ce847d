"""The sentences under a report's headline: where the job's time goes. Each has a line of its own."""

from advisor.model.host_report import HostLine
from advisor.model.program_report import ProgramReport
from advisor.model.report import Report
from advisor.model.step_report import DeviceTime, Part
from advisor.render import job_words, memory_words, overview, program_words, report_words
from advisor.render.document import Span, Text
from advisor.render.headline import only_starts_up
from advisor.render.kernel_names import telling_name
from advisor.render.layout.line_totals import host_location, line_address
from advisor.render.terminal import cut
from advisor.wording import plural, share, time

_NOTABLE = 0.1
_MOST_KINDS = 3
_MOST_PARTS = 2
_LONGEST_NAME = 32
# A line with less of the idle time is one among many.
_MAIN_LINE_SHARE = 0.3
_PLURALS = {
    "compile": "compiling",
    "save": "saving",
    "evaluate": "evaluation",
    "generate": "generation",
    "micro-batch": "micro-batches",
    "iteration": "iterations",
    "epoch": "epochs",
    "waiting for requests": "waiting for requests",
    "run": "work outside the loops",
}
_AS_NOUNS = {"optimizer": "the optimizer", "elementwise": "elementwise kernels"}


def _listed(parts: list[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def _kinds(program: ProgramReport) -> str:
    """Start-up is left out, since its share says only how soon the recording ended.

    A kind that holds large ones is told by those. Empty where the headline's kind is all there is to name.
    """
    working = report_words.working_kinds(program)
    whole = sum(kind.share for kind in working if kind.parent is None)
    large = [kind for kind in working if kind.share >= _NOTABLE * whole > 0]
    parents = {kind.parent for kind in large}
    named = [kind for kind in large if kind.name not in parents][:_MOST_KINDS]
    main = program.step.kind if program.step else "run"
    if all(kind.name == main or (kind.parent == main and kind.share > (1 - _NOTABLE) * whole) for kind in named):
        return ""
    parts = []
    for kind in named:
        steps = program_words.steps_called(kind.name, "s" * (kind.count > 1))
        parts.append(f"{share(kind.share / whole)} to {_PLURALS.get(kind.name, steps)}")
    return f"Of the time after start-up, {_listed(parts).replace(' to ', ' goes to ', 1)}."


def _not_steady(program: ProgramReport) -> str:
    unsteady = [kind for kind in program.step_kinds if not kind.is_steady]
    if program.step and any(kind.name == program.step.kind for kind in unsteady):
        return (
            "The loop ended before it ran steadily, so these times include loading and compiling. Record a longer run."
        )
    large = [kind for kind in unsteady if kind.parent is None and kind.share >= _NOTABLE]
    if not large:
        return ""
    noun, count = large[0].name, large[0].count
    steps = plural(count, program_words.steps_called(noun), program_words.steps_called(noun, "s"))
    return f"Another loop, of {steps}, ran only at the beginning, and counts as start-up."


def _largest_work(report: Report, program: ProgramReport) -> list[str]:
    """By family, or by kernel where the program is made of the user's own."""
    times_ns: dict[str, float] = {}
    families = [total for total in program.families if total.family not in ("communication", "transfer")]
    families.sort(key=overview.time_of, reverse=True)
    if overview.has_families(program) and families and families[0].family != "other":
        for total in families:
            label = program_words.family_label(total.family)
            times_ns[_AS_NOUNS.get(label, label)] = overview.time_of(total)
    else:
        for kernel in report.kernels:
            name = cut(telling_name(kernel.name), _LONGEST_NAME)
            times_ns[name] = times_ns.get(name, 0) + ((kernel.per_step or kernel).total_ns or 0)
    whole_ns = sum(times_ns.values())
    largest = sorted(times_ns, key=lambda name: -times_ns[name])[:_MOST_PARTS]
    named = [name for name in largest if times_ns[name] > _NOTABLE * whole_ns and len(times_ns) > 1]
    # Kernels on several streams add up to more than the time for which the GPU computes.
    if whole_ns > (1 + _NOTABLE) * program.devices[0].parts_ns["compute"]:
        return [f"{name} ({share(times_ns[name] / whole_ns)} of the kernels, which overlap)" for name in named[:1]]
    return [f"{name} ({time(times_ns[name])})" for name in named]


def _profiler_ns(program: ProgramReport) -> float:
    step = program.step
    return max(0, step.time_ns - step.unprofiled_ns) if step and step.unprofiled_ns else 0


def step_shares(program: ProgramReport) -> dict[Part, float]:
    """Of the step that the headline gives, which is the unprofiled one."""
    if not program.devices:
        return {}
    parts_ns = dict(program.devices[0].parts_ns)
    parts_ns["idle"] = max(0, parts_ns["idle"] - _profiler_ns(program))
    whole_ns = sum(parts_ns.values())
    return {part: spent / whole_ns for part, spent in parts_ns.items()} if whole_ns else {}


def _busy(report: Report, program: ProgramReport, shares: dict[Part, float]) -> str:
    step = program.step
    words = f"The GPU computes for {share(shares['compute'])} of {'a step' if step else 'the time'}"
    # Decoding is bound by memory, so a server has a Speed of Light of its own.
    if step and not program.serving and shares["compute"] > 1 - _NOTABLE and program_words.utilisation(step):
        words += f", at {program_words.utilisation(step)}"
    if shares["compute"] >= _NOTABLE and len(program.devices) == 1 and (largest := _largest_work(report, program)):
        words += f", most of all in {_listed(largest)}"
    return f"{words}."


def _idle_line(lines: list[HostLine], idle_ns: float) -> list[str | Span]:
    location = host_location(lines[0])
    where = Span(program_words.place(location), "place", line_address(location))
    lead = "most of all while Python runs"
    if idle_ns < _MAIN_LINE_SHARE * sum(line.idle_ns or 0 for line in lines):
        lead = "spread over many lines of Python, led by"
    elif max(lines[0].parts, key=lambda part: part.idle_ns or 0).state not in ("computing", "gpu"):
        lead = "most of all while Python waits at"
    return [f", {lead} ", where, f" ({time(idle_ns)})"]


def _waits_its_turn(program: ProgramReport, device: DeviceTime) -> bool:
    """For most of the time in which none of its kernels ran, the samples found work queued."""
    sampled_ns = [line.idle_ns for line in program.host_lines if line.idle_ns is not None]
    is_shared = program.memory is not None and memory_words.is_shared(program.memory)
    return is_shared and bool(sampled_ns) and 2 * sum(sampled_ns) < device.parts_ns["idle"]


def _idle_cause(program: ProgramReport, device: DeviceTime) -> list[str | Span]:
    if _waits_its_turn(program, device):
        return [", mostly with work queued: another process seems to share it, so the gains below may not hold"]
    if program.host_lines and program.host_lines[0].idle_ns:
        return _idle_line(program.host_lines, program.host_lines[0].idle_ns)
    # The profiler's cost is in the launches.
    idle_ns = dict(device.idle_ns)
    if "launching" in idle_ns:
        idle_ns["launching"] -= _profiler_ns(program)
    if not idle_ns:
        return []
    return [f", most of all while the CPU is {program_words.ACTIVITIES[max(idle_ns, key=idle_ns.__getitem__)]}"]


def _not_computing(program: ProgramReport, shares: dict[Part, float]) -> Text:
    verbs: dict[Part, str] = {"copies": "copies data", "communication": "waits on communication", "idle": "is idle"}
    clauses = [f"{verb} for {share(shares[part])}" for part, verb in verbs.items() if shares[part] >= _NOTABLE]
    if not clauses:
        return ""
    cause = _idle_cause(program, program.devices[0]) if shares["idle"] >= _NOTABLE else []
    return [f"It {_listed(clauses)}", *cause, "."]


def _not_checked(report: Report, program: ProgramReport) -> str:
    if report.do_first.actions or report.do_first.outlook == "near-limit":
        return ""
    unknown = []
    if program.wall_ns is None:
        unknown.append("idle time (the file is a summary)")
    if "shapes" in program.lacks:
        unknown.append("the operators' least times (no shapes)")
    own_kernels = [kernel for kernel in report.kernels if kernel.library is None]
    if overview.has_own_kernels(report) and overview.unchecked(own_kernels):
        unknown.append("what limits your own kernels (too few counters)")
    return f"Unknown: {', '.join(unknown)}." if unknown else ""


def summary(report: Report) -> list[Text]:
    """If nothing is advised, it ends with what could not be checked."""
    if memory := memory_words.as_subject(report):
        return [*memory_words.summary(memory)]
    program = report.program
    if program is None or only_starts_up(program):
        return []
    sentences: list[Text] = [job_words.summary(program), _not_steady(program), _kinds(program)]
    if shares := step_shares(program):
        sentences += [_busy(report, program, shares), _not_computing(program, shares)]
    return list(filter(None, [*sentences, memory_words.beside_times(program.memory), _not_checked(report, program)]))
