id: host-work
summary: A line computes, logs, saves or collects garbage on the host while the GPU waits.
scope: program
cause: host-work
# What JAX needs to call a compiled function can be made less, but no rarer.
# The main thread, autograd's and the one that pins memory keep no more than three cores busy.
thresholds: {least_share: 0.08, kept: 0.15, kept_by_jax: 0.3, threaded_cores: 4}
edit:
  calls: steps > 0 and (call_is_working or first(call_feeds_host_work, 0)) and not first(call_stages_upload, 0)
  sums:
    work_ns: call_host_ns * call_is_working
    downloads: call_waits
  host: kept_by_jax if launched_by_jax else kept
  unblocks: '1'
  blame: work_ns
when: work_ns >= least_share * step_ns and edit_speedup > 1.05 and not first(kind_is_untimed, 0)
speedup: edit_speedup
doubt: 0.4
explains: [host-bound, library-call]
says: >-
  The host {% if call_collects_garbage %}collects garbage{% elif call_reads_files %}reads files{% elif
  call_reads_files == 0 %}writes files{% elif call_uses_files %}reads or writes files{% elif
  call_runs_environment %}steps the environment{% elif call_tokenizes %}prepares its inputs{% elif launched_by_cuda %}does other work{% else %}runs Python or a library's code{% endif
  %} for {{ work_ns | time }} of each step{% if call_leads_to_upload %}, before it uploads an input{% elif
  downloads %}, after waiting for the GPU's results{% endif %}, and gives the GPU nothing new meanwhile. The gain assumes that most of
  it can leave the loop.
fix:
  default: Do it less often, or in a thread while the GPU works on the next pass, or move it into a kernel.
  cupy: >-
    Do it with CuPy on the GPU, or only every 10 or 100 passes, or in a thread while the GPU works on the next one.
  pytorch: >-
    {% if call_collects_garbage %}Take gc.collect() out of the loop, and call gc.freeze() once before it.{%
    elif call_reads_files %}Read the files once before the loop, or in a DataLoader with workers.{%
    elif call_reads_files == 0 %}Save less often{% if uses_trainer %} (save_steps){% elif uses_lightning %}
    (ModelCheckpoint(every_n_train_steps=...)){% endif %}, or copy the tensors with .to("cpu", copy=True) and write those in
    a thread.{% elif call_uses_files %}Read inputs once before the loop, or in a DataLoader with workers. Write results only
    every 10 or 100 steps.{% elif call_runs_environment %}Step several environments at once in other processes
    (gymnasium.vector.AsyncVectorEnv), or use a vectorised simulator.{% elif call_tokenizes %}Tokenize or process the data once
    before the loop, or a whole batch at a time in the collate_fn of a DataLoader with workers.{% elif process_cores > threaded_cores and
    loader_cores > 0 and not call_runs_host_library %}Start the program with OMP_NUM_THREADS=1: its threads keep
    {{ process_cores | plain }} cores busy beside its workers, and wait for one another. If that gains nothing, move the work into the
    workers or onto the GPU.{% elif call_leads_to_upload
    %}Prepare the inputs once before the loop, or in a DataLoader with workers, or with
    torch operations on the GPU.{% else %}If it only reports, as a metric or a log does, run it every 10 or 100 steps{%
    if uses_trainer %} (logging_steps){% elif uses_lightning %} (log_every_n_steps){% endif %}, with its download. Otherwise
    do it with torch operations on the GPU, or in a DataLoader's workers.{% endif %}
  numba: Do it in a kernel or with @cuda.reduce, or only every 10 or 100 passes, with its copy_to_host().
  jax: >-
    {% if call_collects_garbage %}Call gc.freeze() once before the loop.{% elif call_walks_model %}The time goes into walking the
    model's objects on each call. Split it once outside the loop (nnx.split, eqx.partition), and pass its arrays to jax.jit as a
    flat list (jax.tree.flatten) with donate_argnums, which uses up the old ones. Or run several steps in one
    jax.lax.scan.{% elif step_upload_bytes >= bulk_copy_bytes and not downloads > 1 %}Each step makes and
    uploads its batch. Put the data on the GPU once with jax.device_put(), and index it inside the function under jax.jit. If
    it does not fit, prepare and upload the next batch in a thread.{% elif call_runs_host_library %}Do it only every 10 or 100
    steps, or in a thread, or with jax.numpy under jax.jit.{% else %}If the line calls a compiled function with many
    arrays, run several steps in one jax.lax.scan. Or put the whole step under one jax.jit that takes and returns its state as a flat
    list (jax.tree.flatten) with donate_argnums, which uses up the old arrays; flattening alone gains little.
    Otherwise move the work under jax.jit or into a thread, or do it every 10 or 100 steps.{% endif %}
