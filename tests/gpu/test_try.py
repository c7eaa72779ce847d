"""`advisor try` on a GPU. These check what happens and what is accepted; the gains are for benchmarks/trying.py."""

import asyncio
import importlib.util
import json
import os
import re
import subprocess
import sys
import textwrap

import pytest
from test_try_torch import LIGHTNING, TRAINER

from advisor.model.trial_report import final_patch
from advisor.services.service import Service
from advisor.trying import diffs


@pytest.fixture
def try_script(tmp_path):
    """Returns the trials by their kernel and their edits."""

    def run(script, *experiments, patch=None):
        script = textwrap.dedent(script).lstrip("\n")
        (tmp_path / "app.py").write_text(script)
        command = [sys.executable, "-m", "advisor", "try", "app.py", "--no-counters", "-v"]
        command += [word for experiment in experiments for word in ("--only", experiment)]
        command += ["--patch", "-"] if patch else []
        subprocess.run(command, cwd=tmp_path, input=patch, text=True, timeout=360, check=True)
        assert sorted(path.name for path in tmp_path.iterdir()) == ["app.py", "run.json"]
        assert (tmp_path / "app.py").read_text() == script
        trials = Service().explain([tmp_path / "run.json"]).trials
        return {(trial.kernel, *trial.experiments): trial for trial in trials}

    return run


RAW = '''
import cupy as cp
module = cp.RawModule(code=r"""
#define AT (blockIdx.x * blockDim.x + threadIdx.x)
#define KERNEL extern "C" __global__ void
__device__ float work(float v) { for (int k = 0; k < 200; k++) v = fmaf(v, .5f, .7f); return v; }
KERNEL right(const float* x, float* y) {
  float v = x[AT];
  for (int k = 0; k < 64; k++) v = v * 0.97 + 0.013;
  y[AT] = v;
}
KERNEL cancels(const float* x, float* y) { y[AT] = (work(x[AT]) + 1e9) - 1e9; }
KERNEL far_sine(const float* x, float* y) { y[AT] = sinf(1e7f * x[AT]) + work(x[AT]); }
KERNEL lanes(const float* x, float* y) { y[AT] = work(x[AT]) + threadIdx.x; }
KERNEL faults(const float* x, float* y) { y[blockDim.x > 64 ? 1ull << 44 : AT] = work(x[AT]); }
KERNEL last(const float* x, float* y) { y[AT] = work(x[AT]); }
""")
shade = cp.ElementwiseKernel("float32 x", "float32 y", "y = x; for (int k = 0; k < 64; k++) y = y * 0.3 + 0.1", "shade")
x = cp.linspace(1, 2, 1 << 23, dtype=cp.float32)
kernels = [module.get_function(name) for name in ("right", "cancels", "far_sine", "lanes", "faults", "last")]
for step in range(40):
    for kernel in kernels:
        kernel((x.size // 64,), (64,), (x, cp.zeros_like(x)))
    shade(x)
    cp.cuda.Device().synchronize()
'''


def test_planted_wrong_variants_are_rejected_and_a_fault_harms_no_other(try_script):
    trials = try_script(RAW, "float-literals", "fast-math", "block-threads=256")
    planted = [("cancels", "float-literals"), ("far_sine", "fast-math"), ("lanes", "block-threads")]
    assert [trials[key].verdict for key in planted] == ["wrong-results"] * 3
    assert trials["faults", "block-threads"].failure == "crashed"
    assert trials["last", "block-threads"].results == trials["shade", "block-threads"].results == "same"
    for kernel in ("right", "shade"):
        assert trials[kernel, "float-literals"].results in ("same", "close")
    assert "0.97f" in trials["right", "float-literals"].diff


def test_triton_variants_start_from_the_saved_memory(try_script):
    pytest.importorskip("triton")
    script = """
        import torch, triton, triton.language as tl

        @triton.jit
        def grow(x, n, BLOCK: tl.constexpr):
            at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
            tl.store(x + at, 0.5 * tl.load(x + at, at < n) + 1, at < n)

        values = torch.rand(1 << 26, device="cuda")
        for step in range(200):
            grow[lambda meta: (triton.cdiv(meta["n"], meta["BLOCK"]),)](values, values.numel(), BLOCK=1024)
            torch.cuda.synchronize()
    """
    assert try_script(script, "triton-warps=8")["grow", "triton-warps"].results == "same"


