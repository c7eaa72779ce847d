"""Kernel experiments: their source edits under NVRTC, and whole trials on a stand-in for CuPy that runs on the host."""

import importlib.util
import shutil
import time
from collections import Counter
from contextlib import suppress

import pytest
from conftest import ROOT
from test_cupti_binding import WHEELS, compiled
from trials import Scripts, patch

from advisor.collect.assemble.disassembly import disassemble
from advisor.collect.cuda.libraries import find_nvdisasm
from advisor.knowledge.catalogue import knowledge
from advisor.model.trial import Difference, KernelShape, TriedEdit
from advisor.model.trial_plan import Proposal
from advisor.trying.inside import kernel_edits
from advisor.trying.inside.kernel_edits import Setup
from advisor.trying.kernels import KernelSearch
from advisor.trying.messages import NotApplicableError, StepLoop, Window
from advisor.trying.programs import ProgramSearch, Timing
from advisor.trying.search import Search
from advisor.trying.source import Sources
from advisor.trying.variants import Variant
from benchmarks.cases import PAIRS, cases
from benchmarks.trying_pairs import as_one_source


def edit(source, experiment, value=None, grid=(8, 1, 1), block=(64, 1, 1), **more):
    setup = Setup("mine", grid, block, source, is_whole=True, **more)
    return kernel_edits.edited(setup, [patch(experiment, value)])[0]


def test_only_the_double_literals_that_a_kernel_reaches_become_floats():
    source = """#define GAIN 1.5
    #define UNUSED 2.5
    float half(float x) { return x * .5; }
    void other(float* x) { x[0] = 7.0; }
    void mine(float* x) { // 3.0
      if (x[0]) { printf("4.0 }"); }
      x[0] = GAIN * half(1.) + 1e-3 + 2.5e+2 + 0.25f + 1.e-5f + 1e-300 + v1.x + 0x1.8p1 + 10 + 3.0L; }"""
    expected = source.replace("1.5", "1.5f").replace("* .5", "* .5f").replace("(1.)", "(1.f)")
    assert edit(source, "float-literals").source == expected.replace("1e-3 + 2.5e+2", "1e-3f + 2.5e+2f")


def test_divisors_and_loop_bounds_become_constants_even_behind_a_macro():
    source = "#define ARGS int* x, const int width, int shift\nvoid mine(ARGS) { x[0] = x[1] % width + shift; }"
    edited = edit(source, "constant-scalars", integers={1: 640, 2: 3})
    assert "mine(int* x, const int /* width */, int shift) {\n  const int width = 640; x[0]" in edited.source
    assert edited.frozen == (1,)


@pytest.mark.parametrize(
    ("body", "block", "threads", "launch"),
    [
        ("x[blockIdx.x * blockDim.x + threadIdx.x] = 1;", (64, 1, 1), 256, ((2, 1, 1), (256, 1, 1))),
        ("int i = blockDim.x * blockIdx.x; if (i < 9) x[i] = 1;", (64, 1, 1), 1024, ((1, 1, 1), (1024, 1, 1))),
        ("for (int i = 0; i < 99; i += blockDim.x) x[blockIdx.x] += i;", (64, 1, 1), 128, ((8, 1, 1), (128, 1, 1))),
        ("x[blockIdx.y * blockDim.y + threadIdx.y] = 1;", (32, 8, 1), 128, ((8, 2, 1), (32, 4, 1))),
    ],
)  # fmt: skip
def test_the_grid_follows_the_block_as_the_index_does(body, block, threads, launch):
    edited = edit(f"void mine(int* x) {{ {body} }}", "block-threads", threads, block=block)
    assert (edited.grid, edited.block) == launch


