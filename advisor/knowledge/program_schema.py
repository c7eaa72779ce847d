"""The knowledge about tools, frameworks and what kernels' names say."""

import re
from typing import Literal

from advisor.knowledge.definition import Definition


class KernelKinds(Definition):
    elementwise: re.Pattern[str]
    reduction: re.Pattern[str]
    plumbing: re.Pattern[str]
    plain_copy: re.Pattern[str]
    waits: re.Pattern[str]
    promotes: re.Pattern[str]
    float64: re.Pattern[str]


class ToolTraits(Definition):
    """See knowledge/tools.yaml."""

    timed_by: Literal["trace", "replay"] | None = None
    shuns: str = "nvprof"
    levels: bool = False
    counts_unless_skipped: bool = False
    framework: str | None = None
    offers_shapes_and_stacks: bool = False
    host_slowdown: str | None = None
    collect_more: str = "advisor collect {script} -o run.json"


class Framework(Definition):
    """See knowledge/frameworks.yaml."""

    name: str
    package: str | None = None
    kernels: re.Pattern[str] | None = None
    source: re.Pattern[str] | None = None
    own_kernels: str | None = None


class PythonPackages(Definition):
    """See knowledge/python_packages.yaml."""

    generated: re.Pattern[str]
    libraries: frozenset[str]
