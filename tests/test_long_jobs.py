"""Watch, trace a window and leave, on the stand-in GPU."""

import importlib.util
import textwrap

import pytest

from advisor.analysis.explain import explain

needs_torch = pytest.mark.skipif(importlib.util.find_spec("torch") is None, reason="needs PyTorch, even for the CPU")
# It goes on until the run file is there, and then says what of the collector is left.
JOB = """
    import os, sys, time
    total, steps = gpu.allocate(2 * 10**9), 0
    vars(sys.modules["advisor.collect.watch.pace"]).update(_TIMED_NS=2 * 10**9)  # a quicker test
    while not os.path.exists("run.json"):
        gpu.launch("cupy_solve", 4000, total)
        gpu.synchronize()
        time.sleep(0.012)
        steps += 1
    print(total[0] == steps, gpu.has_cupti(), sys.gettrace(), sys.getswitchinterval())
    """


def steps_on(timeline):
    scopes = [timeline.scopes[scope] for scope in timeline.spans.scope]
    return [scope.name for scope in scopes if scope.kind == "step"]


def test_the_file_is_written_while_the_program_goes_on_with_nothing_attached(standin):
    done, run = standin.collect(JOB, "--report")
    assert (done.returncode, done.stdout) == (0, "True False None 0.005\n")
    assert done.stderr.count("saved") == 1 and "The program goes on" in done.stderr
    assert "A step takes" in done.stderr and "app.py:8" in done.stderr
    (kind,) = run.watch.kinds
    assert (kind.name, kind.site.line, run.watch.is_whole, run.origin.gaps) == ("step", 5, False, [])
    assert min(kind.durations_ns) >= 16e6 and len(steps_on(run.timeline)) >= 4
    assert run.kernels[0].launches < kind.timed < kind.count and run.host.cores >= 1

    samples = [sample for sample in run.watch.samples if sample.kind == "step"]
    most_idle = max(samples, key=lambda sample: sample.idle_ns or 0)
    assert (most_idle.site.line, most_idle.site.text, most_idle.state) == (8, "time.sleep(0.012)", "lock")
    assert {sample.site.line for sample in samples if sample.state == "gpu"} == {7}


@pytest.mark.parametrize("has_a_compiler", [True, False])
def test_a_call_that_keeps_pythons_lock_computes_and_a_sleep_waits(standin, tmp_path_factory, has_a_compiler):
    script = JOB.replace("time.sleep(0.012)", "time.sleep(0.012)\n        sum(range(500_000))")
    bare = {} if has_a_compiler else {"PATH": "", "XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache"))}
    _, run = standin.collect(script, "--no-counters", **bare)
    samples = [sample for sample in run.watch.samples if sample.kind == "step" and sample.site]
    longest = {sample.site.line: sample.state for sample in sorted(samples, key=lambda sample: sample.time_ns)}
    assert (longest[8], longest[9]) == ("lock", "computing")


def test_a_failure_after_the_recording_is_reported_and_leaves_the_file_as_it_was(standin):
    done, run = standin.collect(JOB + "sys.exit(3)\n", "--no-counters", "--no-source")
    assert done.returncode == 2 and "status 3, after the recording was saved" in done.stderr
    assert not run.origin.exit_status and "time.sleep" not in run.to_json()


def test_ctrl_c_after_the_recording_is_no_failure(standin):
    done, _ = standin.collect(JOB + "raise KeyboardInterrupt\n", "--no-counters")
    assert done.returncode == 130 and done.stderr.splitlines()[-1].endswith("Next: advisor explain run.json")


def test_without_a_compiler_no_callback_for_buffers_needs_python(standin, tmp_path_factory):
    done, run = standin.collect(JOB, "--no-counters", PATH="", XDG_CACHE_HOME=str(tmp_path_factory.mktemp("cache")))
    assert done.stdout.startswith("True False") and run.kernels[0].total_ns == run.kernels[0].launches * 4e6
    assert {sample.idle_ns for sample in run.watch.samples} == {None}


