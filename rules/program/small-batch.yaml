id: small-batch
summary: A training step is mostly fixed cost, so the same launches and the same update could serve more samples.
scope: program
cause: small-batch
changes_numbers: true
thresholds: {least_speedup: 1.3}
edit:
  # Loading and the host's own work grow with the batch, as far as a recording shows. More workers take over the first.
  calls: >-
    has_timeline and step_has_batch and
    not ((call_is_loading and not first(step_needs_more_workers, 0)) or call_is_working or call_is_compiling)
  becomes:
    batch: first(only(1, call_is_optimizer or first(call_on_parameters, 0)), batch_factor)
    count: max(1 / batch_factor, first(only(loader_cores / (host_cores - 2), call_is_loading), 0))
  blame: first(call_opens_step, 0) + first(call_upload_bytes, 0)
when: >-
  has_timeline and step_has_batch and (step_trains or launched_by_jax) and not (step_accumulates or step_decodes) and
  edit_speedup >= least_speedup
speedup: edit_speedup
doubt: 0.2
says: >-
  {% if step_gpu_ns < 0.75 * step_unprofiled_ns %}The GPU waits for the host to launch its kernels.
  That time{% elif step_optimizer_ns > step_gpu_ns / 4 %}The optimizer takes {{ step_optimizer_ns | time }} of a step's
  {{ step_unprofiled_ns | time }}. That time{% else %}The step's kernels are too small to fill the GPU. Most of their
  time{% endif %} does not grow with the batch. The gain is in throughput; a step gets no faster.
fix:
  pytorch: >-
    Double {% if uses_trainer %}per_device_train_batch_size{% elif step_has_rollout and not uses_lightning %}the batch: the samples in each
    update, and in reinforcement learning the environments{% elif uses_lightning or (loader_has_workers >= 0 and not loader_is_users_own) %}the DataLoader's
    batch_size{% else %}the batch{% endif %}{% if step_needs_more_workers %}, and with it the number of processes that load it, since
    they only just keep up. Start the program with OMP_NUM_THREADS=1, or the larger tensors may set PyTorch's threads competing with
    them{% endif %}. An epoch then has half as many updates, so retune the learning rate, and compare
    the loss after the same number of samples.{% if not (uses_trainer or uses_lightning or step_has_rollout or loader_has_workers >= 0)
    %} If each step already takes all of the data, skip this.{% endif %}
  jax: >-
    Double the batch, or run several seeds or inputs at once with jax.vmap. In training, an epoch then has half as many
    updates, so retune the learning rate.
try: [larger-batch]
learn: [batch-size]
tests:
  - name: a small network
    facts: {launched_by_pytorch: 1}
    calls:
      - {kernel: sgemm, us: 4, host_us: 30, times: 20, inside: ['aten::linear'], operator: 'aten::addmm'}
      - {kernel: sgemm, us: 4, host_us: 30, times: 40, phase: backward}
      - {kernel: 'multi_tensor_apply_kernel<FusedAdam>', us: 10, phase: optimizer}
    expect: warning
    says: waits for the host to launch
    fix: retune the learning rate
    speedup: [1.9, 2]
  - {name: under the Trainer, like: a small network, facts: {uses_trainer: 1}, expect: warning, fix: per_device_train_batch_size}
  - {name: a queue of the user's own, like: a small network, facts: {loader_has_workers: 1, loader_is_users_own: 1}, expect: warning, fix: Double the batch}
  - {name: a busy GPU, like: a small network, also: [{kernel: work, us: 9000, phase: backward}], expect: silent}
  - name: the loader's workers set the pace
    like: a small network
    also: [{range: 'enumerate(DataLoader)#_MultiProcessingDataLoaderIter', host_us: 1000}]
    expect: silent
  - name: workers that only just keep up, beside free cores
    like: a small network
    facts: {loader_has_workers: 1, loader_workers: 3, loader_cores: 2.5, host_cores: 16}
    also: [{range: 'enumerate(DataLoader)#_MultiProcessingDataLoaderIter', host_us: 100}]
    expect: warning
    fix: the number of processes that load it, since they only just keep up. Start the program with OMP_NUM_THREADS=1
    speedup: [1.9, 2]
  - {name: and with none, like: 'workers that only just keep up, beside free cores', facts: {host_cores: 4}, expect: silent}
  - name: a whole graph has no batch
    like: a small network
    also: [{kernel: indexFuncLargeIndex, times: 2, operator: 'aten::index_add_'}]
    expect: silent
  - {name: all rows of a small data set, like: a small network, facts: {step_units: 2708}, expect: silent}
  - name: a solver has no batch
    like: a small network
    calls: [{kernel: gemv, host_us: 30, times: 60}, {kernel: 'multi_tensor_apply_kernel<add>', phase: optimizer}]
    expect: silent
  - {name: no calls, facts: {launched_by_pytorch: 1}, expect: unknown}
