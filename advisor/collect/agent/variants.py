"""Each kernel in each shape, and the decision whether to replay it."""

from collections.abc import Callable

from advisor.collect.agent.tools import Tools
from advisor.collect.cuda.driver import Launch
from advisor.collect.hooks.triton import autotuned_configuration
from advisor.collect.journal import Site, Variant
from advisor.collect.passes.choice import AWAITS_STEPS
from advisor.collect.passes.replay import Replayer
from advisor.patterns import matches


class Variants:
    def __init__(self, tools: Tools, before_replay: Callable[[], None]) -> None:
        self._tools = tools
        self._before_replay = before_replay
        self._replayer = Replayer(tools)
        self._variants: dict[object, Variant] = {}
        self._settled: set[int] = set()

    def is_settled(self, number: int | None) -> bool:
        return number in self._settled

    def of(self, launch: Launch, symbol: bytes, context: int, site: Site | None) -> Variant:
        key = (symbol, launch.function, launch.shape, context)
        if key not in self._variants:
            device = self._tools.holder.devices[context].ordinal
            local_bytes = self._tools.driver.local_bytes(launch.function, device)
            name = symbol.decode(errors="replace")
            variant = Variant(len(self._variants), name, device, launch.shape[:6], site, local_bytes)
            variant.configuration = autotuned_configuration()
            self._variants[key] = variant
        return self._variants[key]

    def consider(
        self, variant: Variant, launch: Launch, context: int, ranges: tuple[str, ...], is_captured: bool
    ) -> None:
        if variant.number in self._settled:
            return
        before, regions = variant.skipped, self._tools.options.regions
        if is_captured:
            variant.skipped = "it ran only inside a CUDA graph; launch it once outside the capture"
        elif regions and not matches("/".join(ranges), regions):
            variant.skipped = "it never ran inside the chosen region"
        else:
            self._decide(variant, launch, context)
        if variant.skipped is None or variant.skipped != before:
            self._tools.journal.write(variant)

    def _decide(self, variant: Variant, launch: Launch, context: int) -> None:
        """A kernel that is left to the steps gets a second look, once it is known how long it takes."""
        has_run = variant.skipped == AWAITS_STEPS
        self._settled.add(variant.number)
        if variant.counters:  # from a step
            return
        variant.skipped = self._replayer.refusal(variant, context, has_run) or self._replay(variant, launch, context)
        if variant.skipped == AWAITS_STEPS and not has_run:
            self._settled.remove(variant.number)

    def _replay(self, variant: Variant, launch: Launch, context: int) -> str | None:
        holder = self._tools.holder
        if not holder.other_threads_left():
            return "another thread was using the GPU"
        self._before_replay()
        holder.helper.do(lambda: self._replay_here(variant, launch, context))
        return variant.skipped

    def _replay_here(self, variant: Variant, launch: Launch, context: int) -> None:
        tools = self._tools
        finished = tools.holder.drain()  # waiting for queued work is still the program's time
        if not finished[context]:
            variant.skipped = "an earlier kernel had failed"
            return
        with tools.holder.paused(), tools.driver.inside(context):
            tools.tracer.flush()
            variant.skipped = None
            self._replayer.measure(variant, launch, context, list(finished))
