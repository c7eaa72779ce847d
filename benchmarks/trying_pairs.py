"""Launches the flawed side of a file of pairs from CuPy source, in a loop, for `advisor try`.

python -m benchmarks.trying_pairs FILE.cu
"""

import importlib
import re
import sys
from pathlib import Path

from benchmarks.cases import Case, cases

ELEMENTS = 1 << 26
STEPS = 40


def cases_in(path: Path) -> list[Case]:
    return cases(str(path.resolve().with_suffix("")))


def as_one_source(path: Path) -> str:
    """With its header written out, and without the comments that name each flaw."""
    text = path.read_text().replace('#include "common.cuh"', path.with_name("common.cuh").read_text())
    return re.sub(r"//.*| /\*!\*/", "", text)


def with_one_kernel(source: str, name: str) -> str:
    """The others become functions that nobody calls, so that a variant compiles in a fraction of the time."""
    return re.sub(rf"^KERNEL (?!{name}\()", "static __device__ void ", source, flags=re.MULTILINE)


def main(path: Path) -> None:
    cp = importlib.import_module("cupy")
    source = as_one_source(path)
    random = cp.random.default_rng(7)
    first, second = (random.random(ELEMENTS, dtype=cp.float32) + cp.float32(0.5) for _ in range(2))
    indices, out = random.integers(0, ELEMENTS, ELEMENTS, dtype=cp.int32), cp.zeros(ELEMENTS, cp.float32)
    kernels = []
    for case in cases_in(path):
        code = with_one_kernel(source, case.kernel)
        kernels.append((case, cp.RawKernel(code, case.kernel, options=("-DFIX=0", "-w"))))
    for case, kernel in kernels:
        if case.launches[0][2] > 40_000:
            kernel.max_dynamic_shared_size_bytes = case.launches[0][2]
    for _ in range(STEPS):
        for case, kernel in kernels:
            grid, block, shared = case.launches[0]
            out.fill(0)
            arguments = (first, second, out, indices, cp.int32(ELEMENTS), cp.int32(case.parameter))
            kernel((grid,), (block,), arguments, shared_mem=shared)
        cp.cuda.Device().synchronize()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
