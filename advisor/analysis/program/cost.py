"""What a call costs, as it was recorded or as an edit would change it.

The measured time is the anchor. Where the edit leads to another kernel, that kernel is priced from the call's FLOPs and
bytes and from the rates that libraries reach. Those rates stand in knowledge/metrics/program-fitted.yaml.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from advisor.analysis.program.calls.call import Call
from advisor.analysis.program.calls.floors import MATRIX_FAMILIES, peak_gflops, peak_type
from advisor.analysis.program.other_card import slowdown_on
from advisor.analysis.values import Facts
from advisor.knowledge.rule import Fusion, Layout, NumberKind

# Each is narrower than those before it, so that of two edits the later one holds.
_NARROWING: tuple[NumberKind | None, ...] = (None, "fp32", "tf32", "half")
_USUAL_HEAD_SIZE, _LARGEST_HEAD_SIZE = 64, 128
# With fewer queries, reading the keys and values sets the time of attention, fused or not.
_FEW_QUERIES = 16


@dataclass(frozen=True)
class Change:
    """What a call becomes. `gpu` and `host` are further factors on its times, for what the others cannot say."""

    number_type: NumberKind | None = None
    layouts: frozenset[Layout] = frozenset()
    fusions: frozenset[Fusion] = frozenset()
    batch: float = 1
    count: float = 1
    in_graph: bool = False
    unblocks: bool = False
    gpu: float = 1
    host: float = 1

    def then(self, other: "Change") -> "Change":
        """Two factors that shorten the same kernel are alternatives, so only the better one counts."""
        both_shorten = max(self.gpu, other.gpu) <= 1
        return Change(
            number_type=max(self.number_type, other.number_type, key=_NARROWING.index),
            layouts=self.layouts | other.layouts,
            fusions=self.fusions | other.fusions,
            batch=self.batch * other.batch,
            count=self.count * other.count,
            in_graph=self.in_graph or other.in_graph,
            unblocks=self.unblocks or other.unblocks,
            gpu=min(self.gpu, other.gpu) if both_shorten else self.gpu * other.gpu,
            host=self.host * other.host,
        )


UNCHANGED = Change()
Changes = dict[Call, Change]


def combined(edits: Iterable[Changes]) -> Changes:
    result: Changes = {}
    for changes in edits:
        for call, change in changes.items():
            result[call] = result[call].then(change) if call in result else change
    return result


class Cost(NamedTuple):
    """For one occurrence of the call as it was recorded. `host` is the factor on the host's time for it."""

    gpu_ns: float
    host: float


