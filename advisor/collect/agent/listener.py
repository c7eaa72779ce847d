"""Follows the program's driver calls: where each comes from, and what is to be measured at it."""

import ctypes
import os
import re
import threading
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, Protocol

from advisor.collect import journal as entry
from advisor.collect.agent.cubins import keep_cubin
from advisor.collect.agent.loop_walk import StepLaunch
from advisor.collect.agent.regions import NVTX_CALLS, Regions
from advisor.collect.agent.sites import Line
from advisor.collect.agent.streams import PER_THREAD_STREAM
from advisor.collect.agent.thread_roles import Role, current_role
from advisor.collect.agent.tools import Tools
from advisor.collect.agent.variants import Variants
from advisor.collect.cuda import structs
from advisor.collect.cuda.driver import Launch, launch_signature
from advisor.collect.journal import ALLOCATOR_CALLS, Call, Interner
from advisor.wording import demangled

DRIVER, _RESOURCE, _NVTX = 1, 3, 5
_CONTEXT_DESTROYING, _MODULE_LOADED, _MODULE_PROFILED = 2, 6, 8
_KINDS = {
    "kernel": r"cuLaunch(Kernel(Ex)?|CooperativeKernel)(_ptsz)?$",
    "graph": r"cuGraphLaunch",
    "copy": r"cuMemcpy",
    "memset": r"cuMemset",
    "sync": r"cu(Ctx|Stream|Event)Synchronize",
    "begin_capture": r"cuStreamBeginCapture",
    "end_capture": r"cuStreamEndCapture",
    "instantiate": r"cuGraphInstantiate",
    "allocation": r"cuMem(Alloc|Map|HostAlloc|HostRegister)",
    "free": r"cuMem(Free|Unmap|HostUnregister)",
    "teardown": r"cu(CtxDestroy|DevicePrimaryCtx(Reset|Release))",
}
_PINNING = ("cuMemHostAlloc", "cuMemAllocHost", "cuMemHostRegister")
_TRACED = ("graph", "copy", "memset", "sync")
_MANAGED = (
    "The program uses managed memory. The collector cannot see its page faults, so they count as time of the kernels "
    "and the host. A recording by `nsys profile --cuda-um-gpu-page-faults=true` shows them."
)
Callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int, ctypes.c_uint32, ctypes.c_void_p)


class _Known(NamedTuple):
    number: int
    call: Call
    in_step: StepLaunch | None


class Follower(Protocol):
    """It is told with the gate held, and of no launch during a stream capture."""

    def on_launch(self, launch: StepLaunch, context: int, role: Role) -> None: ...

    def on_call(self, call: Call, correlation: int) -> bool: ...

    def on_allocation(self, change: int) -> None: ...

    def on_new_code(self) -> None: ...

    def before_capture(self) -> None: ...

    def before_replay(self) -> None: ...