def test_training_with_pinned_uploads_and_autocast_saves_no_checkpoint(try_script):
    pytest.importorskip("torch")
    script = """
        import torch
        from torch import nn
        model = nn.Sequential(nn.Conv2d(3, 64, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten()).cuda()
        optimizer = torch.optim.AdamW(model.parameters())
        frames, labels = torch.rand(256, 3, 128, 128), torch.randint(64, (256,), device="cuda")
        torch.save(model.state_dict(), "start.pt")
        while True:
            optimizer.zero_grad()
            nn.functional.cross_entropy(model(frames.to("cuda")), labels).backward()
            optimizer.step()
    """
    trials = try_script(script, "pinned-copies", "autocast")
    for experiment in ("pinned-copies", "autocast"):
        trial = trials[None, experiment]
        assert trial.failure is None and "loss" in trial.compared and trial.results in ("same", "close")


def test_cupy_in_tf32_keeps_its_arrays(try_script):
    script = """
        import cupy as cp
        factor = cp.random.rand(4096, 4096, dtype=cp.float32)
        while True:
            product = factor @ factor
            cp.cuda.Device().synchronize()
    """
    trial = try_script(script, "cupy-tf32")[None, "cupy-tf32"]
    assert trial.failure is None and trial.compared == ["arrays"] and trial.results in ("same", "close")


def test_another_back_end_reduces_to_the_same_arrays(try_script):
    script = """
        import cupy as cp
        values = cp.random.rand(1 << 14, 1 << 12, dtype=cp.float32)
        while True:
            sums = values.sum(axis=1)
            cp.cuda.Device().synchronize()
    """
    trials = try_script(script, "cupy-own-reductions", "cupy-cutensor")
    own = trials[None, "cupy-own-reductions"]
    assert own.failure is None and own.results in ("same", "close")
    other = trials[None, "cupy-cutensor"]
    if importlib.util.find_spec("cutensor"):
        assert other.results in ("same", "close")
    else:
        assert other.failure == "crashed" and other.diff is None


def test_a_register_bound_keeps_the_results(try_script):
    script = '''
        import cupy as cp
        mix = cp.RawKernel(r"""extern "C" __global__ void mix(const float* x, float* y, int rounds) {
          int at = blockIdx.x * blockDim.x + threadIdx.x;
          float kept[64], total = 0;
          _Pragma("unroll") for (int k = 0; k < 64; k++) kept[k] = x[at + k];
          for (int round = 0; round < rounds; round++) {
            _Pragma("unroll") for (int k = 0; k < 64; k++) kept[k] = fmaf(kept[(k + 1) % 64], .5f, .25f * kept[k]);
          }
          _Pragma("unroll") for (int k = 0; k < 64; k++) total += kept[k];
          y[at] = total;
        }""", "mix")
        x, y = cp.linspace(1, 2, (1 << 22) + 64, dtype=cp.float32), cp.zeros(1 << 22, cp.float32)
        for step in range(200):
            mix((y.size // 256,), (256,), (x, y, cp.int32(8)))
            cp.cuda.Device().synchronize()
    '''
    trial = try_script(script, "register-bound")["mix", "register-bound"]
    assert trial.results == "same" and "__launch_bounds__(256, " in trial.diff


def test_a_deeper_pipeline_keeps_a_triton_product(try_script):
    pytest.importorskip("triton")
    script = """
        import torch, triton, triton.language as tl

        @triton.jit
        def product(a, b, c, n, TILE: tl.constexpr):
            rows = tl.program_id(0) * TILE + tl.arange(0, TILE)
            columns = tl.program_id(1) * TILE + tl.arange(0, TILE)
            total = tl.zeros((TILE, TILE), tl.float32)
            for first in range(0, n, 32):
                inner = first + tl.arange(0, 32)
                total += tl.dot(tl.load(a + rows[:, None] * n + inner), tl.load(b + inner[:, None] * n + columns))
            tl.store(c + rows[:, None] * n + columns, total)

        a, b = torch.randn(2, 4096, 4096, device="cuda", dtype=torch.float16)
        c = torch.zeros(4096, 4096, device="cuda")
        for step in range(200):
            product[32, 32](a, b, c, 4096, TILE=128, num_stages=1)
            torch.cuda.synchronize()
    """
    assert try_script(script, "triton-stages=3")["product", "triton-stages"].results in ("same", "close")


