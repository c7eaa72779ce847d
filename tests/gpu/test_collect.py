import shutil
import signal
import subprocess
import sys
import textwrap
from collections import Counter
from pathlib import Path

import pytest

import advisor
from advisor import readers
from advisor.analysis.explain import explain
from advisor.analysis.values import Facts
from advisor.collect.cuda.driver import load_driver
from advisor.knowledge.rulebook import load_rulebook

# It is long enough for stall samples.
OWN_KERNEL = """
    import cupy as cp
    x = cp.zeros(1 << 24, cp.float32)
    source = 'extern "C" __global__ void own(float* x) { x[blockIdx.x * 256 + threadIdx.x] += 1; }'
    cp.RawKernel(source, "own")((1 << 16,), (256,), (x,))
    print(x.get()[0])
    """


def named(run, part):
    return next(kernel for kernel in run.kernels if part in kernel.name)


def test_replay_leaves_every_kind_of_memory_as_it_was(collect):
    done, run = collect(
        r"""
        import cupy as cp, cupyx, numpy as np
        names = "pooled managed pinned ordered cooperative".split()
        code = "".join(f'extern "C" __global__ void {n}(float* x) {{ x[threadIdx.x] += 1; }}' for n in names)
        code += '__device__ float kept; extern "C" __global__ void variable(float* x) { x[0] = ++kept; }'
        module = cp.RawModule(code=code)
        def bumped(name, memory):
            x = cp.ndarray(32, cp.float32, memory)
            x.set(np.zeros(32, np.float32))
            together = cp.RawKernel(code, name, enable_cooperative_groups=True) if name == "cooperative" else None
            (together or module.get_function(name))((1,), (1,), (x,))
            return float(x.get()[0])
        host = cupyx.zeros_pinned(32, np.float32)
        module.get_function("pinned")((1,), (1,), (np.uint64(host.ctypes.data),))
        print(bumped("pooled", cp.cuda.alloc(128)), bumped("managed", cp.cuda.malloc_managed(128)), host[0],
              bumped("ordered", cp.cuda.malloc_async(128)), bumped("variable", cp.cuda.alloc(128)),
              bumped("cooperative", cp.cuda.alloc(128)))
        """
    )
    assert done.stdout.split() == ["1.0"] * 6
    assert "pinned host memory" in named(run, "pinned").skipped
    replayed = [kernel for kernel in run.kernels if kernel.name != "pinned"]
    assert all(kernel.launches == 1 and kernel.warp_opcodes and kernel.skipped is None for kernel in replayed)


def test_a_counter_in_host_memory_counts_only_the_programs_launches(collect):
    done, run = collect(
        """
        import cupy as cp, cupyx, numpy as np
        counters = {"pinned": cupyx.zeros_pinned(1024, np.int32), "registered": np.zeros(4096, np.int32)}
        cp.cuda.runtime.hostRegister(counters["registered"].ctypes.data, counters["registered"].nbytes, 2)
        if cp.cuda.Device().attributes["PageableMemoryAccess"]:
            counters["ordinary"] = np.zeros(1024, np.int32)
        for name, counter in counters.items():
            kernel = cp.RawKernel(f'extern "C" __global__ void {name}(int* x) {{ x[0] += 1; }}', name)
            for _ in range(10):
                kernel((1,), (1,), (np.uint64(counter.ctypes.data),))
            cp.cuda.runtime.deviceSynchronize()
            print(counter[0])
        """
    )
    assert done.stdout.split() == ["10"] * len(run.kernels)
    assert all("a replay could change" in kernel.skipped for kernel in run.kernels)


