id: copies-in-chain
summary: Array arithmetic copies whole arrays to shift or join them, where one kernel could read each value in place.
scope: program
cause: unfused-elementwise
thresholds: {least_share: 0.1, least_copies: 2}
edit:
  calls: call_in_chain > 0 or call_copies_for_chain > 0
  sums:
    shifted: call_copies_for_chain
    shifted_ns: call_copies_for_chain * call_ns
    step_chains: call_leads_chain
    chained_ns: call_in_chain * call_ns
    fused_ns: call_ns * (call_leads_chain * fused_chain_growth + (call_in_chain - call_leads_chain) * fused_call_kept)
  saves: shifted_ns + chained_ns - fused_ns
  host: first(min(1, 1.5 / call_chain_length), 0)
# One copy for a chain only stores its result, and fusing the arithmetic is then the simpler edit.
when: shifted_ns > least_share * step_gpu_ns and shifted >= least_copies * step_chains and launched_by_cupy
speedup: edit_speedup
doubt: 0.4
says: >-
  {{ shifted | plain }} copies that only shift or join arrays take {{ shifted_ns | time }}, and the arithmetic between them
  {{ chained_ns | time }}. One kernel could read each value where it lies, and do both.
fix:
  default: >-
    Write it as one cp.ElementwiseKernel with `raw` inputs, and index the neighbours there, as in u[i - 1] + u[i + 1], with a
    wrap or a test at the edges. Write to a second array, and swap the two.
learn: [fusion]
tests:
  - name: rolls in a stencil
    facts: {call_in_chain: 0, call_copies_for_chain: 1, call_leads_chain: 0, call_ns: 200000, step_gpu_ns: 900000,
            launched_by_cupy: 1}
    expect: warning
    says: only shift or join arrays take 200 us
  - name: one small copy
    facts: {call_in_chain: 0, call_copies_for_chain: 1, call_leads_chain: 0, call_ns: 20000, step_gpu_ns: 900000,
            launched_by_cupy: 1}
    expect: silent
  - {name: no timeline, facts: {}, expect: unknown}
