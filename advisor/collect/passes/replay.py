"""Takes a kernel's counters on extra launches, then puts memory back, so that the program's own launch is untouched."""

import re
import time
from collections import Counter
from collections.abc import Sequence

from advisor.collect.agent.tools import Tools
from advisor.collect.cuda.cupti import CuptiError
from advisor.collect.cuda.driver import Launch
from advisor.collect.journal import Variant
from advisor.collect.passes import host_memory
from advisor.collect.passes.budget import Budget
from advisor.collect.passes.checkpoints import copying_seconds, saved_memory
from advisor.collect.passes.choice import AWAITS_STEPS, Choice
from advisor.collect.passes.instructions import counting_instructions
from advisor.collect.passes.stalls import sample_stalls
from advisor.patterns import matches
from advisor.wording import demangled, size

# A kernel launched in ever new shapes must not use up the budget of all the others.
MOST_SHAPES = 12
# A patched kernel, which counts every instruction, runs about this many times longer.
PATCHED_LAUNCHES = 30
_LEAST_SAMPLED_S = 20e-6
_HAS_COMPANY = "other processes of the program were using a GPU"
_WRITES_HOST_MEMORY = "device__attribute_pageable_memory_access_uses_host_page_tables"


def _seconds(launch: Launch) -> float | None:
    """None if it failed."""
    began = time.perf_counter()
    return time.perf_counter() - began if launch.repeat() else None


