"""Runs a script under the collector, which it holds before tracing and before timing: STEM SCRIPT [ARGS].

At each point it writes STEM.POINT, and waits for STEM.POINT-go.
"""

import runpy
import sys
import time
from pathlib import Path

from advisor.collect.agent.schedule import Schedule
from advisor.collect.agent.windows import Windows
from advisor.collect.watch import pace

stem, *sys.argv = sys.argv[1:]
begin_window, stop_tracing = Windows.begin, Schedule._stop_tracing


def wait_at(point, tools):
    Path(f"{stem}.{point}").touch()
    with tools.holder.paused():
        while not Path(f"{stem}.{point}-go").exists():
            time.sleep(0.01)


def begin_window_in_turn(windows, *arguments, **keywords):
    wait_at("warm", windows._tools)
    begin_window(windows, *arguments, **keywords)


def stop_tracing_in_turn(schedule, loop):
    Path(f"{stem}.traced").touch()
    stop_tracing(schedule, loop)
    wait_at("untraced", schedule._tools)
    schedule._pace.leave_alone()


Windows.begin, Schedule._stop_tracing = begin_window_in_turn, stop_tracing_in_turn
pace._LEAST_TIMED_NS = pace._TIMED_NS  # so that --steps samples the lines for as long as a default recording
try:
    runpy.run_path(str(Path(sys.argv[0]).absolute()), run_name="__main__")
finally:
    Path(f"{stem}.timed").touch()
