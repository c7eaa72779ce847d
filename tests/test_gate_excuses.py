"""Nothing is excused without evidence, and nothing fails for what is no slowdown."""

import pytest
from sides import STEADY, check, check_runs, grid, kernel, run, save, write

BASE = [("gemm<128>", 10, 100), ("softmax", 10, 1), ("scale", 10, 2)]


@pytest.mark.parametrize(
    ("head", "failing"),
    [
        ([("gemm<256>", 10, 100), ("softmax", 10, 2.8), ("scale", 10, 2)], ["softmax"]),
        ([("gemm<128>", 10, 100), ("softmax", 10, 3)], []),
        ([("gemm<128>", 10, 100), ("softmax", 10, 3), ("new", 5, 1)], ["softmax"]),
        ([("gemm<128>", 10, 100), ("softmax", 10, 3.5)], ["softmax"]),
        ([("gemm<128>", 10, 100), ("softmax_v2", 10, 2.8), ("scale", 10, 2)], ["replaced kernels"]),
        ([("gemm<128>", 10, 98), ("softmax_v2", 10, 2.8), ("scale", 10, 2)], []),
        ([("gemm<128>", 10, 100), ("softmax", 10, 2), ("scale", 5, 1)], []),
        ([("gemm<128>", 10, 101.5), ("softmax", 10, 2)], ["softmax"]),
    ],
    ids=[
        "another renamed",
        "fused",
        "fused less added",
        "fused and slower",
        "renamed",
        "work moved",
        "half fused",
        "fused elsewhere",
    ],
)
def test_removed_time_excuses_only_what_it_accounts_for(advisor, head, failing):
    status, _, changes = check_runs(advisor, BASE, head)
    assert ([name for name, change in changes.items() if change["failures"]], status) == (failing, int(bool(failing)))


def test_a_flaw_that_only_counters_can_weigh_neither_comes_nor_goes_with_them(advisor):
    timed = {"a": kernel(1, flaws={"bank-conflicts": {"warning": False}})}
    counted = {"a": kernel(1, flaws={"bank-conflicts": {"warning": True, "speedup": 2}}, facts={"dram_bytes": 9})}
    for base, head in ((timed, counted), (counted, timed)):
        status, _, changes = check(advisor, base, head, '[check]\nforbid = ["bank-conflicts"]')
        assert (status, changes["a"]["came"], changes["a"]["went"]) == (0, [], [])


def test_removed_time_counts_once(advisor):
    base = [("big", 10, 500), ("a", 10, 1), ("b", 10, 1), ("gone", 10, 1)]
    status, _, changes = check_runs(advisor, base, [("big", 10, 500), ("a", 10, 2), ("b", 10, 1.9)])
    assert (status, changes["a"]["outcome"], changes["b"]["outcome"]) == (1, "unclear", "worse")


@pytest.mark.parametrize(("region", "status"), [("step/attention", 0), ("step/mlp", 1)])
def test_fusion_stays_within_a_region(advisor, region, status):
    inside = ["step", "step/attention"]
    base = {"a": kernel(1, regions=inside), "gone": kernel(1, regions=["step", region])}
    assert check(advisor, base, {"a": kernel(2, regions=inside)})[0] == status


@pytest.mark.parametrize("tiny", ["tiny", "tiny_v2"])
def test_unrelated_launches_raise_no_floor(advisor, tiny):
    base, head = [("big", 1, 10), ("tiny", 50_000, 50)], [("big_v2", 1, 30), (tiny, 50_000, 50)]
    status, _, changes = check_runs(advisor, base, head)
    assert (status, changes["all kernels"]["outcome"]) == (1, "worse")


@pytest.mark.parametrize(
    ("head", "status"),
    [
        ([("big", 10, 1000), ("a1", 10, 9), ("a2", 10, 9), ("b", 10, 1)], 1),
        ([("big", 10, 1000), ("a1", 10, 5), ("a2", 10, 5), ("b", 10, 1)], 0),
        ([("big", 10, 1000), ("ab", 10, 19)], 1),
        ([("big_v2", 10, 1000), ("a", 10, 10), ("b_v2", 10, 2.8)], 1),
        ([("big_v2", 10, 998), ("a_v2", 10, 10), ("b_v2", 10, 2.8)], 0),
        ([("big", 10, 1000), ("a", 5, 5), ("ab", 10, 6)], 0),
    ],
    ids=["split and slower", "split", "fused and slower", "one of two renamed", "work moved", "half fused"],
)
def test_a_large_kernel_hides_no_change_among_replaced_ones(advisor, head, status):
    assert check_runs(advisor, [("big", 10, 1000), ("a", 10, 10), ("b", 10, 1)], head)[0] == status


@pytest.mark.parametrize(
    ("name", "ms", "policy", "status"),
    [("t", 70, "", 1), ("t_v2", 70, "", 1), ("t", 55, "", 0), ("t", 70, '[check]\nleast_change = "500 ns"', 0)],
)
def test_a_large_change_over_very_many_short_launches_counts(advisor, name, ms, policy, status):
    assert check_runs(advisor, [("t", 50_000, 50)], [(name, 50_000, ms)], policy)[0] == status


