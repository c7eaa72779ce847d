"""Traces as profilers really write them: invalid, merged, or with times that cannot be."""

import json

import pytest
from reading import refusal_of, report_of, run_of
from traces import ADD, ALL_REDUCE, H100, Trace

from advisor.analysis.cards import card_of
from advisor.model.timeline import Collective

GEMM = "nvjet_tst_64x8_64x16_4x1_v_bz_TNT"


def steady(steps=4, start=1000, time=90):
    """Steps of 1 ms with ten kernels each."""
    trace = Trace()
    for step in range(steps):
        trace.step(step, start + 1000 * step, 1000)
        for kernel in range(10):
            trace.kernel(ADD, start + 1000 * step + 100 * kernel + 6, time)
    return trace


def kernels(trace):
    return [event for event in trace.events if event["cat"] == "kernel"]


def totals(run):
    return sum(kernel.launches for kernel in run.kernels), sum(kernel.total_ns for kernel in run.kernels)


def notes(run):
    return " ".join(run.origin.notes)


def with_frame(name):
    trace = steady()
    trace._add("python_function", "NAME", 1000, 4000, 1, {})
    return trace.text().replace("NAME", name)


@pytest.mark.parametrize(
    "text",
    [
        with_frame('{"mode": "train", "heads": 16}(3): forward'),
        with_frame('build("a", "b")\n(1): <module>'),
        with_frame("D:\\users\\new\\train.py(7): main"),
        *(
            steady().text().replace('"stream": 7', f'"Description": {value}, "stream": 7')
            for value in ("", "inf", "undefined", '""default_pg""', '"C:\\Users\\x.py"', '"a "b" c"')
        ),
        steady().text()[:-1] + ', "INFO": ["a", "record: "id": 12, "device": 0"], "traceName": "t"}',
        steady().text()[:-2] + ",]}",
    ],
    ids=range(11),
)
def test_kinetos_invalid_json_reads_like_valid(text):
    with pytest.raises(json.JSONDecodeError):
        json.loads(text)
    run = run_of(text)
    assert (totals(run), run.origin.notes) == ((40, 3_600_000), [])


def test_a_windows_path_names_its_file():
    assert run_of(with_frame("D:\\users\\new\\train.py(7): main")).kernels[0].site.file == "train.py"


