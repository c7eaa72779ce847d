"""Tells which framework launched a program's work, and each of its kernels."""

from collections import Counter
from functools import lru_cache

from advisor.analysis.values import Facts
from advisor.knowledge.catalogue import knowledge
from advisor.model.run import Kernel, Run

NATIVE = "cuda"


@lru_cache(maxsize=4096)
def _named_by(kernel_name: str) -> str | None:
    for name, framework in knowledge().frameworks.items():
        if framework.kernels and framework.kernels.search(kernel_name):
            return name
    return None


def _written_in(kernel: Kernel) -> str | None:
    if not kernel.lines:
        return None
    for name, framework in knowledge().frameworks.items():
        if framework.source and any(framework.source.search(line.text or "") for line in kernel.lines):
            return name
    return None


def framework_of_run(run: Run) -> str:
    if recorded := knowledge().tool(run.origin.tool).framework:
        return recorded
    launches: Counter[str] = Counter()
    for kernel in {kernel.name: kernel for kernel in run.kernels}.values():
        if name := _named_by(kernel.name):
            launches[name] += kernel.launches
    if launches:
        return launches.most_common(1)[0][0]
    for name, framework in knowledge().frameworks.items():
        if framework.package in run.origin.versions:
            return name
    return NATIVE


def framework_of_kernel(kernel: Kernel, of_run: str, from_library: bool) -> str:
    if known := _named_by(kernel.name) or _written_in(kernel):
        return known
    if from_library:
        return of_run
    # C++ gives a kernel's name its parameters, and the kernel languages inside Python do not.
    own_kernels = knowledge().frameworks[of_run].own_kernels
    if not own_kernels or not kernel.name.isidentifier():
        return NATIVE
    in_cpp_file = any(not line.file.endswith(".py") for line in kernel.lines)
    return NATIVE if in_cpp_file and own_kernels != of_run else own_kernels


def give_framework(facts: Facts, framework: str) -> None:
    for name in knowledge().frameworks:
        facts.give(f"launched_by_{name}", name == framework)


def framework_in(facts: Facts) -> str | None:
    return next((name for name in knowledge().frameworks if facts(f"launched_by_{name}")), None)


def engine_of_run(run: Run) -> str | None:
    """The engine that serves a language model in it. A program that also trains is no server."""
    scopes = run.timeline.scopes if run.timeline else run.totals
    names = {named.name for named in (*scopes, *run.kernels)}
    engines, ranges = knowledge().serving.engines, knowledge().kernel_families.ranges
    for engine, known in engines.items():
        signs = [known.signs, *(mark.pattern for mark in knowledge().steps.marks if mark.engine == engine)]
        if any(sign.search(name) for sign in signs for name in names):
            trains = any(ranges.optimizer.search(name) or ranges.backward.search(name) for name in names)
            return None if trains else engine
    return None


def engine_in(facts: Facts) -> str | None:
    return next((name for name in knowledge().serving.engines if facts(f"served_by_{name}")), None)