def test_a_later_loop_gets_a_window_and_what_follows_the_loops_is_traced(standin):
    script = """
        for _ in range(100):
            gpu.launch("cupy_first", 8000)
            gpu.synchronize()
        gpu.launch("cupy_between")
        for _ in range(100):
            gpu.launch("cupy_second", 8000)
            gpu.synchronize()
        gpu.launch("cupy_last")
        """
    _, run = standin.collect(script, "--no-counters", "--whole")
    assert [kernel.name for kernel in run.kernels] == ["cupy_first", "cupy_between", "cupy_second", "cupy_last"]
    assert set(steps_on(run.timeline)) == {"step", "step 2"} and run.watch.is_whole
    assert 50 < run.watch.kinds[1].count <= 100  # on a busy machine, Python 3.11 lets a few passes go unseen


def test_a_loop_that_runs_on_the_host_first_has_only_its_passes_on_the_gpu_as_steps(standin):
    script = """
        import time
        def solve(passes, work):
            for _ in range(passes):
                work()
        solve(8, lambda: time.sleep(0.1))
        solve(150, lambda: (gpu.launch("cupy_solve", 8000), gpu.synchronize()))
        """
    _, run = standin.collect(script, "--no-counters")
    (kind,) = run.watch.kinds
    assert kind.count <= 150 and len(steps_on(run.timeline)) >= 4


def test_an_opening_evaluation_keeps_its_times_when_the_loop_around_it_gets_a_window(standin):
    script = """
        def evaluate():
            while not any(loop.steps for loop in sys.modules["advisor.marks"].listener.__self__.tracker.loops):
                gpu.launch("cupy_check", 8000), gpu.synchronize()
        import sys
        for step in range(80):
            if not step:
                evaluate()
            gpu.launch("cupy_solve", 8000), gpu.synchronize()
        """
    _, run = standin.collect(script, "--no-counters")
    assert {kind.name: kind.timed for kind in run.watch.kinds}["evaluate"] == 1


@needs_torch
@pytest.mark.parametrize(("every", "is_steady"), [(40, True), (10**6, False)])
def test_an_evaluation_that_comes_again_is_no_part_of_start_up(standin, rulebook, every, is_steady):
    script = f"""
        import sys, time, torch
        model = torch.nn.Linear(4, 4)
        optimizer = torch.optim.SGD(model.parameters(), 0.01)
        def evaluate(has_had_a_window):
            while not has_had_a_window():
                gpu.launch("check", 4000), gpu.synchronize()
        loops = sys.modules["advisor.marks"].listener.__self__.tracker.loops
        for step in range(10**6):
            if step % {every} == 0:
                until = time.monotonic() + 0.05
                evaluate(lambda: time.monotonic() > until and any(loop.has_window for loop in loops))
            model(torch.ones(4, 4)).sum().backward()
            gpu.launch("sgemm", 4000), gpu.synchronize()
            optimizer.step()
        """
    _, run = standin.collect(script, "--no-counters", "--steps", "100")
    kinds = {kind.name: kind.is_steady for kind in explain([run], rulebook).program.step_kinds}
    assert (kinds["train"], kinds["evaluate"]) == (True, is_steady)


def test_a_short_program_is_traced_whole(standin):
    _, run = standin.collect("for _ in range(30):\n    gpu.launch('cupy_add', 10)\n", "--no-counters")
    assert (run.kernels[0].launches, run.watch) == (30, None)


def test_a_short_programs_marks_are_its_steps(standin):
    script = "import advisor\nfor _ in range(6):\n    gpu.launch('cupy_add', 10)\n    advisor.step(32, 'frame')\n"
    _, run = standin.collect(script, "--no-counters")
    assert (run.watch.kinds[0].count, steps_on(run.timeline)) == (6, ["frame"] * 5)


