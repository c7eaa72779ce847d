"""The facts of knowledge/metrics/program-calls.yaml that one call shows by itself. Each is a mean."""

import math

from advisor.analysis.program.calls.call import CONVOLUTION_PLANS, Call
from advisor.analysis.program.calls.roles import roles_of
from advisor.knowledge.catalogue import knowledge

_TYPE_FLAGS = {
    "call_is_half": ("fp16", "bf16"),
    "call_is_tf32": ("tf32",),
    "call_is_fp32": ("fp32", "tf32", "complex64"),
    "call_is_fp64": ("fp64", "complex128"),
}
_FAMILIES = ("product", "convolution", "attention", "norm", "softmax", "pooling", "optimizer", "communication")
_ACTIVITIES = ("loading", "compiling", "allocating", "working")
_COPY_FACTS = (
    *("call_transfer_ns", "call_upload_bytes", "call_download_bytes", "call_pageable_bytes", "call_pageable_ns"),
    *("call_migrations", "call_migrated_bytes", "call_device_copy_ns"),
)
# An annotator gives these only to the calls that it finds.
_ANNOTATED = (
    *("call_in_chain", "call_leads_chain", "call_chain_on_chip", "call_copies_for_chain", "call_copies_again"),
    *(
        "call_is_promoted",
        "call_promotes_ns",
        "call_in_run",
        "call_in_item_loop",
        "call_in_library",
        "call_checks_gradient",
    ),
)
# These need the records of operators.
_ANNOTATED_BY_SHAPE = (
    *("call_in_attention", "call_untouched_share", "call_per_edge", "call_on_logits"),
    *("call_casts_weight", "call_context"),
)
# Tensor cores load rows in pieces of this many bytes.
_ALIGNED_BYTES = 16


def _kernel_facts(call: Call) -> dict[str, float]:
    facts = dict.fromkeys(("call_launches", "call_graph_launches", "call_layout_ns", "call_channels_first_ns"), 0.0)
    for member in call.on_gpu:
        if member.name is None:
            continue
        facts["call_launches"] += member.count / call.count
        facts["call_graph_launches"] += member.operation.in_graph * member.count / call.count
        if member.kernel and member.kernel.grid:
            blocks = math.prod(member.kernel.grid) * member.count / call.count
            facts["call_thread_blocks"] = facts.get("call_thread_blocks", 0) + blocks
        if member.name.family == "layout":
            facts["call_layout_ns"] += member.total_ns / call.count
        if "channels_first" in member.name.traits:
            facts["call_channels_first_ns"] += member.total_ns / call.count
    traits = call.main_kernel.traits if call.main_kernel else frozenset()
    facts["call_is_vector_product"] = "vector" in traits
    facts["call_is_fused_optimizer"] = "fused_optimizer" in traits
    facts["call_is_unvectorised"] = "unvectorised" in traits
    facts["call_is_for_ampere"] = "since_ampere" in traits
    facts["call_is_expert"] = "experts" in traits
    facts["call_is_concatenation"] = "concatenation" in traits
    if call.main_kernel and call.main_kernel.alignment_bytes:
        facts["call_alignment_bytes"] = call.main_kernel.alignment_bytes
    return facts


def _copy_facts(call: Call) -> dict[str, float]:
    facts = dict.fromkeys(_COPY_FACTS, 0.0)
    unknown: set[str] = set()
    for member in call.on_gpu:
        operation, time_ns = member.operation, member.total_ns / call.count
        if operation.managed:
            sizes = ["call_migrated_bytes"]
            facts["call_migrations"] += member.count / call.count
        elif operation.direction in ("to_device", "to_host"):
            sizes = ["call_upload_bytes" if operation.direction == "to_device" else "call_download_bytes"]
            facts["call_transfer_ns"] += time_ns
            if operation.pageable:
                sizes.append("call_pageable_bytes")
                facts["call_pageable_ns"] += time_ns
            elif operation.pageable is None:
                unknown |= {"call_pageable_bytes", "call_pageable_ns"}
        else:
            facts["call_device_copy_ns"] += time_ns * (operation.kind == "copy")
            continue
        for name in sizes:
            facts[name] += (operation.bytes or 0) * member.count / call.count
        if operation.bytes is None:
            unknown.update(sizes)
    return {name: value for name, value in facts.items() if name not in unknown}


