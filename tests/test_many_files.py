import csv
import json

import pytest
from conftest import FIXTURES, SAMPLE, in_a_process
from stepped_runs import steps, traced

from advisor import readers, workers
from advisor.analysis.explain import explain
from advisor.render import json_report
from advisor.services import gathering


@pytest.fixture
def ranks(tmp_path):
    """Enough for worker processes. Rank 5's `relax` takes twice as long."""
    (folder := tmp_path / "ranks").mkdir()
    for rank in range(workers.LEAST_ITEMS + 1):
        run = readers.read(SAMPLE)
        run.origin.rank = rank
        for kernel in run.kernels:
            kernel.total_ns *= (1 + rank / 1000) * (2 if (rank, kernel.name) == (5, "relax") else 1)
        (folder / f"run.rank{rank}.json").write_text(run.to_json())
    return folder


def test_the_outlying_rank_is_named(ranks, advisor):
    said = advisor("explain", ranks).out
    assert "9 runs with a median of" in said and "1 stands out" in said
    assert "rank 5 (" in said and "mostly in relax" in " ".join(said.split())


def test_reading_in_two_passes_changes_no_result(ranks, rulebook):
    report = json.loads(in_a_process("explain", ranks, "--format", "json").stdout)
    whole = json.loads(json_report.render(explain([readers.read(path) for path in sorted(ranks.iterdir())], rulebook)))
    assert [one["rank"] for one in report["spread"]["outliers"]] == [5]
    assert {**report, "spread": None} == whole


@pytest.mark.parametrize("count", [2, workers.LEAST_ITEMS])
@pytest.mark.parametrize("stray", [None, (0, 64)], ids=["no rank", "another job"])
def test_another_programs_file_among_ranks_is_left_out(advisor, count, stray):
    for rank in range(count):
        traced(f"job/{rank}.json", steps(3, waiting_ms=1), rank=(rank, count))
    clean = json.loads(advisor("explain", "job", "--format", "json").out)
    traced("job/-old.json", steps(6, batch=64), rank=stray)
    mixed = json.loads(advisor("explain", "job", "--format", "json").out)
    assert mixed == clean | {"notes": ["-old.json is no rank of this job, and was left out. Explain it by itself."]}


def test_it_is_said_that_the_steps_are_of_one_recording(advisor):
    said = advisor("explain", traced("a.json", steps(3)), traced("b.json", steps(4))).out
    assert "There are 2 recordings. The steps are those of one" in said


def test_a_step_is_refused_where_there_is_no_timeline(advisor):
    snapshot = FIXTURES / "memory/gaps.pickle.gz"
    assert advisor("explain", snapshot, "--step", "3", "--format", "html").refused("--step 3", "no timeline")


def test_a_few_large_files_are_read_side_by_side(ranks, monkeypatch):
    paths = sorted(ranks.iterdir())[:3]
    assert gathering.gather(paths, {})[1] is None
    monkeypatch.setattr(gathering, "LARGE_BYTES", paths[0].stat().st_size // 2)
    runs, job = gathering.gather(paths, {})
    assert [run.origin.rank for run in runs] == [rank.rank for rank in job.ranks()] == [0, 1, 2]


@pytest.mark.parametrize("output_format", ["text", "csv"])
def test_one_bad_file_among_many_is_named(ranks, advisor, output_format):
    (ranks / "run.rank7.json").write_text('{"format": "advisor-run", ')
    assert advisor("explain", ranks, "--format", output_format).refused("run.rank7.json", "cut short")


def test_csv_has_a_row_for_each_kernel_of_each_file(ranks, advisor):
    rows = list(csv.DictReader(advisor("explain", ranks, "--format", "csv").out.splitlines()))
    assert [row["rank"] for row in rows if row["name"] == "relax"] == list("012345678")
    first, program = rows[0], next(row for row in rows if row["kind"] == "program")
    assert (first["name"], first["cause"], first["severity"]) == ("transpose", "bank-conflicts", "warning")
    assert float(first["sol_memory"]) > 80 and program["sol_memory"] == ""


def test_csv_columns_are_distinct_and_the_same_for_every_file(advisor, tmp_path):
    (tmp_path / "perf.csv").write_text("400,,cycles,9,100.00,,\n600,,instructions,9,100.00,,\n")
    gpu, cpu = (advisor("explain", file, "--format", "csv").out.splitlines()[0] for file in (SAMPLE, "perf.csv"))
    assert gpu == cpu and len(set(gpu.split(","))) == len(gpu.split(","))


@pytest.mark.parametrize("name", ["=cmd|'/c calc'!A1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "a;=1", "a\n=1"])
def test_no_cell_is_a_formula(advisor, tmp_path, name):
    (tmp_path / "run.json").write_text(SAMPLE.read_text().replace('"transpose"', json.dumps(name)))
    lines = advisor("explain", "run.json", "--format", "csv").out.splitlines()
    for delimiter in ",;":
        cells = [cell.strip() for row in csv.reader(lines, delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []
