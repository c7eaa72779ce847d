"""A server's steps, least times and advice, on small traces whose right values follow from how they are written."""

import json

import pytest
from reading import report_of
from traces import Trace, warnings_of

from advisor.analysis.kernel_names import traits_of
from advisor.analysis.program.operator_needs import needs_of
from advisor.model.timeline import Scope

GEMM = "nvjet_tst_128x64_64x8_2x1_v_bz_TNT"
CACHE = "void vllm::reshape_and_cache_flash_kernel<__nv_bfloat16, (vllm::Fp8KVCacheDataType)0>(int)"
ATTENTION = "void flash::flash_fwd_splitkv_kernel<Flash_fwd_kernel_traits<128> >(int)"
ARGMAX = "void at::native::reduce_kernel<512, 1, at::native::ReduceOp<float, at::native::ArgMaxOps<float> > >(int)"
BF16, LAYERS, WIDTH = "c10::BFloat16", 20, 8192
WEIGHT_BYTES, CACHE_BYTES = LAYERS * WIDTH * WIDTH * 2, LAYERS * 2 * 8 * 128 * 2
MEMORY_GBS = 3352


def operators(tokens):
    keys = [tokens, 8, 128]
    return [
        (GEMM, "aten::mm", [[tokens, WIDTH], [WIDTH, WIDTH]]),
        (CACHE, "_C_cache_ops::reshape_and_cache_flash", [keys, keys, [999, 16, 8, 128]]),
        (ATTENTION, "vllm::unified_attention_with_output", [[tokens, 64, 128]]),
    ] * LAYERS


class Server(Trace):
    def __init__(self, marks=True):
        super().__init__()
        self.now = 1000
        self._marks = marks

    def _mark(self, start, requests, tokens, cached):
        own, none = f"{requests}(sq{tokens}sk{cached}sqsq{tokens**2}sqsk{tokens**2})", "0(sq0sk0sqsq0sqsk0)"
        context, generation = (none, own) if tokens == requests else (own, none)
        if self._marks:
            self.range(f"execute_{tokens}_context_{context}_generation_{generation}", start, self.now - start)

    def serve(self, requests, tokens=None, graph=False, kernel_us=60, host_us=20, gap_us=0, cached=2000):
        tokens, start = tokens or requests, self.now
        self.now += 20
        launch = self.call("cudaGraphLaunch", start + 1) if graph else None
        for kernel, operator, shapes in operators(tokens):
            if graph:
                self._add("kernel", kernel, self.now, kernel_us, 7, {"correlation": launch, "device": 0, "stream": 7})
            else:
                self.operator(operator, self.now - 7, 6, shapes, BF16)
                self.kernel(kernel, self.now, kernel_us)
            self.now += kernel_us if graph else max(kernel_us, host_us)
        sampled = start + 20 if graph else self.now - 7
        self.operator("aten::argmax", sampled, 6, [[requests, 32000]])
        self.kernel(ARGMAX, self.now, 10, launched=sampled + 2)
        self.call("cudaStreamSynchronize", sampled + 7, self.now + 5 - sampled)
        self.now += 15
        self._mark(start, requests, tokens, cached)
        if gap_us:
            frame = "vllm/v1/core/sched/scheduler.py(179): schedule"
            self._add("python_function", frame, self.now, gap_us * 3 / 4, 1, {})
            self.now += gap_us
        return self

    def decode(self, steps, requests=32, **options):
        for _ in range(steps):
            self.serve(requests, **options)
        return self

    def capture(self, tokens):
        self.kernel(CACHE, self.now, 2)
        self.call("cudaStreamBeginCapture", self.now + 10)
        for _, operator, shapes in operators(tokens):
            self.now += 100
            self.operator(operator, self.now, 20, shapes, BF16)
            self.call("cudaLaunchKernel", self.now + 5)
        self.call("cudaStreamEndCapture", self.now + 50)
        self.now += 200
        return self


def kinds_of(program):
    return {kind["name"]: kind for kind in program["serving"]["kinds"]}