def test_replay_leaves_the_memory_of_another_context_as_it_was(collect):
    done, run = collect(
        """
        import ctypes, cupy as cp, numpy as np
        from cupy.cuda import driver
        def bump(name):
            code = f'extern "C" __global__ void {name}(float* x) {{ x[0] += 1; }}'
            cp.RawKernel(code, name)((1,), (1,), (np.uint64(shared.ptr),))
            cp.cuda.runtime.deviceSynchronize()
        shared = cp.cuda.malloc_managed(128)
        host = (ctypes.c_float * 1).from_address(shared.ptr)
        host[0] = 0
        bump("first")
        first = driver.ctxGetCurrent()
        driver.ctxCreate(0)
        bump("second")
        driver.ctxSetCurrent(first)
        bump("third")
        print(host[0])
        """
    )
    assert done.stdout.split() == ["3.0"]
    assert [(kernel.name, kernel.skipped, bool(kernel.warp_opcodes)) for kernel in run.kernels] == [
        (name, None, True) for name in ("first", "second", "third")
    ]


def test_tensor_operations_are_those_of_the_matrix_product(replay):
    _, run = replay(
        """
        import cupy as cp
        for dtype in (cp.float16, cp.float64):
            x = cp.ones((2048, 2048), dtype)
            x @ x
        cp.tanh(x)
        """
    )
    products = [Facts(kernel, run.devices[0])("tensor_flops") for kernel in run.kernels]
    assert sorted(set(products)) == [0, 2 * 2048**3]
    assert products.count(2 * 2048**3) == 2


def test_findings_point_at_the_line_in_the_script(collect):
    _, run = collect(
        r'''
        import cupy as cp
        raw = cp.RawKernel("""extern "C" __global__ void columns(float* x) {
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          x[(i & 4095) * 4096 + (i >> 12)] = 1.f;
        }""", "columns")
        power = cp.ElementwiseKernel("float32 x", "float32 y", """
          float v = x;
          for (int k = 0; k < 20; k++) v = powf(v + 1.f, x);
          y = v;""", "power")
        x = cp.empty(1 << 24, cp.float32)
        raw((1 << 16,), (256,), (x,))
        power(x)
        '''
    )
    kernels = {kernel.name: kernel for kernel in explain([run], load_rulebook()).kernels}
    for name, cause, line, launched_at in (("columns", "uncoalesced-access", 4, 11), ("power", "slow-math", 8, 12)):
        first = kernels[name].warnings[0]
        assert (first.cause, first.lines[0].file, first.lines[0].line) == (cause, "app.py", line)
        assert kernels[name].site.line == launched_at


@pytest.mark.parametrize("strategy", ["steps", "replay"])
def test_stall_samples_point_at_the_load_and_leave_the_result_alone(collect, strategy):
    done, run = collect(
        r'''
        import cupy as cp
        source = """extern "C" __global__ void NAME(const float* x, float* sums) {
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          float gathered = x[(i * 2654435761u) >> 6];
          atomicAdd(&sums[i], 2 * gathered);
        }"""
        x, sums = cp.ones(1 << 26, cp.float32), cp.zeros(1 << 22, cp.float32)
        for name in ("first", "second"):
            cp.RawKernel(source.replace("NAME", name), name)((1 << 14,), (256,), (x, sums))
        print(sums.get().min(), sums.get().max())
        ''',
        *("--strategy", strategy),
    )
    assert done.stdout.split() == ["4.0", "4.0"]
    for name in ("first", "second"):
        kernel = named(run, name)
        worst = next(stall for stall in kernel.stalls if stall.reason == "long_scoreboard")
        assert (kernel.launches, worst.awaited.line, worst.awaited.opcode[:3]) == (1, 4, "LDG")
        assert kernel.warp_opcodes
    assert not named(run, "cupy_").stalls


def test_a_clusters_size_is_recorded(collect):
    if load_driver().describe(0).attributes["device__attribute_compute_capability_major"] < 9:
        pytest.skip("needs a GPU with clusters")
    _, run = collect(
        """
        import cupy as cp
        source = 'extern "C" __global__ void __cluster_dims__(4) grouped(float* x) { x[blockIdx.x] = 1; }'
        cp.RawKernel(source, "grouped")((256,), (32,), (cp.empty(256, cp.float32),))
        """
    )
    assert (run.kernels[0].counters["launch__cluster_size"], run.kernels[0].skipped) == (4, None)