def test_steps_counts_the_launches_of_a_loop_in_another_thread(standin):
    script = """
        import threading, time
        def solve():
            while True:
                gpu.launch("cupy_solve", 5000)
                gpu.synchronize()
        threading.Thread(target=solve, daemon=True).start()
        time.sleep(100)
        """
    done, run = standin.collect(script, "--steps", 20, "--no-counters")
    assert (done.returncode, run.watch) == (0, None) and run.kernels[0].launches >= 20


def test_steps_does_not_count_a_finished_loop_when_its_kernel_comes_again(standin):
    script = """
        import time
        def check():
            gpu.launch("cupy_check", 10_000), gpu.synchronize()
        for _ in range(100):
            check()
        time.sleep(0.5)
        check()
        time.sleep(1.5)
        while True:
            gpu.launch("cupy_solve", 10_000), gpu.synchronize()
        """
    _, run = standin.collect(script, "--steps", 20, "--no-counters")
    assert run.watch.kinds[-1].site.line == 10 and run.watch.kinds[-1].timed >= 20


def test_a_servers_worker_lends_neither_steps_nor_lines_to_the_loop_that_feeds_it(standin):
    (standin.folder / "site-packages").mkdir()
    standin.write("site-packages/engine.py", ENGINE)
    script = """
        import sys, time
        sys.path.append("site-packages")
        import engine
        while True:
            engine.requests.put(1)
            time.sleep(0.004)
        """
    done, run = standin.collect(script, "--steps", 20, "--no-counters")
    assert (done.returncode, run.watch, run.kernels[0].site) == (0, None, None) and run.kernels[0].launches >= 20


@pytest.mark.parametrize(
    ("work", "is_loaded"), [("gpu.launch('cupy_side', 1)", "True"), ("gpu.allocate_pinned()", "False")]
)
def test_cupti_is_not_unloaded_under_another_thread_that_launches(standin, work, is_loaded):
    beside = (
        f"import threading\nthreading.Thread(target=lambda: ({work}, threading.Event().wait()), daemon=True).start()"
    )
    done, _ = standin.collect(beside + textwrap.dedent(JOB), "--no-counters")
    assert done.stdout.split()[:2] == ["True", is_loaded]


def test_launches_that_each_load_new_code_are_no_steps(standin):
    script = """
        import time
        def set_up(size):
            gpu.cuda.cuModuleLoadData(None, b"app.py")
            gpu.launch("cupy_zeros", size)
            time.sleep(0.1)
        list(map(set_up, range(1, 16)))
        print("set up")
        """
    done, _ = standin.collect(script, "--steps", 5, "--no-counters")
    assert done.stdout == "set up\n"


ENGINE = """
    import queue, threading, standin_gpu as gpu
    requests = queue.Queue()
    def serve():
        while requests.get():
            gpu.launch("cupy_decode", 1000), gpu.synchronize()
    threading.Thread(target=serve, daemon=True).start()
    """
TRAINING = """
    import torch
    from torch.utils.checkpoint import checkpoint

    class Model(torch.nn.Embedding):
        def forward(self, tokens, attention_mask):
            gpu.launch("cupy_embed", 10_000)
            return checkpoint(self.layer, super().forward(tokens), use_reentrant=False)

        def layer(self, x):
            gpu.launch("cupy_layer", 10)
            return x.sin()

    class Labels(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, arguments=(), keywords=None):
            gpu.launch("cupy_operator") if function is torch.nn.functional.cross_entropy else None
            return function(*arguments, **keywords or {})

    model = Model(10, 4)
    optimizer = torch.optim.Adam(model.parameters(), foreach=False)
    tokens, labels = torch.ones(10**5, 8, dtype=torch.int64), torch.tensor([-100] * 12 + [1] * 4)
    model.eval()
    with torch.no_grad():
        for _ in range(180):
            model(tokens[:1], attention_mask=None)
            gpu.synchronize()
    model.train()
    for batch in torch.utils.data.DataLoader(tokens, 2):
        logits = model(batch, attention_mask=(torch.arange(8) < 6).expand(2, 8))
        with Labels():
            torch.nn.functional.cross_entropy(logits.flatten(0, 1), labels).backward()
        optimizer.step()
        gpu.synchronize()
    """


