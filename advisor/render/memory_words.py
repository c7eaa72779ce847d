"""Sentences about a program's memory."""

from decimal import ROUND_DOWN, Context

from advisor.model.finding import Finding
from advisor.model.memory_report import Growth, LargestBatch, MemoryReport, Moment, OutOfMemory, Role, Tensors
from advisor.model.program_report import ProgramReport
from advisor.model.report import Report
from advisor.render import program_words
from advisor.wording import number, plural, share, size, times

ROLES: dict[Role, str] = {
    "parameters": "parameters",
    "gradients": "gradients",
    "optimizer": "optimizer state",
    "activations": "activations",
    "temporaries": "temporaries",
    "kept": "kept from earlier steps",
    "other": "data or unknown",
}
# Other limits come before memory's, beyond this factor on the batch.
_AMPLE = 100
_PHASES = {"forward": "the forward pass", "backward": "the backward pass", "optimizer": "the optimizer's step"}
_COUNTED_BY = {"driver": "The process's memory, by the driver's count,", "cupy": "CuPy's memory", "jax": "JAX's memory"}


def is_shared(memory: MemoryReport) -> bool:
    return memory.card_bytes is not None and memory.others_bytes > 0.05 * memory.card_bytes


def peak(memory: MemoryReport) -> str:
    words = f"{_COUNTED_BY.get(memory.allocator, 'Memory')} peaks at {size(memory.peak_bytes)}"
    if memory.room_bytes and memory.card_bytes and memory.room_bytes < 0.9 * memory.card_bytes:
        limit = "other processes left" if is_shared(memory) else "it may use"
        return f"{words} of the {size(memory.room_bytes)} that {limit}"
    return f"{words} of the card's {size(memory.card_bytes)}" if memory.card_bytes else words


def moment(own: Moment) -> str:
    """Such as `in the backward pass, at aten::mm (train.py:12)`."""
    clauses = [f"in {_PHASES[own.phase]}"] if own.phase else []
    places = [place for place in (own.module, own.site and program_words.place(own.site)) if place]
    if own.operator and own.operator != "autograd":
        clauses.append(f"at {own.operator}" + (f" ({', '.join(places)})" if places else ""))
    elif places:
        clauses.append(f"at {', '.join(places)}")
    return ", ".join(clauses)


def _rounded_down(value: float) -> float:
    """To two digits, which is all that a prediction of memory is good for."""
    return float(Context(prec=2, rounding=ROUND_DOWN).create_decimal(str(value)))


def batch(largest: LargestBatch, has_run: bool = True) -> str:
    if not largest.factor:
        return "no batch is small enough to fit"
    if largest.factor > _AMPLE:
        return "a far larger batch would fit"
    words = f"{number(_rounded_down(largest.factor))}x this one"
    if largest.units and largest.unit:
        words += f" ({plural(_rounded_down(largest.units), largest.unit)} a step)"
    return f"the largest batch that fits is {'about' if has_run else 'at most'} {words}"


def failure(own: OutOfMemory, room_bytes: int | None) -> str:
    if own.requested_bytes is None:
        return "Out of memory"
    words = f"Out of memory: asked for {size(own.requested_bytes)}"
    if own.held_bytes is None:
        return words
    of_room = f" of {size(room_bytes)}" if room_bytes else ""
    return f"{words} with {size(own.held_bytes)}{of_room} in use"


def cause(own: OutOfMemory) -> str:
    """A leak has a sentence of its own."""
    if own.is_leak or not own.needed_bytes:
        return ""
    if own.is_fragmented:
        return "The cause is fragmentation: enough was free, but not in one piece."
    words = f"The step needs at least {size(own.needed_bytes)}"
    if own.is_partway:
        return f"{words}, and more for the layers that it did not reach, which the peaks below leave out too."
    return f"{words}; fragmentation is not the cause." if own.is_fragmented is False else f"{words}."


def made_of(parts_bytes: dict[Role, int]) -> str:
    """Empty where no role tells more than that."""
    if parts_bytes.keys() <= {"temporaries", "other"}:
        return ""
    total = sum(parts_bytes.values())
    largest = sorted(parts_bytes, key=lambda role: -parts_bytes[role])[:3]
    named = [
        f"{ROLES[role]} ({share(parts_bytes[role] / total)})" for role in largest if parts_bytes[role] > total / 10
    ]
    return f"{', '.join(named[:-1])} and {named[-1]}" if len(named) > 1 else "".join(named)


def origin(tensors: Tensors) -> str:
    parts = (tensors.module, tensors.operator, tensors.site and program_words.place(tensors.site))
    return ", ".join(part for part in parts if part)


def growth(own: Growth) -> str:
    words = f"Memory grows by {size(own.step_bytes)} a step"
    if own.tensors and origin(own.tensors[0]):
        words += f", most of all from {origin(own.tensors[0])}"
    if own.steps_left:
        words += f". Unless that is released, it runs out after about {plural(own.steps_left, 'more step')}"
    return f"{words}."


def _time(finding: Finding) -> str:
    if finding.speedup is None:
        return "its cost in time is unknown"
    estimate = finding.speedup.estimate
    if estimate < 1:
        return f"about {share(1 / estimate - 1)} slower"
    return f"{times(estimate)} faster" if estimate > 1 else "no slower"


def effect(finding: Finding, must_shrink: bool) -> str:
    words = f"a peak of {size(finding.peak_bytes or 0)}"
    if must_shrink:
        words += ", which should fit" if finding.severity == "warning" else ", not enough alone"
    return f"{words}; {_time(finding)} (predicted)"


def as_subject(report: Report) -> MemoryReport | None:
    """A report leads with memory where that ran out, or where the file has nothing else."""
    memory = report.program.memory if report.program else None
    return memory if memory and (memory.out_of_memory or not report.kernels) else None


def headline(memory: MemoryReport) -> str:
    return failure(memory.out_of_memory, memory.room_bytes) if memory.out_of_memory else peak(memory)


def _alarm(memory: MemoryReport) -> str:
    return growth(memory.growth) if memory.growth and memory.growth.is_alarming else ""


def summary(memory: MemoryReport) -> list[str]:
    """What follows the headline."""
    sentences = []
    if memory.peak and (parts := made_of(memory.peak.parts_bytes)):
        sentences.append(f"Most of it is {parts}.")
    if memory.out_of_memory:
        sentences.append(cause(memory.out_of_memory))
    elif memory.largest_batch:
        sentences.append(f"In that room, {batch(memory.largest_batch)}.")
    return list(filter(None, [*sentences, _alarm(memory)]))


def beside_times(memory: MemoryReport | None) -> str:
    """For a report whose subject is speed."""
    if memory is None:
        return ""
    largest = f"; {batch(memory.largest_batch)}" if memory.largest_batch else ""
    return f"{peak(memory)}{largest}. {_alarm(memory)}".strip()


def peak_after(finding: Finding, program: ProgramReport | None) -> str:
    """Empty unless an edit for speed changes the peak notably."""
    memory = program.memory if program else None
    before = memory.peak.bytes if memory and memory.peak and not memory.out_of_memory else 0
    if not (finding.peak_bytes and before) or abs(finding.peak_bytes - before) < before / 10:
        return ""
    # The summary gives the run's peak, which may lie a little above a step's.
    subject = "a step's memory"
    if memory and memory.peak_bytes - before < before / 10:
        subject, before = "memory", memory.peak_bytes
    return f" With the edit, {subject} peaks at about {size(finding.peak_bytes)} instead of {size(before)}."
