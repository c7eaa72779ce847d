"""The sentences about a whole program that every format shows."""

from advisor.model.finding import Finding, Location
from advisor.model.program_report import Lack, ProgramReport
from advisor.model.sampled_report import Evidence
from advisor.model.step_report import DeviceTime, Family, HostActivity, Part, Step, StepKindReport, StepSource
from advisor.wording import count, number, plural, share, time, times

PARTS: dict[Part, str] = {
    "compute": "compute",
    "copies": "copies",
    "communication": "exposed communication",
    "idle": "idle",
}
ACTIVITIES: dict[HostActivity, str] = {
    "loading": "loading data",
    "compiling": "compiling",
    "allocating": "allocating memory",
    "waiting": "resuming after a wait",
    "launching": "launching kernels",
    "working": "running other code",
    "ahead": "ahead with work queued",
}
_FAMILIES: dict[Family | None, str] = {
    "product": "matrix multiplications",
    "convolution": "convolutions",
    "recurrent": "recurrent cells",
    "norm": "norms",
    "reduction": "reductions",
    "fused": "compiled fusions",
    "sort": "sorting",
    "sparse": "sparse multiplications",
    "fft": "FFTs",
    "random": "random numbers",
    "layout": "layout conversions",
    "copy": "casts, copies and fills",
    "transfer": "host transfers",
    "other": "other kernels",
}
FOUND_BY: dict[StepSource, str] = {
    "marks": "",
    "ranges": "The steps were found from the names of ranges.",
    "optimizer": "The steps were found from the optimizer's calls.",
    "repetition": "The steps were found from the launches that repeat.",
}
_RECORDING_OPTIONS: dict[Lack, str] = {
    "shapes": "record_shapes=True (least times)",
    "stacks": "with_stack=True (your lines and modules)",
    "captures": "the graphs' capture to trace as well (their least times)",
}
_EVIDENCE: dict[Evidence, str] = {
    "counters": "has counters",
    "sampled": "has samples of its own",
    "group": "is sampled as a group",
    "none": "is only timed",
}
# Kinds that are no pass of the program's loop.
NOT_STEPS = {
    "run": "the run",
    "start-up": "start-up",
    "exit": "the exit",
    "compile": "compiling",
    "save": "saving",
    "waiting for requests": "waiting for requests",
}
_ONE_OF = {
    "micro-batch": "a micro-batch",
    "iteration": "an iteration",
    "epoch": "an epoch",
    "generate": "a generation",
    "evaluate": "an evaluation step",
    **NOT_STEPS,
}
# Operators whose names tell nothing of the call that the user wrote.
_AS_WRITTEN = {"aten::_local_scalar_dense": "Tensor.item()"}
# Under this share of a step, a part is not worth a reader's attention.
_NEGLIGIBLE = 0.005
_MOST_IDLE_LINES = 3
# Doubling the batch gains less than this where it has levelled off.
_LEVEL = 1.4
_NOTABLE_SLOWDOWN = 0.97
_NOTABLE_SET_APART = 0.5
_LEAST_SET_APART_NS = 1e6


def family_label(family: Family | None) -> str:
    return _FAMILIES.get(family, family or "")


def steps_called(kind: str, ending: str = "") -> str:
    """`decode step`, or with the ending of a plural and a second kind of that name, `train steps of kind 2`."""
    stem, _, number = kind.rpartition(" ")
    if number.isdigit() and stem:
        return f"{steps_called(stem, ending)} of kind {number}"
    return f"{kind}{ending}" if "step" in kind.lower() else f"{kind} step{ending}"


def one_of(kind: str) -> str:
    """`a step`, `a decode step`, `start-up`."""
    if kind in _ONE_OF:
        return _ONE_OF[kind]
    name = steps_called(kind)
    return f"an {name}" if name[0].lower() in "aeio" else f"a {name}"


def rate(kind: StepKindReport) -> str:
    """Without the profiler. Empty where the work in a step is unknown, or all there is."""
    time_ns = kind.unprofiled_ns or kind.time_ns
    if kind.is_full_batch or not (kind.units and kind.unit and time_ns):
        return ""
    rounded = float(f"{1e9 * kind.units / time_ns:.3g}")
    return f"{count(rounded)} {kind.unit}s/s"


def place(location: Location) -> str:
    where = f"{location.file}:{location.line}"
    return f"{where}, in {location.function}()" if location.function else where


def call_of(finding: Finding) -> str:
    """The operator behind a finding, for where no line is known."""
    if finding.call is None:
        return ""
    shapes = " ".join(str(shape) for shape in finding.call.shapes[:3])
    module = f" in {module_name(finding.call.module)}" if finding.call.module else ""
    operator = _AS_WRITTEN.get(finding.call.operator, finding.call.operator)
    lead = "its slowest library call is" if finding.call.is_function else "most of all in"
    return f"{lead} {operator} {shapes}".strip() + module


def module_name(path: str) -> str:
    return "/".join(path.split("/")[-2:])


def step_title(step: Step) -> str:
    seen = plural(step.count, "step")
    if step.count == 1:
        basis = "the only step"
    elif step.steady == step.count:
        basis = f"the mean of {seen}"
    elif len(step.times_ns) > step.steady:
        basis = f"{seen}, {step.steady:,} of them traced"
    else:
        basis = f"the mean of {step.steady:,} of {seen}" if step.steady > 1 else f"one of {seen}"
    return f"{plural(round(step.launches), 'launch', 'launches')}; {basis}"


