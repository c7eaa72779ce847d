"""torch.profiler's key_averages() table."""

import re

import forms
import pytest
from conftest import FIXTURES
from reading import refusal_of, report_of, run_of

WHOLE = (FIXTURES / "traces/cnn_table.txt").read_text()
BEFORE_1_7 = """\
-----------------  ---------------  ---------------  ---------------  ---------------  ---------------
Name               Self CPU total   CPU total        CUDA total       Number of Calls  Input Shapes
-----------------  ---------------  ---------------  ---------------  ---------------  ---------------
conv2d             13.370us         1.671ms          1.698ms          2                [[1, 3], [4, 3]]
cudnn_convolution  1.600ms          1.620ms          1.650ms          2                [[1, 3], [4, 3]]
-----------------  ---------------  ---------------  ---------------  ---------------  ---------------
"""


def times(run, kind=None):
    rows = [total for total in run.totals if total.kind == kind] if kind else run.kernels
    return {row.name: row.total_ns for row in rows}


def test_kernels_and_operators_are_each_counted_once():
    run = run_of(forms.TORCH_TABLE)
    assert times(run) == {"void scale<float, 4,…": 12505000, "triton_poi_fused_add_0": 2000000}
    assert times(run, "operator") == {"aten::mm": 12505000, "triton_poi_fused_add_0": 2000000}
    assert times(run, "api") == {"cudaLaunchKernel": 200000}
    assert run.origin.notes == []


def test_the_kernels_of_a_real_table_are_those_of_its_trace():
    traced = run_of((FIXTURES / "traces/cnn_training.json.gz").read_bytes())
    for kernel in run_of(WHOLE).kernels:
        start = kernel.name.removesuffix("…")
        assert start.startswith("_Z") or any(other.name.startswith(start) for other in traced.kernels)


def test_the_row_limit_is_reported():
    run = run_of((FIXTURES / "traces/cnn_table_by_shape.txt").read_text())
    assert sum(times(run).values()) == pytest.approx(64417 + 36643 + 35490)
    assert times(run, "copy") == {"Memcpy HtoD (Pageable -> Device)": pytest.approx(17408)}
    assert "cover 154 us of its 315 us" in run.origin.notes[0]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: re.sub(" +", " ", text),
        lambda text: re.sub("(?m)^-.*\n", "", text),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace(" CUDA", " Device"),
    ],
    ids=["collapsed", "no rules", "double spaced", "device"],
)
def test_a_pasted_table(change):
    assert run_of(change(WHOLE)) == run_of(WHOLE)


def test_nested_operators_of_an_old_table_are_not_added_up():
    run = run_of(BEFORE_1_7)
    assert times(run) == {"cudnn_convolution": 1650000}
    assert "names no kernel" in run.origin.notes[0]


def test_a_table_without_gpu_time():
    assert "ProfilerActivity.CUDA" in refusal_of("Name  Self CPU  CPU total  # of Calls\naten::mm  1.0ms  1.0ms  3\n")


def table(*rows, total, device="CUDA"):
    """Rows of a name, a CPU time, a GPU time and calls."""
    rule = "  ".join(["-" * 45, *["-" * 12] * 3])
    lines = [f"{name:>45}  {cpu:>12}  {gpu:>12}  {calls:>12}" for name, cpu, gpu, calls in rows]
    header = f"{'Name':>45}  {'CPU total':>12}  {'Self ' + device:>12}  {'# of Calls':>12}"
    return "\n".join([rule, header, rule, *lines, rule, f"Self {device} time total: {total}", ""])


OPERATOR, KERNEL = ("aten::mm", "1.000ms", "8.000ms", 4), ("gemm_kernel", "0.000us", "8.000ms", 4)


@pytest.mark.parametrize(
    "text",
    [
        table(("Command Buffer Full", "9.000ms", "3.000ms", 7), OPERATOR, total="8.000ms"),
        table(OPERATOR, KERNEL, total="8.000ms", device="XPU"),
        table(OPERATOR, KERNEL, ("execute_context_0(0)_generation_2(2)", "0.000us", "5.000ms", 2), total="8.000ms"),
        table(OPERATOR, KERNEL, ("nccl:all_reduce", "0.000us", "5.000ms", 2), total="13.000ms"),
        *(
            re.sub("(?m)^", prefix, table(OPERATOR, KERNEL, total="8.000ms"))
            for prefix in ("(Worker_TP0 pid=51) ", "[rank0]: (pid=7, ip=10.0.0.1) ", "trainer-1  | ", "I0102 a.py:7] ")
        ),
        "Name  CPU time  CUDA time  Calls  CPU total  CUDA total\nmm  1750.000us  2000.000us  4  7.000ms  8.000ms\n",
    ],
    ids=range(9),
)
def test_only_the_gpus_own_work_counts_whatever_else_the_table_has(text):
    run = run_of(text)
    assert [(kernel.launches, kernel.total_ns) for kernel in run.kernels] == [(4, 8_000_000)]
    assert run.origin.gaps == []


def test_rows_that_pass_their_total_are_named():
    run = run_of(table(OPERATOR, ("void scale<float>()", "0.000us", "8.000ms", 4), total="5.000ms"))
    assert "more than its 5 ms" in run.origin.notes[0]


def test_a_range_keeps_its_time_on_the_host():
    loader = "enumerate(DataLoader)#_SingleProcess..."
    run = run_of(table((loader, "2.000s", "0.000us", 4), OPERATOR, KERNEL, total="8.000ms"))
    assert times(run, "range") == {loader.replace("...", "…"): 2e9}


def test_shares_are_of_the_tables_total_where_rows_are_cut_off():
    text = table(("aten::mm", "1.000ms", "8.000ms", 4), ("gemm_kernel", "0.000us", "5.000ms", 2), total="20.000ms")
    shown = " ".join(str(report_of(text)).split())
    assert "not listed 15 ms" in shown
    assert "aten::mm 8 ms 40%" in shown


def test_bold_cells_of_a_pasted_table():
    plain = table(OPERATOR, ("void scale(float**, int**)", "0.000us", "8.000ms", 4), total="8.000ms")
    assert run_of(plain.replace("8.000ms", "**8.000ms**").replace("Self CUDA  ", "**Self CUDA**  ")) == run_of(plain)


@pytest.mark.parametrize(("kernel", "advised"), [("ampere_sgemm_128x64_tn", True), ("volta_sgemm_128x64_tn", False)])
def test_a_table_names_no_card_but_its_kernels_show_that_it_has_tf32(kernel, advised):
    program = report_of(table(OPERATOR, (kernel, "0.000us", "8.000ms", 4), total="8.000ms")).to_dict()["program"]
    assert [(own["rule"], own["speedup"]) for own in program["findings"]] == [("tf32-off", None)] * advised
