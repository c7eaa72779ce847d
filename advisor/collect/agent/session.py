"""Runs inside the profiled program: starts and ends its recording."""

import os
import platform
import signal
import sys
import threading
from contextlib import ExitStack

from advisor.collect import journal as entry
from advisor.collect.agent import interrupts
from advisor.collect.agent.listener import Listener
from advisor.collect.agent.schedule import Schedule
from advisor.collect.agent.tools import Tools
from advisor.collect.cuda.cupti import load_cupti
from advisor.collect.cuda.driver import load_driver
from advisor.collect.hooks.cupy import CupyHook
from advisor.collect.journal import Journal, Options
from advisor.collect.launchers import rank

_TICK_S = 0.5
_FRAMEWORKS = ("cupy", "torch", "triton", "numba", "jax")


class Session:
    """It `watches` the loops of a whole Python program, but not of a native one or of a block."""

    def __init__(self, options: Options, journal: Journal, watches: bool) -> None:
        self._tools = Tools(options, journal, load_driver(), load_cupti(options.cupti))
        self._holder = self._tools.holder
        self._schedule = Schedule(self._tools, watches, self._on_enough)
        self._cupy = CupyHook(self._schedule.listener.compiling, self._holder.paused, journal.write)
        self._process = os.getpid()
        self._stopping = threading.Event()
        self._cleanup = ExitStack()

    def start(self, midway: bool = False) -> None:
        """`midway`: the program may have used the GPU already."""
        tools, cupti = self._tools, self._tools.cupti
        os.environ.setdefault("NVTX_INJECTION64_PATH", str(cupti.path))
        cuda = ".".join(map(str, tools.driver.cuda_version()))
        versions = {"python": platform.python_version(), "cuda_driver": cuda, "cupti": str(cupti.version())}
        with ExitStack() as cleanup:
            self._holder.start()
            cleanup.callback(self._holder.helper.stop)
            self._schedule.start(midway)
            self._cupy.install()
            tools.memory.start()
            for deferred in (signal.SIGINT, signal.SIGTERM) if tools.options.steps else (signal.SIGINT,):
                cleanup.enter_context(interrupts.deferred_inside(deferred, Listener.dispatch.__code__))
            self._cleanup = cleanup.pop_all()
        self._ticker = threading.Thread(target=self._tick, name="advisor", daemon=True)
        self._ticker.start()
        tools.journal.write(entry.Began(cupti.now(), versions, rank()))

    def on_script_end(self) -> None:
        """Exit handlers may destroy the streams that the watch asks, and JAX's allocator."""
        self._tools.streams.stop_asking()
        self._tools.memory.read()

    def end_recording(self, is_whole: bool = True) -> None:
        """The program may go on, unrecorded."""
        if os.getpid() != self._process:
            return
        with self._schedule.changing:
            if not self._stopping.is_set():
                self._stopping.set()
                self._cupy.remove()
                self._schedule.close(is_whole)
                self._tools.memory.finish()
                self._write_end()

    def _write_end(self) -> None:
        """The place for whatever is read once from the program's frameworks."""
        loaded = ((name, getattr(sys.modules.get(name), "__version__", None)) for name in _FRAMEWORKS)
        versions = {name: str(version) for name, version in loaded if version}
        self._tools.journal.write(entry.Ended(self._tools.cupti.now(), versions))

    def stop(self) -> None:
        if os.getpid() == self._process:
            self.end_recording()
            self._tools.memory.stop()
            self._ticker.join()
            self._cleanup.close()
            self._tools.mailbox.announce_end()

    def _tick(self) -> None:
        self._holder.claim_thread()
        while not self._stopping.wait(_TICK_S):
            self._schedule.tick()

    def _on_enough(self) -> None:
        if steps := self._tools.options.steps:
            self._tools.notes.say(f"The program was ended once it had made enough steps ({steps} or more).")
        self.end_recording(is_whole=False)
        self._tools.mailbox.announce_enough()