def _idle_by_line(program: ProgramReport, idle_ns: float) -> dict[str, float]:
    """The samples are of undisturbed steps, so they show stalls that the few traced ones lack."""
    parts = {}
    for line in program.host_lines[:_MOST_IDLE_LINES]:
        if line.idle_ns:
            parts[f"idle in {line.file.rpartition('/')[2]}:{line.line}"] = line.idle_ns
    if parts:
        parts["idle in other lines"] = sum(line.idle_ns or 0 for line in program.host_lines[_MOST_IDLE_LINES:])
        # A sample finds the GPU busy while a kernel is on its way there, or waits behind another process.
        parts["idle with work queued"] = idle_ns - sum(parts.values())
    return parts


def labelled_parts(program: ProgramReport, device: DeviceTime) -> dict[str, float]:
    """With the idle time split by what the host did."""
    parts = {PARTS[part]: spent for part, spent in device.parts_ns.items() if part != "idle"}
    by_activity = {f"idle, host {ACTIVITIES[activity]}": spent for activity, spent in device.idle_ns.items()}
    parts |= _idle_by_line(program, device.parts_ns["idle"]) or by_activity
    whole = sum(parts.values())
    return {label: spent for label, spent in parts.items() if spent > _NEGLIGIBLE * whole or label == "compute"}


def device_label(program: ProgramReport, device: DeviceTime) -> str:
    """Empty where there is only one."""
    if len(program.devices) == 1:
        return ""
    return f"GPU {program.devices.index(device) if device.ordinal is None else device.ordinal}"


def phases(step: Step) -> dict[str, float]:
    return {phase: spent for phase, spent in step.phases_ns.items() if spent > _NEGLIGIBLE * step.gpu_ns}


def utilisation(step: Step) -> str:
    """Empty where it is unknown."""
    if step.flops_utilisation is None or step.peak_type is None:
        return ""
    return f"{share(step.flops_utilisation)} of the {step.peak_type.upper()} peak"


def _flops(flops: float) -> str:
    for unit in ("", "k", "M", "G", "T"):
        if flops < 1000:
            return f"{number(flops)} {unit}FLOP"
        flops /= 1000
    return f"{number(flops)} PFLOP"


def needed_work(program: ProgramReport) -> str:
    """What the step's operators need, against the card."""
    step, card = program.step, program.specification
    if step is None:
        return ""
    sentences = []
    if step.flops is not None:
        rate = f", so its model FLOPs utilisation is {utilisation(step)}" if utilisation(step) else ""
        sentences.append(f"It needs {_flops(step.flops)}{rate}.")
    if step.floor_ns is not None and card:
        assumed = " (assumed)" if card.assumed else ""
        sentences.append(f"At the peaks of the {card.card}{assumed}, its operators would take {time(step.floor_ns)}.")
    if sentences and step.modelled_share < 1 - _NEGLIGIBLE:
        sentences.append(f"{share(1 - step.modelled_share)} of the kernels' time could not be modelled.")
    if sentences and card is None:
        sentences.append("This card's peaks are unknown, so there are no least times.")
    return " ".join(sentences)


def slowdown(step: Step) -> str:
    """Empty unless the recording slowed the step much."""
    if not step.unprofiled_ns or step.unprofiled_ns >= _NOTABLE_SLOWDOWN * step.time_ns:
        return ""
    added = f"The profiler slows the host's launches, which adds {time(step.time_ns - step.unprofiled_ns)} of idle time"
    return f"{added}. Gains are for an unprofiled step of about {time(step.unprofiled_ns)}."


def overrun(step: Step) -> str:
    """Empty unless the GPU's times, which are from the few traced steps, add up to more than the mean of all."""
    busy_ns = sum(step.parts_ns.values())
    if _NOTABLE_SLOWDOWN * busy_ns <= step.time_ns:
        return ""
    return f"These times are from the traced steps, which kept the GPU busy for {time(busy_ns)}, longer than the mean."


def evidence(program: ProgramReport) -> str:
    """Empty where all kernels have counters, or all are only timed, which other words say."""
    shares = {kind: part for kind, part in (program.evidence or {}).items() if part > _NEGLIGIBLE}
    if not shares or list(shares) in (["counters"], ["none"]):
        return ""
    parts = [f"{share(part)} {_EVIDENCE[kind]}" for kind, part in shares.items()]
    listed = f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]
    return f"Of the kernels' time{' in a step' if program.step else ''}, {listed}."


def short_place(location: Location) -> str:
    return f"{location.file.rpartition('/')[2]}:{location.line}"


def set_apart(step: Step) -> str:
    """Empty unless much of the kernels' time lies outside the steady steps."""
    if step.set_apart_ns < max(_NOTABLE_SET_APART * step.gpu_ns * step.steady, _LEAST_SET_APART_NS):
        return ""
    what = "autotuning, set-up and warm-up" if step.autotuned else "set-up, warm-up or other work"
    return f"Kernels outside these steps took another {time(step.set_apart_ns)}, for {what}."


def record_more(program: ProgramReport) -> str:
    """What another recording would add. Empty where nothing is lacking."""
    options = [_RECORDING_OPTIONS[lack] for lack in program.lacks]
    return f"To see more, give the profiler {' and '.join(options)}." if options else ""


def batches(finding: Finding) -> str:
    """What each larger batch would give. Empty where there is no choice."""
    if len(finding.batches) < 2:
        return ""
    first, *larger = finding.batches
    gains = [f"A batch {first.factor}x as large gives {times(first.speedup)}"]
    gains += [f"{batch.factor}x gives {times(batch.speedup)}" for batch in larger]
    levels_off = finding.batches[-1].speedup < _LEVEL * finding.batches[-2].speedup
    return f" {', '.join(gains)}{', where it levels off' if levels_off else ''}."