def test_streams_threads_graphs_copies_and_regions(replay):
    done, run = replay(
        """
        import threading, cupy as cp, numpy as np
        def work(name, x, function):
            with cp.cuda.Stream(non_blocking=True) as stream:
                cp.cuda.nvtx.RangePush(name)
                for _ in range(200):
                    function(x, 1, out=x)
                stream.synchronize()
                cp.cuda.nvtx.RangePop()
        up, down = cp.asarray(np.zeros(1 << 20, np.float32)), cp.zeros(1 << 20, cp.float32)
        cp.cuda.Device().synchronize()
        threads = [threading.Thread(target=work, args=a) for a in (("up", up, cp.add), ("down", down, cp.subtract))]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        with cp.cuda.Stream(non_blocking=True) as stream:
            stream.begin_capture()
            cp.add(up, 1, out=up)
            cp.negative(down, out=down)
            graph = stream.end_capture()
            for _ in range(3):
                graph.launch()
            stream.synchronize()
        print(up.get()[0], down.get()[0])
        """
    )
    assert done.stdout.split() == ["203.0", "200.0"]
    assert [named(run, part).launches for part in ("add", "subtract", "negative")] == [203, 200, 3]
    assert named(run, "add").skipped is None
    assert "graph" in named(run, "negative").skipped
    operations = Counter(
        (run.timeline.operations[i].kind, run.timeline.operations[i].direction) for i in run.timeline.operation
    )
    assert (operations["copy", "to_device"], operations["copy", "to_host"], operations["memset", None]) == (1, 2, 1)
    assert operations["sync", None] >= 4
    assert {region.name: region.launches for region in explain([run], load_rulebook()).program.regions} == {
        "up": 200,
        "down": 200,
    }


def test_a_fork_is_left_alone_and_an_exit_handler_is_followed(collect):
    done, run = collect(
        """
        import atexit, os, cupy as cp
        if not os.fork():
            print(cp.ones(9).sum(), flush=True)
            os._exit(0)
        os.wait()
        x = cp.empty(9)
        atexit.register(lambda: cp.cos(x))
        """
    )
    assert done.stdout.split() == ["9.0"]
    assert [(kernel.name[:8], kernel.launches, kernel.skipped) for kernel in run.kernels] == [("cupy_cos", 1, None)]


def test_filters_and_arguments(collect):
    done, run = collect(
        """
        import sys, cupy as cp
        x = cp.ones(1000)
        cp.cuda.nvtx.RangePush("step")
        cp.cos(x), cp.sin(x)
        cp.cuda.nvtx.RangePop()
        print(sys.argv[1:])
        """,
        *("--size", "3", "--region", "step", "--kernel", "cos", "--no-source", "--", "-o", "theirs"),
    )
    assert done.stdout.strip() == "['--size', '3', '-o', 'theirs']"
    assert [(kernel.name[:8], kernel.skipped is None) for kernel in run.kernels] == [
        ("cupy_cos", True),
        ("cupy_sin", False),
    ]
    assert run.kernels[0].site.text is None


def test_budget_and_communication_kernels(replay):
    done, run = replay(
        """
        import cupy as cp
        cp.RawKernel('extern "C" __global__ void ncclDevKernel_Sum() {}', "ncclDevKernel_Sum")((1,), (1,), ())
        cp.cos(cp.ones(1000))
        """,
        *("--budget", "0.2"),
    )
    assert ["another GPU" in run.kernels[0].skipped, run.kernels[1].skipped, "budget" in run.kernels[2].skipped] == [
        True,
        None,
        True,
    ]
    assert done.stderr.count("ran out") == 1
    assert named(run, "cos").static_opcodes


@pytest.mark.parametrize(("ending", "status"), [("raise ValueError('theirs')", 1), ("os.abort()", -signal.SIGABRT)])
def test_a_failing_script_keeps_what_was_collected(replay, ending, status):
    done, run = replay(f"import os, cupy as cp\ncp.ones(1000)\n{ending}\n")
    assert (done.returncode, run.origin.exit_status) == (2, status)
    assert run.kernels[0].warp_opcodes
    assert "runpy" not in done.stderr


