"""Runs a script for `collecting.py`, which starts it: SOCKET FUNCTION SCRIPT [ARGS].

Each call of FUNCTION ends a step. The script runs only in the turns that it is given, and answers each with its time.
"""

import ast
import ctypes
import faulthandler
import importlib
import multiprocessing
import os
import runpy
import signal
import sys
import time
from contextlib import nullcontext, suppress
from multiprocessing.connection import Connection
from pathlib import Path

TURN_S = 0.2


def collector():
    """Its schedule, until it leaves."""
    marks = sys.modules.get("advisor.marks")
    return marks.listener.__self__._observer if marks and marks.listener else None


def phase():
    schedule = collector()
    if schedule is None:
        return "after"
    if schedule._attachment.is_on:
        return "traced"
    return "settling" if schedule._watcher.tracker.timing_since is None else "timed"


def paused():
    """A wait for the others is not the program's time."""
    return schedule._tools.holder.paused() if (schedule := collector()) else nullcontext()


def move_to_the_shared_cores():
    """On a virtual machine each core's speed drifts by itself. The main thread stays free, as new ones must."""
    cores = sorted(os.sched_getaffinity(0))
    for thread in Path("/proc/self/task").iterdir():
        with suppress(OSError):  # it has ended
            if (thread / "comm").read_text().startswith("pt_autograd"):
                os.sched_setaffinity(int(thread.name), cores[len(cores) // 2 :][:1])
    os.sched_setaffinity(0, cores[-1:])
    os.sched_setaffinity(0, cores)


def next_turn(answer):
    with paused():
        connection.send(answer)
        order = connection.recv()
        if order != "start":
            move_to_the_shared_cores()
        return order


def wait_for_gpu():
    context = ctypes.c_void_p()
    driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
    driver.cuCtxPushCurrent_v2(context)
    driver.cuCtxSynchronize()
    driver.cuCtxPopCurrent_v2(ctypes.byref(context))


def take_turn(wanted_steps):
    """Without a number of steps it lasts TURN_S, or for as long as the collector traces."""
    began, phases = time.perf_counter(), [phase()]
    while True:
        yield
        phases.append(phase())
        steps = len(phases) - 1
        has_lasted = time.perf_counter() - began >= TURN_S and phases[-1] != "traced"
        if steps == wanted_steps or (wanted_steps is None and has_lasted):
            wait_for_gpu()
            return "traced" if "traced" in phases else phases[0], steps, time.perf_counter() - began


def turns():
    next_turn("imported")
    began = time.perf_counter()
    yield
    answer = "start-up", 0, time.perf_counter() - began
    while (order := next_turn(answer)) != "end":
        answer = yield from take_turn(order)
    for worker in multiprocessing.active_children():
        worker.terminate()
    os._exit(0)


def count_calls(name, clock):
    module_name, _, function_name = name.rpartition(".")
    module = importlib.import_module(module_name)
    function = getattr(module, function_name)

    def counted(*arguments, **keywords):
        next(clock)
        return function(*arguments, **keywords)

    setattr(module, function_name, counted)


socket, step_function, *sys.argv = sys.argv[1:]
connection, driver, script = Connection(int(socket)), ctypes.CDLL("libcuda.so.1"), Path(sys.argv[0]).absolute()
sys.path[0] = str(script.parent)
clock = turns()
faulthandler.register(signal.SIGUSR1)
with paused():
    statements = ast.parse(script.read_text()).body
    imports = [statement for statement in statements if isinstance(statement, ast.Import | ast.ImportFrom)]
    exec(compile(ast.Module(imports, []), "imports", "exec"), {})
    if "torch" in sys.modules:
        importlib.import_module("torch._dynamo")  # the first optimizer would, which takes seconds
    count_calls(step_function, clock)
next(clock)
runpy.run_path(str(script), run_name="__main__")