try: [frozen-garbage, no-clean-up]
learn: [host-work, idle-time]
tests:
  - name: a metric on the host after each step
    facts: {launched_by_pytorch: 1}
    calls: [{kernel: work, us: 10000, operator: 'aten::mm'}, {copy: to_host, bytes: 4000, pageable: true}, {host_us: 10000}]
    expect: warning
    says: 10 ms of each step, after waiting
    fix: every 10 or 100 steps
    speedup: [1.9, 2.05]
  - name: a batch that is made by hand is no loader's
    like: a metric on the host after each step
    calls: [{host_us: 30000, copy: to_device, bytes: 4000000, us: 200}, {kernel: work, us: 10000, operator: 'aten::mm'}]
    expect: warning
    says: before it uploads an input
    fix: Prepare the inputs once
  - {name: in JAX, like: a metric on the host after each step, facts: {launched_by_pytorch: 0, launched_by_jax: 1}, expect: warning, fix: donate_argnums}
  - name: Flax around a compiled function
    facts: {launched_by_jax: 1, steps: 3, step_ns: 9000000, call_is_working: 1, call_host_ns: 3000000, call_walks_model: 1, edit_speedup: 1.3}
    expect: warning
    fix: (nnx.split, eqx.partition), and pass its arrays to jax.jit as a flat list (jax.tree.flatten) with donate_argnums
  - name: a plot beside JAX
    facts: {launched_by_jax: 1, steps: 3, step_ns: 9000000, call_is_working: 1, call_host_ns: 3000000, call_runs_host_library: 1, edit_speedup: 1.3}
    expect: warning
    fix: Do it only every
  - name: a line that loads its inputs
    facts: {launched_by_pytorch: 1, steps: 3, step_ns: 9000000, call_is_working: 1, call_host_ns: 3000000, call_uses_files: 1, call_reads_files: 1, edit_speedup: 1.3}
    expect: warning
    says: reads files
    fix: Read the files once
  - {name: a line that saves, like: a line that loads its inputs, facts: {call_reads_files: 0}, expect: warning, says: writes files, fix: Save less often}
  - name: threads that compete with the workers
    facts: {launched_by_pytorch: 1, steps: 3, step_ns: 9000000, call_is_working: 1, call_host_ns: 3000000, process_cores: 11, loader_cores: 2.4, edit_speedup: 1.3}
    expect: warning
    fix: 'OMP_NUM_THREADS=1: its threads keep 11 cores busy'
  - {name: threads with no workers, like: threads that compete with the workers, facts: {loader_cores: 0}, expect: warning, fix: If it only reports}
  - {name: a library's threads, like: threads that compete with the workers, facts: {call_runs_host_library: 1}, expect: warning, fix: If it only reports}
  - {name: one thread beside workers, like: threads that compete with the workers, facts: {process_cores: 1.2}, expect: warning, fix: If it only reports}
  - {name: hidden behind the GPU's work, like: a metric on the host after each step, calls: [{host_us: 5000, kernel: work, us: 40000}], expect: silent}
  - {name: no calls, expect: unknown}
