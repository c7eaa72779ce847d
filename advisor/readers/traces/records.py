"""The GPU's work as a trace records it, before it is checked and becomes a timeline."""

from collections.abc import Hashable

import msgspec

from advisor.model.stored import Dimensions
from advisor.model.timeline import Collective, Direction, OperationKind
from advisor.readers.traces.host import Frame

REGISTERS = "launch__registers_per_thread"
STATIC_SHARED = "launch__shared_mem_per_block_static"
DYNAMIC_SHARED = "launch__shared_mem_per_block_dynamic"


class Work(msgspec.Struct, frozen=True, cache_hash=True):
    """What events have in common when they repeat. `device` is the number by which the tool knew it."""

    kind: OperationKind
    name: str = ""
    grid: Dimensions | None = None
    block: Dimensions | None = None
    resources: tuple[tuple[str, float], ...] = ()
    process: Hashable = 0
    device: int = 0
    stream: int | None = None
    size: int | None = None
    direction: Direction | None = None
    pageable: bool | None = None
    managed: bool = False
    takes_memory: bool = False
    collective: Collective | None = None


class Record(msgspec.Struct, gc=False, eq=False):
    """`call` asked for the work. `operator` counts where the call's own place does not show one."""

    work: Work
    start: int
    end: int
    call: Frame | None = None
    operator: Frame | None = None
