id: copy-in-loop
summary: A loop copies arrays between host and GPU on every pass, and no kernel runs meanwhile.
scope: program
cause: copy-in-loop
thresholds: {least_mean_bytes: 65536, least_share: 0.03}
edit:
  calls: >-
    has_timeline and (call_is_working or (call_is_loading and not known(loader_has_workers)) or
    (call_transfer_ns > 0 and call_repeats >= loop_repeats and (steps > 0 or call_copies_again > 0)))
  sums:
    copies: call_transfer_ns > 0
    moved: call_upload_bytes + call_download_bytes
    pageable: call_pageable_bytes
    exposed_ns: call_exposed_ns
  # The host's work goes too, as far as it can be that of allocating and filling the arrays that are copied.
  becomes:
    count: call_is_host_activity * (1 - share((step_upload_bytes + step_download_bytes) / staging_gbs, step_host_work_ns))
  unblocks: '1'
let:
  pinned: first(pageable < moved / 4, 0)
  # A network's loop uploads a new batch each time. Its copies could go only if the data comes back as well.
  round_trip: min(step_upload_bytes, step_download_bytes) > max(step_upload_bytes, step_download_bytes) / 2
  could_go: first(only(round_trip, launched_by_pytorch or launched_by_jax), 1)
when: moved >= least_mean_bytes * copies and exposed_ns > least_share * step_ns and could_go
speedup: edit_speedup
doubt: 0.4
explains: [pageable-copies, sync-in-loop, host-bound, host-work, transfer-bound]
says: >-
  {{ "In each step" if steps else "Over the run" }}, {{ copies | plural('copy', 'copies') }} of {{ moved | size }} in all
  between host and GPU {{ "takes" if copies == 1 else "take" }} {{ exposed_ns | time }}, with no kernel running.
fix:
  default: >-
    Upload once before the loop and download once after it. If each pass needs new data, copy it with cudaMemcpyAsync from
    pinned memory on a second stream (cudaStreamNonBlocking), into two buffers in turn, so that it overlaps the kernels. With
    cudaStreamWaitEvent, make each kernel wait for its copy, and each copy for the last kernel that read its buffer.
  cupy: >-
    Upload once before the loop and download once after it. If each pass needs new data, {% if pinned %}copy it on a second
    stream (non_blocking=True), into two arrays in turn, so that it overlaps the kernels. With stream.wait_event(), make each kernel
    wait for its copy, and each copy for the last kernel that read its array{% else %}keep the host's arrays in pinned memory
    (cupyx.empty_pinned) and reuse them, as in x.get(out=kept). An upload from one returns before it has read it, so synchronize
    before you refill that one{% endif %}.
  pytorch: Keep the tensor on the GPU, and do the step between .cpu() and .to("cuda") with torch operations.
  jax: Keep the array on the GPU, and do the step between np.asarray() and jnp.asarray() with jax.numpy.
  numba: >-
    {% if step_upload_bytes > 0 %}Call cuda.to_device() once before the loop and pass that array: a NumPy argument is copied both
    ways on every launch.{% else %}Call copy_to_host() only after the loop. Test for convergence with @cuda.reduce, or only every
    100 passes.{% endif %}
learn: [transfers]
tests:
  - name: the same array on every pass
    steps: 8
    calls: [{copy: to_device, bytes: 64000000, us: 3000, pageable: true}, {kernel: work, us: 1000, waits: true}]
    expect: warning
    says: 1 copy of 64 MB
    speedup: [3.9, 4.1]
  - {name: small beside the kernels, like: the same array on every pass, also: [{kernel: work, us: 50000}], expect: note}
  - {name: a batch for a network, like: the same array on every pass, facts: {launched_by_pytorch: 1}, expect: silent}
  - {name: scalars, steps: 8, calls: [{copy: to_host, bytes: 4, pageable: true}, {kernel: work}], expect: silent}
  - {name: weights in pieces, steps: 0, calls: [{copy: to_device, bytes: 64000000, us: 3000, times: 20}, {kernel: work}], expect: silent}
  - {name: no calls, expect: unknown}
