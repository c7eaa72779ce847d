id: dense-gradients
summary: A batch looks up few rows of a large embedding table, but the gradient and the update cover all of them.
scope: program
cause: dense-gradients
changes_numbers: true
thresholds: {least_share: 0.05}
edit:
  calls: call_untouched_share > 0
  becomes:
    batch: 1 - call_untouched_share
  sums:
    untouched_ns: call_ns * call_untouched_share
  # The gradient has the line of the look-up, which leads to the table.
  blame: first(call_clears_table, 0) * call_ns
  host: 1 + first(call_clears_table, 0) * sparse_update_ns * step_host_slowdown / call_host_ns
# NCCL cannot reduce sparse gradients.
when: untouched_ns > least_share * step_gpu_ns and not step_communication_ns
speedup: edit_speedup
doubt: 0.3
# Neither torch.compile nor a CUDA graph takes a sparse gradient.
explains: [small-batch, tiny-launches]
says: >-
  A batch looks up at most {{ call_table_lookups | count }} of a table's {{ call_table_rows | count }} rows. Clearing and updating
  the rows that it did not touch takes {{ untouched_ns | time }}, {{ (untouched_ns / step_gpu_ns) | share }} of the
  GPU's work.
fix:
  pytorch: >-
    Pass sparse=True to the large nn.Embedding or nn.EmbeddingBag, and give its weight an optimizer of its own, with no weight
    decay, fused=True or clipping. Adagrad and plain SGD then give the same results. Adam must become torch.optim.SparseAdam,
    which moves a row only in steps that look it up.
try: [sparse-gradients]
learn: [embeddings]
tests:
  - name: ten million rows
    facts: {launched_by_pytorch: 1}
    calls:
      - {kernel: work, us: 3000}
      - inside: [EmbeddingBackward0]
        operator: aten::embedding_dense_backward
        shapes: [[8192, 64], [8192]]
        loop:
          - {kernel: FillFunctor, us: 600, operator: 'aten::fill_', shapes: [[10000000, 64]]}
          - {kernel: compute_grad_weight, us: 90}
      - {kernel: multi_tensor_apply_kernel, us: 2000, times: 4, phase: optimizer, operator: 'aten::_foreach_add_', shapes: [[640000000]]}
    expect: warning
    says: at most 8,192 of a table's 10M rows
    fix: sparse=True
    speedup: [3.5, 3.9]
  - name: the last layer shares the table
    like: ten million rows
    also: [{kernel: sgemm, operator: 'aten::mm', shapes: [[8192, 64], [64, 10000000]]}]
    expect: silent
  - {name: no calls, facts: {launched_by_pytorch: 1}, expect: unknown}