@pytest.mark.parametrize(
    ("source", "experiment", "value", "more"),
    [
        ("void mine(int* x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 1; }", "block-threads", 1024, {}),
        ("void mine(int* x) { x[blockIdx.x * 64 + threadIdx.x] = 1; }", "block-threads", 128, {}),
        ("void mine() { __shared__ int s[64]; s[blockDim.x - 1] = 1; }", "block-threads", 128, {}),
        ("void mine(int* x) { x[blockIdx.x] = 1; }", "grid-blocks", 99, {}),
        ("void mine(int* x, int* y) { *x = *y; }", "restrict", None, {"overlaps": True}),
        ("void mine(int* x) {} void mine(float* x) {}", "restrict", None, {}),
        ("void __launch_bounds__(64) mine(int* x) {}", "no-register-bound", None, {}),
        ("void mine(int* x) {", "float-literals", None, {}),
        ("void mine(int* x) {}", "triton-warps", 8, {}),
    ],
)
def test_an_edit_that_would_be_unsafe_or_empty_does_not_apply(source, experiment, value, more):
    with pytest.raises(NotApplicableError):
        edit(source, experiment, value, **more)


needs_nvrtc = pytest.mark.skipif(
    not (WHEELS and (WHEELS / "cu13/lib/libnvrtc.so.13").exists()), reason="needs NVIDIA's NVRTC wheel"
)


def opcodes(path, setup):
    cubin = compiled(path, setup.source, b"-DFIX=0", b"-w", *map(str.encode, setup.options))
    [listing] = disassemble(find_nvdisasm(), [(cubin, setup.name, "SM90a")]).values()
    return Counter(instruction.opcode.partition(".")[0] for instruction in listing.values())


@needs_nvrtc
@pytest.mark.parametrize(
    ("kernel", "experiment", "gone"),
    [
        ("damped_steps", "float-literals", "DFMA"),
        ("tone_map", "fast-math", "FRND"),
        ("ring_walk", "constant-scalars", "CALL"),
        ("capped_filter", "no-register-bound", "STL"),
    ],
)
def test_an_edit_takes_the_flaw_out_of_the_machine_code(tmp_path, kernel, experiment, gone):
    plain = Setup(kernel, (8, 1, 1), (256, 1, 1), as_one_source(PAIRS / "basic.cu"), True, integers={4: 99, 5: 1024})
    edited, _ = kernel_edits.edited(plain, [patch(experiment)])
    assert gone in opcodes(tmp_path / "plain", plain) and gone not in opcodes(tmp_path / "edited", edited)


@needs_nvrtc
def test_all_source_edits_together_compile_for_every_kernel(tmp_path):
    source, edits = as_one_source(PAIRS / "basic.cu"), Counter()
    for case in cases("basic"):
        setup = Setup(case.kernel, (8, 1, 1), (256, 1, 1), source, True, integers={4: 1 << 26, 5: case.parameter or 1})
        for experiment in ("float-literals", "register-bound", "restrict", "constant-scalars"):
            with suppress(NotApplicableError):
                setup, _ = kernel_edits.edited(setup, [patch(experiment, 2)])
                edits[experiment] += 1
        source = setup.source
    assert edits["register-bound"] == edits["restrict"] == len(cases("basic")) and min(edits.values()) >= 3
    assert opcodes(tmp_path / "all", setup)


needs_stand_in = pytest.mark.skipif(
    not (importlib.util.find_spec("numpy") and shutil.which("g++")), reason="needs NumPy and g++"
)


