"""Other cards and batches."""

import json

import pytest
from conftest import FIXTURES, ROOT
from traces import ADD, Trace

import advisor as api
from advisor.mcp_server import Tools

GPT = ROOT / "benchmarks/recordings/memory/gpt.json.gz"
GEMM = "sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n_tilesize128x128x64"


def steps_of(tmp_path, kernel, kernel_us, host_us):
    """On an H100: five steps of twenty launches."""
    trace, gpu_at = Trace(), 0
    for number in range(100):
        if number % 20 == 0:
            trace.step(number // 20, number * host_us, 20 * host_us)
        gpu_at = max(gpu_at, number * host_us + 10)
        trace.kernel(kernel, gpu_at, kernel_us, launched=number * host_us + 1)
        gpu_at += kernel_us
    (tmp_path / "trace.json").write_text(trace.text())
    return tmp_path / "trace.json"


def answer(path, **question):
    return api.load(path).what_if(**question).to_dict()["what_if"]


def test_streaming_kernels_follow_the_bandwidth_and_matrix_work_does_not(tmp_path):
    (streaming,) = answer(steps_of(tmp_path, ADD, 1000, 1000), on="H200")["scenarios"]
    (matrix,) = answer(steps_of(tmp_path, GEMM, 1000, 1000), on="H200")["scenarios"]
    assert 20e6 / 1.44 < streaming["gpu_ns"] < 20e6 / 1.1 and matrix["gpu_ns"] == pytest.approx(20e6, rel=0.03)


def test_the_range_is_wider_for_a_pair_of_cards_that_no_run_has_checked(tmp_path):
    near, far = answer(steps_of(tmp_path, ADD, 1000, 20), on=["H200", "A100 80GB"])["scenarios"]
    assert near["checked"] and not far["checked"] and far["low_ns"] < far["time_ns"] < far["high_ns"]
    assert far["high_ns"] / far["low_ns"] > 1.3 * near["high_ns"] / near["low_ns"]


def test_where_the_host_is_the_limit_a_faster_card_buys_nothing_and_a_cheaper_one_is_named(advisor, tmp_path):
    text = " ".join(advisor("explain", steps_of(tmp_path, ADD, 5, 200), "--on", "B200").out.split())
    assert text.startswith("The host limits this program, so a faster card buys next to nothing")
    assert "The cheaper T4 would do as well" in text


def test_a_gpu_that_is_busy_for_nine_tenths_of_the_step_gains_from_a_faster_card():
    (faster,) = answer(GPT, on="B200")["scenarios"]
    assert faster["limit"] != "host" and faster["speedup"] > 1.2


def test_prices_give_the_cost_of_a_million_units(advisor, tmp_path):
    (tmp_path / "advisor.toml").write_text('[prices]\nH200 = 3.6\n"A100 80GB" = 1.8\n')
    said = json.loads(advisor("explain", GPT, "--on", "A100 80GB,L4", "--format", "json").out)["what_if"]
    priced, unpriced = said["scenarios"]
    assert (said["unit"], unpriced["cost"]) == ("token", None)
    assert priced["cost"] == pytest.approx(1.8 * priced["time_ns"] / 3.6e12 * 1e6 / (12 * 256))


def test_a_larger_batch_costs_time_and_memory_but_for_the_update():
    said = answer(GPT, batch=["2x", "max", "8x"])
    double, largest, too_large = said["scenarios"]
    assert 1.5 < double["gpu_ns"] / said["recorded"]["gpu_ns"] < 2
    assert [own["fits"] for own in said["scenarios"]] == [True, True, False] and 3 < largest["batch"] < 4
    assert "large-batch" in [found["rule"] for found in too_large["findings"] if found["severity"] == "warning"]


def test_a_snapshot_of_a_failure_says_which_card_would_hold_it(advisor):
    text = advisor("explain", FIXTURES / "memory/gaps.pickle.gz", "--on", "T4").out
    assert text.startswith("It would fit") and "has no times" in text


def test_an_agent_gets_the_same_table():
    said = json.loads(Tools(None, None).what_if([str(GPT)], on=["L4"], batch=["2x"]))
    assert "L4 with 2x the batch" in said["headline"] and "L4" in json.dumps(said["what_if"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([GPT, "--on", "H10O"], "No card is called 'H10O'"),
        ([GPT, "--batch", "4"], "such as 4x"),
        ([GPT, "--batch", "0x"], "such as 4x"),
        ([GPT, "--on", "L4", "--format", "csv"], "Leave one of them out"),
        ([GPT, "--on", "L4", "--kernel", "elementwise"], "whole program"),
        ([ROOT / "samples/trace.json.gz", "--batch", "max"], "profile_memory=True"),
    ],
)
def test_a_question_that_cannot_be_answered_gets_one_message(advisor, arguments, words):
    assert advisor("explain", *arguments).refused(words)
