"""The strategy `steps`, on the stand-in GPU, where a counter reads as its launch's number of blocks."""

import importlib.util
import json
import textwrap
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.collect.agent.steps import StepFinder
from advisor.collect.passes.stretches import best_stretch
from advisor.model.timeline import Scope

COUNTER = "gpu__time_duration.sum"
STEPS = ("--strategy", "steps")
# CuPy's prefix makes these a library's kernels, which are not replayed with this much memory in use.
MUCH = 2 * 10**9
SOLVER = """
    import time
    total = gpu.allocate({held})
    for size in range(20):
        gpu.launch("cupy_setup", 1 + size)
    for step in range({steps}):
        gpu.launch("cupy_first", 3000, total)
        for _ in range(4):
            gpu.launch("cupy_inner", 2000, total)
        gpu.launch("cupy_tiny", 1, total)
        {more}
        gpu.synchronize()
    print(total[0])
    """


def solver(held=MUCH, steps=70, more="pass"):
    return SOLVER.format(held=held, steps=steps, more=more)


def counted(run):
    return {kernel.name: kernel.counters[COUNTER] for kernel in run.kernels if kernel.skipped is None}


def left_out(run):
    return run.origin.left_out_ns // 11_001_000


@pytest.mark.parametrize("held", [MUCH, 60 * 10**9], ids=["2 GB", "60 GB"])
def test_the_longest_kernels_are_counted_on_their_own_launches(standin, held):
    done, run = standin.collect(solver(held), *STEPS)
    assert (done.stdout, run.origin.gaps) == ("420\n", [])
    assert counted(run) == {"cupy_first": 3000, "cupy_inner": 2000}
    first = next(kernel for kernel in run.kernels if kernel.name == "cupy_first")
    assert first.counters["smsp__sass_inst_executed"] == 3000
    assert first.launches + left_out(run) == 70 and first.total_ns == first.launches * 3_000_000


def test_a_budget_for_the_whole_run_covers_the_steps_that_are_left_out(standin):
    standin.collect(solver())
    for budget, status in (("750 ms", 1), ("790 ms", 0)):  # 70 steps of 11 ms
        standin.write("advisor.toml", f'[[check.limits]]\ntotal = "all kernels"\nbudget = "{budget}"\n')
        assert standin.advisor("check", "run.json").returncode == status


@pytest.mark.parametrize(("cause", "timing"), [("fp64", "cupti-serial"), ("sync-in-loop", "cupti-concurrent")])
def test_a_policy_that_forbids_a_kernels_flaw_has_every_kernel_replayed(standin, cause, timing):
    standin.write("advisor.toml", f'[check]\nforbid = ["{cause}"]\n')
    _, run = standin.collect(solver(steps=2))
    assert (run.origin.timing, "cupy_tiny" in counted(run)) == (timing, cause == "fp64")


def test_samples_cover_the_steps_before_and_after_the_passes(standin):
    _, run = standin.collect(solver(), *STEPS)
    assert [series.device for series in run.timeline.series] == [0]
    assert not [note for note in run.origin.notes if "sampl" in note]
    assert standin.advisor("explain", "run.json").returncode == 0


def test_sampling_resumes_in_a_loop_that_is_shorter_than_the_wait_after_a_replay(standin):
    _, run = standin.collect("gpu.launch('first')\nfor _ in range(2000):\n    gpu.launch('mine', 20)\n")
    assert counted(run) == {"first": 1, "mine": 20}
    assert sum(sum(series.duration_ns) for series in run.timeline.series) > 20e6


def test_the_users_own_kernel_is_replayed_where_that_is_cheap_and_else_counted_in_steps(standin):
    for held, before_the_loop in ((MUCH, {"once": 7}), (60 * 10**9, {})):
        script = solver(held, more="gpu.launch('mine', 1000, total)").replace(
            "for size", "gpu.launch('once', 7)\n    for size"
        )
        done, run = standin.collect(script, *STEPS)
        assert done.stdout == "490\n"
        assert counted(run) == {"cupy_first": 3000, "cupy_inner": 2000, "mine": 1000, **before_the_loop}


def test_a_kernel_whose_shape_changes_between_passes_gets_no_counters(standin):
    _, run = standin.collect(solver(more="gpu.launch('cupy_growing', 4000 + step)"), *STEPS)
    assert counted(run) == {"cupy_first": 3000, "cupy_inner": 2000}


def test_steps_that_differ_give_no_wrong_counters(standin):
    more = "[gpu.launch('cupy_extra', 500) for _ in range(step % 3)]; gpu.launch('cupy_last', 4000)"
    done, run = standin.collect(solver(more=more), *STEPS)
    true = {"cupy_first": 3000, "cupy_inner": 2000, "cupy_extra": 500, "cupy_last": 4000}
    assert done.stdout == "420\n" and counted(run).items() <= true.items()


