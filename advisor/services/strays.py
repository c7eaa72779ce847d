"""Finds the recordings of other programs among the ranks of a job, as a folder that is used twice has them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from advisor.model.run import Origin, Run


def _job_of(origin: Origin) -> object:
    """The ranks of one job may run different scripts."""
    return origin.tool, origin.rank is None, origin.ranks or origin.script


def stand_ins(paths: Sequence[Path], programs: Mapping[int, Run]) -> dict[int, Run]:
    """`programs` are the runs with a timeline, by their place among the paths.

    For each that is not of the job with the most ranks, an empty run that says so.
    """
    ranks: dict[object, set[int | None]] = defaultdict(set)
    for run in programs.values():
        ranks[_job_of(run.origin)].update(own.origin.rank for own in run.by_rank())
    job = max(ranks, key=lambda job: len(ranks[job]), default=None)
    if job is None or len(ranks[job]) < 2:
        return {}
    usual = next(run.origin for run in programs.values() if _job_of(run.origin) == job)
    empty = {}
    for at, run in programs.items():
        if _job_of(run.origin) != job:
            note = f"{paths[at].name} is no rank of this job, and was left out. Explain it by itself."
            empty[at] = Run.of(Origin(tool=usual.tool, timing=usual.timing, notes=[note]), [], [])
    return empty
