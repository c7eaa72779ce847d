"""What each step cost, and for how much work. Only a comparison of two runs needs it."""

from dataclasses import dataclass

from advisor.model.host_report import HostLine
from advisor.model.watch import Host


@dataclass(frozen=True)
class StepCost:
    time_ns: float
    units: float | None = None
    unit: str | None = None
    # The rest is known for a traced step alone.
    samples: float | None = None
    kernels_ns: float = 0
    threads: int = 0


@dataclass(frozen=True)
class Costs:
    """The steps are listed by the name of their kind."""

    traced: dict[str, list[StepCost]]
    timed: dict[str, list[StepCost]]  # those that our collector timed without tracing
    lines: list[HostLine]  # of the main kind
    line_samples: float  # how many samples those rest on
    warm_up_steps: int
    host: Host | None
    is_watched: bool
    is_whole: bool
    from_launch: bool  # its start-up begins with the process
