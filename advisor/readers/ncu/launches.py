"""What Nsight Compute's forms have in common: launches, each with labelled values."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from advisor.model.run import Device, Kernel, Origin, Run
from advisor.model.stored import Dimensions
from advisor.readers.text import numbers, units
from advisor.readers.text.source import Source
from advisor.readers.text.spelling import spelled

# Of a launch with no more metrics than this, all are kept, so that the report can show those that no rule uses.
FEW_METRICS = 150
NO_WORDS = re.compile("(?!)")
DEVICE = "device__attribute_"
DEVICE_NAME = DEVICE + "display_name"
# Each kind of opcode count, from its most detailed metric to its least.
_OPCODES = {
    name: [f"{stem}_per_opcode{detail}" for detail in ("_with_modifier_all", "_with_modifier_selective", "")]
    for name, stem in (("warp_opcodes", "sass__inst_executed"), ("thread_opcodes", "sass__thread_inst_executed_true"))
}
_IS_SCALED = re.compile(
    r"^Duration$|Frequency$|(Shared Memory (Per Block|Configuration Size))$|\[byte/s\]$"
    r"|time_(duration|active)(\.(sum|avg|min|max))?$|per_second$|_bytes(_[a-z_]+)?(\.(sum|avg|min|max))?$"
    r"|^launch__shared_mem_(per_block|config_size)",
    re.IGNORECASE,
)
_LEAST_CLOCK_HZ = 1e7
_OPCODE_COUNT = re.compile(r"([A-Z][\w.]*): ([^;)]+)")
_ALWAYS = {DEVICE_NAME, *(name for names in _OPCODES.values() for name in names)}


def wanted(source: Source, name: str) -> bool:
    return source.keep is None or name in source.keep or name in _ALWAYS


def is_used(name: str) -> bool:
    """Some fact is read from it."""
    return bool(spelled(name, "cupti", "ncu", otherwise=""))


@dataclass
class Launch:
    name: str
    device: str = ""
    capability: str = ""
    grid: Dimensions | None = None
    block: Dimensions | None = None
    invocations: str = ""
    texts: dict[str, str] = field(default_factory=dict)
    factors: dict[str, float | None] = field(default_factory=dict)  # to base units, if the unit is known
    counters: dict[str, float] = field(default_factory=dict)  # what the reader has parsed itself
    units: dict[str, str] = field(default_factory=dict)

    def has(self, label: str, unit: str) -> bool:
        return _key_and_factor(label, unit)[0] in self.texts

    def add(self, label: str, unit: str, text: str) -> None:
        """One label may be both a percentage and a byte rate. Of other repeats, which are charts, the first counts."""
        key, factor = _key_and_factor(label, unit)
        if key not in self.texts:
            self.texts[key], self.factors[key], self.units[key] = text, factor, unit


@lru_cache(maxsize=8192)
def _key_and_factor(label: str, unit: str) -> tuple[str, float | None]:
    is_byte_rate = re.search(r"(byte|b)/s(ec|econd)?$", unit, re.IGNORECASE) is not None
    if "__" in label:
        key = spelled(label, "cupti", "driver", "ncu")
    else:
        key = spelled(f"{label} [byte/s]" if is_byte_rate else label, "ncu")
    return key, factor_for(key, unit)


def factor_for(name: str, unit: str) -> float | None:
    """None for a time, size or rate without a known unit, since Nsight Compute scales each value as it likes."""
    if _IS_SCALED.search(name) and unit.strip() != "%" and not name.startswith(DEVICE):
        return units.factor(unit)
    return units.scale(unit)


def _has_base_units(launch: Launch, mark: str | None) -> bool:
    """A report of 2019, printed by a later release, has no units at all. Only hertz make its clock so large."""
    clock = numbers.parse(launch.texts.get("SM Frequency", ""), mark)
    return launch.factors.get("SM Frequency", 1) is None and clock is not None and clock > _LEAST_CLOCK_HZ


def _opcodes(launch: Launch, metrics: list[str]) -> dict[str, int]:
    return next((counts for metric in metrics if (counts := _opcode_counts(launch.texts.get(metric, "")))), {})


@lru_cache(maxsize=1024)  # every launch of a kernel runs the same instructions, as a rule
def _opcode_counts(text: str) -> dict[str, int]:
    # A spreadsheet leaves this text in its old locale, so the counts are read as bare digits.
    digits = {
        opcode: count if count.isascii() and count.isdigit() else re.sub(r"[.,]0{1,2}$|[^0-9]", "", count.strip())
        for opcode, count in _OPCODE_COUNT.findall(text)
    }
    whole = all(0 < len(count) < 19 for count in digits.values())
    return {opcode: int(count) for opcode, count in digits.items()} if whole else {}


def _counters(source: Source, launch: Launch, mark: str | None) -> dict[str, float]:
    counters, keep, factors = launch.counters, source.keep, launch.factors
    if len(launch.texts) <= FEW_METRICS:
        keep = None
    for name, text in launch.texts.items():
        if text and name not in _ALWAYS and (keep is None or name in keep):
            # With instances printed, a cell reads `total (first; second; ...)`.
            value = numbers.parse(text.partition(" (")[0] if "(" in text else text, mark)
            factor = factors[name]
            if factor is None and (value == 0 or _has_base_units(launch, mark)):
                factor = 1
            if value is not None and factor is not None:
                counters[name] = value * factor
            elif value is not None:
                source.losses.lacks_unit(name)
            elif not numbers.means_not_measured(text) and is_used(name) and ";" not in text:  # it parts instances
                source.losses.lacks_number(name, text)
    return counters


def mark_of_launches(source: Source, launches: list[Launch]) -> str | None:
    """Nsight Compute prints two or six decimals, so a mark before exactly three digits groups thousands."""
    texts = [text for launch in launches for text in launch.texts.values()]
    return numbers.decimal_mark(source, texts, numbers.mark_by_whole_numbers(texts))


def _not_counted(launch: Launch) -> list[str]:
    names = []
    for name, text in launch.texts.items():
        if text.startswith("(!)") or (text and numbers.means_not_measured(text) and is_used(name)):
            names.append(name)
    return names


def build(source: Source, launches: Iterable[Launch], mark: str | None = None) -> Run:
    devices: dict[tuple[str, str, str], Device] = {}
    kernels, blank = [], Kernel.model_construct(name="")
    for launch in launches:
        mark = mark or numbers.decimal_mark(source, launch.texts.values())
        counters = _counters(source, launch, mark)
        not_counted = []
        if len(counters) <= FEW_METRICS:
            for name, unit in launch.units.items():
                if name in counters:
                    source.note_unit(name, unit)
            not_counted = _not_counted(launch)
        key = (launch.device, launch.capability, launch.texts.get(DEVICE_NAME, "").strip())
        attributes = {name: counters.pop(name) for name in launch.texts if name.startswith(DEVICE) and name in counters}
        if key not in devices:
            if capability := re.fullmatch(r"(\d\d?)(?:[.,](\d)0*)?", launch.capability):
                attributes.setdefault(DEVICE + "compute_capability_major", int(capability[1]))
                attributes.setdefault(DEVICE + "compute_capability_minor", int(capability[2] or 0))
            elif launch.capability:
                source.losses.lacks_number("CC", launch.capability)
            devices[key] = Device(name=key[2] or None, attributes=attributes)
        fields = {
            "name": launch.name or "(unnamed)",
            "device": list(devices).index(key),
            "grid": launch.grid,
            "block": launch.block,
            "launches": numbers.whole(launch.invocations, mark) or 1,
            "counters": counters,
            "not_counted": not_counted,
            "warp_opcodes": _opcodes(launch, _OPCODES["warp_opcodes"]),
            "thread_opcodes": _opcodes(launch, _OPCODES["thread_opcodes"]),
        }
        # Checking every counter again would add a quarter to the time, and making new defaults a tenth.
        kernels.append(blank.model_copy(update=fields))
    return Run.of(Origin(tool="ncu", timing="ncu-replay"), list(devices.values()), kernels)
