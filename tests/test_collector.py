"""The collector from end to end, on the stand-in GPU."""


def kernels_of(run):
    return {kernel.name: kernel for kernel in run.kernels}


def test_a_replay_gives_counters_and_leaves_the_result_alone(standin):
    done, run = standin.collect(
        """
        total = gpu.allocate()
        for _ in range(5):
            gpu.launch("add", 300, total)
        print(total[0])
        """
    )
    (kernel,) = run.kernels
    assert (done.returncode, done.stdout) == (0, "5\n")
    assert (kernel.launches, kernel.total_ns, kernel.site.line) == (5, 1_500_000, 4)
    assert kernel.counters["gpu__time_duration.sum"] == kernel.counters["smsp__sass_inst_executed"] == 300


def test_denied_counters_are_named_once(standin):
    done, run = standin.collect("gpu.launch('a')\ngpu.launch('b')\n", STANDIN_DENY="1")
    assert (done.returncode, done.stderr.count("ERR_NVGPUCTRPERM")) == (0, 1)
    assert [kernel.total_ns for kernel in run.kernels] == [1000, 1000]


def test_a_peer_copy_is_traced(standin):
    _, run = standin.collect("gpu.launch('a')\ngpu.cuda.cuMemcpyPeer(None, None, None, None, 4096)\n")
    (copy,) = (operation for operation in run.timeline.operations if operation.kind == "copy")
    assert (copy.bytes, copy.direction, copy.site.line) == (4096, "on_device", 3)


def test_an_older_cupti_traces_no_copies_once_jax_turns_to_the_gpu(standin):
    (standin.folder / "jax_plugins").mkdir()
    standin.write("jax.py", ""), standin.write("jax_plugins/xla_cuda13.py", "")
    script = """
        import jax
        print(gpu.cuda.standin_traces_copies())
        import jax_plugins.xla_cuda13
        gpu.launch("replayed")
        print(gpu.cuda.standin_traces_copies())
        """
    done, run = standin.collect(script)
    assert (done.stdout.split(), len(run.kernels)) == (["1", "0"], 1)
    assert "Copies are not on the timeline" in run.origin.notes[0]


def test_records_that_cupti_dropped_are_a_gap(standin):
    _, run = standin.collect("for _ in range(9):\n    gpu.launch('a')\n", "--no-counters", STANDIN_DROP="1")
    assert run.origin.gaps == ["rows-dropped"]
    assert run.kernels[0].launches < 9 and "totals are low" in run.origin.notes[0]


def test_a_replay_that_would_copy_too_much_is_not_begun(standin):
    script = "gpu.launch('before')\ngpu.allocate(60 * 10**9)\ngpu.launch('after')\ngpu.launch('later')\n"
    done, run = standin.collect(script, "--strategy", "replay")
    assert [bool(kernel.skipped) for kernel in run.kernels] == [False, True, True]
    assert done.stderr.count("60 GB") == 1


def test_a_gpu_that_writes_host_memory_replays_only_chosen_kernels(standin):
    script = "gpu.launch('first')\ngpu.launch('second')\n"
    done, run = standin.collect(script, "--strategy", "replay", STANDIN_HOST_MEMORY="1")
    assert all(kernel.skipped for kernel in run.kernels) and done.stderr.count("host's memory") == 1
    _, run = standin.collect(script, "--kernel", "second", STANDIN_HOST_MEMORY="1")
    assert kernels_of(run)["second"].skipped is None


ENDLESS = """
    import time
    try:
        while True:
            gpu.launch("embed", 100)
            for layer in range(30):
                gpu.launch("layer", 100)
            gpu.synchronize()
            time.sleep(0.02)
    finally:
        print("closed")
    """


def test_steps_ends_an_endless_script_after_whole_steps(standin):
    done, run = standin.collect(ENDLESS, "--steps", 60)
    embed, layer = run.kernels
    assert (done.returncode, done.stdout, run.origin.exit_status, run.origin.gaps) == (0, "closed\n", 0, [])
    assert run.watch.kinds[0].count >= 60 and layer.launches == 30 * embed.launches


def test_steps_ends_a_script_that_nearly_always_waits_for_the_gpu(standin):
    waiting = ENDLESS.replace("range(30)", "()").replace("time.sleep(0.02)", "pass").replace("100", "100_000")
    done, _ = standin.collect(waiting, "--steps", 3, "--no-counters")
    assert (done.returncode, done.stdout) == (0, "closed\n")


def test_steps_leaves_a_shorter_script_alone(standin):
    done, run = standin.collect("for _ in range(5):\n    gpu.launch('a')\nprint('end')\n", "--steps", 2)
    assert (done.stdout, run.kernels[0].launches, run.origin.notes) == ("end\n", 5, [])


def test_steps_is_refused_for_one_rank_of_a_job(standin):
    standin.write("app.py", "")
    done = standin.advisor("collect", "app.py", "--steps", 5, RANK="0", WORLD_SIZE="2")
    assert done.returncode == 2 and "-- torchrun" in done.stderr


def test_a_kernels_cluster_is_recorded(standin):
    paired = "gpu.cuda.cuLaunchKernel(gpu._function('paired'), 8, 2, 1, 32, 1, 1, 0, None, None, None)"
    _, run = standin.collect(f"gpu.launch('alone')\n{paired}\n", "--no-counters")
    assert [kernel.counters.get("launch__cluster_size") for kernel in run.kernels] == [None, 2]


def test_an_autotuned_kernel_is_named_with_its_configuration(standin):
    runtime = standin.folder / "triton/runtime"
    runtime.mkdir(parents=True)
    standin.write("triton/runtime/jit.py", "import standin_gpu as gpu\ndef run(): gpu.launch('product', 900)\n")
    standin.write(
        "triton/runtime/autotuner.py",
        "from . import jit\ndef run(config):\n    jit.gpu.launch('fill')\n    jit.run()\n",
    )
    _, run = standin.collect(
        """
        import types, triton.runtime.autotuner as tuner
        tuner.run(types.SimpleNamespace(kwargs={"BLOCK": 64}, num_warps=8, num_stages=3))
        """
    )
    named = "BLOCK=64, num_warps=8, num_stages=3"
    assert [kernel.configuration for kernel in run.kernels] == [None, named]
    for form in ("text", "html", "json"):
        assert named in standin.advisor("explain", "run.json", "--format", form).stdout