def test_a_library_that_alternates_between_two_kernels_spoils_no_pass(standin):
    script = solver(more="gpu.launch(f'cupy_aligned_{step % 2}', 500); gpu.launch('cupy_last', 4000)")
    _, run = standin.collect(script)
    always = {"cupy_first": 3000, "cupy_inner": 2000, "cupy_last": 4000}
    assert always.items() <= counted(run).items() <= (always | {"cupy_aligned_0": 500, "cupy_aligned_1": 500}).items()


def test_an_inner_loop_is_counted_though_its_outer_loop_interrupts_it(standin):
    more = "[gpu.launch('cupy_frame', 10) for _ in range(30 * (step % 9 == 0))]"
    _, run = standin.collect(solver(steps=120, more=more))
    assert counted(run) == {"cupy_first": 3000, "cupy_inner": 2000}


def test_a_short_program_has_its_libraries_kernels_replayed_but_not_its_fills(standin):
    script = "total = gpu.allocate()\nfor name in 'cupy_fill', 'cupy_cos': gpu.launch(name, 50, total)\nprint(total[0])"
    done, run = standin.collect(script)
    assert (done.stdout, counted(run)) == ("2\n", {"cupy_cos": 50})


def test_an_autotuners_trials_are_not_taken_for_steps(standin):
    script = """
        for _ in range(100):
            gpu.launch("stream_executor::gpu::RedzoneAllocatorKernelImpl", 10)
            gpu.launch("gemm_fusion_dot", 5000)
            gpu.synchronize()
        for _ in range(6):
            gpu.launch("gemm_fusion_dot", 3000)
            gpu.launch("loop_add_fusion", 1000)
            gpu.synchronize()
        """
    _, run = standin.collect(script)
    assert not [note for note in run.origin.notes if "leaves out" in note]
    step = json.loads(standin.advisor("explain", "run.json", "--format", "json").stdout)["program"]["step"]
    assert step["launches"] == 2


def test_a_program_that_ends_during_the_passes_keeps_its_timeline_and_last_kernel(standin):
    slow = solver(steps=10**6, more="if step > 9 and gpu.is_being_counted(): break")
    _, run = standin.collect(slow.replace("print(", "gpu.launch('cupy_result'); print("), *STEPS)
    assert (counted(run), run.origin.gaps) == ({}, [])
    assert run.kernels[-1].name == "cupy_result"


def test_a_step_with_communication_is_only_sampled(standin):
    _, run = standin.collect(solver(more="gpu.launch('ncclDevKernel_AllReduce', 100)"), *STEPS)
    assert counted(run) == {} and run.timeline.series


def test_a_rank_is_only_sampled(standin):
    standin.write("app.py", "import standin_gpu as gpu\n" + textwrap.dedent(solver()))
    standin.advisor("collect", "app.py", *STEPS, RANK="1", WORLD_SIZE="2")
    run = standin.read("run.rank1.json")
    assert counted(run) == {} and run.timeline.series
    assert run.watch.kinds[0].count >= 69


def test_denied_counters_are_named_once_for_samples_and_passes(standin):
    done, run = standin.collect(solver(), *STEPS, STANDIN_DENY="1")
    assert (done.returncode, done.stdout, done.stderr.count("ERR_NVGPUCTRPERM")) == (0, "420\n", 1)
    assert "no-counters" in run.origin.gaps


def test_a_small_budget_limits_the_launches_that_are_counted(standin):
    many = "[gpu.launch(f'cupy_{number}', 100) for number in range(50)]"
    _, run = standin.collect(solver(steps=80, more=many), *STEPS, "--budget", 0.05)
    assert len(counted(run)) < 30


def test_a_long_kernel_for_which_no_time_was_left_says_so(standin):
    _, run = standin.collect(solver(steps=10**6), *STEPS, "--budget", 0.001, "--steps", 20)
    reasons = {kernel.name: kernel.skipped for kernel in run.kernels}
    assert "raise --budget" in reasons["cupy_first"] and "raise --budget" not in reasons["cupy_tiny"]


