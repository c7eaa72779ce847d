"""Attaches CUPTI to the program, and takes it off again."""

from contextlib import ExitStack, suppress

from advisor.collect import journal as entry
from advisor.collect.agent.listener import Listener
from advisor.collect.agent.tools import Tools
from advisor.collect.agent.unloading import unload
from advisor.collect.cuda.cupti import CuptiError
from advisor.collect.hooks import jax

# Under 13.0, graphs that XLA builds can fail in any context that was made while copies were traced.
_FIRST_SAFE_WITH_JAX = 130400
_NO_COPIES = (
    "Copies are not on the timeline, and their time counts as idle, because tracing them with this CUPTI can crash "
    "JAX. With nvidia-cuda-cupti 13.4 they are traced."
)


class Attachment:
    """Neither method may be called with the gate held, or from one of CUPTI's callbacks."""

    def __init__(self, tools: Tools, listener: Listener) -> None:
        self._tools = tools
        self._listener = listener
        self._cleanup = ExitStack()
        self._off_since: int | None = None
        self.is_on = False

    def attach(self, midway: bool) -> None:
        """`midway`: the program may have used the GPU already. Raises CuptiError if another profiler is attached."""
        tools = self._tools
        with ExitStack() as cleanup:
            self._listener.subscribe(cleanup, midway)
            cleanup.callback(tools.counters.forget)
            if tools.cupti.version() < _FIRST_SAFE_WITH_JAX:
                jax.before_its_context(cleanup, self._leave_out_copies)
            tools.tracer.start()
            cleanup.callback(tools.tracer.stop)
            self._cleanup = cleanup.pop_all()
        tools.cupti.set_clock()
        self.account_for_gap()
        tools.journal.write(entry.Attached())
        self._listener.open()
        self.is_on = True

    def detach(self, waits: bool, unloads: bool) -> None:
        """`waits` for the GPU, which could hang a peer. CUPTI slows every launch by about 2.5 us until it `unloads`."""
        if not self.is_on:
            return
        tools, self.is_on = self._tools, False
        with tools.holder.gate:
            self._listener.close()
        tools.holder.helper.do(lambda: self._take_off(waits, unloads))

    def account_for_gap(self) -> None:
        """The time without tracing is no part of the timeline."""
        if self._off_since is not None:
            self._tools.journal.write(entry.Pause(self._off_since, self._tools.cupti.now()))
            self._off_since = None

    def _leave_out_copies(self, _plugin: object) -> None:
        self._tools.tracer.leave_out_copies()
        self._tools.notes.say(_NO_COPIES)

    def _take_off(self, waits: bool, unloads: bool) -> None:
        tools = self._tools
        has_finished = waits and tools.holder.other_threads_left() and all(tools.holder.drain().values())
        self._off_since = tools.cupti.now()
        self._listener.write_calls()
        with suppress(CuptiError):  # after a fault on the GPU, CUPTI takes itself off
            self._cleanup.close()
        if unloads and has_finished and tools.holder.devices and self._can_unload():
            with suppress(CuptiError):
                unload(tools.cupti, tools.driver, next(iter(tools.holder.devices)))
        tools.holder.forget_contexts()

    def _can_unload(self) -> bool:
        """A graph that CUPTI has traced would fail at its next launch, and a thread that is in the driver would crash.

        We can hold Python's threads, but one that launches may be waiting in the driver. JAX has threads of its own.
        """
        has_other_launchers = bool(self._listener.launching_roles - {"main", "autograd"}) or jax.uses_the_gpu()
        return not (self._listener.has_seen_graphs or has_other_launchers)
