"""How the calls of every step get the operators that a described step had."""

import pytest

from advisor.collect.assemble.operators import Placement
from advisor.collect.assemble.spans import CallSpans
from advisor.collect.journal import Call, Site, Variant
from advisor.model.builder import TimelineBuilder
from advisor.model.timeline import Operation, Scope

SITE = Site("train.py", 7, 0)
KERNELS = ["gather", "gemm", "gemm", "gemm_unaligned", "update"]
VARIANTS = {number: Variant(number, symbol, 0, (number,), SITE, 0) for number, symbol in enumerate(KERNELS)}
GATHER, GEMM, LONGER_GEMM, OTHER_GEMM, UPDATE = (Call("kernel", SITE, (), number) for number in VARIANTS)
DESCRIBED = [(GATHER, "embedding"), (GEMM, "mm"), (GEMM, "addmm"), (UPDATE, "adam")]


def operators_of(*calls):
    """Each span's operator, and whether it has shapes."""
    step = [Placement(call, (Scope(kind="operator", name=name, shapes=((8,),)),), 0, None) for call, name in DESCRIBED]
    builder = TimelineBuilder()
    spans = CallSpans(builder, [step], enumerate(calls), VARIANTS)
    kernel = builder.operation(Operation(kind="kernel", kernel=0))
    for correlation in range(len(calls)):
        builder.add_event(kernel, 10 * correlation, 5, span=spans.span_of(correlation))
    timeline = builder.build()
    return [(timeline.scopes[scope].name, bool(timeline.scopes[scope].shapes)) for scope in timeline.spans.scope]


AS_DESCRIBED = [("embedding", True), ("mm", True), ("addmm", True), ("adam", True)]


def test_one_kernel_gets_each_of_its_operators_in_turn_in_every_step():
    assert operators_of(*[GATHER, GEMM, GEMM, UPDATE] * 2) == AS_DESCRIBED * 2


@pytest.mark.parametrize("calls", [[LONGER_GEMM], [OTHER_GEMM, GEMM]], ids=["another grid", "another kernel first"])
def test_a_launch_for_a_batch_of_another_length_keeps_its_operator_and_loses_its_shapes(calls):
    first, *others = operators_of(GATHER, *calls, GEMM, UPDATE, GATHER, GEMM, GEMM, UPDATE)
    assert (first, others[0], others[1:]) == (AS_DESCRIBED[0], ("mm", False), AS_DESCRIBED[2:] + AS_DESCRIBED)


def test_a_missing_launch_does_not_shift_the_operators_after_it():
    assert operators_of(GATHER, GEMM, UPDATE, GATHER, GEMM, GEMM, UPDATE)[2:] == AS_DESCRIBED[3:] + AS_DESCRIBED
