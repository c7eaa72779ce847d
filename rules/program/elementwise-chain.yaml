id: elementwise-chain
summary: Elementwise operations in a row each write a whole array for the next one to read.
scope: program
cause: unfused-elementwise
thresholds: {least_share: 0.03}
edit:
  calls: call_in_chain > 0
  sums:
    chained: call_in_chain
    chained_ns: call_in_chain * call_ns
    with_norms: call_is_norm or call_is_softmax
    step_chains: call_leads_chain
    moves_array: call_leads_chain * (1 - first(call_chain_on_chip, 0))
    # A norm needs its statistics before it can write anything, so its passes stay.
    fused_ns: >-
      call_ns * (moves_array * fused_chain_growth +
      (call_in_chain - moves_array) * first(only(0.8, call_is_norm), fused_call_kept))
  saves: chained_ns - fused_ns
  host: min(1, first(only(compiled_call_launches, launched_by_pytorch), 1.5) / call_chain_length)
let:
  # The fused kernel reads more inputs than any one step did.
  saves: max(0, chain_ns - 1.25 * chain_longest_ns)
  by_calls: steps > 0 or launched_by_pytorch
when: first(only(chained_ns - fused_ns > least_share * step_gpu_ns, by_calls), saves > least_share * steady_ns)
speedup: first(only(edit_speedup, by_calls), steady_ns / (steady_ns - saves))
doubt: 0.25
explains: [narrow-access]
lines: chain_ns
says: >-
  {% if by_calls %}Chains of {{ (chained / step_chains) | plain }} elementwise{{ " or normalising" if with_norms else "" }}
  kernels take {{ chained_ns | time }}{% else %}Chains of
  {{ chain_launches / chains }} elementwise kernels take {{ chain_ns | time }}{% endif %}, passing whole arrays through
  memory from one to the next.
fix:
  default: Write the chain as one kernel, which keeps the intermediate values in registers.
  cupy: >-
    Put the arithmetic in a function under @cp.fuse, or in one cp.ElementwiseKernel, so that it runs as one kernel. Slice or
    roll the arrays outside it, and pass them in.
  pytorch: Wrap the model, or just the function that holds them, in torch.compile(), which makes each chain one kernel.
  jax: Put the function that holds them under jax.jit.
try: [compile]
learn: [fusion, torch-compile]
tests:
  - name: five operations on one line
    facts: {chains: 20, chain_launches: 100, chain_ns: 30000000, chain_longest_ns: 7000000, steady_ns: 31000000}
    expect: warning
    says: Chains of 5 elementwise kernels
  - {name: beside a matrix product, facts: {chains: 20, chain_launches: 40, chain_ns: 12000000, chain_longest_ns: 6000000, steady_ns: 100000000}, expect: note}
  - {name: none, facts: {chain_ns: 0, chain_longest_ns: 0, steady_ns: 1000}, expect: silent}
  - {name: no timeline, facts: {}, expect: unknown}
