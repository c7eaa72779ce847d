id: unfused-optimizer
summary: The optimizer passes over every parameter once for each term of its formula.
scope: program
cause: unfused-optimizer
thresholds: {least_share: 0.03, least_reads: 4}
edit:
  calls: >-
    (call_is_optimizer and not (call_is_fused_optimizer or call_is_compiled or first(call_refuses_compiling, 0))) or
    (call_in_optimizer and first(call_reads_step_count, 0))
  becomes: {fusion: optimizer, count: '1 - first(call_reads_step_count, 0)'}
  sums:
    unfused_ns: call_ns
    unfused_launches: call_launches
    reads: first(call_reads_step_count, 0) * call_waits
  unblocks: first(call_reads_step_count, 0)
# Complex parameters can be neither fused nor compiled.
when: (reads >= least_reads or (optimizer_kernels > 1 and unfused_ns > least_share * step_gpu_ns)) and not step_complex_products
speedup: edit_speedup
says: >-
  {% if reads >= least_reads %}The optimizer waits for the GPU {{ reads | plural('time') }} a step. Adam does so to read its step
  counts, where the default device or tensor type puts them on the GPU.{% else %}The optimizer takes {{ unfused_ns | time }} in {{ unfused_launches | plural('launch', 'launches') }},
  {{ (unfused_ns / step_gpu_ns) | share }} of the GPU's work, since each of its {{ optimizer_kernels }} kernels reads and
  writes all parameters anew.{% endif %}
fix:
  pytorch: >-
    {% if call_can_fuse == 0 %}Compile the optimizer: optimizer.step = torch.compile(optimizer.step), after any scheduler is made,
    or that raises an error. Make a learning rate that changes a tensor, or each new value compiles again.{% elif uses_trainer %}Pass optim="adamw_torch_fused".{% else %}Pass
    fused=True to torch.optim's Adam, AdamW or SGD, as in torch.optim.AdamW(params, fused=True), once the parameters are on
    the GPU, and drop any foreach=True.{% endif %}
try: [fused-optimizer]
learn: [optimizers]
tests:
  - name: Adam on a large model with a small batch
    facts: {launched_by_pytorch: 1}
    calls:
      - {kernel: work, us: 15000}
      - {kernel: 'multi_tensor_apply_kernel<lerp>', us: 110, times: 40, phase: optimizer}
      - {kernel: 'multi_tensor_apply_kernel<mul>', us: 110, times: 40, phase: optimizer}
      - {kernel: 'multi_tensor_apply_kernel<addcmul>', us: 110, times: 40, phase: optimizer}
      - {kernel: 'multi_tensor_apply_kernel<sqrt>', us: 110, times: 40, phase: optimizer}
      - {kernel: 'multi_tensor_apply_kernel<addcdiv>', us: 110, times: 40, phase: optimizer}
    expect: warning
    says: 22 ms in 200 launches
    speedup: [1.55, 1.7]
  - name: RMSprop has no fused kernel
    like: Adam on a large model with a small batch
    calls:
      - {kernel: 'multi_tensor_apply_kernel<mul>', us: 110, times: 40, range: 'Optimizer.step#RMSprop.step'}
      - {kernel: 'multi_tensor_apply_kernel<sqrt>', us: 110, times: 40, range: 'Optimizer.step#RMSprop.step'}
    expect: warning
    fix: torch.compile(optimizer.step)
  - name: step counts on the GPU
    facts: {launched_by_pytorch: 1}
    calls:
      - {kernel: work, us: 5000, host_us: 1}
      - {copy: to_host, bytes: 4, pageable: true, host_us: 40, times: 96, phase: optimizer}
      - {kernel: 'multi_tensor_apply_kernel<lerp>', phase: optimizer}
    expect: warning
    says: waits for the GPU 96 times
    fix: fused=True
    speedup: [1.8, 2]
  - name: complex weights
    like: Adam on a large model with a small batch
    also: [{kernel: cgemm, phase: backward, operator: 'aten::mm', shapes: [[8, 8], [8, 8]], type: 'c10::complex<float>'}]
    expect: silent
  - {name: a large batch, like: Adam on a large model with a small batch, also: [{kernel: work, us: 360000}], expect: note}
  - {name: plain SGD, like: Adam on a large model with a small batch, calls: [{kernel: 'multi_tensor_apply_kernel<add>', us: 900}], expect: silent}
  - {name: fused, like: Adam on a large model with a small batch, calls: [{kernel: 'multi_tensor_apply_kernel<FusedAdam>', us: 900}], expect: silent}
  - {name: no calls, facts: {launched_by_pytorch: 1}, expect: unknown}
