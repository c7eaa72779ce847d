id: repeated-autotuning
summary: cuDNN times its algorithms anew for every input of a new size, and the sizes keep changing.
scope: program
cause: recompilation
# A new size still needs one plan.
thresholds: {kept: 0.03}
edit:
  # Preparing the candidates shows as long work of the host's.
  calls: steps > 0 and step_searches >= 0.5 and (call_is_working or call_plans_convolution or (call_is_convolution and call_waits > 0))
  becomes: {count: 'first(1 / call_launches, kept)'}
  unblocks: '1'
  blame: call_ns
when: steps > 0 and step_searches >= 0.5
speedup: edit_speedup
doubt: 0.5
explains: [host-bound, host-work, sync-in-loop, allocation-churn, tiny-launches, memory-format]
says: >-
  {{ step_searches | plural('convolution') }} of a step meet a new size, and try all their algorithms on it. The gain holds only
  while new sizes keep coming.
fix:
  pytorch: >-
    Pad the inputs to a few sizes, or {% if uses_lightning %}pass benchmark=False to the Trainer{% else %}set
    torch.backends.cudnn.benchmark = False{% endif %}.
try: [no-cudnn-benchmark]
learn: [recompilation]
tests:
  - name: a search in every step
    facts: {launched_by_pytorch: 1}
    calls: [{operator: 'aten::cudnn_convolution', loop: [{kernel: xmma_fprop, us: 300, waits: true, times: 10}]}, {kernel: work, us: 1000}]
    expect: warning
    says: 1 convolution
    speedup: [3, 3.4]
  - {name: the sizes are known, like: a search in every step, calls: [{operator: 'aten::cudnn_convolution', kernel: xmma_fprop}], expect: silent}
  - {name: no calls, facts: {launched_by_pytorch: 1}, expect: unknown}