class Listener:
    def __init__(self, tools: Tools, follower: Follower) -> None:
        self._tools = tools
        self._holder = tools.holder
        self._follower = follower
        self._sites, self._regions = tools.sites, Regions()
        self._variants = Variants(tools, self._before_replay)
        self._calls: Interner[Call] = Interner()
        self._rows = array("q")
        self._ends: dict[int, tuple[array[int], int]] = {}  # where each thread's call is to note its return
        self._repeats: dict[object, _Known] = {}
        self._streams: set[tuple[int, int]] = set()
        self._cubins: set[tuple[int, int]] = set()
        self._has_memory = False
        self._process = os.getpid()
        self._is_closed = True
        self._callback = Callback(self.dispatch)
        self._apis = {
            number: (name, kind)
            for number, name in tools.cupti.callback_names(DRIVER).items()
            for kind, pattern in _KINDS.items()
            if re.match(pattern, name)
        }
        self.steps: list[entry.TracedStep] = []
        self.waiting_lines: set[Line] = set()
        self.captures = 0
        self.has_seen_graphs = False
        self.launching_roles: set[Role] = set()

    def subscribe(self, cleanup: ExitStack, midway: bool) -> None:
        """`midway`: the program may have loaded its code already. Seeing that code costs a callback in every launch."""
        cupti, subscriber = self._tools.cupti, ctypes.c_void_p()
        self._has_memory = midway
        cupti.invoke("cuptiSubscribe", ctypes.byref(subscriber), self._callback, None)
        cleanup.callback(cupti.library.cuptiUnsubscribe, subscriber)
        resources = (_CONTEXT_DESTROYING, _MODULE_LOADED, *([_MODULE_PROFILED] if midway else []))
        for domain, numbers in ((DRIVER, self._apis), (_RESOURCE, resources), (_NVTX, NVTX_CALLS)):
            for number in numbers:
                cupti.library.cuptiEnableCallback(1, subscriber, domain, number)

    def open(self) -> None:
        """Whatever was known may have changed since it closed."""
        self._repeats.clear()
        self._cubins.clear()
        self._regions = Regions()
        self._is_closed = False

    def close(self) -> None:
        """Later calls are not recorded. Call it with the gate held."""
        self._is_closed = True

    def write_calls(self) -> None:
        rows, self._rows, steps, self.steps = self._rows, array("q"), self.steps, []
        if rows or steps:
            self._tools.journal.write(entry.Calls(self._calls.take_new(), rows, steps))

    def describe(self, described: entry.Described) -> None:
        self.write_calls()
        self._tools.journal.write(described)

    @contextmanager
    def compiling(self) -> Iterator[None]:
        cupti = self._tools.cupti
        call, start = Call("compile", self._sites.current(), self._regions.current()), cupti.now()
        yield
        if not self._is_closed:
            self._tools.journal.write(entry.Compiled(call, start, cupti.now()))

    def dispatch(self, _user: int, domain: int, number: int, data: int) -> None:
        if os.getpid() != self._process:  # a fork has none of our threads
            return
        try:
            if domain == DRIVER:
                if (thread := threading.get_ident()) not in self._holder.own_threads:
                    call = structs.ApiCall.from_address(data)
                    (self._on_exit if call.callbackSite else self._on_enter)(number, call, thread)
            elif domain == _NVTX:
                self._regions.on_call(NVTX_CALLS[number], data)
            elif domain == _RESOURCE:
                self._on_resource(number, structs.Resource.from_address(data))
        except Exception as error:  # the program must go on, whatever happens to us
            self._tools.notes.say(f"Part of the run was not recorded ({type(error).__name__}: {error}).", "cut-short")

    def _on_exit(self, number: int, data: Any, thread: int) -> None:
        if end := self._ends.pop(thread, None):
            end[0][end[1]] = self._tools.cupti.now()
        self._holder.inside_calls.discard(thread)
        api, kind = self._apis[number]
        if kind in ALLOCATOR_CALLS and (device := self._holder.devices.get(data.context)):
            result = ctypes.c_int.from_address(data.functionReturnValue).value
            self._tools.memory.driver_calls.after_call(api, data.functionParams, result, device.ordinal)
        if self.captures:
            failed_to_begin = kind == "begin_capture" and ctypes.c_int.from_address(data.functionReturnValue).value
            self.captures -= bool(kind == "end_capture" or failed_to_begin)

    def _on_enter(self, number: int, data: Any, thread: int) -> None:
        began, (api, kind) = self._tools.cupti.now(), self._apis[number]
        with self._holder.gate:
            if self._is_closed:
                return
            known = self._on_launch(api, data) if kind == "kernel" else self._on_other(api, kind, data)
            if known:
                role = current_role()
                self.launching_roles.add(role)
                if known.in_step and not self.captures:
                    self._tools.streams.used.add((data.context, known.in_step.stream))
                    self._follower.on_launch(known.in_step, data.context, role)
            if known and self._follower.on_call(known.call, data.correlationId):
                now = self._tools.cupti.now()
                self._rows.extend((data.correlationId, known.number, now - began, now, now))
                self._ends[thread] = self._rows, len(self._rows) - 1
            if api.startswith(_PINNING):
                self._holder.pinning_threads.add(threading.get_native_id())
            if kind != "sync":
                self._holder.inside_calls.add(thread)

    def _on_other(self, api: str, kind: str, data: Any) -> _Known | None:
        if kind in ("begin_capture", "teardown"):
            self._follower.before_capture()
        if kind in ("graph", "begin_capture", "instantiate"):
            self._allow_overlap()
            self.has_seen_graphs = True
            self.captures += kind == "begin_capture"
        if data.context and kind != "teardown":
            self._holder.meet(data.context, self._has_memory)
        if kind in ALLOCATOR_CALLS:
            return self._on_allocation(api, kind)
        if kind not in _TRACED:
            return None
        call, in_step = Call(kind, self._sites.current(), self._regions.current()), None
        if kind == "graph":
            stream = (ctypes.c_uint64 * 2).from_address(data.functionParams)[1]
            in_step = StepLaunch(("graph", call.site), self._stream(api, stream, data.context), None)
        elif (kind == "sync" or api.startswith("cuMemcpyDtoH_")) and (line := self._sites.calling_line()):
            self.waiting_lines.add(line)
        return _Known(self._calls.number(call), call, in_step)

    def _on_allocation(self, api: str, kind: str) -> _Known | None:
        """It goes on the timeline if it holds up a thread that launches, which a loader's pinning thread is not."""
        self._follower.on_allocation(1 if kind == "allocation" else -1)
        if api == "cuMemAllocManaged":
            self._tools.notes.say(_MANAGED)
        if "Async" in api or current_role() not in self.launching_roles:
            return None
        call = Call(kind, self._sites.current(), self._regions.current())
        return _Known(self._calls.number(call), call, None)

    def _on_launch(self, api: str, data: Any) -> _Known:
        """A repeated launch takes the short way, since a program may make millions."""
        site, ranges = self._sites.current(), self._regions.current()
        key = (launch_signature(api, data.functionParams), data.contextUid, site, ranges)
        known = self._repeats.get(key)
        if known is None:
            known = self._new_launch(api, data, site, ranges)
            if self._variants.is_settled(known.call.variant):
                self._repeats[key] = known
        return known

    def _new_launch(self, api: str, data: Any, site: entry.Site | None, ranges: tuple[str, ...]) -> _Known:
        launch = Launch(api, data.functionParams)
        self._holder.meet(data.context, self._has_memory)
        stream = self._stream(api, launch.stream, data.context)
        variant = self._variants.of(launch, data.symbolName or b"", data.context, site)
        self._variants.consider(variant, launch, data.context, ranges, is_captured=bool(self.captures))
        call = Call("kernel", site, ranges, variant.number)
        is_autotuners = bool(re.search(self._tools.options.autotuning, demangled(variant.symbol)))
        return _Known(
            self._calls.number(call), call, StepLaunch((variant.symbol, site), stream, variant, is_autotuners)
        )

    def _stream(self, api: str, handle: int, context: int) -> int:
        stream = PER_THREAD_STREAM if api.endswith("_ptsz") and not handle else handle
        if (context, stream) not in self._streams:
            if not self._streams:
                self._tools.mailbox.announce_gpu_work()
            self._streams.add((context, stream))
            self._tools.streams.meet(context, stream, self._holder.devices[context].ordinal)
            if len(self._streams) > 1 or api.endswith("_ptsz"):
                self._allow_overlap()
        return stream

    def _allow_overlap(self) -> None:
        if self._tools.tracer.is_serial:
            self._holder.helper.do(self._tools.tracer.allow_overlap)

    def _before_replay(self) -> None:
        self._follower.before_replay()
        self.write_calls()

    def _on_resource(self, number: int, resource: Any) -> None:
        if number == _CONTEXT_DESTROYING:
            self._holder.devices.pop(resource.context, None)
            self._tools.counters.release(resource.context)
            return
        module = structs.Module.from_address(resource.resourceDescriptor)
        key = (resource.context, module.moduleId)  # each context numbers its own modules
        if not module.pCubin or (number == _MODULE_PROFILED and key in self._cubins) or self._is_closed:
            return
        self._cubins.add(key)
        if number == _MODULE_LOADED:
            self._follower.on_new_code()
        self._repeats.clear()  # a new kernel may get the address of one that was unloaded
        with self._holder.paused():
            self._tools.journal.write(keep_cubin(self._tools.cupti, module, self._tools.journal.folder))