@pytest.mark.parametrize("marks", [True, False])
@pytest.mark.parametrize("graph", [True, False])
def test_prefill_and_decode_are_kinds_with_or_without_marks(marks, graph):
    program = Server(marks).serve(2, 4096, kernel_us=900).decode(6, graph=graph).program()
    counts = {kind["name"]: kind["count"] for kind in program["step_kinds"]}
    assert (counts["prefill"], counts["decode"], program["serving"]["engine"]) == (1, 6, "vLLM")
    prefill, decode = kinds_of(program)["prefill"], kinds_of(program)["decode"]
    assert (prefill["batch"], prefill["tokens"], decode["batch"], decode["graph_share"] > 0.9) == (2, 4096, 32, graph)
    assert decode["token_ns"] == pytest.approx(3.635e6, rel=0.01)
    assert decode["tokens_a_second"] == pytest.approx(32 / 3.635e-3, rel=0.01)


def test_decoding_is_set_against_memory_and_prefill_against_arithmetic():
    program = Server().serve(1, 4096, kernel_us=900).decode(6, graph=True).program()
    assert (program["serving"]["weight_bytes"], program["serving"]["cache_bytes_a_token"]) == (
        WEIGHT_BYTES,
        CACHE_BYTES,
    )
    prefill, decode = kinds_of(program)["prefill"], kinds_of(program)["decode"]
    assert (prefill["bound_by"], decode["bound_by"]) == ("arithmetic", "memory")
    assert decode["least_ns"] == pytest.approx((WEIGHT_BYTES + 2000 * CACHE_BYTES) / MEMORY_GBS, rel=0.01)
    flops = 4096 * WEIGHT_BYTES + LAYERS * 4 * 64 * 128 * 4096**2 / 2
    assert prefill["least_ns"] == pytest.approx(flops / 989e3, rel=0.01)


def test_a_report_can_describe_any_kind(advisor, tmp_path):
    (tmp_path / "trace.json").write_text(Server().serve(2, 4096, kernel_us=100).decode(6, graph=True).text())
    usual, chosen = advisor("explain", "trace.json").out, advisor("explain", "trace.json", "--kind", "prefill").out
    assert usual.startswith("A decode step takes") and "--kind NAME" in usual
    assert chosen.startswith("A prefill step takes") and "aten::mm" in chosen
    assert usual.count("4,096") == 1
    refused = advisor("explain", "trace.json", "--kind", "mixed")
    assert refused.status == 2 and "Choose from: decode, prefill." in refused.err


def test_the_files_of_a_servers_stages_are_no_repeats(advisor, tmp_path):
    stages = Server().serve(2, 4096, kernel_us=900), Server().decode(2), Server().decode(2)
    (tmp_path / "traces").mkdir()
    for number, stage in enumerate(stages):
        (tmp_path / f"traces/{number}.json").write_text(stage.text())
    said = advisor("explain", "traces").out
    assert "3 recordings" in said and "stands out" not in said


def test_a_pass_reads_the_experts_that_its_tokens_reach():
    server = Server()
    server.operator(
        "sglang::inplace_fused_experts", 1002, 6, [[4, 512], [64, 4096, 512], [64, 512, 2048], [4, 8], [4, 8]]
    )
    server.events[-1]["args"]["Input type"] = [BF16, BF16, BF16, "float", "int"]
    server.kernel("fused_moe_kernel", 1010, 900, launched=1004)
    server.now = 2000
    server.serve(4)
    mark = server.events[-1]
    mark["ts"], mark["dur"] = mark["ts"] - 1000, mark["dur"] + 1000
    program, expert_bytes = server.program(), 64 * 512 * 6144 * 2
    assert (program["serving"]["expert_bytes"], program["serving"]["unweighed"]) == (expert_bytes, None)
    read = WEIGHT_BYTES + 2000 * CACHE_BYTES + expert_bytes * (1 - (7 / 8) ** 4)
    assert kinds_of(program)["decode"]["least_ns"] == pytest.approx(read / MEMORY_GBS, rel=0.001)


