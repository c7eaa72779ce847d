"""Unloads CUPTI, which crashes any other thread that is inside the driver then.

So it waits until Python's other threads are at rest, and keeps Python's lock, without which they cannot go on.
"""

import ctypes
import os
import sys
import threading

from advisor.collect.agent.listener import DRIVER, Callback
from advisor.collect.cuda import structs
from advisor.collect.cuda.cupti import Cupti
from advisor.collect.cuda.driver import Driver

_MOST_LOOKS, _LOOKS_AT_REST, _BETWEEN_LOOKS_US = 100, 3, 500
_LOCK_KEPT_S = 0.25
# Unlike Python's own functions, those of a PyDLL keep the lock.
_LIBC = ctypes.PyDLL(None)


def _is_at_rest(thread: threading.Thread) -> bool:
    file = _LIBC.open(f"/proc/self/task/{thread.native_id}/stat".encode(), os.O_RDONLY | os.O_CLOEXEC)
    if file < 0:  # it has ended
        return True
    status = ctypes.create_string_buffer(128)
    _LIBC.read(file, status, len(status) - 1)
    _LIBC.close(file)
    return status.value.rpartition(b") ")[2][:1] in (b"S", b"")


def _others_come_to_rest() -> bool:
    looks_at_rest = 0
    for _ in range(_MOST_LOOKS):
        others = [thread for thread in threading.enumerate() if thread is not threading.current_thread()]
        looks_at_rest = looks_at_rest + 1 if all(map(_is_at_rest, others)) else 0
        if looks_at_rest == _LOOKS_AT_REST:
            return True
        _LIBC.usleep(_BETWEEN_LOOKS_US)
    return False


def _finalize(cupti: Cupti) -> bool:
    interval_s = round(sys.getswitchinterval(), 6) + 1e-7  # Python cuts it down to whole microseconds
    sys.setswitchinterval(_LOCK_KEPT_S)
    try:
        _LIBC.usleep(round(2e6 * interval_s))  # a thread that already waits for the lock gets one more turn
        return _others_come_to_rest() and not ctypes.PYFUNCTYPE(ctypes.c_int)(("cuptiFinalize", cupti.library))()
    finally:
        sys.setswitchinterval(interval_s)


def unload(cupti: Cupti, driver: Driver, context: int) -> None:
    """CUPTI asks that this be done as a driver call returns."""
    thread, has_unloaded = threading.get_ident(), False

    def on_call(_user: int, _domain: int, _number: int, data: int) -> None:
        nonlocal has_unloaded
        if threading.get_ident() == thread and structs.ApiCall.from_address(data).callbackSite:
            has_unloaded = _finalize(cupti)

    subscriber, callback = ctypes.c_void_p(), Callback(on_call)
    numbers = [number for number, name in cupti.callback_names(DRIVER).items() if name == "cuCtxSynchronize"]
    cupti.invoke("cuptiSubscribe", ctypes.byref(subscriber), callback, None)
    for number in numbers:
        cupti.library.cuptiEnableCallback(1, subscriber, DRIVER, number)
    driver.finish(context)
    if not has_unloaded:
        cupti.library.cuptiUnsubscribe(subscriber)