class Replayer:
    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._options = tools.options
        self._choice = Choice(tools) if tools.options.strategy == "steps" else None
        self._shapes: Counter[str] = Counter()
        self._sampling_works = True
        self._patched: set[int] = set()

    def refusal(self, variant: Variant, context: int, has_run: bool) -> str | None:
        """Why this kernel will not be replayed, if it will not."""
        tools, chosen, symbol = self._tools, self._options.kernels, variant.symbol
        if tools.counters.why_off:
            return tools.counters.why_off
        if chosen and not matches(symbol, chosen):
            return "--kernel did not choose it"
        library = re.search(self._options.never_replay, demangled(symbol))
        if library and not matches(symbol, [pattern for pattern in chosen if library[0] in pattern]):
            return f"it may wait for another GPU, so a replay could hang; --kernel {library[0]} replays it anyway"
        if not chosen and (unchosen := self._refusal_unless_chosen(context)):
            return unchosen
        if tools.holder.has_pinning_thread():
            return "another thread fills pinned memory, and restoring that could undo its work"
        if tools.budget.left_s <= 0:
            tools.notes.say(
                f"The budget of {self._options.budget_s:g} s for counters ran out. Raise --budget, or use --kernel."
            )
            return "the time budget had run out"
        if self._shapes[symbol] >= MOST_SHAPES:
            return f"{MOST_SHAPES} other shapes of it were already measured"
        if self._choice and not self._choice.wants(variant, context, has_run):
            return AWAITS_STEPS
        return self._too_much_memory()

    def _refusal_unless_chosen(self, context: int) -> str | None:
        tools = self._tools
        # Restoring memory can erase what a peer has written there meanwhile.
        if self._options.has_other_ranks:
            self._say_none("with several ranks a replay could hang the job", "Record one process alone, or name")
            return "the job has several ranks"
        if tools.mailbox.has_company():
            self._say_none("processes that run side by side may share memory, which a replay would harm", "Name")
            return _HAS_COMPANY
        if tools.holder.devices[context].attributes.get(_WRITES_HOST_MEMORY):
            self._say_none("this GPU can write the host's memory, which a replay does not restore", "Name")
            return "it may write the host's memory"
        return None

    def _say_none(self, cause: str, mend: str) -> None:
        if self._options.strategy == "replay":
            text = f"No counters, because {cause}. {mend} kernels with --kernel to replay them anyway."
            self._tools.notes.say(text, "no-counters")

    def _too_much_memory(self) -> str | None:
        tools = self._tools
        memories = tools.holder.memories()
        if copying_seconds(memories) <= tools.budget.left_s:
            return None
        held = size(sum(memory.own_bytes for memory in memories))
        tools.notes.say(
            f"A replay saves and restores the program's {held}, which no longer fits the budget. Raise --budget, or "
            "leave out --strategy replay and --kernel, so that the program's own steps are counted.",
            cause="memory",
        )
        return "saving the program's memory would not fit the time budget"

    def measure(self, variant: Variant, launch: Launch, context: int, contexts: Sequence[int]) -> None:
        """The kernel runs in `context`. All `contexts` must be idle, and no other thread may give them work."""
        tools, began = self._tools, time.perf_counter()
        budget = self._choice.budget_of(variant.symbol) if self._choice else tools.budget
        self._shapes[variant.symbol] += 1
        tools.budget.show(f"kernel {self._shapes.total()}: {variant.symbol[:24]}")
        try:
            with tools.tracer.suspended():
                self._measure(variant, launch, context, contexts, budget)
        except CuptiError as error:
            if variant.counters:
                tools.notes.say(f"Some kernels have no opcodes or source lines, because {error.cause}.")
            elif not self._options.kernels and tools.mailbox.has_company():  # one has just begun, and took them
                variant.skipped = _HAS_COMPANY
            else:
                tools.counters.refused(error.cause)
                variant.skipped = tools.counters.why_off or error.cause
        finally:
            budget.spend(time.perf_counter() - began)
            tools.budget.show(None)

    def _measure(self, variant: Variant, launch: Launch, context: int, contexts: Sequence[int], budget: Budget) -> None:
        tools = self._tools
        passes = tools.counters.profiler(context, variant.device).plan.passes
        variant.skipped = host_memory.why_unsafe(tools.driver, launch, variant.device)
        if variant.skipped:
            return
        wants_stalls = self._wants_stalls(variant, launch)
        if wants_stalls:  # asking for them while another program holds the counters would crash this one
            tools.counters.profiler(context, variant.device).claim()
        with saved_memory(tools.cupti, contexts, self._on_lost_memory) as restore:
            # CUPTI 13.0 gives stall samples only if this launch is traced, and the very next one is sampled.
            once = self._traced_seconds(launch) if wants_stalls else _seconds(launch)
            if once is None:
                variant.skipped = "its launch failed"
                return
            if once * passes > budget.left_s:
                variant.skipped = f"its {passes} replays would not fit the time budget; raise --budget"
                return
            restore()
            counts_instructions = once * (passes + PATCHED_LAUNCHES) <= budget.left_s
            if counts_instructions and wants_stalls and once >= _LEAST_SAMPLED_S:
                self._sample_stalls(variant, launch, context, once)
                restore()
            variant.counters = tools.counters.profiler(context, variant.device).measure(launch.repeat)
            tools.counters.has_worked = True
            if counts_instructions:
                restore()
                self._patched.add(launch.function)
                with counting_instructions(tools.cupti, context, variant, self._options.per_instruction):
                    launch.repeat()

    def _traced_seconds(self, launch: Launch) -> float | None:
        """The kernel's own time, without that of loading its code."""
        time_ns = self._tools.tracer.time_of(launch.repeat)
        return None if time_ns is None else time_ns / 1e9

    def _on_lost_memory(self, error: CuptiError) -> None:
        self._tools.counters.why_off = "memory could not be restored after an earlier replay"
        self._tools.notes.say(
            f"GPU memory could not be restored after a replay, because {error.cause}. Do not trust this run's results. "
            "If the kernel did not crash, use --no-counters."
        )

    def _wants_stalls(self, variant: Variant, launch: Launch) -> bool:
        if not self._sampling_works or launch.function in self._patched:
            return False
        return not re.search(self._options.never_sample, demangled(variant.symbol))

    def _sample_stalls(self, variant: Variant, launch: Launch, context: int, launch_s: float) -> None:
        """Where CUPTI gives none, no more time is spent on them, and a report infers its lines from the counts."""
        self._tools.counters.release(context)
        try:
            variant.stalls = sample_stalls(self._tools.cupti, context, launch.repeat, launch_s)
        except CuptiError as error:
            self._tools.notes.say(f"No stall samples, because {error.cause}.")
        self._sampling_works = bool(variant.stalls)
