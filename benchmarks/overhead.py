"""What the strategy `replay` costs, against the same program run plainly. Needs a GPU, and PyTorch for the last figure.

python -m benchmarks.overhead [FOLDER]    keeps the run files in FOLDER
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from advisor import readers

MILLION = 1_000_000
# Runs the command line, then adds the peak memory of the collector's own process to the output.
MEASURED = """
import atexit, resource, advisor.cli
atexit.register(lambda: print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3))
advisor.cli.main()
"""


def python(*arguments: object) -> list[str]:
    return subprocess.run(
        [sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True, check=True
    ).stdout.splitlines()


def plain(*workload: object) -> dict[str, float]:
    return json.loads(python("-m", "benchmarks.workloads", *workload)[0])


def collected(output: Path, *workload: object) -> dict[str, float]:
    options = ("--strategy", "replay", "-o", output)
    own, collector = python("-c", MEASURED, "collect", *options, "-m", "benchmarks.workloads", *workload)
    return {**json.loads(own), "collector_megabytes": float(collector)}


def main(folder: Path) -> None:
    plain("kernels")  # fills CuPy's cache
    extra = collected(folder / "kernels.json.gz", "kernels")["seconds"] - plain("kernels")["seconds"]
    print(f"counters: {extra / 10:.2f} s for each distinct kernel")

    ratio = collected(folder / "busy.json.gz", "gpu_bound", "--no-counters")["seconds"] / plain("gpu_bound")["seconds"]
    print(f"timeline only: {100 * ratio - 100:.1f}% on a GPU-bound script")

    output = folder / "million.json"
    base, traced = plain("launches", MILLION), collected(output, "launches", MILLION, "--no-counters")
    recorded = sum(kernel.launches for kernel in readers.read(output).kernels)
    print(f"timeline only: {traced['seconds'] - base['seconds']:.1f} us on top of {base['seconds']:.1f} us a launch")
    timeline = readers.read(output).timeline
    print(f"   of which {timeline.collector_ns / recorded / 1e3:.1f} us is cut out of the timeline")
    print(
        f"{recorded:,} launches: {traced['megabytes'] - base['megabytes']:.0f} MB more in the program, "
        f"{traced['collector_megabytes']:.0f} MB in the collector, a file of {output.stat().st_size / 1e6:.1f} MB"
    )

    plain("transformer")  # brings PyTorch into the page cache
    start, output = time.perf_counter(), folder / "transformer.json.gz"
    collected(output, "transformer")
    python("-m", "advisor", "explain", output)
    seconds, kernels = time.perf_counter() - start, readers.read(output).kernels
    counted = sum(kernel.skipped is None for kernel in kernels)
    print(
        f"transformer step: {len({kernel.name for kernel in kernels})} kernels in {len(kernels)} shapes "
        f"({counted} with counters), collected and explained in {seconds:.1f} s"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
