"""Every moment of a run belongs to a kind of step, and every kind with a real share is judged."""

import random

import pytest
from conftest import FIXTURES
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from reading import report_of
from traces import ADD, Trace, warnings_of

from advisor.model.timeline import PROFILER_OVERHEAD

SGEMM, GEMV, HALF = "ampere_sgemm_128x128_tn", "gemv2T_kernel_val", "sm90_xmma_gemm_bf16bf16_bf16f32"
ATTENTION, NORM = "flash_fwd_kernel", "at::native::vectorized_layer_norm_kernel<c10::BFloat16>"
LOOKUP, ARGMAX = "at::native::indexSelectLargeIndex", "at::native::reduce_kernel<512, ArgMaxOps<float> >"
BACKWARD, OPTIMIZER = "autograd::engine::evaluate_function: MmBackward0", "Optimizer.step#AdamW.step"


class Job(Trace):
    """A host that launches each kernel as the one before it ends."""

    def __init__(self, **header):
        super().__init__(**header)
        self.now, self.steps = 10, 0

    def run(self, kernel, time, operator=None, shapes=()):
        if operator:
            self.operator(operator, self.now, 4, list(shapes), "c10::BFloat16")
        self.kernel(kernel, self.now + 5, time - 5, launched=self.now + 1)
        self.now += time

    def wait(self):
        self.call("cudaStreamSynchronize", self.now - 3, 3)

    def inside(self, name, work):
        start = self.now
        work()
        self.range(name, start, self.now - start)

    def pause(self, time):
        self.now += time

    def marked(self, work):
        self.steps += 1
        self.inside(f"ProfilerStep#{self.steps}", work)

    def forward(self, batch=8, length=128, layers=4, time=100):
        self.run(LOOKUP, 20, "aten::embedding", [[1000, 64], [batch, length]])
        for _ in range(layers):
            self.run(NORM, 20, "aten::native_layer_norm")
            self.run(ATTENTION, time, "aten::_flash_attention_forward")
            self.run(HALF, time, "aten::mm", [[batch * length, 64], [64, 64]])

    def train(self, **sizes):
        self.forward(**sizes)
        self.inside(BACKWARD, lambda: self.run(HALF + "_nt", 1500))
        self.inside(OPTIMIZER, lambda: self.run("multi_tensor_apply_kernel<FusedAdam>", 100))

    def token(self):
        self.forward(length=1, time=30)
        self.run(ARGMAX, 20)
        self.wait()


def kinds_of(job, least_share=0.01):
    kinds = job.program()["step_kinds"]
    assert sum(kind["share"] for kind in kinds if kind["parent"] is None) == pytest.approx(1)
    assert [kind["share"] for kind in kinds] == sorted((kind["share"] for kind in kinds), reverse=True)
    return {kind["name"]: kind for kind in kinds if kind["share"] >= least_share}


def counts(job):
    return {name: kind["count"] for name, kind in kinds_of(job).items()}


def test_an_evaluation_and_a_save_inside_marked_steps_are_kinds_of_their_own():
    job = Job()

    def step(number):
        job.train()
        for _ in range(3 * (number % 5 == 4)):
            job.forward()
        if number == 12:
            job.inside("save_checkpoint", lambda: job.pause(9000))

    for number in range(20):
        job.marked(lambda number=number: step(number))
    kinds = kinds_of(job)
    assert counts(job) == {"train": 20, "evaluate": 4, "batch": 12, "save": 1}
    assert [kinds[name]["time_ns"] for name in ("train", "evaluate", "save")] == [2.5e6, 2.7e6, 9e6]
    assert (kinds["train"]["units"], kinds["train"]["unit"], kinds["train"]["spread_ns"]) == (
        1024,
        "token",
        [2.5e6] * 2,
    )


def test_changing_lengths_are_one_kind_and_long_first_batches_are_no_warm_up():
    job = Job()
    for length in (512, 384, 64, 128, 64, 96, 128, 64):
        job.marked(lambda length=length: job.train(length=length, time=length))
    assert counts(job) == {"train": 8}
    assert kinds_of(job)["train"]["units"] == 8 * 180


def test_the_tokens_of_accumulated_passes_add_up():
    job = Job()
    for _ in range(3):
        job.marked(lambda: [job.train() for _ in range(2)])
    assert kinds_of(job)["train"]["units"] == 2048


def test_a_generation_holds_a_prefill_and_tokens():
    job = Job()

    def generate():
        job.forward(time=900)
        for _ in range(12):
            job.token()

    for _ in range(2):
        job.marked(generate)
    kinds = kinds_of(job)
    assert {name: (kind["parent"], kind["count"]) for name, kind in kinds.items()} == {
        "generate": (None, 2),
        "prefill": ("generate", 2),
        "decode": ("generate", 24),
    }
    assert kinds["generate"]["units"] == 8 * 13


