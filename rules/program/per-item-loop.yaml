id: per-item-loop
summary: Python repeats the same few small operations for each expert, head, parameter, class or box.
scope: program
cause: per-item-loop
order: 40
thresholds: {least_share: 0.05}
edit:
  calls: call_in_item_loop > 0 and not (call_is_host_activity or first(call_over_time, 0))
  becomes: {fusion: items}
  sums:
    looped_launches: call_in_item_loop * call_launches
    item_products: call_in_item_loop * call_is_product
    waits: call_in_item_loop * call_waits
  unblocks: call_in_item_loop > 0.5
  blame: call_in_item_loop * max(call_host_ns, call_ns) * (1 - call_is_backward)
when: looped_launches + waits > 0 and edit_speedup > 1 / (1 - least_share)
speedup: edit_speedup
doubt: 0.25
explains: [tiny-launches, elementwise-chain, host-bound, library-call]
says: >-
  A loop makes the same {% if call_item_calls < 1.5 * call_in_item_loop %}call{% else %}{{ (call_item_calls / call_in_item_loop) | plural('call') }}{% endif %}
  {{ (call_items / call_in_item_loop) | count }} times in a row, once for each
  {% if call_over_selections %}part that it picks from an array, such as an expert's tokens or a label's pixels{%
  elif call_over_members %}of several small networks on one input, such as heads or an ensemble's members{%
  elif call_over_tensors %}tensor of a list, such as a model's parameters{% elif call_over_samples %}sample of the batch{%
  elif call_over_boxes %}box or image whose overlaps it works out{%
  elif call_over_tables %}column's embedding table{% else %}item of a few numbers, such as a box{% endif %}. Such loops take
  {{ (looped_launches / step_launches) | share }} of the launches{% if waits >= 1 %}, and wait for the GPU
  {{ waits | plural('time') }}{% endif %}.
fix:
  pytorch: >-
    {% if call_in_library %}The loop is inside the library that this line calls, so look there for a batched form{% if
    call_over_selections and item_products %}, such as experts_implementation="grouped_mm" in Transformers{% endif %}.{% elif
    call_over_selections and item_products %}Stack the experts' weights, sort the tokens by expert once, and multiply with
    torch._grouped_mm(rows, weights, offs=ends) in BF16, where `ends` holds the end of each group as int32. Or pad the groups
    and use torch.bmm.{% elif call_over_selections %}Handle all parts at once: sum by class with torch.bincount() or
    index_add_(), or compare with all classes by broadcasting, and download the result once.{% elif call_over_members %}Stack
    their weights, and run them as one: one wider nn.Linear for heads, and for an ensemble torch.baddbmm, or
    torch.func.stack_module_state() with torch.vmap.{% elif call_over_boxes %}Work out all overlaps at once with
    torchvision.ops.box_iou(), on boxes padded to one number for each image, and suppress with torchvision.ops.batched_nms().{%
    elif call_over_tables %}Put the tables' rows into one nn.Embedding, and
    add to each column the row at which its table starts.{% elif call_over_tensors %}For tensors in a list, use one
    torch._foreach_ call for each operation: torch._foreach_lerp_(averages, weights, 1 - decay) for a moving average,
    torch._foreach_norm(gradients) for norms. Make the lists once, and copy integer buffers apart. For slices of one tensor,
    mask it instead. Read results with one torch.stack(...).tolist().{%
    else %}Give the operations a leading dimension for the items, by broadcasting or with torch.vmap, and copy to or from the
    GPU once. If a pass needs the one before, download the inputs once and loop on the CPU.{% endif %}
  cupy: >-
    Handle all parts in one call, and download the result once. cp.bincount(labels.ravel(), values.ravel()) sums by label;
    leave a large background out first, since its atomic adds collide.
  jax: Write one pass as a function, and apply it to all items with jax.vmap, or sum by label with jax.ops.segment_sum.