def test_ctrl_c_keeps_what_was_collected(tmp_path):
    (tmp_path / "app.py").write_text(
        "import cupy as cp\nx = cp.ones(9)\ncp.cos(x)\nprint(flush=True)\nwhile True:\n    cp.cos(x)\n"
    )
    command = [sys.executable, "-m", "advisor", "collect", "app.py"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, start_new_session=True) as process:
        process.stdout.readline()
        subprocess.run(["bash", "-c", f"sleep 0.2; kill -INT -- -{process.pid}"], check=True)
        assert process.wait(timeout=30) == 2
    run = readers.read(tmp_path / "run.json")
    assert run.origin.exit_status == 130
    assert named(run, "cos").launches > 1


def test_a_block_and_counters_that_another_process_holds(collect, tmp_path):
    import cupy as cp

    x = cp.zeros(1 << 20, cp.float32)
    with advisor.profile() as block:
        x += 1
        done, other = collect(OWN_KERNEL)
    assert float(x[0]) == 1
    assert "sol_memory" in block.explain().to_dict()["kernels"][0]["facts"]
    block.save(tmp_path / "block.json")
    assert advisor.load(tmp_path / "block.json").explain().to_dict() == block.explain().to_dict()
    assert (done.returncode, done.stdout) == (0, "1.0\n")
    assert all(kernel.total_ns for kernel in other.kernels)
    assert done.stderr.count("No counters") == any(kernel.skipped for kernel in other.kernels), done.stderr


@pytest.mark.skipif(shutil.which("cc") is None, reason="needs a C compiler")
def test_denied_counters_are_named_once_and_the_rest_is_collected(collect, tmp_path, monkeypatch):
    source, library = Path(__file__).with_name("deny_counters.c"), tmp_path / "deny.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    monkeypatch.setenv("LD_PRELOAD", str(library))
    done, run = collect("import cupy as cp\nprint(cp.cos(cp.zeros(1000) + 0)[0])\n")
    assert (done.returncode, done.stdout.strip(), done.stderr.count("ERR_NVGPUCTRPERM")) == (0, "1.0", 1)
    assert len(run.kernels) == 2
    assert all(kernel.skipped and kernel.total_ns and kernel.static_opcodes for kernel in run.kernels)
    doctor = subprocess.run([sys.executable, "-m", "advisor", "doctor"], capture_output=True, text=True, check=True)
    assert "ERR_NVGPUCTRPERM" in doctor.stdout


def test_repeats_take_turns_and_the_gate_names_the_cause(collect, tmp_path):
    script = """
        import cupy as cp
        source = 'extern "C" __global__ void damp(float* x) { x += blockIdx.x * 256 + threadIdx.x; float v = *x;'
        source += 'for (int k = 0; k < 64; k++) v = v * 0.97SUFFIX + 0.01SUFFIX; *x = v; }'
        cp.RawKernel(source, "damp")((1 << 15,), (256,), (cp.empty(1 << 23, cp.float32),))
        """
    (tmp_path / "old").mkdir()
    (tmp_path / "old/app.py").write_text(textwrap.dedent(script).replace("SUFFIX", "f"))
    _, run = collect(script.replace("SUFFIX", ""), "--repeat", "2", "--base-dir", "old")
    assert len(run.repeats) == 1
    command = [sys.executable, "-m", "advisor", "check", "run.json", "--baseline", "base.json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert "from fp64" in done.stdout


def test_the_pytest_fixture(gpu_profile):
    import cupy as cp

    x = cp.ones((2048, 2048), cp.float32)
    x @ x
    with gpu_profile(budget="100 ms", least_sol=50):
        x @ x
    with pytest.raises(pytest.fail.Exception, match="tf32-off"), gpu_profile(no_warnings=True):
        x @ x
    with pytest.raises(pytest.fail.Exception, match="over the budget"), gpu_profile(budget="1 us"):
        x @ x