def _odd_size(call: Call) -> float | None:
    """The largest size of a product that leaves an operand's rows unaligned."""
    scope, sizes, number_type = call.scope, call.needs.dimensions, call.needs.number_type
    if scope is None or number_type is None or "n" not in sizes:
        return None
    multiple = max(1, _ALIGNED_BYTES // knowledge().operators.element_bytes[number_type])
    odd = [sizes[name] for name in "mnk" if sizes[name] % multiple]
    row_lengths = {sizes["n"], *(stride for strides in scope.strides for stride in strides[-2:])}
    return max((size for size in odd if size in row_lengths or not scope.strides), default=0)


def _operator_facts(call: Call) -> dict[str, float]:
    needs = call.needs
    facts: dict[str, float] = {}
    if needs.flops is not None and needs.bytes is not None:
        facts |= {"call_flops": needs.flops, "call_bytes": needs.bytes}
    if call.family == "product" and (odd_size := _odd_size(call)) is not None:
        facts["call_odd_size"] = odd_size
    if call.scope and call.scope.shapes:
        largest = max(call.scope.shapes, key=len)
        facts["call_image_dimensions"] = sum(size > 1 for size in largest[2:])
    facts["call_wants_channels_first"] = call.scope is not None and "group_norm" in call.scope.name
    return facts


def _role_facts(call: Call) -> dict[str, float]:
    roles = roles_of(call)
    return {
        "call_is_layer": "layer" in roles,
        "call_is_batch_norm": "batch_norm" in roles,
        "call_is_recurrent": "recurrent_layer" in roles,
        "call_refuses_autocast": "refuses_autocast" in roles,
        "call_needs_float32": "needs_float32" in roles,
        "call_is_compiled": "compiled" in roles,
        "call_is_sdpa": "fused_attention" in roles,
        "call_builds_plan": "builds_plan" in roles,
        "call_plans_convolution": call.function == CONVOLUTION_PLANS,
        "call_is_multihead": "MultiheadAttention" in call.module[-1:],
        "call_in_module": bool(call.module),
        "call_selects": bool(roles & {"select", "gather", "scatter"}),
        "call_sums_rows": "sum_rows" in roles,
        "call_checks_result": "checks_result" in roles,
        "call_validates": "validates" in roles,
        "call_is_awkward_fft": any(member.name and "awkward_fft" in member.name.traits for member in call.on_gpu),
    }


def _is_users_own(call: Call) -> bool:
    """A kernel that is only named like a product is no library's, and no switch of a framework changes it."""
    if call.needs.family or call.family == "communication" or call.phase == "optimizer":
        return False
    kernels = [member.kernel for member in call.on_gpu if member.kernel]
    return not any(knowledge().library_of(kernel.name) for kernel in kernels)


def call_facts(call: Call, has_shapes: bool, is_served: bool = False) -> dict[str, float]:
    facts = {
        **dict.fromkeys(_ANNOTATED, 0.0),
        "call_ns": call.gpu_ns / call.count,
        **_kernel_facts(call),
        **_copy_facts(call),
        **_operator_facts(call),
        **_role_facts(call),
    }
    if has_shapes:
        facts |= dict.fromkeys(_ANNOTATED_BY_SHAPE, 0)
    has_family = bool(call.on_gpu) and (is_served or not _is_users_own(call))
    for family in _FAMILIES:
        facts[f"call_is_{family}"] = has_family and call.family == family
    for activity in _ACTIVITIES:
        facts[f"call_is_{activity}"] = call.activity == activity
    allocations = [member.operation for member in call.members.values() if member.operation.kind == "allocation"]
    facts["call_allocates"] = bool(allocations)
    facts["call_may_free"] = not all(operation.takes_memory for operation in allocations)
    facts["call_is_complex"] = call.needs.number_type in ("complex64", "complex128") or "complex" in roles_of(call)
    facts["call_is_backward"] = call.phase == "backward"
    facts["call_in_optimizer"] = call.phase == "optimizer"
    if call.number_type or not call.main_kernel:
        for flag, types in _TYPE_FLAGS.items():
            facts[flag] = call.main_kernel is not None and call.number_type in types
    return facts