def test_an_only_step_is_judged_as_under_load_and_its_mark_is_no_region():
    server = Server(marks=False)
    server.kernel("prepare_inputs", 1010, 2)
    server.now = 2500
    server.serve(8, graph=True)
    server.events = [event | {"name": GEMM} if event["name"] == CACHE else event for event in server.events]
    server.range("step[DECODE bs=8]", 1000, 1515)
    report = report_of(server.text())
    program = report.to_dict()["program"]
    assert program["step"]["time_ns"] > 5e6 and program["step"]["unprofiled_ns"] == pytest.approx(3.6e6, rel=0.02)
    assert "throughput can be" in str(report) and "adds little" not in str(report) and not program["regions"]


@pytest.mark.parametrize(
    ("mark", "counts"),
    [
        ("step[VERIFY bs=32]", ("decode", 32, None)),
        ("step[DECODE bs=32 g_sq=32 g_sqsq=32 g_sqsk=900 g_sk=900 forward_id=7]", ("decode", 32, 900)),
        ("step[EXTEND bs=2 toks=32 c_sq=32 c_sqsq=512 c_sqsk=640 c_sk=40]", ("prefill", 32, 40)),
        (
            "step[MIXED bs=3 c=1 g=2 c_sq=30 c_sk=40 c_sqsq=900 c_sqsk=1200 g_sq=2 g_sk=9 g_sqsq=2 g_sqsk=9]",
            ("mixed", 32, 49),
        ),
    ],
)
def test_sglangs_marks(mark, counts):
    server = Server(marks=False).serve(32)
    server.range(mark, 1000, server.now - 1000)
    (kind,) = server.program()["serving"]["kinds"]
    assert (kind["name"], kind["tokens"], kind["cached_tokens"]) == counts


def test_a_capture_lends_its_shapes_to_the_graph_of_the_same_batch(advisor, tmp_path):
    steps = Server().decode(4, requests=30, graph=True)
    assert "Give the trace of the graphs' capture" in " ".join(str(report_of(steps.text())).split())
    (tmp_path / "steps.json").write_text(steps.text())
    (tmp_path / "capture.json").write_text(Server().capture(64).capture(32).capture(16).text())
    report = json.loads(advisor("explain", "capture.json", "steps.json", "--format", "json").out)
    products = next(total for total in report["program"]["operators"] if total["name"] == "aten::mm")
    assert products["flops"] == 4 * 32 * WEIGHT_BYTES and report["launches"] == 4 * 61
    assert report["program"]["serving"]["weight_bytes"] == WEIGHT_BYTES


def test_capturing_graphs_is_start_up():
    report = report_of(Server().capture(64).capture(32).text())
    program = report.to_dict()["program"]
    assert [kind["name"] for kind in program["step_kinds"]] == ["start-up"] and not program["findings"]
    assert "captures graphs" in str(report)
    program = Server().serve(64).capture(64).decode(5, graph=True).program()
    assert {kind["name"]: kind["count"] for kind in program["step_kinds"]}["decode"] == 5


def test_the_gap_between_steps_and_what_fills_it():
    program = Server().decode(6, graph=True, gap_us=2000).program()
    decode = kinds_of(program)["decode"]
    assert decode["gap_ns"] == pytest.approx(2.025e6) and decode["gap_parts_ns"]["scheduling"] == pytest.approx(1.5e6)
    assert "--async-scheduling" in warnings_of(program)["scheduler-gap"]["fix"]


def test_waiting_for_requests_is_no_part_of_a_step():
    server = Server().decode(5, graph=True)
    server.now += 900_000
    program = server.decode(5, graph=True).program()
    assert program["step"]["time_ns"] == pytest.approx(3.635e6, rel=0.01)
    assert program["step_kinds"][0]["name"] == "waiting for requests"
    assert "quantise-weights" in warnings_of(program) and "scheduler-gap" not in warnings_of(program)


def test_every_marked_step_counts_and_an_empty_one_is_waiting():
    server = Server().serve(32, graph=True, kernel_us=200).decode(3, graph=True)
    server.range("execute_context_0(0)_generation_0(0)", server.now, 50)
    server.now += 100_000
    program = server.decode(4, graph=True).program()
    assert (program["step"]["kind"], program["step"]["steady"]) == ("decode", 8)
    assert program["step_kinds"][0]["name"] == "waiting for requests"