@pytest.fixture
def try_kernels(tmp_path, monkeypatch):
    """Takes a script and (kernel, grid, block, experiment, value), and returns a report for each of those."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests/on_host"))
    scripts = Scripts(tmp_path, monkeypatch)

    def run(script, *variants, launches=1):
        proposals = []
        for name, grid, block, experiment, value in variants:
            kernel = KernelShape(name, (grid, 1, 1), (block, 1, 1))
            proposals.append(Proposal(experiment=experiment, value=value, words="", kernel=kernel))
        runner = scripts.runner(script)
        search = Search(runner, time.monotonic() + 200, 0, 1.1, Sources(runner.real), True, print)
        kernels = KernelSearch(search, proposals, {proposal.kernel: launches for proposal in proposals})
        assert kernels.run()
        return [search.assess(trial) for trial in kernels.trials()[: len(variants)]]

    return run


RAW = '''
import cupy as cp
import numpy as np
module = cp.RawModule(code=r"""
#define AT (blockIdx.x * blockDim.x + threadIdx.x)
extern "C" __global__ void decay(float* x, int steps) {
  for (int k = 0; k < steps; k++) x[AT] = x[AT] * 0.97 + 0.013;
}
extern "C" __global__ void cancel(const float* x, float* y) { y[AT] = (x[AT] + 1e9) - 1e9; }
extern "C" __global__ void lanes(int* y) { y[AT] = threadIdx.x; }
extern "C" __global__ void stray(float* x, float* y) { y[AT] = 1; if (blockDim.x > 64) x[-1] = 5; }
extern "C" __global__ void idle(float* x) { x[AT] *= 1.0; }
""")
x = cp.asarray(np.linspace(1, 2, 512), cp.float32)
module.get_function("decay")((8,), (64,), (x, cp.int32(3)))
assert abs(x[0] - 0.9505147) < 1e-6, "the script's own launch must start from the saved memory"
module.get_function("cancel")((8,), (64,), (x, cp.zeros(512)))
module.get_function("lanes")((8,), (64,), (cp.zeros(512, cp.int32),))
module.get_function("stray")((8,), (64,), (x[8:], cp.zeros(512)))
module.get_function("idle")((8,), (64,), (x,))
'''


@needs_stand_in
def test_right_variants_pass_and_planted_wrong_ones_are_rejected(try_kernels):
    literals, constants, block, *wrong, idle, absent = try_kernels(
        RAW,
        ("decay", 8, 64, "float-literals", None),
        ("decay", 8, 64, "constant-scalars", None),
        ("decay", 8, 64, "block-threads", 256),
        ("cancel", 8, 64, "float-literals", None),
        ("lanes", 8, 64, "block-threads", 128),
        ("stray", 8, 64, "block-threads", 128),
        ("idle", 8, 64, "float-literals", None),
        ("decay", 9, 64, "float-literals", None),
    )
    assert [trial.results for trial in (literals, constants, block)] == ["close", "same", "same"]
    assert literals.diff.splitlines()[:3] == ["--- a/app.py", "+++ b/app.py", "@@ -4,5 +4,5 @@"]
    assert "+  for (int k = 0; k < steps; k++) x[AT] = x[AT] * 0.97f + 0.013f;" in literals.diff
    assert "(2, 1, 1)" in block.edits[0].words and block.edits[0].site.line == 14 and block.runs[0] >= 3
    assert [trial.verdict for trial in wrong] == ["wrong-results"] * 3
    assert (idle.failure, absent.failure) == ("not-applicable", "not-reached")


FRAGILE = '''
import cupy as cp
kernel = cp.RawKernel(r"""
extern "C" __global__ void fragile(float* x, int n) {
#ifdef FAST_MATH
  no such statement;
#endif
  if (blockDim.x == 128) *(volatile int*)0 = 0;
  while (blockDim.x == 256) x[0] += 1;
  x[blockIdx.x * blockDim.x + threadIdx.x] = 100 / n;
}""", "fragile")
for step in range(10**9):
    kernel((8,), (64,), (cp.zeros(512), cp.int32(step + 1)))
'''


@needs_stand_in
def test_a_variant_that_fails_does_not_harm_the_next(try_kernels, monkeypatch):
    monkeypatch.setattr(knowledge().trying.method, "least_limit_s", 8)
    edits = [
        ("fast-math", None),
        *(("block-threads", threads) for threads in (128, 256, 512)),
        ("constant-scalars", None),
    ]
    trials = try_kernels(FRAGILE, *(("fragile", 8, 64, *edit) for edit in edits), launches=9)
    assert [trial.failure for trial in trials] == ["not-compiled", "crashed", "timed-out", None, "not-applicable"]
    assert "error" in trials[0].message and "signal 11" in trials[1].message and "change" in trials[4].message
    assert trials[3].results == "same"


@needs_stand_in
def test_an_elementwise_kernel_that_allocates_its_output(try_kernels):
    script = """
        import cupy as cp
        import numpy as np
        shade = cp.ElementwiseKernel("float32 x", "float32 y", "y = x * 0.3 + 0.1", "shade")
        shade(cp.asarray(np.linspace(1, 2, 300), cp.float32))
    """
    edits = [("float-literals", None), ("block-threads", 256), ("restrict", None)]
    literals, block, restrict = try_kernels(script, *(("shade", 3, 128, *edit) for edit in edits))
    assert literals.results == "close" and '"y = x * 0.3f + 0.1f"' in literals.diff
    assert block.results == "same" and "block_size=256" in block.edits[0].words
    assert restrict.failure == "not-applicable"


def test_a_kernels_own_check_stands_for_a_step_that_changes_no_array(tmp_path, monkeypatch):
    scripts = Scripts(tmp_path, monkeypatch)
    runner = scripts.runner("import time\nwhile True:\n    time.sleep(0.1)\n")
    search = Search(runner, time.monotonic() + 200, 0, 1.1, Sources(runner.real), True, print)
    source = search.sources["app.py"]
    edit = Variant([TriedEdit(experiment="fast-math", words="")], source.inside_text("0.1", "0.01"))
    edit.at_launches = [Difference(of="float32", edited=1e-5)]
    program = ProgramSearch(search, Timing(Window(1, 2, 2), StepLoop(None, "app.py", range(2, 3)), {}))
    program.run([], [edit])
    [report] = map(search.assess, program.trials())
    assert report.results == "close" and "0.01" in report.diff


TRITON = """
import time, torch, triton, triton.language as tl

