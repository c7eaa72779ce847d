import importlib.util
import shutil
import subprocess
import sys

import pytest

from advisor import readers
from advisor.analysis.explain import explain


def needs(module):
    return pytest.mark.skipif(importlib.util.find_spec(module) is None, reason=f"needs {module}")


@needs("triton")
def test_pytorch_backward_and_triton(replay):
    done, run = replay(
        """
        import os
        os.environ["PYTORCH_CUDA_ALLOC_CONF"] = "expandable_segments:True"
        import torch, triton, triton.language as tl
        @triton.jit
        def bump(x):
            at = x + tl.arange(0, 1024)
            tl.store(at, tl.load(at) + 1)
        x = torch.zeros(1024, device="cuda")
        bump[(1,)](x)
        x.add_(1).requires_grad_()
        with torch.cuda.nvtx.range("step"):
            loss = torch.tanh(x).sum()
            loss.backward()
        print(x[0].item())
        """
    )
    assert done.stdout.split() == ["2.0"], done.stderr
    assert all(kernel.warp_opcodes for kernel in run.kernels)
    assert next(kernel for kernel in run.kernels if "tanh_backward" in kernel.name).site.line == 13
    assert ("app.py", 7) in [
        (line.file, line.line) for kernel in run.kernels if kernel.name == "bump" for line in kernel.lines
    ]
    assert "step" in {scope.name for scope in run.timeline.scopes}


@needs("triton")
def test_compiled_pytorch_is_blamed_on_the_users_line(replay):
    _, run = replay(
        """
        import torch
        fused = torch.compile(lambda x: torch.tanh(x) * 2 + 1)
        fused(torch.ones(1 << 20, device="cuda"))
        """
    )
    compiled = [kernel for kernel in run.kernels if kernel.name.startswith("triton_")]
    assert {(kernel.site.file, kernel.site.line) for kernel in compiled} == {("app.py", 2)}
    assert all(kernel.warp_opcodes and not kernel.lines for kernel in compiled)


@needs("torch")
def test_emptying_the_cache_in_every_step_is_named_with_its_line(collect, rulebook):
    script = """
        import torch
        model, x = torch.nn.Linear(1024, 1024).cuda(), torch.randn(16384, 1024, device="cuda")
        optimizer = torch.optim.SGD(model.parameters(), 0.01)
        while True:
            optimizer.zero_grad()
            model(x).square().mean().backward()
            optimizer.step()
            torch.cuda.empty_cache()
    """
    _, run = collect(script, "--steps", "20", "--no-counters")
    [churn] = [one for one in explain([run], rulebook).program.findings if one.rule == "allocation-churn"]
    assert churn.severity == "warning" and 8 in [location.line for location in churn.lines]


@needs("triton")
def test_stall_samples_point_at_a_triton_load(collect):
    done, run = collect(
        """
        import torch, triton, triton.language as tl
        @triton.jit
        def gather(x, y):
            at = tl.program_id(0) * 256 + tl.arange(0, 256)
            found = tl.load(x + (at * 40503 & 0x3FFFFFF))
            tl.store(y + at, 2 * found)
        x, y = torch.ones(1 << 26, device="cuda"), torch.zeros(1 << 22, device="cuda")
        gather[(1 << 14,)](x, y)
        print(y.min().item(), y.max().item())
        """
    )
    assert done.stdout.split() == ["2.0", "2.0"]
    kernel = next(kernel for kernel in run.kernels if kernel.name == "gather")
    worst = next(stall for stall in kernel.stalls if stall.reason == "long_scoreboard")
    assert (worst.awaited.line, worst.awaited.opcode[:3]) == (5, "LDG")


@needs("numba_cuda")
def test_numba(collect):
    done, run = collect(
        """
        import numpy as np; np.row_stack = np.vstack  # some numba-cuda releases need this alias, which NumPy 2.5 lacks
        from numba import cuda
        @cuda.jit
        def bump(x):
            x[cuda.grid(1)] += 1
        x = cuda.to_device(np.zeros(1 << 16, np.float32))
        bump[256, 256](x)
        print(x.copy_to_host()[0])
        """
    )
    assert done.stdout.split() == ["1.0"]
    assert [(kernel.site.line, "bump" in kernel.name, bool(kernel.warp_opcodes)) for kernel in run.kernels] == [
        (7, True, True)
    ]


@needs("diffrax")
def test_a_graph_with_copies_that_jax_builds_still_runs(collect):
    done, run = collect(
        """
        import diffrax, jax, jax.numpy as jnp
        def field(t, y, _):
            x = y / (1 + y)
            return jnp.stack([x[1], -x[0]], axis=-1)
        def solve(times, key):
            start, saved = jax.random.uniform(key, (2,), minval=-0.6, maxval=1), diffrax.SaveAt(ts=times)
            term = diffrax.ODETerm(field)
            return diffrax.diffeqsolve(term, diffrax.Tsit5(), times[0], times[-1], 0.1, start, saveat=saved).ys
        keys, times = jax.random.split(jax.random.PRNGKey(1), 256), jnp.linspace(0, 10, 100)
        print(round(float(jax.vmap(lambda key: solve(times, key))(keys).sum())))
        """,
        "--no-counters",
    )
    assert (done.returncode, done.stdout) == (0, "10994\n"), done.stderr  # as without the collector
    assert run.kernels


@needs("torch")
def test_each_rank_writes_its_own_file(tmp_path):
    (tmp_path / "app.py").write_text("import os, cupy as cp\ncp.ones(1000 * (1 + int(os.environ['RANK'])))\n")
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--master-addr=127.0.0.1", "--nproc-per-node=2"]
    subprocess.run([*torchrun, "-m", "advisor", "collect", "app.py"], cwd=tmp_path, check=True, timeout=120)
    runs = [readers.read(tmp_path / f"run.rank{rank}.json") for rank in (0, 1)]
    assert [(run.origin.rank, run.kernels[0].grid[0]) for run in runs] == [(0, 8), (1, 16)]


@needs("mpi4py")
@pytest.mark.skipif(shutil.which("mpirun") is None, reason="needs mpirun")
def test_ranks_under_mpirun_still_reach_each_other(tmp_path, monkeypatch):
    for variable in ("OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"):
        monkeypatch.setenv(variable, "1")
    (tmp_path / "app.py").write_text(
        "import cupy as cp\nfrom mpi4py.MPI import COMM_WORLD as world\n"
        "print(world.allreduce(cp.ones(1000 * (1 + world.rank)).size))\n"
    )
    command = ["mpirun", "-n", "2", sys.executable, "-m", "advisor", "collect", "app.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True, timeout=120)
    assert done.stdout.count("3000") == 2
    runs = [readers.read(tmp_path / f"run.rank{rank}.json") for rank in (0, 1)]
    assert [(run.origin.rank, run.kernels[0].grid[0]) for run in runs] == [(0, 8), (1, 16)]
