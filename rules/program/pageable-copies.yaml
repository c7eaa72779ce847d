id: pageable-copies
summary: Copies to or from ordinary host memory go through a staging buffer, at a fraction of the link's speed.
scope: program
cause: pageable-copies
thresholds: {least_mean_bytes: 262144, least_share: 0.03}
edit:
  # The labels beside a batch are small, and their upload holds the host just the same.
  calls: >-
    call_pageable_bytes >= least_mean_bytes or
    (call_upload_bytes > 0 and call_pageable_bytes > 0 and step_upload_bytes >= least_mean_bytes)
  becomes: {layout: pinned}
  sums:
    moved: call_pageable_bytes
    moved_ns: call_pageable_ns
    saved_ns: call_ns - call_edited_ns
  unblocks: call_upload_bytes > 0
when: saved_ns > least_share * step_ns
speedup: edit_speedup
doubt: 0.3
says: >-
  {{ moved | size }}{{ " a step" if steps else "" }} go through pageable host memory at {{ moved / moved_ns }} GB/s, where
  pinned memory would reach about {{ pinned_copy_gbs }} GB/s.{% if steps %} The host also waits for each such copy.{% endif %}
fix:
  default: Allocate the host buffer once with cudaMallocHost, or pin an existing one with cudaHostRegister.
  cupy: >-
    Allocate the host array once with cupyx.empty_pinned, and copy with x.get(out=buffer) or x.set(buffer).{% if
    call_upload_bytes != 0 %} set() then returns before it has read the buffer, so call
    cp.cuda.get_current_stream().synchronize() before you refill it.{% endif %}
  numba: Allocate the host array once with cuda.pinned_array, and copy to and from it.
  pytorch: >-
    {% if call_download_bytes > call_upload_bytes %}Allocate the host tensor once with torch.empty(..., pin_memory=True),
    and fill it with buffer.copy_(x). Clone what you keep of it.{% elif uses_trainer %}Pass dataloader_pin_memory=True and
    accelerator_config={"non_blocking": True}.{% else %}Pass pin_memory=True to the DataLoader, and upload with
    x.to("cuda", non_blocking=True). For a buffer of your own, pass it to torch.empty(), and leave non_blocking off if you refill it,
    or the copy may read the next step's data.{% endif %}
  jax: Keep the data on the GPU, or call jax.device_put() on the next batch while this step runs.
try: [pinned-copies]
learn: [pinned-memory, transfers]
tests:
  - name: a large result
    steps: 0
    calls: [{kernel: work, us: 50000}, {copy: to_host, bytes: 1000000000, us: 200000, pageable: true}]
    expect: warning
    says: at 5 GB/s
    speedup: [3.3, 3.7]
  - {name: small beside the kernels, like: a large result, also: [{kernel: work, us: 3000000}], expect: note}
  - name: an array that CuPy uploads could be refilled too soon
    facts: {launched_by_cupy: 1, launched_by_cuda: 0}
    steps: 0
    calls: [{kernel: work, us: 50000}, {copy: to_device, bytes: 1000000000, us: 200000, pageable: true}]
    expect: warning
    fix: synchronize() before you refill it
  - name: and so could a tensor
    like: an array that CuPy uploads could be refilled too soon
    facts: {launched_by_pytorch: 1, launched_by_cupy: 0}
    expect: warning
    fix: leave non_blocking off if you refill it
  - {name: scalars, calls: [{kernel: work}, {copy: to_host, bytes: 4, pageable: true}], expect: silent}
  - {name: no calls, expect: unknown}