def test_real_damage_is_still_refused():
    text = with_frame('say("a")(1): f')
    middle = text.index('"ts"', len(text) // 2)
    for damaged in (text[:middle], text[:middle] + text[middle + 3 :], text[:middle] + "\0" * 512 + text[middle:]):
        assert "damaged or cut short" in refusal_of(damaged)


@pytest.mark.parametrize("place", [0, 17, 39])
def test_an_impossible_duration_is_cut_to_that_of_its_kind(place):
    trace = steady()
    trace.call("cudaDeviceSynchronize", 4950, 50)
    kernels(trace)[place]["dur"] = 1_200_000
    run = run_of(trace.text())
    assert totals(run) == (40, 3_600_000)
    assert "impossible" in notes(run)


def test_a_kernel_that_starts_early_counts_from_the_end_of_the_one_before():
    trace = Trace()
    for start in range(1000, 3000, 200):
        trace.kernel(GEMM, start, 100)
        trace.kernel(ADD, start + 2, 101)
    run = run_of(trace.text())
    assert [kernel.total_ns for kernel in run.kernels] == [1_000_000, 30_000]
    assert "dependent launch" in notes(run)


def test_the_branches_of_a_graph_may_run_side_by_side():
    trace = Trace()
    launch = trace.call("hipGraphLaunch", 990)
    for start in range(1000, 3000, 200):
        for name, begins, time in ((GEMM, start, 100), (ADD, start + 10, 20)):
            trace._add("kernel", name, begins, time, 7, {"correlation": launch, "device": 0, "stream": 7})
    run = run_of(trace.text())
    assert (totals(run), run.origin.notes) == ((20, 1_200_000), [])


def test_a_stream_that_always_runs_two_things_gives_only_sums():
    trace = Trace()
    for start in range(1000, 5000, 200):
        trace.kernel(GEMM, start, 100)
        trace.kernel(ADD, start + 10, 20)
    run = run_of(trace.text())
    assert (totals(run), run.timeline) == ((40, 2_400_000), None)
    assert "only the sums" in notes(run)


def test_an_event_that_is_there_twice_counts_once():
    trace = steady()
    trace.events += kernels(trace)
    assert totals(run_of(trace.text())) == (40, 3_600_000)


def test_kernels_without_times_are_refused():
    trace = steady()
    for kernel in kernels(trace):
        kernel.update(ts=0, dur=0)
    assert "timestamps or durations are zero" in refusal_of(trace.text())


@pytest.mark.parametrize("lost", [slice(25, None), slice(0, 15)])
@pytest.mark.parametrize("change", [{"ts": 0, "dur": 0}, {"ts": 0, "dur": 5e9}, {"ph": "gone"}])
def test_steps_whose_kernels_were_lost_are_not_taken_for_idle(lost, change):
    trace = steady(start=5e9)
    for step in range(4):
        trace.copy("Memcpy DtoH (Device -> Pinned)", 5e9 + 1000 * step + 997, 2, 4)
    for kernel in kernels(trace)[lost]:
        kernel.update(change)
    report = report_of(trace.text()).to_dict()
    assert (report["launches"], report["gaps"]) == (25, ["rows-dropped"])
    assert report["program"]["step"]["time_ns"] == pytest.approx(1_000_000, rel=0.1)
    assert run_of(trace.text()).timeline.wall_ns < 2_700_000


def test_a_gpu_clock_that_runs_early_is_set_by_the_launches():
    trace = steady()
    for kernel in kernels(trace):
        kernel["ts"] -= 300
    run = run_of(trace.text())
    starts = [start for _, start, _ in run.timeline.events()]
    assert starts == list(run.timeline.launch_ns)
    assert "clocks disagree" in notes(run)


def test_copies_and_fills_under_other_names():
    trace = steady(1)
    for place, name in enumerate(["MEMORY_COPY_DEVICE_TO_HOST", "__amd_rocclr_fillBufferAligned"]):
        trace.kernel(name, 3000 + 100 * place, 50)
    trace.copy("Memcpy", 3300, 50, 4096)
    trace.events[-1]["args"] |= {"copy kind": "HtoD", "src kind": "pageable", "dst kind": "device"}
    described = [(each.kind, each.direction, each.pageable) for each in run_of(trace.text()).timeline.operations]
    assert described[1:] == [("copy", "to_host", None), ("memset", None, None), ("copy", "to_device", True)]


def test_the_python_exporter_puts_the_sms_under_another_key():
    trace = steady(1)
    trace.header["deviceProperties"] = [H100 | {"numSms": None, "maxThreadsPerMultiprocessor": 132}]
    attributes = run_of(trace.text()).devices[0].attributes
    assert attributes["device__attribute_multiprocessor_count"] == 132
    assert "device__attribute_max_threads_per_multiprocessor" not in attributes


@pytest.mark.parametrize(
    ("host", "gpu", "in_time_order"),
    [
        ("[TP0{rank}] 77", "[TP0{rank}] 0", True),
        ("rank{rank}_77", "rank{rank}_0", False),
        ("7{rank}", "0", False),
        ("7{rank}", "{rank}", True),
    ],
)
def test_merged_ranks_come_apart(host, gpu, in_time_order):
    merged = Trace()
    for rank in range(2):
        for event in steady(start=1000 + 40 * rank, time=90 - 10 * rank).events:
            merged.events.append(event | {"pid": (gpu if event["cat"] == "kernel" else host).format(rank=rank)})
    if in_time_order:
        merged.events.sort(key=lambda event: event["ts"])
    run = run_of(merged.text())
    ranks = [(each.origin.rank, each.origin.ranks, totals(each)) for each in run.by_rank()]
    assert ranks == [(0, 2, (40, 3_600_000)), (1, 2, (40, 3_200_000))]
    for content in (merged.text(), run.to_json()):
        report = report_of(content).to_dict()
        assert (report["launches"], report["program"]["step"]["count"]) == (80, 4)


def test_a_collectives_arguments_come_from_its_kernel_its_operator_or_its_range():
    arguments = {"Collective name": "allreduce", "In msg nelems": 64, "Out msg nelems": 64, "dtype": "Float"}
    arguments |= {"Process Group Name": "3", "Process Group Ranks": "[0, 4]", "Group size": 2}
    trace = Trace(distributedInfo={"rank": 4, "world_size": 8})
    trace.kernel(ALL_REDUCE, 1000, 50, **arguments)
    trace._add("cpu_op", "record_param_comms", 1980, 30, 1, arguments | {"Process Group Ranks": "[0, 1, ..., 7]"})
    for start in (2000, 3000):
        trace._add("user_annotation", "nccl:all_reduce", start - 10, 10, 1, {"Input Dims": [[4, 8]]})
        trace.kernel(ALL_REDUCE, start, 50)
    run = run_of(trace.text())
    whole = Collective(kind="allreduce", group="3", ranks=(0, 4), size=2, elements_in=64, elements_out=64, type="Float")
    expected = [whole, whole.model_copy(update={"ranks": ()}), Collective(kind="all_reduce", elements_in=32)]
    assert [operation.collective for operation in run.timeline.operations] == expected
    assert (run.origin.rank, run.origin.ranks) == (4, 8)


def test_only_the_profilers_own_stalls_are_marked():
    trace = steady(1)
    trace._add("overhead", "Activity Buffer Request", 1200, 30, 0, {})
    trace._add("overhead", "Lazy Function Loading", 1400, 50, 0, {})
    timeline = run_of(trace.text()).timeline
    spans = zip(timeline.spans.scope, timeline.spans.duration_ns, strict=True)
    assert [time for scope, time in spans if timeline.scopes[scope].name == "profiler overhead"] == [30_000]


def test_onnx_runtime():
    def event(category, name, start, **arguments):
        return {"cat": category, "pid": 1, "tid": 1, "dur": 20, "ts": start, "ph": "X", "name": name, "args": arguments}

    shape = {f"{part}_{axis}": "2" for part in ("grid", "block") for axis in "xyz"}
    nodes = [event("Session", "model_run", 0), event("Node", "Conv_0_kernel_time", 5, op_name="Conv")]
    work = [event("Kernel", "MemcpyHostToDevice", 30), event("Kernel", "conv", 60, op_name="Conv", **shape)]
    run = run_of(json.dumps(nodes + work))
    assert (run.origin.tool, totals(run), run.kernels[0].grid) == ("onnxruntime", (1, 20_000), (2, 2, 2))
    assert "ONNX Runtime times its nodes" in refusal_of(json.dumps(nodes))


def test_traces_of_other_tools_are_refused_by_name():
    row = {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "Ascend Hardware"}}
    assert "Ascend NPU" in refusal_of(json.dumps([row]))
    assert "no event that advisor knows" in refusal_of(json.dumps([{"ph": "X", "cat": "v8", "ts": 1, "dur": 1}]))