def test_passes_that_all_differ_are_cut_where_tokens_are_chosen():
    job, draw = Job(), random.Random(0)
    for _ in range(12):
        for _ in range(4):
            job.run(ATTENTION, 30)
            job.run(GEMV, 30)
        for _ in range(draw.randrange(20, 60)):
            job.run(f"bookkeeping_{draw.randrange(100)}", 10)
        job.run(ARGMAX, 20)
    assert kinds_of(job)["decode"]["count"] == 11


@pytest.mark.parametrize("cached", [700, 0])
def test_continuous_batching_is_told_from_scoring_single_sequences(cached):
    job = Job()

    def packed(tokens, chosen):
        job.run(LOOKUP, 20, "aten::embedding", [[1000, 64], [1, tokens]])
        shapes = [[1, 4, tokens, 16], [1, 4, tokens + cached, 16]]
        job.run(ATTENTION, 30 + tokens, "aten::scaled_dot_product_attention", shapes)
        job.run(HALF, 30, "aten::mm", [[tokens, 64], [64, 64]])
        job.run(ARGMAX, 20, "aten::argmax", [[chosen, 1000]])

    for tokens, chosen in [(4, 4)] * 4 + [(300, 5)] + [(5, 5)] * 4 + [(200, 1)] + [(3, 3)] * 4:
        job.marked(lambda tokens=tokens, chosen=chosen: packed(tokens, chosen))
    counts = {name: kind["count"] for name, kind in kinds_of(job).items()}
    assert counts == ({"start-up": 1, "decode": 11, "prefill": 2} if cached else {"inference": 14})


def test_an_iteration_holds_a_rollout_and_updates():
    job = Job()

    def iteration():
        for _ in range(16):
            job.run(GEMV, 50)
            job.run(ADD, 50)
            job.wait()
        for _ in range(4):
            job.train()

    for _ in range(2):
        job.marked(iteration)
    assert counts(job) == {"iteration": 2, "rollout": 32, "update": 8}


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("evaluation", {"train": 256, "evaluate": 6 * 256, "batch": 256}),
        ("ppo", {"rollout": 128, "batch": 8, "train": 128}),
        ("reinforce", {"train": 128}),
    ],
)
def test_real_loops_that_only_their_optimizer_marks(name, kinds):
    """On an H200: a CNN that is evaluated at its end, and a policy that acts 16 times for 8 environments."""
    found = report_of((FIXTURES / f"loops/{name}.json.xz").read_bytes()).to_dict()["program"]["step_kinds"]
    assert {kind["name"]: kind["units"] for kind in found if kind["units"]} == kinds


def test_unmarked_loops_that_follow_each_other_are_two_kinds():
    job = Job()
    for _ in range(10):
        job.run("advect", 600)
        job.run("project", 400)
    for _ in range(10):
        job.run("render", 300)
        job.run("encode", 100)
    assert counts(job) == {"step": 9, "step 2": 10, "start-up": 1}


@pytest.mark.parametrize("passes", [1, 3])
def test_a_layer_is_never_a_step_though_no_module_is_on_record(passes):
    job = Job()
    for _ in range(passes):
        job.run(LOOKUP, 20)
        for _ in range(24):
            job.run(NORM, 20)
            job.run(ATTENTION, 100)
            job.wait()
            job.run(HALF, 100)
    step = job.program()["step"]
    assert (step and step["launches"]) == {1: None, 3: 73}[passes]


def serving(prefill_at):
    trace, now = Trace(), 0
    for number in range(60):
        kernel, time, launches = (SGEMM, 9000, 20) if number == prefill_at else (GEMV, 50, 200)
        for place in range(launches):
            trace.kernel(kernel, now + 5 + place * time, time - 1, launched=now + 1 + 3 * place)
        trace.call("cudaStreamSynchronize", now + 3 * launches + 2, launches * (time - 3) + 4)
        trace.step(number, now, launches * time + 10)
        now += launches * time + 10
    return trace


def test_advice_does_not_depend_on_where_a_rare_kind_falls():
    found = [warnings_of(serving(place).program())["tf32-off"] for place in (0, 7, 59)]
    assert found[0]["kind"] == "prefill"
    assert len({(own["speedup"]["estimate"], own["run_speedup"], own["kind"]) for own in found}) == 1
    saved_share = 180 / 770 * (1 - 1 / found[0]["speedup"]["estimate"])
    assert found[0]["run_speedup"] == pytest.approx(1 / (1 - saved_share), abs=0.01)


