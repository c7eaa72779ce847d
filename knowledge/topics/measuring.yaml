timing:
  title: Timing a kernel
  text: >-
    Launches are asynchronous: the call returns before the kernel runs. A host timer without a synchronise measures only
    the launch, and charges the kernel to whatever waits next. Synchronise before and after, or use CUDA events, as
    cupyx.profiler.benchmark and torch.utils.benchmark do; in PyTorch that is torch.cuda.synchronize() or
    torch.cuda.Event(enable_timing=True). Warm up first, repeat, and take the median. Events and host timers include some
    microseconds of launch overhead, so for short kernels they read higher than a profiler, which takes the kernel's own
    start and end on the GPU.
  misreading: Repeating a kernel on data that fits in L2. The warm cache makes it look faster than in the real program.
  terms: >-
    cudaEventElapsedTime timeit wall clock measure execution time duration benchmark Python time.time() perf_counter
    forward pass inference latency correctly
  facts: [duration_ns, launch_ns]
  source: cupy
profiler-time:
  title: Why profilers disagree about a kernel's duration
  text: >-
    By default Nsight Compute locks the clock (to its base frequency, or from 2026.1 to boost), flushes the caches before
    each replay pass, and serialises kernels. That makes results repeatable, but usually slower than a real run with free
    clocks, warm caches and overlap. Nsight Systems and 'advisor collect' trace the kernel as it runs in the program, so
    trust those for time. To bring them together, give ncu --clock-control none and --cache-control none.
  reading: >-
    A timer or CUDA event inside a program under ncu includes all the replay overhead and means nothing. Never compare
    durations from two methods.
  terms: differs longer shorter mismatch nsys ncu nvprof gpu__time_duration cold different faster slower
  facts: [counted_ns]
  source: nsight-compute
clocks:
  title: Clocks and throttling
  text: >-
    A GPU changes its clock frequency: it idles low, boosts under load, and throttles at its power or temperature limit. So
    the same cycles take different times from run to run, and the peak rate moves too. Before 2026.1 Nsight Compute locks
    the base clock by default (--clock-control), which is why it shows a lower SM frequency than nvidia-smi; later releases
    lock the boost clock. The advisor leaves clocks alone and records them.
  reading: >-
    If time changed and cycles did not, the clock is the cause. A lower SM clock also makes memory look faster, and so
    shifts the balance of the SOL figures. An administrator can lock the clock with nvidia-smi --lock-gpu-clocks.
  terms: MHz GHz variance noise vary fluctuate reproducible stable thermal
  facts: ["*clock_hz"]
  names:
    nvidia-smi: [clocks.*, clocks_*_reasons.*, power.draw, power.limit, temperature.gpu, pstate]
    dcgm: [DCGM_FI_DEV_*_CLOCK, DCGM_FI_DEV_POWER_USAGE, DCGM_FI_DEV_*_TEMP]
    ncu: [DRAM Frequency, Memory Frequency]
  source: nsight-compute
replay:
  title: Replay and profiling overhead
  text: >-
    Counters are exact counts over the whole kernel; only the source view's stalls are sampled. But a GPU has few of
    them, so a profiler replays each kernel in many passes, and saves and restores its memory in between. That is why
    profiling is slow, and why kernels are serialised and never overlap under it. The reported duration is that of one
    pass. To cut the overhead, collect fewer metrics, and filter kernels or launches. Application replay reruns the
    whole program instead, which keeps caches as they really are; range replay keeps kernels concurrent.
  reading: >-
    A ratio whose parts come from different passes can be impossible, such as a hit rate or a utilisation over 100%, when
    the kernel is very short, varies between runs, or shares the GPU.
  misreading: Replaying a kernel that waits for another kernel or rank, as NCCL's do. It hangs.
  terms: >-
    profiler runs my kernel many times repeated again launches multiple passes
    multiple times multi-pass takes forever above exceeds out of range runs many times repeated slow sampled counted
    broken impossible ncu hours slowdown
  facts: [mismeasured_values]
  names: {ncu: [profiler__replayer_passes]}
  source: nsight-compute
counter-sampling:
  title: Sampling against replay
  text: >-
    Replay runs each kernel alone, once for each pass of counters. It gives exact counts of any metric for that kernel, but
    is slow, serialises the program, and must save and restore memory. Sampling (PM sampling, the GPU metrics of Nsight
    Systems, DCGM) reads one pass of counters at a fixed interval while the program runs as usual. Its overhead is low, and
    it sees overlap, CUDA graphs and change over time. But it has fewer metrics, covers the whole GPU, and blurs kernels
    that are shorter than the interval.
  reading: >-
    Sample to learn which unit is busy across a step, and replay to learn why one kernel is slow. 'advisor collect' does
    both, and 'advisor top' samples live. A sampled figure comes with its range, kernels that
    are too short or overlap are read as a group, and counters win where a kernel has both. The report says what share of
    the time has which evidence. PC sampling is something else: it records where warps stall.
  misreading: >-
    That low sampled figures show a latency-bound kernel. One pass misses some units, such as atomics and the constant
    cache. And high ones may be another process's work.
  terms: sampled counters accurate frequency production continuous tracing collect without rerunning evidence live
  source: cupti-sampling
torch-profiler:
  title: Reading torch.profiler
  text: >-
    In the profiler's table, Self time leaves out an operator's children, and total time includes them, so only the Self
    columns add up. CPU time is the host launching or waiting; CUDA time is the kernels on the GPU. They run asynchronously,
    side by side, so do not add them. Sort by self CUDA time to find the costly operators. If all of it together is far
    under the step's time, the GPU is idle, and only the trace shows why.
  reading: >-
    Record a few steps after warm-up, with a schedule, prof.step() and record_shapes=True. Write them with
    export_chrome_trace(), for Perfetto or 'advisor explain'. The profiler's overhead slows the host, most of all with
    with_stack=True, so a trace overstates idle time; long recordings make huge files.
  misreading: That an operator with a large CPU time is slow. cudaStreamSynchronize, .item() and .to() wait for earlier kernels.
  terms: PyTorch profiler key_averages Self CPU total CUDA total Kineto TensorBoard record_function profile my model
  source: pytorch-profiler
time-slicing:
  title: Sharing a GPU
  text: >-
    Kernels of different processes do not run together: the GPU time-slices between their contexts, unless MPS or MIG is
    used. A kernel that is switched out looks longer, and device-wide counters include the other process's work, a display's
    too. Kernels of one process can overlap, from different streams, when the first leaves SM resources free.
  terms: another process concurrent context switch preemption kernels simultaneously same time streams overlap
  source: advisor
which-profiler:
  title: Which tool answers what
  text: >-
    Start with a timeline, from Nsight Systems or 'advisor collect': it shows whether time goes to kernels, copies or an idle
    GPU. Then take counters for the kernels that matter, with Nsight Compute or the same command. nvprof gives metrics only
    up to Volta; its names have new equivalents, which 'advisor learn NAME' lists. Counters may need an administrator's
    permission (ERR_NVGPUCTRPERM); 'advisor doctor' checks.
  terms: versus deprecated denied replacement
  source: nsight-compute
