id: data-loading
summary: The training loop prepares each batch itself, or waits for too few workers, while the GPU stands idle.
scope: program
cause: data-loading
# Where the cores are unknown, a machine is taken to have room for 8 workers, or for three times those that it runs.
thresholds: {least_share: 0.05, usual_workers: 8, usual_growth: 3, most_workers: 16, margin: 1.5, least_batches: 8}
edit:
  calls: call_is_loading
  sums:
    loading_ns: call_host_ns
  # The loop keeps a core or two for itself and for pinning. Workers that mostly wait for files need none.
  host: >-
    first(only(max(loader_kept, (step_loading_ns / first(max(1, host_cores - 2), usual_workers) - step_ns) / step_loading_ns + 1), not loader_has_workers),
    only(first(clamp(loader_cores / max(1, host_cores - 2), 0.25, 0.7), 1 / usual_growth), loader_has_workers), 0.25)
  blame: call_host_ns
let:
  data_is_on_gpu: >-
    has_timeline and loader_has_workers == 0 and
    ((known(loader_workers) and call_loads_on_gpu) or (step_upload_bytes < 1024 and step_concatenations > 0))
  busy_cores: floor(10 * loader_cores + 0.5) / 10
  cores_are_full: first(loader_cores > 0.7 * max(1, host_cores - 2), 0)
  # Workers that leave their cores idle wait for files, so more of them than cores can help.
  workers_wait: first(loader_cores < loader_workers / 2 or loader_workers >= most_workers, 0)
  # Idle workers in a short epoch spend it starting and stopping, and more of them would only add to that.
  workers_restart: first(loader_has_workers and not loader_keeps_workers and loader_cores < loader_workers / 2 and loader_batches > 0, 0)
  room: max(first(clamp(host_cores - 2, 2, most_workers), usual_workers), 2 * first(loader_workers, 0) * workers_wait)
  # So many would deliver a batch in the time that the rest of the step takes.
  needed: first(only(loading_ns, loader_has_workers == 0), loader_workers * step_unprofiled_ns) / (step_unprofiled_ns - loading_ns)
  workers: floor(first(only(clamp(ceil(margin * needed), 2 + first(loader_workers, 0), room), needed > 0), room))
when: (steps > 0 or not has_timeline) and loading_ns > least_share * first(step_ns, 10 * step_gpu_ns)
speedup: edit_speedup
doubt: 0.3
explains: [host-bound]
says: >-
  {% if loader_has_workers %}The loop waits {{ loading_ns | time }} for {{ "its worker processes" if loader_is_users_own else
  "the DataLoader's workers" }}{% elif loader_has_workers == 0 %}The
  DataLoader has no workers, so the loop itself spends {{ loading_ns | time }} on loading{% else %}The host works for
  {{ loading_ns | time }} before it uploads a batch{% endif %}, {% if steps %}{{ (loading_ns / step_ns) | share }} of a
  step{% else %}against {{ step_gpu_ns | time }} for all the GPU's work{% endif %}.{% if loader_workers and loader_cores %} Its
  {% if loader_workers == 1 %}only worker keeps{% else %}{{ loader_workers | plural('worker') }} keep{% endif %}
  {{ busy_cores | number }} of {{ host_cores | plain }} cores busy.{% endif %}