def test_a_stall_in_every_hundredth_step_counts_at_its_weight():
    job = Job()

    def step(number):
        stall = 100_000 if number % 100 == 20 else 0
        job.inside("enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", lambda: job.pause(1 + stall))
        for _ in range(50):
            job.run("work", 20)
        job.inside("read", job.wait)

    for number in range(300):
        job.marked(lambda number=number: step(number))
    program = job.program()
    assert program["step"]["time_ns"] == pytest.approx(2e6, rel=0.01)
    assert "spends 1 ms on loading" in warnings_of(program)["data-loading"]["says"]


def test_the_profilers_own_stall_is_not_the_programs():
    job = Job()
    for number in range(3):

        def step(number=number):
            job.run("work", 1000)
            if number == 1:
                job._add("overhead", "Activity Buffer Request", job.now, 40_000, 1, {})
                job.pause(40_000)
            job.run("work", 1000)

        job.marked(step)
    program = job.program()
    assert program["step"]["times_ns"] == [2e6] * 3
    assert not warnings_of(program) and PROFILER_OVERHEAD not in str(program)


def test_work_that_was_queued_before_the_recording_is_not_the_programs():
    trace = Trace()
    trace._add("kernel", "work", 0, 50_000, 7, {"device": 0, "stream": 7, "correlation": 999})
    trace.step(1, 100, 300)
    trace.kernel("work", 50_000, 60_000, launched=200)
    assert trace.program()["step"]["time_ns"] == 60e6


def test_an_optimizer_that_runs_the_passes_as_a_closure_is_not_charged_with_them():
    job = Job()

    def with_closure():
        job.forward()
        job.inside(BACKWARD, lambda: job.run(HALF, 1500))
        job.run("multi_tensor_apply_kernel<FusedAdam>", 105)

    for _ in range(3):
        job.marked(lambda: job.inside(OPTIMIZER, with_closure))
    assert job.program()["step"]["phases_ns"] == {"forward": 835e3, "backward": 1495e3, "optimizer": 100e3}


def test_nor_where_its_range_is_cut_in_two_by_the_backward_pass():
    job = Job()

    def model():
        start = job.now
        job.forward()
        job._add("python_function", "nn.Module: Model_0", start, job.now - start, 1, {})

    def with_closure():
        job.inside(OPTIMIZER, lambda: (job.pause(1), model(), job.pause(1)))
        job.inside(BACKWARD, lambda: job.run(HALF, 1500))
        job.inside(OPTIMIZER, lambda: job.run("multi_tensor_apply_kernel<FusedAdam>", 105))

    for _ in range(3):
        job.marked(with_closure)
    assert job.program()["step"]["phases_ns"] == {"forward": 835e3, "backward": 1495e3, "optimizer": 100e3}


@pytest.mark.parametrize(
    ("card", "host", "kernel", "outlook"),
    [
        ("NVIDIA H100 80GB HBM3", 0, 200, "near-limit"),
        ("NVIDIA H100 80GB HBM3", 0, 900, "far-from-limit"),
        ("NVIDIA H100 80GB HBM3", 900, 200, "gpu-idle"),
        ("Some New Accelerator", 0, 200, "unknown-card"),
    ],
)
def test_that_no_edit_would_pay_needs_evidence(card, host, kernel, outlook):
    job = Job(devices=[{"id": 0, "name": card}])
    for _ in range(3):
        job.marked(lambda: (job.pause(host), job.run(HALF, kernel, "aten::mm", [[4096, 4096]] * 2)))
    report = report_of(job.text())
    assert report.to_dict()["do_first"]["outlook"] == outlook
    assert ("no edit found that would pay" in str(report)) == (outlook == "near-limit")


@seed(1)
@settings(max_examples=25, deadline=None)
@given(st.lists(st.sampled_from(["train", "forward", "token", "pause"]), min_size=1, max_size=12), st.booleans())
def test_the_kinds_cover_the_run_whatever_it_does(works, marks):
    job = Job()
    job.run("set_up", 50)
    for name in works:
        work = (lambda: job.pause(700)) if name == "pause" else getattr(job, name)
        job.marked(work) if marks else work()
    program = job.program()
    outer = [kind for kind in program["step_kinds"] if kind["parent"] is None]
    assert sum(kind["count"] * kind["time_ns"] for kind in outer) == pytest.approx(program["wall_ns"])
    assert sum(kind["count"] * kind["gpu_ns"] for kind in outer) == pytest.approx(program["facts"]["kernel_ns"])