def test_launches_that_are_still_queued_at_the_end_are_no_loss():
    trace = Trace()
    for number in range(10):
        trace.kernel(ADD, 1000 + 100 * number, 99, launched=990 + 5 * number)
        trace.call("cudaLaunchKernel", 1100 + 5 * number)
    assert run_of(trace.text()).origin.notes == []


def test_a_summary_whose_total_contradicts_its_mean_says_so():
    table = "Time (%),Total Time (us),Instances,Avg (ns),Name\n100.0,5000,10,{},scale\n"
    assert run_of(table.format("500000.0")).origin.notes == []
    assert "not the count times the mean for scale" in notes(run_of(table.format("500.0")))


def nvprof_trace(rows):
    """Each row has its start, its duration and its stream."""
    header = "==1== Profiling result:\nStart  Duration  Grid Size  Block Size  Device  Context  Stream  Name\n"
    line = "{}  {}  (8 1 1)  (64 1 1)  Tesla P100-PCIE  1  {}  scale(float*)\n"
    return header + "".join(line.format(*row) for row in rows)


def test_a_start_that_is_rounded_to_six_digits_is_no_overlap_and_no_repeat():
    run = run_of(nvprof_trace((f"{11 + number * 30e-6:.4f}s", "25.000us", 7) for number in range(60)))
    assert (run.kernels[0].launches, run.kernels[0].total_ns, run.origin.notes) == (60, 60 * 25_000, [])
    assert run.timeline and card_of(run.devices[0])[0].name == "P100 PCIe 16GB"


