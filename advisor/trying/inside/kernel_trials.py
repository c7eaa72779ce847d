"""Waits for the first launch of each chosen kernel, tries its variants there, and then lets the script go on."""

import os
from dataclasses import dataclass, field

from advisor.collect.hooks.imports import when_imported
from advisor.collect.journal import Journal
from advisor.trying.inside import cupy_launches, gpu, kernel_edits, triton_launches
from advisor.trying.inside.bench import Bench, Launch
from advisor.trying.inside.failures import failure_of
from advisor.trying.inside.kernel_edits import Setup
from advisor.trying.inside.places import users_place
from advisor.trying.messages import (
    Failed,
    Kernels,
    NotApplicableError,
    Target,
    VariantBegan,
    VariantEnded,
    is_named,
)

# After its trials, so many of a kernel's launches are watched for arguments that are not constant after all.
_WATCHED_LAUNCHES = 8
_PARTS = ("source", "grid", "block", "options", "keywords")


@dataclass
class _Constants:
    """For each variant, the integers that it compiled in."""

    target: Target
    launches_left: int
    of_variant: dict[int, dict[int, int]] = field(default_factory=dict)


class KernelTrials:
    def __init__(self, task: Kernels, journal: Journal) -> None:
        self._task = task
        self._journal = journal
        self._waiting = list(task.targets)
        self._watched: list[_Constants] = []
        self._is_busy = False

    def install(self) -> None:
        when_imported("cupy", lambda cupy: cupy_launches.install(cupy, self))
        when_imported("triton", lambda triton: triton_launches.install(triton, self))

    def wants(self, name: str) -> bool:
        targets = [*self._waiting, *(constants.target for constants in self._watched)]
        return (
            not self._is_busy
            and any(is_named(target.symbol, name) for target in targets)
            and not gpu.is_only_recorded()
        )

    def before(self, launch: Launch) -> None:
        setup = launch.setup
        self._check_constants(setup)
        for target in self._waiting:
            if is_named(target.symbol, setup.name) and setup.can_have(target.grid, target.block):
                self._waiting.remove(target)
                self._is_busy = True
                self._try(target, launch)
                self._is_busy = False
                break
        if not self._waiting and not self._watched:
            os._exit(0)

    def script_ended(self) -> None:
        for target in self._waiting:
            for number in target.variants:
                message = "No CuPy or Triton kernel of this name was launched in this shape."
                self._journal.write(VariantEnded(number, Failed("not-reached", message)))

    def _check_constants(self, setup: Setup) -> None:
        for constants in [constants for constants in self._watched if is_named(constants.target.symbol, setup.name)]:
            for number, integers in list(constants.of_variant.items()):
                if not integers.items() <= setup.integers.items():
                    failed = Failed("not-applicable", "Its integer arguments change from launch to launch.")
                    self._journal.write(VariantEnded(number, failed))
                    del constants.of_variant[number]
            constants.launches_left -= 1
            if not constants.launches_left or not constants.of_variant:
                self._watched.remove(constants)

    def _fail(self, numbers: list[int], error: Exception) -> None:
        for number in numbers:
            self._journal.write(VariantEnded(number, failure_of(error)))

    def _try(self, target: Target, launch: Launch) -> None:
        """Ends the process where a variant has damaged it. The next process then takes the remaining ones."""
        self._journal.write(VariantBegan(next(iter(target.variants))))
        try:
            gpu.synchronize()
            bench = Bench(launch, launch.prepare(target.symbol))
            bench.run_plain()
        except Exception as error:
            self._fail(list(target.variants), error)
            if isinstance(error, NotApplicableError):  # which comes before anything is written
                return
            os._exit(1)
        constants = _Constants(target, min(target.launches - 1, _WATCHED_LAUNCHES))
        for number in target.variants:
            self._journal.write(VariantBegan(number))
            try:
                self._try_variant(number, launch, bench, constants)
            except NotApplicableError as error:
                self._fail([number], error)
                continue
            except Exception as error:
                self._fail([number], error)
            try:
                is_intact = bench.is_intact()
            except Exception:  # after a bad access, every CUDA call of the process fails
                is_intact = False
            if not is_intact:
                os._exit(1)
        bench.memory.restore()
        gpu.synchronize()
        if constants.of_variant and constants.launches_left:
            self._watched.append(constants)

    def _try_variant(self, number: int, launch: Launch, bench: Bench, constants: _Constants) -> None:
        plain = launch.setup
        setup, details = kernel_edits.edited(plain, constants.target.variants[number])
        timed = bench.measure(setup, self._task.rounds, self._task.variant_s)
        timed.details, timed.place = details, setup.tuned.place if setup.tuned else users_place()
        changed = {name for name in _PARTS if getattr(setup, name) != getattr(plain, name)}
        if changed == {"source"} and plain.source and setup.source:
            timed.sources = plain.source, setup.source
        if changed == {"keywords"} and setup.tuned is None:
            timed.keywords = dict(setup.keywords.items() - plain.keywords.items())
        timed.is_general = not setup.frozen
        if setup.frozen:
            constants.of_variant[number] = {position: plain.integers[position] for position in setup.frozen}
        self._journal.write(VariantEnded(number, timed))
