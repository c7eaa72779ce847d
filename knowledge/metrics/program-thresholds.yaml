# Where the judging of a program draws its lines. `assume` in the settings replaces any.
warm_up_slowdown:
  about: A first step that takes this many times as long as the later ones is warm-up.
  unit: ratio
  assume: 1.25
bulk_copy_bytes:
  about: From this size a copy moves data, and below it a few values.
  unit: bytes
  assume: 65536
host_work_ns:
  about: A longer gap between two launches is the program's own work on the host.
  unit: ns
  assume: 1000000
restart_ns:
  about: Up to this much idle time after a wait is put down to the wait.
  unit: ns
  assume: 200000
straggler_share:
  about: The share of their kernel time that ranks must wait for one for it to be named.
  unit: share
  assume: 0.03
busy_gpu_share:
  about: A GPU that works for less than this share of a step is limited by the host.
  unit: share
  assume: 0.85
known_work_share:
  about: The share of the kernels' time whose least time must be known, to say whether they are near it.
  unit: share
  assume: 0.6
near_limit_share:
  about: Work is near its limit if its least time at the card's peaks is this share of its time.
  unit: share
  assume: 0.6
replaced_kernel_share:
  about: An edit that leaves less than this share of a kernel's time stands for that kernel's own findings.
  unit: share
  assume: 0.7
least_action_share:
  about: The share of a run that an edit must save to be listed under Do first.
  unit: share
  assume: 0.01
least_step_action_share:
  about: The same for a step, whose time varies by more than that.
  unit: share
  assume: 0.03
most_actions:
  about: The most edits under Do first.
  assume: 5
alternative_share:
  about: An edit that keeps less than this share of its gain after another is an alternative to it.
  unit: share
  assume: 0.5
later_speedup:
  about: What further edits must gain after those under Do first, to be named though they gain little alone.
  unit: ratio
  assume: 1.25
framework_work_ns:
  about: In a backward pass or an optimizer the user's code rarely runs, so there a gap must be this long to be own work.
  unit: ns
  assume: 5000000
longest_launch_ns:
  about: A launch call that takes longer has waited for room in the GPU's queue.
  unit: ns
  assume: 50000
queued_gap_ns:
  about: Where the host's calls are not on record, kernels that follow each other more closely than this were queued.
  unit: ns
  assume: 3000
queued_pause_ns:
  about: The GPU sometimes pauses this long between queued kernels, which says nothing about a host that is far ahead.
  unit: ns
  assume: 15000
queued_ahead_ns:
  about: How far ahead the host must be for that.
  unit: ns
  assume: 1000000
queued_launches:
  about: The driver holds a host that has queued about a thousand launches. From this many on, it may have done so.
  assume: 500
least_loop_passes:
  about: How often a sequence of launches must repeat to be a step.
  assume: 3
least_loop_share:
  about: The share of the launches, or of their time, that those repeats must hold.
  unit: share
  assume: 0.5
culprit_share:
  about: The share of a flaw that one operator call must carry to be named.
  unit: share
  assume: 0.15
culprit_host_share:
  about: The same for a flaw in the host's time, which is noisier.
  unit: share
  assume: 0.5
