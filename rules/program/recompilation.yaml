id: recompilation
summary: A function is compiled again after the first step, because a shape or a Python value changed.
scope: program
cause: recompilation
thresholds: {least_share: 0.03}
edit:
  calls: call_is_compiling and steps > 0 and not first(call_plans_convolution, 0)
  sums: {compiling_ns: call_host_ns}
  host: '0'
  blame: call_host_ns
let:
  plans_attention: step_planned_calls > 0 and not step_compiled_launches
when: compiling_ns > least_share * step_ns
speedup: edit_speedup
doubt: 0.3
explains: [host-bound, host-work, tiny-launches]
says: >-
  {% if plans_attention %}scaled_dot_product_attention runs on cuDNN, which builds a plan on the CPU for each new length. That
  takes {{ compiling_ns | time }} of a step's {{ step_ns | time }}. The gain holds only while new lengths keep coming.{%
  else %}Code was compiled again in {{ steps | plural('step') }} after the first, for {{ compiling_ns | time }} of a step's
  {{ step_ns | time }}. The gain holds only while new shapes or values keep coming.{% endif %}
fix:
  pytorch: >-
    {% if plans_attention %}Call torch.backends.cuda.enable_cudnn_sdp(False) once. PyTorch's own fused attention needs no
    plan.{% else %}Run with TORCH_LOGS=recompiles to see what changed. Pad inputs to a few sizes or pass dynamic=True, and pass
    changing numbers as tensors.{% endif %}
  jax: >-
    Run with JAX_EXPLAIN_CACHE_MISSES=1 to see what changed. Pad inputs to a few sizes, keep changing numbers out of
    static_argnums, and apply jax.jit once, outside the loop.
learn: [recompilation]
tests:
  - name: a new length in every third step
    facts: {launched_by_pytorch: 1}
    steps: 9
    calls:
      - {range: compile_inner (dynamo_timed), host_us: 500000, every: 3}
      - {kernel: work, us: 25000}
      - {copy: to_host, bytes: 4, pageable: true}
    expect: warning
    says: in 3 steps after the first, for 500 ms
    speedup: [20, 22]
  - name: in every step, beside long kernels
    like: a new length in every third step
    calls: [{range: compile_inner (dynamo_timed), host_us: 500000}, {kernel: work, us: 9000000}, {copy: to_host, bytes: 4, pageable: true}]
    expect: note
  - name: cuDNN's attention on a length that grows
    facts: {launched_by_pytorch: 1}
    calls: [{kernel: cudnn_generated_sdpa, operator: 'aten::_cudnn_attention_forward', host_us: 90000}, {kernel: work, us: 10000, waits: true}]
    expect: warning
    says: builds a plan
    fix: enable_cudnn_sdp(False)
    speedup: [8.5, 9.5]
  - name: cuDNN's attention on a known length
    like: cuDNN's attention on a length that grows
    calls: [{kernel: cudnn_generated_sdpa, operator: 'aten::_cudnn_attention_forward', host_us: 200}, {kernel: work, us: 100, waits: true}]
    expect: silent
  - {name: never, like: a new length in every third step, calls: [{kernel: work, us: 25000}], expect: silent}
  - {name: no calls, facts: {launched_by_pytorch: 1}, expect: unknown}
