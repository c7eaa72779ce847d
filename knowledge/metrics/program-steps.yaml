# The mean step of one kind, for program rules. Work that is no loop, and a summary, are one step.
# A `sum` adds an expression up over the step's calls.
steps:
  about: The steps of this kind, or 0 for work that is no loop.
step_ns:
  about: The mean time of a step, as recorded.
  unit: ns
kind_share:
  about: The share of the run that steps of this kind take.
  unit: share
run_is_whole:
  about: 0 if the program went on, or was stopped, after our collector's recording.
  unit: flag
kind_is_untimed:
  about: 1 if our collector saw only the first steps of this kind, in which the host loads and compiles kernels.
  unit: flag
step_has_rollout:
  about: 1 if it trains, and runs an inner loop that does not.
  unit: flag
step_gradient_checks:
  about: Its waits for a search for NaN in a gradient.
  sum: call_checks_gradient * call_waits
step_searches:
  about: Its convolutions that wait several times, as cuDNN does to time its algorithms.
  sum: call_is_convolution and call_waits >= 2
loader_batches:
  about: The batches in one pass of its DataLoader, where an epoch is so short that it is a step.
step_units:
  about: The samples or tokens in a step.
step_gpu_ns:
  about: The time of its kernels and copies.
  unit: ns
  sum: call_ns
step_kernel_ns:
  about: The time of its kernels alone.
  unit: ns
  sum: call_ns * (call_launches > 0)
step_transfer_ns:
  about: The time of its copies between host and GPU.
  unit: ns
  sum: call_transfer_ns
step_host_work_ns:
  about: The host's time in a loader and in long work of its own.
  unit: ns
  sum: call_host_ns * (call_is_loading or call_is_working)
step_launches:
  about: Its kernels.
  sum: call_launches
step_graph_launches:
  about: Those that run in a CUDA graph.
  sum: call_graph_launches
step_waits:
  about: How often the host waits in it until the GPU is done.
  sum: call_waits
step_longest_stretch:
  about: The most launches in a row with no such wait between them.
step_product_ns:
  about: Its time in matrix multiplications.
  unit: ns
  sum: call_ns * call_is_product
step_convolution_ns:
  about: Its time in convolutions.
  unit: ns
  sum: call_ns * call_is_convolution
step_half_ns:
  about: Its time in FP16 or BF16 kernels.
  unit: ns
  sum: call_ns * first(call_is_half, 0)
step_layout_ns:
  about: Its time in converting between NCHW and NHWC.
  unit: ns
  sum: call_layout_ns
step_backward_ns:
  about: Its time in the backward pass.
  unit: ns
  sum: call_ns * call_is_backward
step_optimizer_ns:
  about: Its time in the optimizer.
  unit: ns
  sum: call_ns * call_is_optimizer
step_fusable_ns:
  about: Its time in the separate kernels of optimizers that have fused=True on the GPU.
  unit: ns
  sum: call_ns * call_can_fuse * (1 - call_is_fused_optimizer)
step_fused_ns:
  about: Its time in optimizers' fused kernels.
  unit: ns
  sum: call_ns * call_is_fused_optimizer
step_concatenations:
  about: Its concatenations.
  sum: call_launches * call_is_concatenation
step_upload_bytes:
  about: The bytes that it copies to the GPU.
  unit: bytes
  sum: call_upload_bytes
step_download_bytes:
  about: The bytes that it copies to the host.
  unit: bytes
  sum: call_download_bytes
step_promoted_ns:
  about: Its time in float64 after an operation that turned float32 into float64.
  unit: ns
  sum: call_promotes_ns
step_prefetches:
  about: Its calls that prefetch managed memory, in a summary.
  sum: call_prefetches
optimizer_kernels:
  about: The different kernels that the optimizer runs.
loader_has_workers:
  about: 1 if the DataLoader has worker processes.
  unit: flag
straggler_rank:
  about: The rank that spends least time in communication kernels, because it arrives last.
straggler_wait_ns:
  about: How much longer the median of the other ranks spends in them, over the run.
  unit: ns
straggler_extra_compute_ns:
  about: How much longer that rank's other kernels take than the others' median.
  unit: ns
rank_kernel_ns:
  about: The median of the other ranks' time in all kernels.
  unit: ns