@pytest.mark.parametrize(("added", "status"), [(grid(8), 0), (grid(16), 1)])
def test_only_launches_in_the_same_shape_are_further_iterations(advisor, added, status):
    head = [("k", 10, 1, grid(8)), ("k", 10, 1, added)]
    assert check_runs(advisor, [("k", 10, 1, grid(8))], head)[0] == status


def test_a_large_change_under_the_floor_is_never_the_same(advisor):
    status, review, kernels = check(advisor, {"a": kernel(0.010, STEADY)}, {"a": kernel(0.0133, STEADY)})
    assert (status, kernels["a"]["outcome"], review["totals"][0]["outcome"]) == (0, "unclear", "unclear")


@pytest.mark.parametrize(
    ("head", "status", "cause"),
    [
        ([("fill", 1, 1), ("big", 5, 10), ("small", 5, 0.5)], 1, None),
        ([("fill", 1, 1), ("big", 5, 5), ("small", 5, 0.25)], 0, None),
        ([("fill", 1, 1), ("big", 30, 30), ("small", 29, 1.45)], 0, None),
        ([("fill", 1, 1), ("big", 20, 20), ("small", 10, 0.5)], 1, "more-launches"),
        ([("fill", 1, 1), ("big", 5, 10), ("small", 10, 0.5)], 1, None),
        ([("fill", 1, 1), ("big_v2", 10, 20), ("small", 20, 1)], 1, None),
    ],
    ids=["fewer and slower", "fewer", "more", "one more often", "one slower", "no excuse for a renamed one"],
)
def test_without_steps_launch_is_compared_with_launch(advisor, head, status, cause):
    got, _, changes = check_runs(advisor, [("fill", 1, 1), ("big", 10, 10), ("small", 10, 0.5)], head)
    assert (got, changes["big"]["cause"]) == (status, cause)


def test_one_slower_shape_is_not_lost_among_the_others(advisor):
    base, head = ([("k", 10, 100, grid(4096)), ("k", 10, ms, grid(8))] for ms in (1, 3))
    status, _, changes = check_runs(advisor, base, head)
    assert (status, changes["k"]["ratio"]) == (1, 3)
    assert "8x1x1" in changes["k"]["reason"]


def test_batching_into_larger_launches_is_a_gain(advisor):
    status, _, changes = check_runs(advisor, [("k", 100, 10, grid(8))], [("k", 5, 2, grid(160))])
    assert (status, changes["k"]["ratio"]) == (0, 0.2)


def test_a_budget_holds_for_the_slowest_shape(advisor):
    head = [("k", 99, 0.99, grid(8)), ("k", 1, 1, grid(4096))]
    status, _, changes = check_runs(advisor, None, head, '[[check.limits]]\nkernel = "k"\nbudget = "250 us"')
    assert (status, changes["k"]["failures"]) == (1, ["1 ms a launch is over its budget of 250 us"])


@pytest.mark.parametrize(
    ("base", "head", "launch_us", "status"),
    [
        ("cupti-serial", "cupti-concurrent", (100, 111), 0),
        ("cupti-serial", "cupti-concurrent", (100, 130), 1),
        ("cupti-concurrent", "cupti-serial", (1, 3.5), 0),
        ("cupti-concurrent", "cupti-serial", (1, 6), 1),
        ("cupti-concurrent", "cupti-serial", (100, 115), 1),
    ],
)
def test_the_collectors_methods_compare_within_their_bias(advisor, base, head, launch_us, status):
    sides = (run([("k", 1000, us)], timing=timing) for timing, us in zip((base, head), launch_us, strict=True))
    got, review, _ = check_runs(advisor, *sides)
    assert got == status
    assert "timing methods differ" in " ".join(review["notes"])


def test_the_bias_is_no_gain(advisor):
    _, _, changes = check_runs(advisor, [("k", 1000, 3.5)], run([("k", 1000, 1.1)], timing="cupti-concurrent"))
    assert changes["k"]["outcome"] == "unclear"


def job(*ms):
    return {f"r{rank}.json": run([("k", 10, own)], rank=rank) for rank, own in enumerate(ms)}


def test_ranks_are_compared_rank_by_rank(advisor):
    status, review, changes = check_runs(advisor, job(1, 4, 1, 1), job(1, 4, 3, 1))
    assert (status, changes["k"]["rank"], changes["k"]["ratio"]) == (1, 2, 3)
    assert "rank 2" in review["headline"]
    assert advisor("baseline", "base", "-o", "stored.json").status == 0
    assert [advisor("check", side, "--baseline", "stored.json").status for side in ("base", "head")] == [0, 1]


@pytest.mark.parametrize(("head", "status"), [((1, 4, 1), 0), ((1, 4, 3), 1)])
def test_ranks_that_version_1_stored_as_repeats_are_told_apart(advisor, head, status):
    write("base.json", {"k": kernel(1, (1, 4, 1))}, timing="cupti-serial")
    assert advisor("check", save("head", job(*head)), "--baseline", "base.json").status == status


@pytest.mark.parametrize(("ms", "status"), [(11.5, 0), (20, 1)])
def test_a_kernel_that_waits_for_other_ranks_is_judged_like_the_host(advisor, ms, status):
    base, head = ([("k", 10, 5), ("ncclDevKernel_AllReduce", 10, own)] for own in (10, ms))
    assert check_runs(advisor, base, head)[0] == status