class _Pricing:
    """`step` has the facts of the call's kind of step and of the card that ran it."""

    def __init__(self, call: Call, step: Facts) -> None:
        self._call = call
        self._step = step
        self._time_ns = call.facts["call_ns"]

    def _own(self, name: str) -> float:
        return self._call.facts.get(name, 0)

    def _known(self, name: str) -> float:
        return self._step(name) or 0

    def _memory_ns(self) -> float | None:
        rate = self._known("memory_reach") * self._known("card_memory_gbs")
        return self._own("call_bytes") / rate if rate and "call_bytes" in self._call.facts else None

    def _product_gflops(self, number_type: NumberKind) -> float:
        return self._known(f"{number_type}_product_reach") * self._known(f"card_{number_type}_gflops")

    def _rate_gain(self, number_type: NumberKind) -> float:
        """Where shapes are unknown: how many times faster matrix work runs in the other type."""
        if number_type == "fp32":
            return self._known("card_fp32_gflops") / (self._known("card_fp64_gflops") or math.inf) or 1
        # XLA's kernels do not name their type, and its default is TF32.
        if number_type == "half" and self._call.facts.get("call_is_tf32", self._known("launched_by_jax")):
            return 2
        gain = self._product_gflops(number_type) / (self._product_gflops("fp32") or math.inf)
        return gain / self._known("unshaped_product_penalty") or 1

    def _product_ns(self, change: Change) -> float:
        """A library's matrix multiplication, in another type or with aligned rows."""
        recorded: NumberKind = "tf32" if self._own("call_is_tf32") else "half"
        number_type, aligns = change.number_type or recorded, "aligned" in change.layouts
        casts = change.number_type == "half"
        memory_ns, gflops = self._memory_ns(), self._product_gflops(number_type)
        if memory_ns is not None and gflops:
            arithmetic_ns = self._own("call_flops") / gflops
            if self._own("call_odd_size") and number_type != "fp32" and not aligns:
                arithmetic_ns *= self._known("unaligned_product_slowdown")
            halves_bytes = change.number_type in ("half", "fp32")
            time_ns = math.hypot(arithmetic_ns, memory_ns / 2 if halves_bytes else memory_ns)
            time_ns += casts * self._known("autocast_traffic") * memory_ns
        else:
            time_ns = self._time_ns / self._rate_gain(change.number_type) if change.number_type else self._time_ns
            if aligns:
                time_ns *= self._known("aligned_product_kept") / (2 if self._own("call_alignment_bytes") < 4 else 1)
            time_ns += casts * self._known("launched_by_pytorch") * self._known("unshaped_cast_share") * self._time_ns
        time_ns += self._known("short_product_ns")
        return time_ns if casts else min(time_ns, self._time_ns)

    def _kept_in_half(self) -> float:
        """For all but matrix multiplications."""
        if self._own("call_is_attention"):
            fp32 = self._known("fp32_attention_reach") * self._known("card_fp32_gflops")
            half = self._known("half_attention_reach") * self._known("card_half_gflops")
            return self._known("short_attention_penalty") * fp32 / half if half else 1
        if self._own("call_is_convolution"):
            return 1 / min(self._rate_gain("half"), self._known("most_convolution_gain"))
        trains = self._known("step_backward_ns") + self._known("step_optimizer_ns") > 0
        if self._own("call_is_norm") and self._own("call_channels_first_ns") and trains:
            return self._known("half_batch_norm_slowdown")
        # Between convolutions the activations stay half. A transformer's norms, softmax and residuals go back to FP32.
        if self._known("launched_by_jax") or self._known("step_convolution_ns") > self._known("step_product_ns"):
            return self._known("half_unvectorised_kept" if self._own("call_is_unvectorised") else "half_traffic_kept")
        if self._own("call_is_norm"):
            return 1
        return self._known("autocast_softmax_slowdown" if self._own("call_is_softmax") else "autocast_other_kept")

    def _retyped_ns(self, change: Change) -> float:
        is_product = self._own("call_is_product") and not self._own("call_is_vector_product")
        if change.number_type == "fp32" and self._own("call_is_convolution"):
            is_product = True
        if is_product and (change.number_type or "aligned" in change.layouts):
            return self._product_ns(change)
        if change.number_type == "half":
            return self._time_ns * self._kept_in_half()
        if change.number_type == "fp32":
            # Half the bytes take half the time, but blocks start no faster.
            starting_ns = self._own("call_thread_blocks") * self._known("block_launch_ns")
            return min(self._time_ns, max(starting_ns, (self._time_ns + self._known("least_kernel_ns")) / 2))
        return self._time_ns

    def _saved_by_channels_last(self) -> float:
        slow_ns, is_half = self._own("call_channels_first_ns"), self._own("call_is_half")
        fast_ns = slow_ns * self._known("channels_last_kept" if is_half else "fp32_channels_last_kept")
        if self._own("call_is_norm") and (memory_ns := self._memory_ns()) is not None:
            slowdown = self._known("memory_reach") / self._known("half_batch_norm_reach") if is_half else 1
            fast_ns = min(slow_ns, self._known("batch_norm_passes") * memory_ns * slowdown)
        copying_ns = self._own("call_wants_channels_first") * self._time_ns
        return self._own("call_layout_ns") + slow_ns - fast_ns - copying_ns

    def _kept_by_layouts(self, layouts: frozenset[Layout]) -> float:
        saved_ns = self._saved_by_channels_last() if "channels_last" in layouts else 0
        if "pinned" in layouts:
            pinned_ns = self._own("call_pageable_bytes") / self._known("pinned_copy_gbs")
            saved_ns += max(0, self._own("call_pageable_ns") - pinned_ns)
        return 1 - saved_ns / self._time_ns

    def _fused_attention(self) -> Cost:
        if not self._own("call_is_product"):
            return Cost(0, 0)
        keys = self._own("call_keys")
        gflops = self._known("fp32_attention_reach") * self._known("card_fp32_gflops")
        if self._own("call_is_half"):
            gflops = self._known("half_attention_reach") * self._known("card_half_gflops")
            gflops *= keys / (keys + self._known("attention_half_length"))
        gflops *= math.sqrt(min(self._own("call_head_size"), _LARGEST_HEAD_SIZE) / _USUAL_HEAD_SIZE)
        if self._own("call_queries") < _FEW_QUERIES or not gflops or not self._own("call_flops"):
            return Cost(self._time_ns, 0.5)
        # The backward pass works the scores out again.
        flops = self._own("call_flops") * (1 + self._own("call_is_backward") / 4)
        return Cost(max(flops / gflops, self._known("short_product_ns")), 0.5)

    def _fused_chain(self) -> Cost:
        in_chain, length = self._own("call_in_chain"), self._own("call_chain_length")
        moves_array = self._own("call_leads_chain") * (1 - self._own("call_chain_on_chip"))
        # A norm needs its statistics before it can write anything, so its passes stay.
        other_kept = self._known("fused_norm_kept" if self._own("call_is_norm") else "fused_call_kept")
        kept = moves_array + (in_chain - moves_array) * other_kept
        kept += max(0, 1 - in_chain - self._own("call_copies_for_chain"))
        launches = self._known(
            "compiled_call_launches" if self._known("launched_by_pytorch") else "fused_call_launches"
        )
        # A whole model is one compiled function, whose chains then cost only their kernel's launch.
        in_model = self._own("call_in_model") * self._known("step_compiles_whole")
        launches += in_model * (self._known("compiled_chain_launches") - launches)
        return Cost(self._time_ns * kept, min(1, launches / length) if length else 0)

    def _fused_optimizer(self) -> Cost:
        # An optimizer with few terms, such as SGD, has fewer passes to save.
        kept = self._known("fused_optimizer_kernels") / max(1, self._known("optimizer_kernels"))
        kept = min(1, max(self._known("fused_adam_kept"), kept))
        launches = self._known("fused_optimizer_launches") / max(1, self._known("step_launches"))
        return Cost(self._time_ns * kept, min(0.5, launches + kept / 3))

    def _merged_items(self) -> Cost:
        """The work stays, and the launches merge. Sorting or stacking the items takes as many again."""
        merged = self._own("call_merged_share")
        work_ns = self._work_ns(self._time_ns)
        time_ns = work_ns * (1 - self._own("call_rereads_share")) + (self._time_ns - work_ns) * (1 - merged)
        return Cost(time_ns, 1 - merged + self._own("call_in_item_loop") - merged)

    def _sparse_product(self) -> Cost:
        """It reads each edge's row of the input, and stores none."""
        rate = self._known("memory_reach") * self._known("card_memory_gbs")
        if not self._own("call_sums_edges"):
            return Cost(0, 0)
        if not rate:
            return Cost(self._time_ns, 1)
        size = self._own("call_edges") * self._own("call_edge_width") * (2 if self._own("call_is_half") else 4)
        return Cost(min(self._time_ns, self._known("sparse_product_passes") * size / rate), 1)

    def _fused(self, fusions: frozenset[Fusion]) -> Cost:
        """A call joins one fused kernel at most."""
        ways = {
            "attention": self._fused_attention,
            "chain": self._fused_chain,
            "optimizer": self._fused_optimizer,
            "items": self._merged_items,
            "edges": self._sparse_product,
        }
        return min((ways[fusion]() for fusion in fusions), default=Cost(self._time_ns, 1))

    def _work_ns(self, time_ns: float) -> float:
        """The part of a time that grows with the work. The rest starts and drains the kernel."""
        return max(0, time_ns - self._known("least_kernel_ns") * max(1, self._own("call_launches")))

    def _growth(self, batch: float) -> float:
        """How many times longer its work takes. Idle SMs take more for free, and weights are read once."""
        if batch == 1:
            return 1
        growth = batch
        if batch > 1 and (blocks := self._own("call_thread_blocks")) and (sms := self._known("sm_count")):
            growth = max(1, batch * min(1, blocks / max(1, self._own("call_launches")) / sms))
        sizes, gflops = self._call.needs.dimensions, peak_gflops(peak_type(self._call), self._step)
        if "b" not in sizes and "n" in sizes and "m" in sizes and gflops and (memory_ns := self._memory_ns()):
            weights = sizes["k"] * sizes["n"] / max(1, sizes["k"] * sizes["n"] + sizes["m"] * (sizes["k"] + sizes["n"]))
            arithmetic_ns = self._own("call_flops") / gflops
            changed_ns = math.hypot(batch * arithmetic_ns, memory_ns * (weights + batch * (1 - weights)))
            if not self._own("call_is_backward"):
                with_weights = changed_ns / math.hypot(arithmetic_ns, memory_ns)
                growth = min(growth, with_weights) if batch > 1 else with_weights
        return growth

    def _host(self, change: Change) -> float:
        factor = change.count * change.host
        is_matrix = self._call.family in MATRIX_FAMILIES
        if change.number_type == "half" and is_matrix and self._known("launched_by_pytorch"):
            factor *= self._known("autocast_host_slowdown")
        return factor

    def cost(self, change: Change, card: Facts | None) -> Cost:
        fused = self._fused(change.fusions)
        time_ns = 0.0
        if self._time_ns:
            time_ns = self._retyped_ns(change) * self._kept_by_layouts(change.layouts) * fused.gpu_ns / self._time_ns
        growth = self._growth(change.batch)
        if card:
            growth *= slowdown_on(self._call, self._work_ns(time_ns), self._step, card)
        time_ns += (growth - 1) * self._work_ns(time_ns)
        return Cost(max(0, time_ns * change.count * change.gpu), self._host(change) * fused.host)


def cost(call: Call, step: Facts, change: Change = UNCHANGED, card: Facts | None = None) -> Cost:
    """`card` is another one than that of the recording."""
    return _Pricing(call, step).cost(change, card)
