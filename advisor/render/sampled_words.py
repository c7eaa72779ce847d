"""The words for sampled utilisation that every format shows."""

from typing import NamedTuple

from advisor.knowledge.sampling_schema import sampling
from advisor.model.kernel_report import KernelReport
from advisor.model.program_report import ProgramReport
from advisor.model.sampled_report import Doubt, Figure, GpuUtilisation, Group, GroupKind, Sampled
from advisor.wording import measured, percent, plural, share, time

_GROUPS: dict[GroupKind, str] = {"short": "too short to sample alone", "overlapping": "that overlap others"}
_DOUBTS: dict[Doubt, str] = {"other-process": "another process's work", "same-job": "the job's other work on this GPU"}
_COLOURS = {"presence": "c9", "compute": "compute", "memory": "memory", "link": "c2"}
# Under these, a channel is not worth a line.
_LEAST = {"%": 1, "bytes/s": 5e8}
_MOST_UNITS = 3
_NEARLY_ALL = 0.99


class Line(NamedTuple):
    """One channel over time. `heights` are shares of the peak, or of the highest rate."""

    label: str
    mean: str
    heights: list[float | None]


def label(channel: str) -> str:
    return sampling().channels[channel].label


def colour(channel: str) -> str:
    """Its class in the page's style sheets."""
    return _COLOURS[sampling().channels[channel].side]


def is_rate(channel: str) -> bool:
    return sampling().channels[channel].unit != "%"


def is_used(channel: str, highest: float) -> bool:
    return channel == "sm_active" or highest >= _LEAST[sampling().channels[channel].unit]


def level(channel: str, value: float) -> str:
    return measured(value, "bytes/s") if is_rate(channel) else percent(value)


def span(figure: Figure) -> str:
    return f"{figure.low:.0f}-{figure.high:.0f}"


def figure(sampled: Sampled, channel: str) -> str:
    own = sampled.percent[channel]
    return f"{label(channel)} {percent(own.value)} ({span(own)})"


def figures(sampled: Sampled, every: bool = False) -> list[str]:
    """The busiest units first, then what is present."""
    channels = sorted(sampled.percent, key=lambda name: -sampled.percent[name].value)
    units = [name for name in channels if sampling().channels[name].limits]
    others = [name for name in sampled.percent if name not in units]
    if not every:
        units = [name for name in units[:_MOST_UNITS] if is_used(name, sampled.percent[name].value)]
        others = others[:1]
    return [figure(sampled, name) for name in (*units, *others)]


def busiest(sampled: Sampled | None) -> str:
    """For a table's cell."""
    if sampled is None or sampled.busiest is None:
        return ""
    own = sampled.percent[sampled.busiest]
    words = f"{label(sampled.busiest)} {percent(own.value)}"
    if sampled.doubt:
        return f"{words}, in doubt"
    return f"{words} ±{max(own.high - own.value, own.value - own.low):.0f}"


def basis(sampled: Sampled) -> str:
    words = f"samples of {time(sampled.interval_ns)}"
    return f"{words}, which may include {_DOUBTS[sampled.doubt]}" if sampled.doubt else words


def of_kernel(kernel: KernelReport, every: bool = False) -> list[str]:
    """Phrases that follow the word 'sampled'."""
    if kernel.sampled:
        return [*figures(kernel.sampled, every), f"from {basis(kernel.sampled)}"]
    return [f"only with the other kernels {_GROUPS[kernel.sampled_with]}"] if kernel.sampled_with else []


def group(of: Group) -> str:
    kernels = f"{plural(of.kernels, 'kernel')} {_GROUPS[of.kind]}"
    highest = of.sampled.percent.get(of.sampled.busiest or "")
    if highest and (highest.low, highest.high) == (0, 100):
        return f"The samples cannot tell what limits the {kernels}."
    words = f"{kernels}, as a group: {', '.join(figures(of.sampled))}."
    return f"{words} {of.reading.says}" if of.reading else words


def title(program: ProgramReport, gpu: GpuUtilisation) -> str:
    return f"Utilisation of GPU {gpu.gpu}" if len(program.devices) > 1 else "Utilisation"


def _whole(program: ProgramReport) -> str:
    return "the steady steps" if program.step else "the GPU's time in use"


def pace(program: ProgramReport, gpu: GpuUtilisation) -> str:
    words = f"sampled every {' or '.join(dict.fromkeys(map(time, gpu.intervals_ns)))}"
    return f"{words}, for {share(gpu.covered)} of {_whole(program)}" if gpu.covered < _NEARLY_ALL else words


def stretch(program: ProgramReport, gpu: GpuUtilisation) -> str:
    shown = gpu.over_time
    what = _whole(program) if shown.step is None else f"{'traced ' if gpu.unprofiled_mean else ''}step {shown.step}"
    return f"{what}, {time(shown.end_ns - shown.start_ns)}"


def mean_title(program: ProgramReport, gpu: GpuUtilisation) -> str:
    if gpu.unprofiled_mean:
        return "mean, unprofiled"
    return "mean of the steps" if program.step else "mean"


def _means(gpu: GpuUtilisation) -> dict[str, float]:
    return gpu.unprofiled_mean or gpu.mean


def _highest(gpu: GpuUtilisation, channel: str) -> float:
    return max([_means(gpu)[channel], *filter(None, gpu.over_time.levels[channel])])


def lines(gpu: GpuUtilisation) -> list[Line]:
    shown = []
    for channel, mean in _means(gpu).items():
        if is_used(channel, highest := _highest(gpu, channel)):
            top = highest if is_rate(channel) else 100
            heights = [None if part is None else min(1, part / top) for part in gpu.over_time.levels[channel]]
            shown.append(Line(label(channel), level(channel, mean), heights))
    return shown


def left_out(gpu: GpuUtilisation) -> str:
    """The channels that have no line."""
    unused = [label(channel) for channel in gpu.mean if not is_used(channel, _highest(gpu, channel))]
    absent = [label(channel) for channel in sampling().channels if channel not in gpu.mean]
    sentences = [f"Hardly used: {', '.join(unused)}."] if unused else []
    if absent:
        sentences.append(f"Not sampled: {', '.join(absent)}.")
    return " ".join(sentences)


def doubt(gpu: GpuUtilisation) -> str:
    if gpu.stray_pct is not None:
        return (
            f"Another process used this GPU: its SMs were {percent(gpu.stray_pct)} active while this program gave them "
            "nothing. That lengthens times, and the samples include its work. Record again on an idle GPU."
        )
    return f"The samples include {_DOUBTS[gpu.doubt]}, so no verdict rests on them." if gpu.doubt else ""


def summary(program: ProgramReport, gpu: GpuUtilisation) -> str:
    """All but the levels over time, in one paragraph."""
    means = ", ".join(f"{label(channel)} {level(channel, mean)}" for channel, mean in _means(gpu).items())
    sentences = [f"{mean_title(program, gpu).capitalize()}, {pace(program, gpu)}: {means}.", *map(group, gpu.groups)]
    return " ".join([doubt(gpu), *sentences]).strip()
