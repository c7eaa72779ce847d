"""What collecting adds to whole programs, and how true its times are. Needs a GPU.

python -m benchmarks.collecting FOLDER 'SCRIPT ARGS'... [--ways plain steps ...] [--hold GB]

A script's last 'N ms' on stdout is taken for its own step time. Kernels under 5 us are held against those in
torch.profiler's trace. The run files and the traces stay in FOLDER.
"""

import argparse
import re
import shlex
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from advisor import readers
from advisor.services.service import Service

# Runs the script, under torch.profiler or with memory held if asked.
WRAPPER = """
import ctypes, os, runpy, sys
gigabytes, trace, *sys.argv = sys.argv[1:]
sys.path.insert(0, os.path.dirname(os.path.abspath(sys.argv[0])))
if float(gigabytes):
    cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
    cuda.cuInit(0)
    cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
    cuda.cuCtxSetCurrent(context)
    assert not cuda.cuMemAlloc_v2(ctypes.byref(ctypes.c_void_p()), ctypes.c_size_t(int(float(gigabytes) * 1e9)))
if trace:
    with __import__("torch").profiler.profile(record_shapes=True) as profiler:
        runpy.run_path(sys.argv[0], run_name="__main__")
    profiler.export_chrome_trace(trace)
else:
    runpy.run_path(sys.argv[0], run_name="__main__")
"""
WAYS = ("plain", "profiler", "steps", "replay")
SHORT_NS, LEAST_LAUNCHES = 5000, 10


def timed(*words):
    began = time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, words)], stdout=subprocess.PIPE, text=True)
    figures = re.findall(r"([\d.]+) ms", done.stdout)
    return time.perf_counter() - began, float(figures[-1]) if figures else None, done.returncode


def mean_times(path):
    """By the bare name and the shape, since the two tools spell templates differently."""
    totals = defaultdict(lambda: [0, 0])
    for kernel in readers.read(path).kernels:
        total = totals[re.split(r"[<(]", kernel.name)[0], kernel.grid, kernel.block]
        total[0] += kernel.total_ns or 0
        total[1] += kernel.launches
    return {key: time_ns / launches for key, (time_ns, launches) in totals.items() if launches >= LEAST_LAUNCHES}


def short_kernels(run, trace):
    ours, theirs = mean_times(run), mean_times(trace)
    gaps = [abs(ours[key] - theirs[key]) / 1e3 for key in ours.keys() & theirs.keys() if theirs[key] < SHORT_NS]
    if not gaps:
        return ""
    return f"; {len(gaps)} short kernels differ by {median(gaps):.2f} us, at most {max(gaps):.2f}"


def reported(run, trace):
    program = Service().explain([run]).program
    words = f"a step {program.step.time_ns / 1e6:.2f} ms" if program.step else "no step"
    if program.evidence:
        words += f"; figures for {1 - program.evidence['none']:.0%}, counters for {program.evidence['counters']:.0%}"
    return words + (short_kernels(run, trace) if trace.exists() else "")


def measure(folder, number, command, ways, gigabytes):
    wrapper, words = folder / "wrapper.py", shlex.split(command)
    wrapper.write_text(WRAPPER)
    stem = f"{number}-{Path(words[0]).stem}"
    print(command)
    plain_s, trace = None, folder / f"{stem}-trace.json"
    for way in ways:
        output = folder / f"{stem}-{way}.json.gz"
        collects = way in ("steps", "replay")
        before = ["-m", "advisor", "collect", "--strategy", way, "-o", output, "--"] if collects else []
        seconds, step_ms, status = timed(*before, wrapper, gigabytes, trace if way == "profiler" else "", *words)
        if status:
            print(f"   {way:9} failed with status {status}", flush=True)
            continue
        added = "" if plain_s is None else f"{seconds - plain_s:+6.1f} s"
        own_step = f"a step {step_ms:.2f} ms" if step_ms else "no step"
        print(f"   {way:9}{seconds:6.1f} s {added:8}  {reported(output, trace) if collects else own_step}", flush=True)
        if way == "plain":
            plain_s = seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("commands", nargs="+")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS[:3])
    parser.add_argument("--hold", type=float, default=0, metavar="GB")
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    for number, command in enumerate(arguments.commands):
        measure(arguments.folder, number, command, arguments.ways, arguments.hold)