learn: [per-item-loops, mixture-of-experts]
tests:
  - name: a loop over experts
    facts: {launched_by_pytorch: 1}
    calls:
      - times: 32
        loop:
          - {kernel: elementwise_kernel, host_us: 30, operator: 'aten::eq', shapes: [[16384, 2]]}
          - {kernel: DeviceSelect, host_us: 30, waits: true, operator: 'aten::nonzero', shapes: [[16384, 2]]}
          - {kernel: index_elementwise, host_us: 30, operator: 'aten::index', shapes: [[16384, 768]]}
          - {kernel: sgemm, us: 6, host_us: 30, operator: 'aten::mm', shapes: [[1000, 768], [768, 768]]}
          - {kernel: indexFuncLargeIndex, host_us: 30, operator: 'aten::index_add_', shapes: [[16384, 768], [1000], [1000, 768]]}
    expect: warning
    says: the same 5 calls 32 times
    fix: torch._grouped_mm
    speedup: [12, 20]
  - name: each node's rows of several arrays
    like: a loop over experts
    calls:
      - times: 100
        loop:
          - {kernel: index_elementwise, operator: 'aten::index', shapes: [[200, 172]], line: 7}
          - {kernel: index_elementwise, operator: 'aten::index', shapes: [[200]], line: 7}
    expect: warning
    says: the same call 200 times
  - name: a path that is traced back
    like: a loop over experts
    calls: [{kernel: index_elementwise, operator: 'aten::index', shapes: [[32, 17]], times: 200}]
    expect: silent
  - name: a moving average of each parameter
    like: a loop over experts
    calls:
      - times: 50
        loop:
          - {kernel: elementwise_kernel, operator: 'aten::lerp_', shapes: [[128, 128], [128, 128]]}
          - {kernel: elementwise_kernel, operator: 'aten::lerp_', shapes: [[128], [128]]}
    expect: warning
    fix: _foreach_lerp_
  - name: heads one by one
    like: a loop over experts
    calls:
      - times: 8
        loop:
          - {kernel: sgemm, inside: ['aten::linear'], operator: 'aten::mm', shapes: [[512, 384], [384, 48]]}
          - {kernel: softmax_warp_forward, operator: 'aten::_softmax', shapes: [[512, 48]]}
    expect: warning
    fix: one wider nn.Linear
  - name: a flow's couplings feed each other
    like: a loop over experts
    calls:
      - times: 8
        loop:
          - {kernel: sgemm, inside: ['aten::linear'], operator: 'aten::mm', shapes: [[512, 4], [4, 8]]}
          - {kernel: elementwise_kernel, operator: 'aten::exp', shapes: [[512, 4]]}
    expect: silent
  - name: suppression box by box
    like: a loop over experts
    calls:
      - times: 30
        loop:
          - {kernel: elementwise_kernel, times: 3, operator: 'aten::clamp', shapes: [[900]]}
          - {kernel: elementwise_kernel, operator: 'aten::div', shapes: [[900], [900]]}
          - {kernel: DeviceSelect, waits: true, operator: 'aten::nonzero', shapes: [[900]]}
    expect: warning
    fix: batched_nms
  - name: a table for each column
    like: a loop over experts
    calls: [{kernel: indexSelectLargeIndex, times: 26, operator: 'aten::embedding', shapes: [[100, 16], [1024]]}]
    expect: warning
    fix: one nn.Embedding
  - name: a small system's time steps
    like: a loop over experts
    calls: [{kernel: elementwise_kernel, times: 100, operator: 'aten::add_', shapes: [[2], [2]]}]
    expect: silent
  - name: layers feed each other
    like: a loop over experts
    calls:
      - times: 8
        loop:
          - {kernel: sgemm, inside: ['aten::linear'], operator: 'aten::mm', shapes: [[512, 384], [384, 384]]}
          - {kernel: elementwise_kernel, operator: 'aten::relu', shapes: [[512, 384]]}
    expect: silent
  - name: time steps feed each other
    like: a loop over experts
    calls: [{kernel: elementwise_kernel, times: 100, operator: 'aten::add_', shapes: [[64, 64], [64, 64]]}]
    expect: silent
  - name: a mean for each label
    facts: {launched_by_cupy: 1, launched_by_cuda: 0}
    calls:
      - times: 40
        loop:
          - {kernel: cupy_equal__int32_int32_bool, us: 10}
          - {kernel: cupy_getitem_mask, us: 10}
          - {kernel: cupy_mean}
          - {copy: to_host, bytes: 8, pageable: true}
    expect: warning
    says: wait for the GPU 40 times
    fix: cp.bincount
  - {name: behind long kernels, like: heads one by one, also: [{kernel: work, us: 9000}], expect: silent}
  - {name: no calls, facts: {launched_by_pytorch: 1}, expect: unknown}