TRAINING = """
    import torch

    @torch.library.custom_op("toy::scale", mutates_args=())
    def scale(x: torch.Tensor, name: str) -> torch.Tensor:
        gpu.launch(name, 2000)
        gpu.launch(name + "_again", 1000)
        return 2 * x

    scale.register_autograd(lambda _, gradient: (scale(gradient, "cupy_backward"), None))

    class Block(torch.nn.Linear):
        def forward(self, x):
            return scale(super().forward(x), "cupy_forward")

    torch.manual_seed(0)
    model = torch.nn.Sequential(Block(8, 16), Block(16, 4))
    optimizer = torch.optim.SGD(model.parameters(), 0.01)
    optimizer.register_step_post_hook(lambda *_: gpu.launch("cupy_update", 500))
    for batch in torch.utils.data.DataLoader(torch.ones(300, 8), 3):
        optimizer.zero_grad()
        loss = model(batch).square().mean()
        loss.backward()
        optimizer.step()
        gpu.synchronize()
    print(loss.item())
    """
needs_torch = pytest.mark.skipif(
    importlib.util.find_spec("torch") is None, reason="needs PyTorch, of which the CPU build will do"
)


@needs_torch
def test_the_steps_of_a_window_have_operators_modules_and_shapes(standin):
    replayed, _ = standin.collect(TRAINING, "--strategy", "replay", "--no-counters")
    done, run = standin.collect(TRAINING, *STEPS)
    assert done.stdout == replayed.stdout
    timeline = run.timeline
    calls = Counter(timeline.scopes[scope] for scope in timeline.spans.scope)
    by_shape = {scope.shapes[0]: count for scope, count in calls.items() if scope.name == "toy::scale"}
    steps = calls[Scope(kind="step", name="train")]
    assert by_shape == {(3, 16): 2 * steps, (3, 4): 2 * steps}
    assert any(scope.name.startswith("enumerate(DataLoader)") for scope in calls)
    assert next(kernel for kernel in run.kernels if kernel.name == "cupy_backward").site.line == 7
    program = json.loads(standin.advisor("explain", "run.json", "--format", "json").stdout)["program"]
    assert {"Sequential/Block"} <= {module["name"] for module in program["modules"]}


@needs_torch
def test_each_step_keeps_its_own_shapes_where_they_vary(standin):
    growing = TRAINING.replace("torch.utils.data.DataLoader(torch.ones(300, 8), 3)", "map(torch.ones, SHAPES)")
    _, run = standin.collect("\n    SHAPES = [(rows, 8) for rows in range(1, 100)]" + growing, *STEPS)
    rows = sorted({scope.shapes[0][0] for scope in run.timeline.scopes if scope.name == "toy::scale"})
    assert len(rows) >= 4 and rows == list(range(rows[0], rows[-1] + 1))


@needs_torch
def test_try_plans_from_a_recording_with_operators(standin):
    endless = TRAINING.replace("torch.ones(300, 8)", "torch.ones(300_000, 8)")
    standin.write("app.py", "import standin_gpu as gpu\n" + textwrap.dedent(endless))
    assert standin.advisor("try", "app.py", "--dry-run").returncode == 0
    assert standin.read().watch.kinds[0].name == "train"


def loops_in(keys, seconds_each=0.002, allocates=False):
    finder = StepFinder()
    for index, key in enumerate(keys):
        finder.count_allocation(allocates)
        if loop := finder.observe(key, index * seconds_each):
            yield loop


def test_the_outer_loop_is_found_and_not_the_layers_or_the_logging():
    step = ["embed", *[f"layer {kernel}" for _ in range(12) for kernel in range(20)], "loss", "clip", "update"]
    keys = ["set-up"] + [key for number in range(40) for key in step + ["log"] * (number % 10 == 0)]
    *_, last = loops_in(keys, 1e-4)
    assert (last.anchor, last.passes) == ("embed", 38)


def test_a_watched_warm_up_lends_no_passes_to_the_loop_that_launches_its_kernels_later():
    finder = StepFinder()
    found = [finder.observe("decode", index / 8, is_watched=index < 100) for index in range(109)]
    assert not any(found[:103]) and found[-1] == ("decode", 8, 1.0)


def test_loading_a_model_is_no_loop():
    assert list(loops_in(["convert"] * 1000)) and not list(loops_in(["convert"] * 1000, allocates=True))


@given(st.lists(st.none() | st.integers(0, 5), max_size=14), st.integers(1, 8))
def test_no_stretch_is_worth_more_or_as_much_and_shorter(step, most):
    worth = {0: 9, 1: 4, 2: 4, 3: 1}

    def rank(stretch):
        return sum(worth.get(kernel, 0) for kernel in set(stretch)), -len(stretch)

    possible = [step[first : first + length] for first in range(len(step) + 1) for length in range(most + 1)]
    chosen = [step[position] for position in best_stretch(step, worth, most)]
    assert None not in chosen and len(chosen) <= most
    assert rank(chosen) == max(rank(stretch) for stretch in possible if None not in stretch)