def test_without_marks_and_sampling_a_pass_begins_with_its_upload():
    server = Server(marks=False)
    for _ in range(5):
        server.copy("Memcpy HtoD (Pinned -> Device)", server.now, 2, 128)
        server.serve(32)
    server.events = [event for event in server.events if event["name"] != ARGMAX]
    step = server.program()["step"]
    assert (step["kind"], step["count"], step["launches"]) == ("decode", 5, 3 * LAYERS)


def test_sglang_is_known_inside_a_mark_of_vllms_form():
    server = Server().serve(32)
    server.range("step[DECODE bs=32]", 1001, 100)
    assert server.program()["serving"]["engine"] == "SGLang"


def test_advice_is_in_the_engines_own_options():
    program = Server().decode(5, kernel_us=4, host_us=60).program()
    assert "--enforce-eager" in warnings_of(program)["eager-mode"]["fix"]
    assert not any("torch." in (finding["fix"] or "") for finding in program["findings"])


def test_a_batch_that_misses_its_graph():
    program = Server().decode(4, 64, graph=True, kernel_us=10).decode(4, 80, kernel_us=10, host_us=90).program()
    assert "--max-cudagraph-capture-size to 80" in warnings_of(program)["missed-graph"]["fix"]


def test_a_program_that_also_trains_is_no_server():
    trace = Server().decode(3)
    trace.range("Optimizer.step#AdamW.step", trace.now, 50)
    trace.kernel("multi_tensor_apply_kernel", trace.now + 10, 20)
    assert trace.program()["serving"] is None


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("void marlin::Marlin<__half, 256, 1>(int4 const*)", "product"),
        ("void deep_gemm::sm90_fp8_gemm_1d2d_impl<128u>(float*)", "product"),
        ("_w8a8_block_fp8_matmul", "product"),
        ("_fwd_grouped_kernel_stage1", "attention"),
        ("void flashinfer::BatchDecodeWithPagedKVCacheKernel<1>(int)", "attention"),
        ("void vllm::rotary_embedding_kernel<c10::BFloat16, true>(long const*)", "elementwise"),
        ("void vllm::scaled_fp8_quant_kernel<c10::Half>(int)", "elementwise"),
        ("triton_red_fused__to_copy_add_mean_mul_pow_rsqrt_2", "fused"),
    ],
)
def test_the_families_of_serving_kernels(name, family):
    assert traits_of(name).family == family


FP8, INT = "c10::Float8_e4m3fn", "int"


@pytest.mark.parametrize(
    ("name", "arguments", "flops", "size", "number_type"),
    [
        ("_C::cutlass_scaled_mm", [((8, 32), BF16), ((8, 64), FP8), ((64, 32), FP8)], 32768, 2816, "fp8"),
        ("_C::gptq_marlin_gemm", [((8, 64), BF16), ((), ""), ((4, 64), INT), ((1, 32), BF16)], 32768, 2560, "bf16"),
        ("sgl_kernel::silu_and_mul", [((8, 32), BF16), ((8, 64), BF16)], 512, 1536, "bf16"),
        ("triton_poi_fused_embedding_0", [((9000, 64), BF16), ((8, 64), BF16), ((), "Scalar")], 512, 2048, "bf16"),
    ],
)
def test_what_quantised_and_compiled_kernels_need(name, arguments, flops, size, number_type):
    shapes, types = zip(*arguments, strict=True)
    values = tuple("512" if printed == "Scalar" else "" for printed in types)
    needs = needs_of(Scope(kind="operator", name=name, shapes=shapes, types=types, values=values), None)
    assert (needs.flops, needs.bytes, needs.number_type) == (flops, size, number_type)


def test_any_program_is_told_how_its_graphs_get_least_times():
    trace = Server(marks=False).serve(32, graph=True)
    trace.events = [event for event in trace.events if event["name"] != CACHE]
    assert trace.program()["lacks"] == ["stacks", "captures"]


def test_a_compiled_regions_graph_is_not_one_call():
    server = Server(marks=False)
    server.operator("Torch-Compiled Region: 0/0", 990, 30, [])
    families = {total["name"]: total["gpu_ns"] for total in server.serve(32, graph=True).program()["families"]}
    assert families["attention"] == families["product"] == LAYERS * 60e3