@pytest.mark.parametrize("experiment", ["compile", "compile-graphs", "cudnn-benchmark"])
def test_an_edit_with_a_slow_start_keeps_the_loss(try_script, experiment):
    pytest.importorskip("triton")
    script = """
        import torch
        from torch import nn
        model = nn.Sequential(nn.Conv2d(8, 64, 3), nn.GELU(), nn.Tanh(), nn.AdaptiveAvgPool2d(1), nn.Flatten()).cuda()
        optimizer = torch.optim.SGD(model.parameters())
        frames, labels = torch.rand(64, 8, 128, 128, device="cuda"), torch.randint(64, (64,), device="cuda")
        while True:
            optimizer.zero_grad()
            nn.functional.cross_entropy(model(frames), labels).backward()
            optimizer.step()
    """
    trial = try_script(script, experiment)[None, experiment]
    assert trial.failure is None and "loss" in trial.compared and trial.results in ("same", "close")


WIDE = """
import torch
torch.backends.cuda.matmul.allow_tf32 = False
model = torch.nn.Sequential(*(torch.nn.Linear(4096, 4096, device="cuda") for _ in range(6)))
options = {"lr": 1e-5}
optimizer = torch.optim.AdamW(model.parameters(), **options)
x = torch.randn(256, 4096, device="cuda")
while True:
    optimizer.zero_grad()
    model(x).square().mean().backward()
    optimizer.step()
"""


def test_the_edits_that_pay_end_in_one_patch(try_script):
    pytest.importorskip("torch")
    final = final_patch(list(try_script(WIDE, "tf32", "fused-optimizer").values()))
    assert sorted(final.experiments) == ["fused-optimizer", "tf32"] and final.results in ("same", "close")
    assert "allow_tf32 = True" in final.diff and '**options | {"fused": True}' in final.diff


EAGER = """import torch
model = torch.nn.Sequential(*(layer for _ in range(8) for layer in (torch.nn.Linear(64, 64), torch.nn.Tanh()))).cuda()
optimizer = torch.optim.Adam(model.parameters())
data = torch.randn(100, 32, 64, device="cuda")
def train(x):
    optimizer.zero_grad()
    (model(x) - x).square().mean().backward()
    optimizer.step()
for step in range(10**9):
    train(data[step % 100])
"""
REPLAYING = """    if step < 3:
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            train(data[step])
        torch.cuda.synchronize()
        continue
    if step == 3:
        graph, batch = torch.cuda.CUDAGraph(), data[step].clone()
        with torch.cuda.graph(graph):
            train(batch)
    batch.copy_(data[step % 100])
    graph.replay()
"""


def test_a_patch_that_captures_the_step_is_confirmed_by_the_weights(try_script):
    pytest.importorskip("torch")
    captured = EAGER.replace("    train(data[step % 100])\n", REPLAYING)
    captured = captured.replace("parameters())", "parameters(), capturable=True)")
    trial = try_script(EAGER, patch=diffs.unified("app.py", EAGER, captured))[None, "patch"]
    assert trial.compared == ["moves"] and trial.results in ("same", "close") and trial.diff


TUNED = """import torch, triton, triton.language as tl

@triton.autotune([*(triton.Config({"BLOCK": size}, num_warps=1) for size in (4096, 8192))], key=["n"])
@triton.jit
def wave(x, y, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + at, tl.sin(tl.load(x + at, at < n)), at < n)

x, y = torch.rand(1 << 20, device="cuda"), torch.empty(1 << 20, device="cuda")
"""
LAUNCHING = """while True:
    wave[lambda meta: (triton.cdiv(meta["n"], meta["BLOCK"]),)](x, y, x.numel())
    torch.cuda.synchronize()
"""


def test_an_autotuned_kernel_gets_a_config_that_works_when_pasted(try_script, tmp_path):
    pytest.importorskip("triton")
    trial = try_script(TUNED + LAUNCHING, "triton-warps=8")["wave", "triton-warps"]
    assert trial.results == "same" and trial.diff is None
    [config] = re.findall(r"add (triton.Config\(.*num_warps=8.*\)) to its configs", trial.edits[0].words)
    pasted = TUNED.replace("8192))]", f"8192)), {config}]") + LAUNCHING.replace("while True", "for _ in range(2)")
    checks = "torch.testing.assert_close(y, x.sin())\nassert len(wave.configs_timings) == 3\n"
    (tmp_path / "app.py").write_text(pasted + checks)
    subprocess.run([sys.executable, "app.py"], cwd=tmp_path, check=True, timeout=120)


