id: sync-in-loop
summary: A loop waits for the GPU or reads a result on every pass, so the GPU then waits for the host.
scope: program
cause: sync-in-loop
thresholds: {most_wait_ns: 200000, least_share: 0.03, least_waits: 100, few_bytes: 64, host_work_share: 0.08}
edit:
  # Of the waits inside a library, only those of torch.distributions and of the Trainer's loop have a switch.
  # The download of an array that the host then works on belongs to host-work, and an optimizer's own waits to unfused-optimizer.
  calls: >-
    call_blocks > 0 and call_in_loop and not call_allocates and call_upload_bytes + call_download_bytes < bulk_copy_bytes and
    (not call_in_library or call_validates or (first(uses_trainer, 0) and not call_in_module)) and
    not first(call_reads_step_count, 0) and
    not first(call_feeds_host_work and call_download_bytes > few_bytes and step_working_ns >= host_work_share * step_ns, 0)
  sums: {waits: call_waits}
  # A call that only reads a value goes altogether.
  saves: only(call_ns, not call_launches)
  host: only(1 - call_launching_ns / call_host_ns, not call_launches)
  unblocks: '1'
  blame: call_waits
let:
  # A summary shows only how little work lies between two waits.
  matters: first(edit_speedup > 1 / (1 - least_share), waits >= least_waits and step_kernel_ns < most_wait_ns / 2 * waits)
# One wait after the last step is no wait in the loop.
when: waits > 0.5 and matters and not first(step_launches_block, 0)
speedup: edit_speedup
doubt: 0.35
explains: [host-bound]
says: >-
  The host waits for the GPU {{ "once" if 0.9 <= waits <= 1.1 else "twice" if 1.9 <= waits <= 2.1 else waits | plural('time')
  }}{% if steps %} a step{% else %}, after {{ (step_kernel_ns / waits) | time }} of kernels on average{% endif %}. Until then it
  cannot queue further work, so the two take turns.
fix:
  default: >-
    Keep results on the GPU, and call cudaMemcpy or cudaDeviceSynchronize only after the loop. Test for convergence only
    every 10 or 100 passes.
  cupy: >-
    Keep results on the GPU and fetch them after the loop. float(x), x.item(), x.get(), print(x) and `if x > 0` all wait.
    Test for convergence only every 10 or 100 passes.
  pytorch: >-
    {% if step_validations >= 1 %}Pass validate_args=False to torch.distributions, which otherwise waits to check its arguments.
    {% endif %}{% if uses_trainer and call_in_library %}Pass logging_nan_inf_filter=False and accelerator_config={"non_blocking": True},
    and raise logging_steps.{% elif call_upload_bytes > 0 %}x.to("cuda") and torch.tensor(..., device="cuda") wait. Make
    constants once before the loop, create tensors with device="cuda" as torch.zeros() and torch.randn() do, and upload the
    rest with .to("cuda", non_blocking=True).{% elif call_selects %}x[mask], nonzero() and unique() wait to learn the size of
    their result. Keep the shape instead, as in torch.where(mask, x, 0).sum() / mask.sum() for a mean.{% elif
    call_checks_result %}torch.linalg waits to see whether it failed. Call inv_ex(), solve_ex() or cholesky_ex(), and check
    their `info` only now and then.{% elif call_in_run > 0.5 and call_run_length < 1.5 %}Read the whole tensor once with
    .tolist(), and loop over that.{% else %}x.item(), x.cpu(), print(x) and `if x > 0` all wait. Keep results on the GPU, as
    in total += loss.detach(), and read them together or only every 10 or 100 passes.{% if uses_lightning %} self.log() with
    prog_bar=True reads its value in every step.{% endif %}{% endif %}
  jax: >-
    Keep results as arrays, and read them with jax.device_get() only every 10 or 100 steps. float(x), np.asarray(x) and
    print(x) all wait.
  numba: Keep results in device arrays, and call copy_to_host() or cuda.synchronize() only after the loop.
learn: [synchronisation]
tests:
  - name: a value is read between two halves of a step
    facts: {launched_by_pytorch: 1}
    calls:
      - {kernel: work, us: 100, host_us: 80}
      - {copy: to_host, bytes: 4, pageable: true}
      - {kernel: work, us: 100, host_us: 80}
    expect: warning
    says: once a step
    fix: loss.detach()
    speedup: [1.35, 1.55]
  - name: an upload
    like: a value is read between two halves of a step
    calls: [{kernel: work, us: 100, host_us: 80}, {copy: to_device, bytes: 4, waits: true}, {kernel: work, us: 100, host_us: 80}]
    expect: warning
    fix: non_blocking=True
  - name: a mask
    like: a value is read between two halves of a step
    calls: [{kernel: work, us: 100, host_us: 80}, {kernel: DeviceSelect, waits: true, operator: 'aten::nonzero'}, {kernel: work, us: 100, host_us: 80}]
    expect: warning
    fix: torch.where(mask, x, 0)
  - name: value by value
    like: a value is read between two halves of a step
    calls: [{kernel: work, us: 100}, {copy: to_host, bytes: 4, pageable: true, times: 50}]
    expect: warning
    fix: .tolist()
  - name: inside the optimizer
    like: value by value
    calls: [{kernel: work, us: 100}, {copy: to_host, bytes: 4, pageable: true, times: 50, phase: optimizer}]
    expect: silent
  - {name: in a summary, steps: 50, summary: true, calls: [{kernel: work, us: 8, waits: true, times: 4}], expect: note, says: 200 times}
  - {name: long kernels between, calls: [{kernel: work, us: 30000}, {copy: to_host, bytes: 4, pageable: true}], expect: silent}
  - {name: none, calls: [{kernel: work, us: 100}], expect: silent}
  - {name: no calls, expect: unknown}
