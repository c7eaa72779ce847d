id: mixed-precision-off
summary: A network keeps its data in FP32, where half precision would double the tensor cores' rate and halve the bytes.
scope: program
cause: mixed-precision-off
changes_numbers: true
thresholds: {least_share: 0.1, most_half_share: 0.15}
edit:
  # XLA's own kernels do not name their type.
  # Autocast leaves complex numbers as they are.
  calls: >-
    first(call_is_fp32, launched_by_jax) and
    not (call_is_optimizer or call_is_communication or call_is_vector_product or first(call_is_complex, 0))
  becomes: {type: half}
  sums:
    matrix_ns: call_ns * (call_is_product or call_is_convolution or call_is_attention)
when: >-
  matrix_ns > least_share * step_gpu_ns and step_half_ns < most_half_share * step_gpu_ns and
  first(card_half_gflops > 2.5 * card_fp32_gflops, launched_by_jax)
speedup: edit_speedup
doubt: 0.25
says: >-
  {% if step_convolution_ns > step_product_ns %}Convolutions{{ " and matmuls" if step_product_ns else "" }}{% else %}Matmuls{{
  " and attention" if step_attention_ns else " and convolutions" if step_convolution_ns else "" }}{% endif %} on FP32 data take {{ matrix_ns | time }}, {{ (matrix_ns / step_gpu_ns) | share }}
  of the GPU's work. Mixed precision runs them in {% if card_bf16_gflops == 0 %}FP16, with three digits and a range that
  ends at 65,504{% else %}BF16, with two to three digits and FP32's range{% endif %}, and keeps the weights in FP32.
  Compare the loss or the outputs afterwards.
fix:
  pytorch: >-
    {% if uses_trainer %}Pass {{ "fp16" if card_bf16_gflops == 0 else "bf16" }}=True in the TrainingArguments.{%
    elif uses_lightning %}Pass precision="{{ "16" if card_bf16_gflops == 0 else "bf16" }}-mixed" to the Trainer.{% else %}Run the
    forward pass and the loss under {% if card_bf16_gflops == 0 %}torch.autocast("cuda", torch.float16), and
    train with a torch.amp.GradScaler(){% else %}torch.autocast("cuda", torch.bfloat16), and call .float() on outputs that go to
    NumPy{% endif %}.{% endif %}{% if step_autocast_refusals %} BCELoss raises an error under autocast: drop the sigmoid, and use
    BCEWithLogitsLoss.{% endif %}{% if step_float32_calls %} Call .float() on what goes into torch.fft and torch.linalg, which
    raise an error on BF16.{% endif %}{% if step_convolution_ns > step_product_ns %} With fixed shapes, also set
    torch.backends.cudnn.benchmark = True, or cuDNN may pick convolutions that are slower than before.{% endif %}
  jax: Cast the inputs and a copy of the weights with x.astype(jnp.bfloat16), or give the Flax layers dtype=jnp.bfloat16.
try: [autocast]
learn: [mixed-precision, precisions]
tests:
  - name: a large TF32 matrix multiplication
    facts: {launched_by_pytorch: 1}
    calls: [{kernel: sm90_xmma_gemm_f32f32_tf32f32_f32, us: 3600, operator: 'aten::mm', shapes: [[8192, 8192], [8192, 8192]], type: 'float'}]
    expect: warning
    says: runs them in BF16
    fix: torch.bfloat16
    speedup: [1.7, 1.9]
  - {name: under Lightning, like: a large TF32 matrix multiplication, facts: {uses_lightning: 1}, expect: warning, fix: precision="bf16-mixed"}
  - name: a loss that refuses
    like: a large TF32 matrix multiplication
    also: [{kernel: elementwise_kernel, operator: 'aten::binary_cross_entropy'}]
    expect: warning
    fix: BCEWithLogitsLoss
  - {name: an FFT, like: a large TF32 matrix multiplication, also: [{kernel: vector_fft, operator: 'aten::_fft_r2c'}], expect: warning, fix: torch.fft}
  - name: a V100
    like: a large TF32 matrix multiplication
    card: Tesla V100-SXM2-32GB
    calls: [{kernel: volta_sgemm_128x64_nn, us: 80000, operator: 'aten::mm', shapes: [[8192, 8192], [8192, 8192]], type: 'float'}]
    expect: warning
    fix: GradScaler
  - name: the casts eat the gain
    like: a large TF32 matrix multiplication
    calls: [{kernel: sm90_xmma_gemm_f32f32_tf32f32_f32, us: 800, operator: 'aten::mm', shapes: [[4000000, 64], [64, 64]], type: 'float'}]
    expect: note
  - name: complex numbers
    like: a large TF32 matrix multiplication
    calls: [{kernel: sm80_xmma_cgemm, us: 90000, operator: 'aten::mm', shapes: [[8192, 8192], [8192, 8192]], type: 'c10::complex<float>'}]
    expect: silent
  - {name: already under autocast, like: a large TF32 matrix multiplication, also: [{kernel: sm90_xmma_gemm_bf16, us: 2000}], expect: silent}
  - {name: not a network's framework, like: a large TF32 matrix multiplication, facts: {launched_by_pytorch: 0}, expect: silent}
  - {name: no calls, facts: {launched_by_pytorch: 1}, expect: unknown}
