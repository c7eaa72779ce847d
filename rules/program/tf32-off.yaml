id: tf32-off
summary: Matrix multiplications run in plain FP32 on a card whose tensor cores could run them in TF32.
scope: program
cause: tf32-off
changes_numbers: true
thresholds: {least_share: 0.03}
edit:
  calls: call_is_product and call_is_fp32 and not call_is_tf32 and not call_is_vector_product
  becomes: {type: tf32}
  sums:
    fp32_ns: call_ns
    tf32_ns: call_edited_ns
    ampere_ns: call_ns * call_is_for_ampere
# A table names no card, but its kernels may name the architecture.
when: >-
  fp32_ns > least_share * step_gpu_ns and first(card_tf32_gflops > 1.5 * card_fp32_gflops, only(1, ampere_ns > fp32_ns / 2))
speedup: only(edit_speedup, known(card_tf32_gflops))
says: >-
  Matrix multiplications in plain FP32 take {{ fp32_ns | time }}, {{ (fp32_ns / step_gpu_ns) | share }} of the GPU's work. {% if
  card_tf32_gflops %}In TF32 the tensor cores would take about {{ tf32_ns | time }}. {% endif %}TF32 rounds the factors to 10 bits of mantissa, about three
  digits, and keeps FP32's range and sums. Neural networks rarely notice; solvers can.
fix:
  default: Call cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH) before the matmuls.
  pytorch: >-
    Call torch.set_float32_matmul_precision("high") once, after any line that sets it or allow_tf32.{% if card_is_amd %} Some
    versions for ROCm also need HIPBLASLT_ALLOW_TF32=1 in the environment.{% endif %}
  jax: Call jax.config.update("jax_default_matmul_precision", "tensorfloat32"), and remove any precision="highest".
  cupy: Set the environment variable CUPY_TF32=1.
try: [tf32, cupy-tf32]
learn: [tf32]
tests:
  - name: a large matrix multiplication
    facts: {launched_by_pytorch: 1}
    calls: [{kernel: ampere_sgemm_128x64_nn, us: 2700, operator: 'aten::mm', shapes: [[4096, 4096], [4096, 4096]], type: 'float'}]
    also: [{kernel: work, us: 300}]
    expect: warning
    says: 10 bits of mantissa
    fix: set_float32_matmul_precision
    speedup: [3, 4]
  - {name: the host is the limit, like: a large matrix multiplication, also: [{host_us: 2600}], expect: note}
  - name: limited by memory
    calls: [{kernel: ampere_sgemm_128x64_nn, us: 700, operator: 'aten::mm', shapes: [[4000000, 64], [64, 64]], type: 'float'}]
    expect: note
  - {name: already on, calls: [{kernel: sm90_xmma_gemm_f32f32_tf32f32_f32, us: 500}], expect: silent}
  - {name: ROCm, like: a large matrix multiplication, card: AMD Instinct MI300X, expect: warning, fix: HIPBLASLT_ALLOW_TF32=1}
  - {name: a V100, like: a large matrix multiplication, card: Tesla V100-SXM2-32GB, expect: silent}
  - {name: no calls, expect: unknown}
