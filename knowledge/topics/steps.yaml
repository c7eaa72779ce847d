steady-step:
  title: A steady step
  text: >-
    Training, decoding and simulation repeat one step, so the time of that step is what an edit should shorten. Steps come
    from the profiler's marks, the optimizer's calls, or the sequence of launches that repeats. The first ones hold
    compilation, autotuning and allocation, and are judged as kinds of their own. A step's time is compute, copies,
    communication that nothing hides, and idle time.
  reading: >-
    The step as recorded includes the profiler's overhead. The unprofiled step is what it takes without, and gains are
    stated for that one.
  misreading: That a traced step takes as long as an unprofiled one. A profiler slows the host, so it overstates the idle time.
  asks: >-
    Why is the step slower under the profiler? What is the unprofiled step time? How many steps should I record? How are
    steps found?
  terms: ProfilerStep iteration overhead of profiling
  facts: [steps, step_*, later_steps_ns, warm_up_slowdown, "*_host_slowdown", host_work_ns, restart_ns,
          framework_work_ns, longest_launch_ns, queued_*, least_loop_*]
  sections: [time]
  names: {report: [step, unprofiled, as recorded]}
  source: advisor
operator-floor:
  title: An operator's floor
  text: >-
    An operator's shapes and types say how many FLOPs and bytes it needs. Its floor is the longer of two times: those FLOPs
    at the card's peak for the type, and those bytes at the peak of its memory. The floor over the time taken is a Speed of
    Light that needs no counter.
  reading: >-
    "Bound by" says which of the two is longer. A family adds up the operators of one sort, such as matrix multiplications.
  misreading: >-
    That an operator near its floor cannot get faster. Another type has another floor, and a fused operator needs fewer
    bytes.
  asks: >-
    How close is an operator to the hardware's limit? What is Speed of Light from shapes? What does bound by memory or
    arithmetic mean for a layer?
  terms: aten record_shapes datasheet specification
  facts: [call_*, card_*, "*_reach", short_product_ns, unshaped_product_penalty, attention_half_length]
  sections: [families, operators]
  names: {report: [Families, Operators, Bound by, least time]}
  source: advisor
step-gain:
  title: How the gain of a whole step is predicted
  text: >-
    A program rule says how its edit changes each call's time on the GPU and on the host. The step's calls are then played
    through a host and a GPU that run side by side, with every wait in its place. So a gain stops at the next limit: a
    faster GPU only waits longer for a slow host. Two edits that shorten the same calls are alternatives and do not add up.
  reading: >-
    A predicted gain comes from that simulation, with a range. A measured one comes from 'advisor try', which runs the
    program with and without the edit and compares the results. A measurement wins.
  misreading: >-
    That every edit leaves the results alone. One marked "changes the numbers" lowers precision or changes the batch, so
    check your loss or accuracy after it.
  asks: >-
    What is the difference between a predicted and a measured gain? Why do the gains not multiply? What does "then the host
    limits it" mean? How sure is the speedup?
  terms: Do first together instead
  facts: [edit_speedup, launch_latency_ns, queue_gap_ns, most_launch_ns, most_pytorch_launch_ns, autocast_*, "*_kept",
          half_batch_norm_slowdown, batch_norm_passes, compiled_call_launches, busy_gpu_share,
          replaced_kernel_share, "least_*action_share", most_actions, alternative_share, later_speedup, culprit_*]
  sections: [edits]
  names: {report: [Do first, All together, predicted, measured, changes the numbers]}
  source: advisor
communication:
  title: Exposed communication, and overlapping it with compute
  text: >-
    A collective such as all-reduce runs as a kernel, and ends only when the last rank has joined it. It costs nothing while
    compute kernels run beside it; the rest of its time is exposed. The rank with the least time in collectives is the one
    that arrives last, and the others wait for it.
  reading: >-
    Give 'advisor explain' a folder with every rank's trace: it splits each collective into the transfer and the wait for a
    late rank. If all ranks wait alike, overlap more, send fewer bytes, or compute more between collectives. NCCL's kernels
    take some SMs, so overlap slows the compute a little.
  misreading: That a long NCCL kernel means a slow network. Most of its time may be spent waiting for another rank.
  asks: >-
    Why do NCCL kernels take most of the profile? How do I overlap communication with computation? What is exposed
    communication? Does all-reduce slow down the compute kernels?
  terms: NCCL allreduce ncclAllReduce ncclDevKernel distributed overlap dominates
  facts: [straggler_*, rank_kernel_ns]
  sections: [collectives]
  names: {report: [exposed communication]}
  source: advisor
step-kinds:
  title: Kinds of step, and their share of a run
  text: >-
    A job does more than one thing: it starts up, compiles, trains, evaluates and saves, or prefills and decodes. Each is a kind
    of step, with its count, its typical time and its share of the run. Every moment belongs to one kind, and each kind is judged
    by itself. An edit gains for the whole run only in proportion to that share: halving a kind that takes a tenth saves 5%.
  reading: >-
    Kinds can nest: micro-batches and an update lie inside a train step, and decode steps inside a generate call. The shares
    are those of the recording. A short one overstates start-up, and may miss evaluation or saving altogether.
  misreading: That the training step is the job. Evaluation and saving can take longer, and a profile of a few steps hides them.
  asks: >-
    Why is an epoch much longer than its steps add up to? How much of the run is training, evaluation and saving? Why is the
    gain for the run smaller than for a step?
  terms: step_kinds phases schedule
  sections: [time, kinds]
  names: {report: [Kinds of step, train, inference, rollout, exit]}
  source: advisor
job-throughput:
  title: Samples or tokens a second
  text: >-
    Throughput is the work in a step over the step's time: samples, images or tokens a second. It is the figure to compare, since
    steps a second (it/s) fall when the batch grows, even where the job gets faster. A gain of 2x means twice the work in the same
    time, which is half the time for each sample. On several GPUs, add up all ranks, and divide by their number to see the scaling.
  reading: The time for a job is its samples over the throughput, plus start-up, evaluation and saving. Pad tokens are no work, so count real ones.
  asks: >-
    Why did it/s drop when I raised the batch or added GPUs? How do I calculate tokens per second in training? How do I
    measure training speed?
  terms: s/it tqdm progress bar ETA rate units
  sections: [time, kinds]
  names: {report: [samples/s, tokens/s]}
  source: advisor
idle-time:
  title: An idle GPU, and the line of Python that it waits for
  text: >-
    The GPU is idle when no kernel or copy runs, and the cause is nearly always on the host. The advisor splits the gaps by
    what the host did meanwhile: loading data, launching kernels, resuming after a wait, compiling, allocating, or running
    other code. For each line of Python it gives the host's time, and the part of that during which the GPU had nothing to
    do.
  reading: >-
    Only that idle part can be won, so start with the line that has most. A slow line costs nothing while the GPU still has
    work queued. A line that waits for the GPU, such as .item(), takes long and is not idle time. Where the host is "ahead
    with work queued", the GPU waited for something that was not recorded, such as another process.
  asks: >-
    What is the GPU waiting for? What causes the gaps between kernels in the timeline? Which line of my code keeps the GPU
    idle?
  terms: host_lines host lines gap bubble blank white space timeline
  sections: [time, lines]
  names: {report: [idle, host, host launching kernels, host resuming after a wait, host running other code, host ahead with work queued, GPU idle, Python's time]}
  source: advisor
