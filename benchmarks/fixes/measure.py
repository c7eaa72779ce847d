"""Run each fix on this machine's GPU: python -m benchmarks.fixes.measure FOLDER [NAME...]

Each case has a process. They warm up side by side, and then take turns to be timed and traced. NAME.json says how far
the results differ and what the fix gained, and NAME.json.gz is a trace of the step before it.
"""

import json
import multiprocessing
import os
import statistics
import sys
import time
from pathlib import Path

os.environ |= {"PYTORCH_NVML_BASED_CUDA_CHECK": "1", "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
os.environ |= {"TORCHINDUCTOR_COMPILE_THREADS": "1", "OMP_NUM_THREADS": "1"}

import torch

from ..whole_programs import traces
from . import native
from .case import ON_GPU
from .cases import CASES

WARM_STEPS, SAMPLES, SAMPLE_S, WARM_UP_LIMIT_S = 6, 3, 0.03, 75


def wait():
    if ON_GPU:
        torch.cuda.synchronize()


def warmed(case, fixed):
    """The step, and its result after as many steps as any other version has made."""
    torch.manual_seed(0)
    step = case.build(fixed)
    for _ in range(1 if case.is_whole_job else WARM_STEPS):
        result = step()
    wait()
    if hasattr(result, "__dlpack__") and not torch.is_tensor(result):
        result = torch.from_dlpack(result)
    return step, torch.as_tensor(result).detach().to("cpu", torch.float64, copy=True)


def sample_ms(step):
    start, count = time.perf_counter(), 0
    while count < 10 and time.perf_counter() - start < SAMPLE_S:
        step()
        count += 1
    wait()
    return 1e3 * (time.perf_counter() - start) / count


def timed(plain, fixed):
    """The two take turns, since the host's speed drifts."""
    samples = [(sample_ms(plain), sample_ms(fixed)) for _ in range(SAMPLES)]
    plain_ms, fixed_ms = (round(statistics.median(own), 3) for own in zip(*samples, strict=True))
    return {"plain_ms": plain_ms, "fixed_ms": fixed_ms}


def trace(step, path, turn):
    schedule = torch.profiler.schedule(wait=0, warmup=1, active=3, repeat=1)
    with torch.profiler.profile(record_shapes=True, schedule=schedule) as profiler:
        with turn:
            for number in range(4):
                step()
                wait()
                if number < 3:
                    profiler.step()
        profiler.step()
    traces.save_torch(profiler, path)


def measure(name, folder, warm, go, turn):
    case = CASES[name]
    try:
        plain, before = warmed(case, False)
        fixed, after = warmed(case, True)
    finally:
        warm.set()
    result = {"device": torch.cuda.get_device_name() if ON_GPU else "CPU"}
    if case.tolerance is not None:
        result["difference"] = float((after - before).norm() / before.norm())
    print(name, "is warm", result, flush=True)
    go.wait()
    if case.is_whole_job:
        result |= timed(plain, fixed)
    else:
        with turn:
            plain()
            wait()
            result |= timed(plain, fixed)
    (folder / f"{name}.json").write_text(json.dumps(result) + "\n")
    print(name, result, flush=True)
    if case.traced:
        trace(plain, folder / f"{name}.json.gz", turn)
    elif case.record:
        with turn:
            case.record(folder / f"{name}.json.gz")


def main(target, *names):
    folder, context = Path(target), multiprocessing.get_context("fork")
    folder.mkdir(parents=True, exist_ok=True)
    go, turn = context.Event(), context.Lock()
    warm = {name: context.Event() for name in sorted(names or CASES, key=lambda name: not CASES[name].compiles)}
    processes = [context.Process(target=measure, name=name, args=(name, folder, warm[name], go, turn)) for name in warm]
    if any(CASES[name].record for name in warm):
        native.compiled()
    deadline = time.monotonic() + WARM_UP_LIMIT_S
    for process in processes:
        process.start()
    for name, event in warm.items():
        # A compiler hardly uses the GPU, so the others need not wait for it.
        is_slow = CASES[name].compiles or CASES[name].is_whole_job
        event.wait(0 if is_slow else max(0, deadline - time.monotonic()))
    go.set()
    for process in processes:
        process.join()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