DEBUGGED = """import gc, os
os.environ["CUDA_LAUNCH_BLOCKING"] = "1"
import torch
from torch import nn
from torch.utils.checkpoint import checkpoint
torch.backends.cudnn.benchmark = True
torch.autograd.set_detect_anomaly(True)

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.users, self.body = nn.Embedding(1_000_000, 64), nn.Sequential(nn.Conv2d(8, 64, 3), nn.ReLU())

    def forward(self, images, users):
        return checkpoint(self.body, images, use_reentrant=False).mean((2, 3)) * self.users(users)

model = Net().cuda()
optimizer = torch.optim.SGD(model.parameters(), 0.01)
data = torch.utils.data.TensorDataset(torch.randn(9999, 8, 32, 32), torch.randint(10**6, (9999,)))
loader = torch.utils.data.DataLoader(data, batch_size=8, drop_last=True)
for epoch in range(10**9):
    for images, users in loader:
        optimizer.zero_grad()
        model(images.cuda(), users.cuda()).square().mean().backward()
        optimizer.step()
        torch.cuda.empty_cache()
"""


SWITCHES = ["no-launch-blocking", "no-cudnn-benchmark", "no-anomaly-detection", "no-clean-up", "frozen-garbage"]


@pytest.mark.parametrize("experiment", [*SWITCHES, "checkpointing-off", "sparse-gradients", "channels-last"])
def test_an_edit_keeps_the_results_of_training(try_script, experiment):
    pytest.importorskip("torch")
    trial = try_script(DEBUGGED, experiment)[None, experiment]
    assert trial.diff and "gradients" in trial.compared


@pytest.mark.parametrize("experiment", ["no-gradients", "larger-batch=4", "loader-workers=1"])
def test_an_edit_keeps_the_outputs_of_inference(try_script, experiment):
    pytest.importorskip("torch")
    script = """
        import torch
        model = torch.nn.Sequential(torch.nn.Linear(256, 256), torch.nn.Tanh(), torch.nn.Linear(256, 8)).cuda().eval()
        loader = torch.utils.data.DataLoader(torch.randn(200_000, 256), batch_size=16)
        while True:
            for batch in loader:
                scores = model(batch.cuda())
    """
    [trial] = try_script(script, experiment).values()
    assert trial.diff and "outputs" in trial.compared


@pytest.mark.parametrize(("library", "script"), [("transformers", TRAINER), ("lightning", LIGHTNING)], ids=["hf", "pl"])
def test_a_trainers_micro_batches_are_merged(try_script, library, script):
    pytest.importorskip(library)
    trial = try_script(script, "merged-batches=4")[None, "merged-batches"]
    assert "batch_size=8" in trial.diff and "gradients" in trial.compared


ROW_BY_ROW = """import cupy as cp
values = cp.random.rand(200, 4096, dtype=cp.float32)
while True:
    sums = cp.stack([row.sum() for row in values])
    cp.cuda.Device().synchronize()
"""


def test_an_agent_measures_its_patch_through_the_server(tmp_path):
    mcp = pytest.importorskip("mcp")
    (tmp_path / "app.py").write_text(ROW_BY_ROW)
    batched = ROW_BY_ROW.replace("cp.stack([row.sum() for row in values])", "values.sum(axis=1)")
    arguments = {"script": "app.py", "patch": diffs.unified("app.py", ROW_BY_ROW, batched), "folder": str(tmp_path)}
    server = mcp.StdioServerParameters(command=sys.executable, args=["-m", "advisor", "mcp"], env=dict(os.environ))

    async def call():
        async with mcp.Client(server, read_timeout_seconds=360) as client:
            return (await client.call_tool("try_patch", arguments)).content[0].text

    print(text := asyncio.run(call()))
    assert json.loads(text)["results"] in ("same", "close") and json.loads(text)["speedup"]
    assert [path.read_text() for path in tmp_path.iterdir()] == [ROW_BY_ROW]
