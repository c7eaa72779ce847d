id: elementwise-chain
summary: Elementwise operations in a row each write a whole array for the next one to read.
scope: program
cause: unfused-elementwise
thresholds: {least_share: 0.03, most_cuts: 50}
edit:
  # A loop over items changes its shapes, or would be unrolled. Its batched form comes first.
  # A library's code can only be compiled whole, and then each of its waits cuts it.
  calls: >-
    call_in_chain > 0 and (call_in_loop or launched_by_pytorch) and not first(call_over_selections, 0) and
    not first(call_in_library and step_library_interruptions > most_cuts, 0)
  becomes: {fusion: chain}
  sums:
    chained: call_in_chain
    chained_ns: call_in_chain * call_ns
    with_norms: call_is_norm or call_is_softmax
    with_indexing: call_selects
    step_chains: call_leads_chain
    saved_ns: call_ns - call_edited_ns
# torch.compile raises an error on the gradient of a gradient.
when: saved_ns > least_share * step_gpu_ns and not step_second_gradients
speedup: edit_speedup
doubt: 0.25
explains: [narrow-access]
says: >-
  Chains of {{ (chained / step_chains) | plain }} elementwise{% if with_indexing %}{{ "," if with_norms else " or" }} indexing{% endif
  %}{{ " or normalising" if with_norms else "" }} kernels take
  {{ chained_ns | time }}, {% if chained_ns < tiny_kernel_ns * chained %}and each is a launch of its own{% else %}passing whole
  arrays through memory from one to the next{% endif %}.
fix:
  default: Write the chain as one kernel, which keeps the intermediate values in registers.
  cupy: >-
    Put the arithmetic in a function under @cp.fuse, or in one cp.ElementwiseKernel, so that it runs as one kernel. Slice or
    roll the arrays outside it, and pass them in.
  pytorch: >-
    {% if step_compiled_launches %}These lie outside what is compiled. Wrap the function that holds them in{% elif uses_trainer
    %}Pass torch_compile=True, for{% elif step_compiles_whole and step_model_launching_ns %}Wrap the whole model in{% elif step_interruptions > 4 or
    step_cache_grows %}Wrap just the function or module that
    holds them in{% else %}Wrap the model, or just the function that holds them, in{% endif %} torch.compile({{ "..., dynamic=True"
    if step_shapes_vary and not uses_trainer else "" }}), which makes each chain one kernel.
  jax: Put the function that holds them under jax.jit.
try: [compile]
learn: [fusion, torch-compile]
tests:
  - name: five operations in a row
    calls: [{kernel: cupy_add__float32_float32_float32, us: 300, times: 5}]
    expect: warning
    says: Chains of 5 elementwise kernels
    speedup: [3.6, 3.9]
  - {name: beside a matrix multiplication, like: five operations in a row, also: [{kernel: sgemm, us: 20000}], expect: note}
  - {name: a second backward pass, like: five operations in a row, also: [{kernel: work, inside: [TanhBackwardBackward0], operator: 'aten::mul'}], expect: silent}
  - {name: small arrays, calls: [{kernel: cupy_add__float32_float32_float32, us: 2, times: 20}], expect: warning, says: a launch of its own}
  - name: a model whose accumulation rules a graph out
    facts: {launched_by_pytorch: 1, run_accumulates: 1}
    calls:
      - times: 10
        loop:
          - {kernel: sgemm, us: 30, host_us: 30, operator: 'aten::mm'}
          - {kernel: work, us: 25, host_us: 30, times: 6, operator: 'aten::mul', shapes: [[4096, 1024]]}
    expect: warning
    fix: Wrap the whole model
    speedup: [1.6, 1.9]
  - {name: one alone, calls: [{kernel: cupy_add__float32_float32_float32, us: 300}, {kernel: sgemm, us: 300}], expect: silent}
  - {name: no calls, expect: unknown}
