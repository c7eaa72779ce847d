"""Native code, child processes, --steps and the strategy `steps`, on a real GPU."""

import importlib.util
import shutil
import subprocess
import sys

import pytest

from advisor import readers
from advisor.analysis.explain import explain
from advisor.knowledge.rulebook import load_rulebook

NATIVE = r"""#include <cstdio>
__global__ void columns(float* x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[(i & 4095) * 4096 + (i >> 12)] += 1.f;
}
int main() {
  float *x, first;
  cudaMalloc(&x, 4 << 24);
  cudaMemset(x, 0, 4 << 24);
  for (int pass = 0; pass < 3; pass++) columns<<<1 << 16, 256>>>(x);
  cudaMemcpy(&first, x, 4, cudaMemcpyDeviceToHost);
  printf("%g\n", first);
}
"""
SOLVER = """
    import cupy as cp
    held = cp.cuda.alloc(int(0.7 * cp.cuda.Device().mem_info[0]))
    x, a = cp.zeros(1 << 28, cp.float32), cp.ones((4096, 4096), cp.float16)
    for _ in range(1500):
        x += 1
        product = a @ a
        cp.cuda.Device().synchronize()
    print(float(x[0]), float(product[0, 0]))
    """
TRAINING = """
    import torch
    torch.manual_seed(0)
    layers = [layer for _ in range(3) for layer in (torch.nn.Linear(4096, 4096), torch.nn.GELU())]
    model, batch = torch.nn.Sequential(*layers).cuda(), torch.randn(2048, 4096, device="cuda")
    optimizer = torch.optim.SGD(model.parameters(), 0.01)
    for _ in range(100):
        optimizer.zero_grad()
        loss = model(batch).square().mean()
        loss.backward()
        optimizer.step()
        value = loss.item()
    print(value)
    """


@pytest.mark.skipif(shutil.which("nvcc") is None, reason="needs nvcc")
def test_a_native_program_gets_counters_and_lines(tmp_path):
    (tmp_path / "solver.cu").write_text(NATIVE)
    subprocess.run(["nvcc", "-arch=native", "-lineinfo", "solver.cu", "-o", "solver"], cwd=tmp_path, check=True)
    command = [sys.executable, "-m", "advisor", "collect", "--", "./solver"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, "3\n"), done.stderr
    (kernel,) = explain([readers.read(tmp_path / "run.json")], load_rulebook()).kernels
    assert (kernel.launches, kernel.warnings[0].cause, kernel.warnings[0].lines[0].line) == (3, "uncoalesced-access", 4)


def test_a_pools_workers_are_followed(collect):
    done, run = collect(
        """
        import multiprocessing
        def work(size):
            import cupy as cp
            return float(cp.cos(cp.zeros(size)).sum())
        if __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(2) as pool:
                print(pool.map(work, [1000, 2000]))
        """
    )
    assert done.stdout == "[1000.0, 2000.0]\n" and "cut-short" not in run.origin.gaps
    assert sum(kernel.launches for kernel in run.kernels if "cos" in kernel.name) == 2


def test_steps_ends_an_endless_script(collect):
    script = "import cupy as cp\nx = cp.zeros(1 << 26)\nwhile True:\n    x += 1\n    float(x.sum())\n"
    done, run = collect(script, "--steps", "20", "--no-counters")
    assert (done.returncode, run.origin.gaps) == (0, [])
    assert explain([run], load_rulebook()).program.step.count >= 20


def test_marked_steps_are_timed_with_their_units(collect):
    script = """
        import advisor, cupy as cp
        x = cp.ones(1 << 26, cp.float32)
        while True:
            for kind, frames in ("detect", 8), ("track", 2):
                for _ in range(frames):
                    x += 1
                cp.cuda.Device().synchronize()
                advisor.step(units=frames, kind=kind)
    """
    _, run = collect(script, "--steps", "20")
    kinds = {kind.name: kind for kind in run.watch.kinds}
    assert {name: set(kind.units) for name, kind in kinds.items()} == {"detect": {8}, "track": {2}}
    assert kinds["detect"].step_ns > kinds["track"].step_ns
    assert explain([run], load_rulebook()).program.step


def test_own_steps_count_the_longest_kernels_with_most_memory_held(collect):
    done, run = collect(SOLVER)
    assert done.stdout.split() == ["1500.0", "4096.0"]
    longest = sorted(run.kernels, key=lambda kernel: -kernel.total_ns)[:2]
    assert run.timeline.series, run.origin.notes
    for kernel in longest:
        assert kernel.skipped is None and kernel.warp_opcodes, run.origin.notes
        assert kernel.counters["gpu__time_duration.sum"] == pytest.approx(kernel.total_ns / kernel.launches, rel=0.3)


@pytest.mark.skipif(importlib.util.find_spec("torch") is None, reason="needs torch")
def test_a_training_loop_gets_operators_and_keeps_its_loss(collect, tmp_path):
    done, run = collect(TRAINING)
    assert done.stdout == subprocess.check_output([sys.executable, "app.py"], cwd=tmp_path, text=True)
    program = explain([run], load_rulebook()).program
    # Three layers have three products each, but the first needs no gradient of its input.
    assert program.step.flops == pytest.approx(8 * 2 * 2048 * 4096**2, rel=0.05)
    assert program.findings[0].cause in ("tf32-off", "mixed-precision-off")
