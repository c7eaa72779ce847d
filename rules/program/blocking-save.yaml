id: blocking-save
summary: The loop stops while a checkpoint is written.
scope: program
cause: host-work
kinds: [save]
thresholds: {least_share: 0.03}
edit:
  calls: call_host_ns > 0 and call_transfer_ns == 0
  host: '0'
  blame: call_host_ns
when: kind_share > least_share
speedup: edit_speedup
doubt: 0.3
says: A save stops the loop for {{ step_ns | time }}, and saving takes {{ kind_share | share }} of the run.
fix:
  default: Save less often, or copy the state to the host and write it in a thread.
  pytorch: >-
    Save less often{% if uses_trainer %} (save_steps){% elif uses_lightning %} (ModelCheckpoint(every_n_train_steps=...)){%
    endif %}, or copy the tensors with .to("cpu", copy=True) and write those in a thread.
  jax: Save less often, or with Orbax's AsyncCheckpointer. Call its wait_until_finished() before you exit, or the last save may be lost.
learn: [saving-checkpoints]
tests:
  - name: a checkpoint in every fourth step
    facts: {launched_by_pytorch: 1}
    steps: 12
    calls:
      - {kernel: work, us: 20000, waits: true}
      - {range: save_checkpoint, copy: to_host, bytes: 100000000, us: 10000, pageable: true, host_us: 200000, every: 4}
    expect: warning
    says: stops the loop for 210 ms
    fix: in a thread
  - name: a quick one
    like: a checkpoint in every fourth step
    calls: [{kernel: work, us: 900000, waits: true}, {range: save_checkpoint, copy: to_host, bytes: 100000000, us: 10000, pageable: true, host_us: 60000, every: 4}]
    expect: silent
  - {name: no calls, expect: unknown}