def test_a_clock_of_whole_seconds_gives_sums_with_the_copies():
    trace = Trace()
    for number in range(200):
        trace.kernel(ADD, 1e6 * (1 + number // 10), 100 + number)
        trace.copy("Memcpy HtoD (Pinned -> Device)", 1e6 * (1 + number // 10), 500, 4096)
    run = run_of(trace.text())
    assert run.timeline is None and run.kernels[0].launches == 200
    assert [(row.direction, row.count, row.total_ns) for row in run.totals] == [("to_device", 200, 200 * 500_000)]


def test_the_download_after_a_loop_is_in_no_step():
    trace = Trace()
    for number in range(20):
        trace.kernel("solve", 1000 * (number + 1), 990)
    trace.copy("Memcpy DtoH (Device -> Pageable)", 21_010, 10_000, 10**8)
    program = trace.program()
    assert (program["step"]["time_ns"], program["findings"]) == (1e6, [])


def test_kernels_on_several_streams_get_no_more_time_than_the_gpu_computes():
    trace = Trace()
    for number in range(6):
        trace.step(number, 1000 * number, 1000)
        for stream in range(3):
            trace.kernel("volta_sgemm_128x64_nn", 1000 * number + 20, 880, stream=stream)
        trace.kernel(ADD, 1000 * number + 900, 90, stream=0)
    assert "matrix multiplications (97% of the kernels, which overlap)" in " ".join(
        str(report_of(trace.text())).split()
    )


def test_the_layers_of_one_forward_pass_are_no_leak():
    trace = Trace()
    trace.kernel("at::native::indexSelectLargeIndex", 50, 20)
    for layer in range(1, 9):
        for place, kernel in enumerate(("layer_norm_kernel", "flash_fwd_kernel", "ampere_sgemm_128x64_tn")):
            at, count = 300 * layer + 100 * place, 3 * layer + place
            trace.operator(f"aten::{kernel}", at, 20, [[64, 64]])
            trace.kernel(kernel, at + 20, 70, launched=at + 10)
            sizes = {"Device Type": 1, "Device Id": 0, "Addr": count, "Bytes": 10**9, "Total Allocated": count * 10**9}
            event = {"ph": "i", "cat": "cpu_instant_event", "name": "[memory]", "pid": 1, "tid": 1, "ts": at + 5}
            trace.events.append(event | {"args": sizes})
    report = report_of(trace.text())
    assert report.to_dict()["program"]["step"] is None and "Memory peaks at 26 GB" in str(report)
    assert "grows" not in str(report)


def test_a_kernel_in_several_shapes_is_one_edit():
    trace = Trace()
    for number in range(12):
        trace.kernel("solve", 1000 * (number + 1), 990, grid=[1 + number % 3, 1, 1])
    (action,) = report_of(trace.text()).to_dict()["do_first"]["actions"]
    assert action["finding"]["rule"] == "small-grid" and action["speedup"] > 10


def test_start_up_does_not_dilute_the_gain_of_a_run_with_no_loop():
    trace = Trace()
    trace.call("cudaMalloc", 10, 500_000)
    trace.kernel("add", 1_000_000, 1_000_000, grid=[1, 1, 1])
    trace.call("cudaDeviceSynchronize", 1_000_000, 1_000_005)
    trace.call("cudaFree", 2_500_000, 1000)
    assert report_of(trace.text()).to_dict()["do_first"]["saves_ns"] == pytest.approx(1e9, rel=0.02)
