"""Sampling on a real GPU. The first tests need nothing but the sampler, so mend their failures first."""

import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import pairwise
from statistics import median

import pytest

from advisor.analysis.explain import explain
from advisor.analysis.sampled.levels import Levels
from advisor.collect.cuda.cupti import load_cupti
from advisor.collect.cuda.driver import load_driver
from advisor.collect.runner import usable_cupti
from advisor.collect.sampling.gpu import Gpu
from advisor.collect.sampling.window import fine_pace
from advisor.knowledge.sampling_schema import sampling

SETUP = """
import time
import cupy as cp, cupyx, numpy as np
large, square = cp.ones(1 << 27, cp.float32), cp.ones((4096, 4096), cp.float16)
stream_through = cp.RawKernel('''extern "C" __global__ void stream_through(float4* x) {
    size_t at = blockIdx.x * 256ull + threadIdx.x;
    float4 v = x[at];
    v.x += 1;
    x[at] = v;
}''', "stream_through")
pinned = cupyx.zeros_pinned(large.size, np.float32)
def streaming(): stream_through((large.size // 1024,), (256,), (large,))
def product(): square @ square
def upload(): large.set(pinned)
"""
LOOP = """
{work}(); cp.cuda.Device().synchronize(); print(flush=True)
while True:
    for _ in range(20): {work}()
    cp.cuda.Device().synchronize()
"""
STEPS = """
stream = cp.cuda.Stream()
with stream:
    streaming(); stream.synchronize()
    stream.begin_capture(); streaming(); streaming(); graph = stream.end_capture()
    for _ in range(300):
        graph.launch(stream); product(); stream.synchronize(); time.sleep(0.01)
print(float(large[0]))
"""


@contextmanager
def running(work):
    with subprocess.Popen([sys.executable, "-c", SETUP + LOOP.format(work=work)], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline()
            yield
        finally:
            process.kill()


@pytest.fixture
def gpu(needs_gpu):
    load_driver().device_count()
    return Gpu(load_cupti(usable_cupti()), 0)


def sampled(gpu, expected_ns, seconds):
    samples = []
    window = gpu.open_window(expected_ns, lambda more, _: samples.extend(more))
    time.sleep(seconds)
    window.close()
    assert window.trouble is None
    return samples


def mean_of(gpu, samples):
    return Levels.of_samples(gpu.plan.steps, samples).mean([(samples[0].start, samples[-1].end)])


@pytest.mark.parametrize(
    ("work", "channel", "least"), [("streaming", "dram", 60), ("product", "tensor", 30), ("upload", "pcie_in", 2e9)]
)
def test_a_fine_window_sees_the_unit_that_another_process_uses(gpu, work, channel, least):
    cupti = load_cupti(usable_cupti())
    cupti.set_clock()
    with running(work):
        before = cupti.now()
        samples = sampled(gpu, 100_000_000, 0.1)
        after = cupti.now()
    mean = mean_of(gpu, samples)
    assert mean.keys() == gpu.plan.metrics.keys()
    assert mean[channel] >= least
    assert mean["pcie_out"] < 1e9 or mean["pcie_out"] < mean["pcie_in"]
    assert before <= samples[0].start < samples[-1].end <= after
    assert 0.95 <= median(sample.duration for sample in samples) / fine_pace(100_000_000)[0] <= 4


def test_decoding_while_it_runs_loses_nothing(gpu):
    with running("streaming"):
        samples = sampled(gpu, None, 5)
    assert samples[-1].end - samples[0].start > 4.5e9
    assert all(earlier.end == later.start for earlier, later in pairwise(samples))
    assert mean_of(gpu, samples)["dram"] >= 60


def test_windows_follow_each_other_and_an_idle_gpu_reads_as_idle(gpu):
    for expected_ns in (50_000_000, None, 50_000_000):
        mean = mean_of(gpu, sampled(gpu, expected_ns, 0.5))
        assert mean["sm_active"] < sampling().thresholds.least_stray_pct


def test_kernels_in_a_graph_get_samples_and_the_result_is_unchanged(collect, rulebook):
    done, run = collect(SETUP + STEPS)
    assert float(done.stdout) == 602
    report = explain([run], rulebook)
    kernel = next(kernel for kernel in report.kernels if "stream_through" in kernel.name)
    assert kernel.sampled.busiest == "dram"
    assert kernel.sampled.percent["dram"].value >= 60
    assert report.program.utilisation[0].doubt is None
    assert report.program.evidence["none"] <= 0.05


def test_another_process_is_noticed(collect, rulebook):
    with running("product"):
        _, run = collect(SETUP + STEPS)
    assert explain([run], rulebook).program.utilisation[0].doubt == "other-process"


def test_a_program_with_its_own_kernel_survives_beside_another_sampler(gpu, collect):
    window = gpu.open_window(None, lambda *_: None)
    try:
        done, _ = collect(
            SETUP + "streaming()\nprint(large.get()[0])\n", "--strategy", "replay", "--kernel", "stream_through"
        )
    finally:
        window.close()
    assert (done.returncode, done.stdout) == (0, "2.0\n"), done.stderr


def test_top_names_the_busy_unit():
    with running("streaming"):
        command = [sys.executable, "-m", "advisor", "top", "--device", "0", "-n", "3"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Near a limit: DRAM" in done.stdout.splitlines()[-1]
    assert "nvidia-smi unknown" not in done.stdout