{decorator}
@triton.jit
def double(x, y, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + at, 2 * tl.load(x + at, at < n) + (tl.extra.cuda.num_warps() == 16), at < n)

class Event:
    def __init__(self, enable_timing): pass
    def record(self): self.at = time.perf_counter()
    def synchronize(self): pass
    def elapsed_time(self, end): return 1e3 * (end.at - self.at)

torch.cuda.Event = Event
double[lambda meta: (triton.cdiv(meta["n"], meta["BLOCK"]),)](torch.ones(128), torch.zeros(128)[:100], n=100)
"""
# In place of Triton's compiler and launch, which need a GPU.
LAUNCH = """
import triton

def run(kernel, x, y, *, n, num_warps, **others):
    y[:n] = 2 * x[:n] + (num_warps == 16)

triton.runtime.JITFunction.run = run
"""
TUNED = "@triton.autotune([{}], [], do_bench=lambda call, quantiles: call() or [1])"
TWO_CONFIGS = TUNED.format('triton.Config({"BLOCK": size}, maxnreg=64) for size in (64, 32)')


@pytest.fixture
def try_triton(try_kernels, tmp_path, monkeypatch):
    if not all(map(importlib.util.find_spec, ("torch", "triton"))):
        pytest.skip("needs PyTorch and Triton")
    (tmp_path / "sitecustomize.py").write_text(LAUNCH)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    return lambda decorator, blocks, *edits: try_kernels(
        TRITON.format(decorator=decorator), *(("double", blocks, 128, *edit) for edit in edits)
    )


@pytest.mark.parametrize("recorded_blocks", [2, 4], ids=["the same config wins", "another won in the recording"])
def test_an_autotuned_triton_kernel_gets_its_whole_config(try_triton, recorded_blocks):
    edits = [("triton-warps", 8), ("triton-warps", 16), ("triton-stages", 3), ("triton-stages", 2)]
    trials = try_triton(TWO_CONFIGS, recorded_blocks, *edits)
    assert [trial.failure or trial.results for trial in trials] == ["same", "different", "not-applicable", "same"]
    [edit] = trials[0].edits
    assert "add triton.Config({'BLOCK': 64}, num_warps=8, num_stages=3, maxnreg=64) to its configs" in edit.words
    assert edit.site.line == 3 and not trials[0].diff


def test_a_single_config_is_replaced_since_a_second_would_start_the_tuning(try_triton):
    [trial] = try_triton(TUNED.format('triton.Config({"BLOCK": 64}, pre_hook=len)'), 2, ("triton-warps", 8))
    assert "replace its config with" in trial.edits[0].words and "the same pre_hook" in trial.edits[0].words


def test_an_option_that_a_heuristic_sets_gets_no_keyword(try_triton):
    heuristics = '@triton.heuristics({"BLOCK": lambda _: 64, "num_warps": lambda _: 4})'
    warps, stages = try_triton(heuristics, 2, ("triton-warps", 8), ("triton-stages", 2))
    assert warps.failure == "not-applicable" and "n=100, num_stages=2)" in stages.diff