@needs_torch
def test_steps_means_those_of_training_and_its_settings_are_kept(standin):
    _, run = standin.collect(textwrap.dedent(TRAINING), "--steps", 20, "--no-counters")
    evaluate, train = run.watch.kinds
    assert (evaluate.name, evaluate.gradients, evaluate.training) == ("evaluate", False, False)
    assert (train.name, train.gradients, train.checkpointing, train.unit) == ("train", True, True, "token")
    assert train.count >= 20 and set(train.units) == {16}
    assert (train.padding.fraction, train.ignored_labels.fraction) == (0.25, 0.75)
    ((loader,), (optimizer,)) = run.watch.loaders, run.watch.optimizers
    assert (loader.kind, loader.workers, loader.batch_size, loader.pin_memory) == ("train", 0, 2, False)
    assert (optimizer.name, optimizer.parameters, optimizer.options["foreach"]) == ("Adam", 40, False)
    assert set(steps_on(run.timeline)) == {"evaluate", "train"}


COMPILED = """
    import _thread, queue, torch

    def launch_gradients(asked, done):
        with open("/proc/thread-self/comm", "w") as name:
            name.write("pt_autograd_0")
        while asked.get():
            done.put(gpu.launch("cupy_gradient", 100))

    asked, done = queue.Queue(), queue.Queue()
    _thread.start_new_thread(launch_gradients, (asked, done))

    @torch.compile(backend="eager", fullgraph=True)
    def update(x):
        return x.sin() + 1

    @torch.compile(backend="eager")
    def broken(x):
        for _ in range(2):
            torch._dynamo.graph_break()
            x = model(x)
        return x

    model = torch.nn.Linear(4, 4)
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    step = torch.compile(optimizer.step, backend="eager")
    for _ in range(100):
        gpu.launch("cupy_layer", 10_000)
        broken(update(model(torch.ones(2, 4)))).sum().backward()
        asked.put(True), done.get()
        step()
        gpu.synchronize()
    ours = [code() for code in torch._dynamo.convert_frame.input_codes.seen if "/advisor/collect/" in str(code())]
    print([code for code in ours if not torch._dynamo.trace_rules.check(code) and "training" not in code.co_filename])
    """


@needs_torch
def test_torch_compile_leaves_the_collectors_callbacks_alone(standin):
    done, run = standin.collect(COMPILED, "--no-counters")
    assert (done.returncode, done.stdout, run.origin.gaps) == (0, "[]\n", [])
    assert [kind.name for kind in run.watch.kinds] == ["train"]


def test_two_marked_kinds_that_take_turns_are_both_timed(standin):
    script = """
        import advisor
        while True:
            for kind, frames in ("detect", 8), ("track", 2):
                for _ in range(frames):
                    gpu.launch("cupy_add", 500)
                gpu.synchronize()
                advisor.step(units=frames, kind=kind)
        """
    _, run = standin.collect(script, "--steps", 20, "--no-counters")
    assert {kind.name: set(kind.units) for kind in run.watch.kinds} == {"detect": {8}, "track": {2}}
    assert set(steps_on(run.timeline)) == {"detect", "track"}


def test_memory_that_each_step_allocates_is_blamed_on_its_line_but_not_a_loaders(standin, rulebook):
    script = """
        import threading
        while True:
            scratch = gpu.allocate()
            gpu.launch("cupy_add", 500)
            gpu.synchronize()
            gpu.free(scratch)
            threading.Thread(target=gpu.allocate_pinned).start()
        """
    _, run = standin.collect(script, "--steps", 20, "--no-counters")
    finding = explain([run], rulebook).program.findings[0]
    assert finding.rule == "allocation-churn" and "allocator 2 times" in finding.says
    assert finding.lines[0].text.strip() == "gpu.free(scratch)"