fix:
  pytorch: >-
    {% if loader_is_users_own %}{% if cores_are_full %}More processes would find no free core, so make each sample
    cheaper, or prepare it once before the loop.{% else %}Start two or three times as many of the processes that fill this queue,
    each with a seed of its own, and give the queue room for a few batches of each.{% endif %}{%
    elif data_is_on_gpu %}The data set lies on the GPU, where workers cannot reach it. Drop the DataLoader, and take each batch
    with one index: for rows in torch.randperm(len(x), device="cuda").split(batch_size): x[rows].{%
    elif loader_batches < least_batches %}A pass of this loader has too few batches for workers to get ahead. Load its
    data once before the loop and keep it on the GPU; any random augmentation must then run there.{% if workers_restart %} Give the
    other loaders persistent_workers=True.{% endif %}{%
    elif workers_restart %}The workers start anew for each epoch, and are mostly idle. Set {{ "dataloader_" if uses_trainer else ""
    }}persistent_workers=True; more of them would not help.{%
    elif loader_has_workers and cores_are_full %}More workers would find no free core, so make each sample cheaper: store it
    resized or already tokenised, decode JPEGs at reduced size (Image.draft), and normalise and augment on the GPU.{%
    elif uses_trainer %}Pass dataloader_num_workers={{ workers | plain }} and dataloader_persistent_workers=True.{%
    elif loader_has_workers %}Raise num_workers {% if host_cores %}to {{ workers | plain }}{% else %}towards the number of CPU
    cores{% endif %}{% if not loader_keeps_workers %}, and set persistent_workers=True{% endif %}.{% if not host_cores %} If no
    core is free, decode less, and augment on the GPU.{% endif %}{% else %}{{ 'Load' if loader_has_workers == 0 else 'If the loop loads the batch itself, load' }}
    in other processes: DataLoader(dataset, num_workers={{ workers | plain }}, pin_memory=True, persistent_workers=True). The
    data set must return CPU tensors, and an IterableDataset must split itself by get_worker_info(), or each worker repeats
    it.{% endif %}
  jax: Prepare batches in worker processes, and call jax.device_put() on the next batch before this step's result is needed.
try: [loader-workers]
learn: [data-loading, loader-workers]
tests:
  - name: no workers
    facts: {launched_by_pytorch: 1}
    calls:
      - {range: 'enumerate(DataLoader)#_SingleProcessDataLoaderIter', host_us: 90000}
      - {kernel: work, us: 30000}
      - {copy: to_host, bytes: 4, pageable: true}
    expect: warning
    says: spends 90 ms on loading
    fix: num_workers=5
    speedup: [3.3, 3.5]
  - name: workers that fall behind in every fourth step
    like: no workers
    steps: 8
    calls:
      - {range: 'enumerate(DataLoader)#_MultiProcessingDataLoaderIter', host_us: 120000, every: 4}
      - {kernel: work, us: 30000}
      - {copy: to_host, bytes: 4, pageable: true}
    expect: warning
    says: waits 30 ms
    fix: Raise num_workers
    speedup: [1.9, 2.05]
  - name: the free cores set the gain
    facts: {launched_by_pytorch: 1, loader_workers: 4, loader_cores: 4, host_cores: 10}
    calls: [{range: 'enumerate(DataLoader)#_MultiProcessingDataLoaderIter', host_us: 90000}, {kernel: work, us: 10000, waits: true}]
    expect: warning
    says: 4 workers keep 4 of 10 cores busy
    fix: num_workers to 8
    speedup: [1.95, 2.05]
  - name: processes of the user's own
    like: the free cores set the gain
    facts: {loader_is_users_own: 1}
    expect: warning
    says: for its worker processes
    fix: processes that fill this queue
  - {name: no core is free, like: the free cores set the gain, facts: {host_cores: 4}, expect: warning, fix: make each sample cheaper}
  - {name: workers that wait for files, like: the free cores set the gain, facts: {loader_workers: 8, loader_cores: 1}, expect: warning, fix: num_workers to 16}
  - {name: under the Trainer, like: no workers, facts: {uses_trainer: 1, host_cores: 16}, expect: warning, fix: dataloader_num_workers=5}
  - {name: hidden behind the GPU's work, like: no workers, calls: [{range: enumerate(DataLoader), host_us: 9000}, {kernel: work, us: 30000}], expect: note}
  - name: tensors on the GPU
    like: no workers
    also: [{kernel: CatArrayBatchedCopy}]
    expect: warning
    fix: Drop the DataLoader
  - {name: a short epoch, like: no workers, facts: {loader_batches: 2}, expect: warning, fix: data once before the loop}
  - name: workers that start anew for each short epoch
    like: the free cores set the gain
    facts: {loader_cores: 0.6, loader_batches: 50, loader_keeps_workers: 0}
    expect: warning
    fix: more of them would not help
  - {name: quick, like: no workers, calls: [{range: enumerate(DataLoader), host_us: 100}, {kernel: work, us: 30000}], expect: silent}
  - {name: in a summary, like: no workers, summary: true, expect: note, says: against 90 ms}
  - {name: no calls, facts: {launched_by_pytorch: 1}, expect: unknown}
