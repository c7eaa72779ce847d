id: convolution-plans
summary: cuDNN builds a plan on the CPU for each convolution of a new size, and the sizes keep changing.
scope: program
cause: recompilation
changes_numbers: true
thresholds: {least_share: 0.1}
edit:
  calls: call_plans_convolution
  sums: {planning_ns: call_host_ns}
  host: '0'
  blame: call_host_ns
when: planning_ns > least_share * step_ns and step_searches < 0.5
speedup: edit_speedup
doubt: 0.3
explains: [host-bound, host-work, tiny-launches]
says: >-
  The inputs' size changes from step to step, and cuDNN builds a plan on the CPU for each convolution of a new size. That takes
  {{ planning_ns | time }} of a step's {{ step_ns | time }}. The gain holds only while new sizes keep coming.
fix:
  pytorch: >-
    Pad each batch to one of a few sizes, as to multiples of 128 for large images: F.pad(x, (0, -width % 128, 0, -height % 128)).
    Extend any mask over the padding. Outputs near the edge change, and so do batch norm's statistics.
learn: [recompilation]
tests:
  - name: a new size in every step
    facts: {launched_by_pytorch: 1, steps: 3, step_ns: 9000000, step_searches: 0, call_plans_convolution: 1, call_host_ns: 6000000, edit_speedup: 3}
    expect: warning
    says: takes 6 ms of a step's 9 ms
    fix: multiples of 128
  - {name: a search is the larger cause, like: a new size in every step, facts: {step_searches: 4}, expect: silent}
  - {name: a slow call of a size that never changes, calls: [{operator: 'aten::cudnn_convolution', kernel: xmma_fprop, host_us: 3000, times: 4}], expect: silent}
  - {name: no calls, facts: {launched_by_pytorch: 1}, expect: unknown}
