id: sync-in-loop
summary: A loop waits for the GPU or reads a result on every pass, so the GPU then waits for the host.
scope: program
cause: sync-in-loop
thresholds: {most_wait_ns: 200000, least_share: 0.03}
edit:
  calls: call_blocks > 0 and not call_allocates and call_upload_bytes + call_download_bytes < bulk_copy_bytes
  sums: {waits: call_waits}
  # A call that only reads a value goes altogether.
  saves: only(call_ns, not call_launches)
  host: only(1 - call_launching_ns / call_host_ns, not call_launches)
  unblocks: '1'
  blame: call_waits
let:
  # A longer gap is the host doing work of its own, which would not go away with the wait.
  saves: min(loop_wait_idle_ns, most_wait_ns * loop_waits)
# One wait after the last step is no wait in the loop.
when: first(only(waits > 0.5 and edit_speedup > 1 / (1 - least_share), steps), saves > least_share * steady_ns)
speedup: first(only(edit_speedup, steps), steady_ns / (steady_ns - saves))
doubt: 0.35
explains: [host-bound]
lines: loop_wait_idle_ns
says: >-
  {% if steps %}The host waits for the GPU {{ "once" if 0.9 <= waits <= 1.1 else "twice" if 1.9 <= waits <= 2.1
  else waits | plural('time') }} a step. Until then it
  cannot queue further work, so the two take turns.{% else %}The host waits for the GPU {{ loop_waits | count }} times, and
  each time the GPU then stands idle for {{ (loop_wait_idle_ns / loop_waits) | time }}.{% endif %}
fix:
  default: >-
    Keep results on the GPU, and call cudaMemcpy or cudaDeviceSynchronize only after the loop. Test for convergence only
    every 10 or 100 passes.
  cupy: >-
    Keep results on the GPU and fetch them after the loop. float(x), x.item(), x.get(), print(x) and `if x > 0` all wait.
    Test for convergence only every 10 or 100 passes.
  pytorch: >-
    Keep results on the GPU, as in total += loss.detach(), and read them all at once or only every 10 or 100 passes.
    x.item(), x.cpu(), print(x), `if x > 0`, x[mask] and torch.tensor(..., device="cuda") all wait. So does x.to("cuda"),
    unless x is pinned and you pass non_blocking=True.
  jax: >-
    Keep results as arrays, and read them with jax.device_get() only every 10 or 100 steps. float(x), np.asarray(x) and
    print(x) all wait.
  numba: Keep results in device arrays, and call copy_to_host() or cuda.synchronize() only after the loop.
learn: [synchronisation]
tests:
  - {name: float() on every pass, facts: {loop_waits: 500, loop_wait_idle_ns: 15000000, steady_ns: 40000000}, expect: warning, says: idle for 30 us}
  - {name: long kernels between, facts: {loop_waits: 500, loop_wait_idle_ns: 15000000, steady_ns: 400000000}, expect: note}
  - {name: none, facts: {loop_waits: 0, loop_wait_idle_ns: 0, steady_ns: 1000}, expect: silent}
  - {name: no timeline, facts: {}, expect: unknown}
  - name: item() for each element
    facts: {steps: 3, call_blocks: 1024, call_waits: 512, call_allocates: 0, call_upload_bytes: 0, call_download_bytes: 8,
            edit_speedup: 40, launched_by_pytorch: 1}
    expect: warning
    says: 512 times a step
    fix: loss.detach()
