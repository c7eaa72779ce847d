"""Runs inside the profiled program: starts and ends its recording."""

import os
import platform
import signal
import sys
import threading
from contextlib import ExitStack

from advisor.collect import journal as entry
from advisor.collect.agent import interrupts
from advisor.collect.agent.buffers import PythonBuffers
from advisor.collect.agent.listener import Listener
from advisor.collect.agent.tools import Tools
from advisor.collect.cuda.cupti import load_cupti
from advisor.collect.cuda.driver import load_driver
from advisor.collect.hooks.cupy import CupyHook
from advisor.collect.journal import Journal, Options
from advisor.collect.launchers import rank

_FLUSH_EVERY_S = 0.5
_FRAMEWORKS = ("cupy", "torch", "triton", "numba")


class Session:
    def __init__(self, options: Options, journal: Journal) -> None:
        self._tools = Tools(options, journal, load_driver(), load_cupti(options.cupti))
        self._holder = self._tools.holder
        self._listener = Listener(self._tools, self._end_after_steps)
        self._is_stopped_early = False
        self._process = os.getpid()
        self._stopping = threading.Event()
        self._cleanup = ExitStack()

    def start(self, midway: bool = False) -> None:
        """`midway`: the program may have used the GPU already."""
        tools, cupti = self._tools, self._tools.cupti
        os.environ.setdefault("NVTX_INJECTION64_PATH", str(cupti.path))
        with ExitStack() as cleanup:
            self._listener.subscribe(cleanup, midway)
            self._holder.start()
            cleanup.callback(self._holder.helper.stop)
            cleanup.callback(tools.counters.release)
            tools.tracer.start()
            cleanup.callback(tools.tracer.stop)
            hook = CupyHook(self._listener.compiling, self._holder.paused, tools.journal.write)
            hook.install()
            cleanup.callback(hook.remove)
            callbacks = (Listener.dispatch, PythonBuffers.lend, PythonBuffers.keep)
            for deferred in (signal.SIGINT, signal.SIGTERM) if tools.options.steps else (signal.SIGINT,):
                cleanup.enter_context(interrupts.deferred_inside(deferred, *(one.__code__ for one in callbacks)))
            self._cleanup = cleanup.pop_all()
        self._flusher = threading.Thread(target=self._flush_regularly, name="advisor", daemon=True)
        self._flusher.start()
        cuda = ".".join(map(str, tools.driver.cuda_version()))
        versions = {"python": platform.python_version(), "cuda_driver": cuda, "cupti": str(cupti.version())}
        tools.journal.write(entry.Began(cupti.now(), versions, rank()))

    def end_recording(self) -> None:
        """The program may go on, unrecorded."""
        with self._holder.gate:
            if os.getpid() != self._process or self._stopping.is_set():
                return
            self._stopping.set()
            self._listener.close()
        self._holder.helper.do(self._write_end)

    def _write_end(self) -> None:
        tools = self._tools
        # A rank that is stopped early may have queued a wait for a peer, which would never end.
        if not self._is_stopped_early or tools.is_alone():
            self._holder.drain()
        ended = tools.cupti.now()
        tools.tracer.read_last_records()
        self._listener.write_calls()
        loaded = ((name, getattr(sys.modules.get(name), "__version__", None)) for name in _FRAMEWORKS)
        versions = {name: str(version) for name, version in loaded if version}
        tools.journal.write(entry.Ended(ended, versions, tools.call_cost.call_ns))

    def stop(self) -> None:
        if os.getpid() == self._process:
            self.end_recording()
            self._holder.claim_thread()
            self._flusher.join()
            self._cleanup.close()
            self._tools.mailbox.announce_end()

    def _flush_regularly(self) -> None:
        while not self._stopping.wait(_FLUSH_EVERY_S):
            with self._holder.gate:
                if not self._stopping.is_set():
                    self._listener.write_calls()
                    self._tools.tracer.flush()

    def _end_after_steps(self) -> None:
        self._is_stopped_early = True
        self._tools.notes.say(f"The program was stopped early, by --steps {self._tools.options.steps}.")
        self.end_recording()
        self._tools.mailbox.announce_enough_steps()
