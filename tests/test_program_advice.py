"""The advice on whole programs, held against the measured edits of the recordings in benchmarks/."""

import json
import re
from functools import cache

import pytest
from conftest import FIXTURES, ROOT
from traces import PROGRAMS, Trace, explained, program_of, warnings_of

from benchmarks import advice

SHARED_PROGRAMS = ROOT.parent / "shared/programs"
WORDS = {"cupy": r"\bcp\.|cupyx|CuPy", "jax": r"\bjax\.|\bjnp\.", "torch": r"\btorch\.|DataLoader"}
ALL = sorted(PROGRAMS.glob("*/*.json.gz"))


@cache
def report_of(path):
    return explained(path.name.removesuffix(".json.gz"), path.parent)


def recording(name):
    return report_of(next(path for path in ALL if path.name == f"{name}.json.gz"))


@pytest.mark.parametrize(("name", "most_error", "most_alarms"), [("tuning", 7, 0), ("validation", 10, 1)])
def test_the_first_advice_pays(name, most_error, most_alarms):
    score = advice.score(advice.results(PROGRAMS / name))
    assert score["first_advice_pays"] == score["improvable"] >= 15
    assert score["mean_error_points"] <= most_error and score["false_alarms"] <= most_alarms


@pytest.mark.skipif(not SHARED_PROGRAMS.exists(), reason="needs the traces in ../shared")
def test_the_flops_of_the_shared_programs():
    assert program_of("p13", SHARED_PROGRAMS)["step"]["flops"] == pytest.approx(24.2e12, rel=0.02)
    assert program_of("p02", SHARED_PROGRAMS)["step"]["flops"] == pytest.approx(6.2e12, rel=0.02)


@pytest.mark.parametrize("path", ALL, ids=lambda path: path.name)
def test_a_report_speaks_its_framework_and_agrees_with_itself(path):
    report = report_of(path)
    shown, plan = str(report), report.to_dict()["do_first"]
    framework = next((name for name in ("cupy", "jax") if path.name.startswith(name)), "torch")
    assert not [name for name, words in WORDS.items() if name != framework and re.search(words, shown)]
    gains = [action["speedup"] for action in plan["actions"]]
    assert gains == sorted(gains, reverse=True) and plan["together"] >= max(gains, default=1) - 0.01
    assert all(action["finding"]["fix"] for action in plan["actions"])
    assert len(shown.splitlines()) <= 70


def test_a_healthy_program_is_told_so_with_its_utilisation():
    headline = " ".join(str(recording("document_encoder")).split("\n\n")[0].split())
    assert "no edit found that would pay" in headline and re.search(r"at \d+% of the \w+ peak", headline)


def test_edits_that_overlap_are_alternatives():
    plan = recording("sparse_autoencoder").to_dict()["do_first"]
    first, second = plan["actions"][:2]
    assert second["instead_of"] == first["finding"]["rule"]
    assert plan["together"] < first["speedup"] * second["speedup"] / 1.5


def test_an_edit_counts_once_another_lifts_the_limit_that_it_met():
    """The recording is of a click model on an H200. Merging its tables gains nothing until the GPU has less to do."""
    plan = explained("recommender", FIXTURES / "loops").to_dict()["do_first"]
    counted = [action["finding"]["rule"] for action in plan["actions"] if not action["instead_of"]]
    assert counted == ["dense-gradients", "host-work", "per-item-loop"] and 2.5 < plan["together"] < 4.5


def test_a_whole_graph_has_nodes_and_no_rate():
    report = explained("citations", FIXTURES / "loops")
    assert report.to_dict()["program"]["step_kinds"][0]["unit"] == "node" and "s/s" not in str(report)


def test_a_faster_gpu_gains_nothing_where_the_host_limits_the_step():
    program = recording("recurrent_cell").to_dict()["program"]
    assert "tiny-launches" in warnings_of(program)
    assert not {"tf32-off", "mixed-precision-off"} & set(warnings_of(program))


def test_complex_numbers_get_no_autocast():
    assert list(warnings_of(recording("beamformer").to_dict()["program"])) == ["tf32-off"]


def test_jax_is_told_to_jit_only_what_is_not_compiled():
    assert (
        "jax.jit" in warnings_of(recording("jax_reaction_diffusion").to_dict()["program"])["elementwise-chain"]["fix"]
    )
    assert "elementwise-chain" not in warnings_of(recording("jax_mixer").to_dict()["program"])


def test_a_setting_turns_off_advice_that_changes_the_numbers(advisor, tmp_path):
    path = PROGRAMS / "tuning/sparse_autoencoder.json.gz"
    assert "Edit (changes the numbers)" in advisor("explain", path).out
    (tmp_path / "advisor.toml").write_text("change_numbers = false\n")
    report = json.loads(advisor("explain", path, "--format", "json").out)
    assert not [found for found in report["program"]["findings"] if found["changes_numbers"]]
    assert "the settings turn off" in advisor("explain", path, "--why", "tf32-off").out


def test_a_few_waits_around_a_step_do_not_hide_its_launches():
    assert next(iter(warnings_of(program_of("cnn_bare")))) == "tiny-launches"


@pytest.mark.parametrize(
    ("name", "advised"), [("ampere_sgemm_128x64_nn", True), ("void sgemm_tiled<float>(int)", False)]
)
def test_a_librarys_switch_is_not_advised_for_the_users_own_kernel(name, advised):
    trace = Trace()
    for number in range(4):
        trace.kernel(name, 5010 * number + 10, 5000, launched=3 * number)
    assert ("tf32-off" in warnings_of(trace.program())) == advised


def test_allocation_in_every_step():
    assert "empty_cache" in warnings_of(program_of("allocation_churn"))["allocation-churn"]["fix"]
