"""Stall samples from the replay to the run file, on the stand-in GPU."""

import fcntl

from test_cupti_binding import compiled

SOURCE = 'extern "C" __global__ void add(int* total) { *total += 1; }'
SCRIPT = """
    total = gpu.allocate()
    gpu.cuda.cuModuleLoadData(None, b"add.cubin")
    gpu.launch("add", 300, total)
    gpu.launch("other", 300, total)
    print(total[0], gpu.cuda.standin_stall_sessions())
    """


def collected(standin, **variables):
    compiled(standin.folder / "add.cubin", SOURCE, b"-lineinfo")
    done, run = standin.collect(SCRIPT, **variables)
    assert [kernel.counters["gpu__time_duration.sum"] for kernel in run.kernels] == [300, 300]
    return done, run


def test_every_instructions_samples_arrive_once_and_the_result_stays(standin):
    done, run = collected(standin)
    assert done.stdout == "2 2\n"
    assert sum(stall.samples for stall in run.kernels[0].stalls) == 600
    assert {stall.reason for stall in run.kernels[0].stalls} == {"wait"}


def test_a_refusal_is_named_once_and_costs_no_counters(standin):
    done, run = collected(standin, STANDIN_STALLS="refused")
    assert (done.stdout, run.kernels[0].stalls) == ("2 1\n", [])
    assert run.origin.notes.count("No stall samples, because cuptiPCSamplingEnable gave CUPTI_ERROR_UNKNOWN.") == 1


def test_an_empty_answer_ends_the_asking(standin):
    done, run = collected(standin, STANDIN_STALLS="empty")
    assert (done.stdout, run.kernels[0].stalls) == ("2 1\n", [])
    assert "stall" not in done.stderr


def test_none_are_asked_for_while_another_program_holds_the_counters(standin):
    with (standin.folder / ".counters").open("w") as counters:
        fcntl.flock(counters, fcntl.LOCK_EX)
        done, run = standin.collect(SCRIPT)
    assert (done.returncode, done.stdout, len(run.kernels)) == (0, "2 0\n", 2)
    assert "another program holds them" in done.stderr
