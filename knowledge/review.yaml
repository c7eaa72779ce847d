# What the gate knows beside the user's policy. docs/ci.md explains each part.

# Timing methods that compare with each other, and the most by which each can read longer than the others.
biases:
  # Measured on an H100 with CUPTI 13.0: a compiled GPT's step was recorded plainly (serial) and as a CUDA graph
  # (concurrent). Its kernels of under 100 us read 1.4 to 2.9 us longer serially, and 2.4 us at the median.
  cupti-serial: {launch_ns: 3000, share: 0}
  # Measured on an H200 for a kernel of 262,144 short blocks. The same GPT's kernels read at most 5% longer.
  cupti-concurrent: {launch_ns: 0, share: 0.12}

# These methods count in whole microseconds in older versions, so a short kernel can take no time.
coarse_timings: [torch-trace, jax-trace]
# The longest launch that such a clock could miss.
longest_unseen_ns: 2000

# The rest is chosen, not fitted.
# A kernel that is launched this often is taken to be in the program's loop.
loop_launches: 3
# Warm-up keeps launches from growing exactly with the iterations; they may miss by this share.
loop_slack: 0.25
# A step holds another number of passes if its kernels' launches differ by this factor,
other_extent: 1.5
# and kernels with this share of the time agree on it.
agreeing_share: 0.75
# Batches are of the same sort while their mean sizes lie within so many standard errors, or within this share.
draw_errors: 3
draw_share: 0.02
# Batches that are cut by their tokens hold any number of samples, but the mean differs by less than this factor.
other_batch: 1.2
# Kinds of step that are a server's load. More of them is more work, and no slowdown.
load_kinds: [prefill, decode, mixed]
# Of those, the ones whose time may not grow with the batch at all, since reading the weights limits them.
flat_kinds: [decode]
# A step stalls if it takes this many times its usual time.
stall_ratio: 2
# The waits between the samples of the host vary, so this many of them count as one of an even series.
line_sample_spread: 1.12
# A line is named for a change of the step if its share moved by so many standard errors.
line_errors: 2.3
# Hosts differ if their speed or their cores differ by this factor.
other_host_ratio: 1.25
# Another host may account for this many times the slowdown that its speed or its cores suggest.
other_host_slack: 2
# A smaller change of the peak of memory is the allocator's rounding.
least_memory_bytes: 10000000
# A kernel outside the steps is slower only if it adds this share of the GPU's time. A first launch is erratic.
least_outside_share: 0.001
# Two files of one side are not the same code if their GPU times differ by this factor,
stray_ratio: 1.5
# nor the same program if this share of one's time is in kernels that the other lacks.
stray_share: 0.5
# Sides with this many kernels each, and none in common, are different programs.
foreign_kernels: 3
# So are sides with mostly other kernels, if the head is faster and the base's step does this many times its arithmetic.
other_flops: 2
# A table with no end mark looks cut short if it lacks the base's last kernel, or this share of its time.
vanished_share: 0.5
# A slowdown that the evidence leaves open is no pass: from this factor on the GPU, and from so many tolerances on the host.
undecided_ratio: 1.25
undecided_tolerances: 2
# An operator, a module, copies or idle time are worse only if the whole grew by this share of their growth.
felt_share: 0.5
# Kernels that were split or fused are judged by themselves once they grew by this share of all kernels.
replaced_share: 0.0025
# The default least_change excuses at most this share of a time, once it would add up over this many launches.
many_launches: 1000
many_launches_share: 0.25
# A flaw is the cause of a change if it accounts for this share of it.
cause_share: 0.25
# One whose predicted gain is this many times the measured change gives way to another.
cause_overshoot: 2
# A flaw that the other side had as a note is new only if its share of the time grew by this much.
new_flaw_share: 0.05

# These say more than the line whose time on the host changed. Any other cause must be found at that line.
causes_before_a_line: [recompilation, compilation, allocation-churn, pageable-copies, copy-in-loop, data-loading,
                       sync-in-loop]

# What can slow a whole program, causes before their symptoms. Others come last, and are named by their id.
#   costs        where the time must have grown: in the kernels, in copies, or on the host. A flaw in the
#                amount of work is never the cause, since causes are named only where the work is the same
#   lost_types   the faster side's kernels must have computed in one of these, and the slower side's far less
#   idle_during  the flaw is the cause if the GPU's idle time grew mostly while the host did this
#   new, grown   the headline's words, where the base lacked the flaw and where it had it
program_causes:
  float64-promotion: {costs: kernels, new: arrays became float64}
  fp64: {costs: kernels, new: arithmetic became float64}
  mixed-precision-off:
    {costs: kernels, lost_types: [fp16, bf16], new: autocast was lost, grown: more of the network runs outside autocast}
  tf32-off: {costs: kernels, lost_types: [tf32], new: TF32 was switched off, grown: fewer matmuls use TF32}
  unfused-attention: {costs: kernels, new: attention is no longer fused}
  memory-format: {costs: kernels, new: the channels_last layout was lost}
  misaligned-shapes: {costs: kernels, new: a dimension now misses the fast kernels}
  recompilation: {costs: host, idle_during: compiling, new: code is now compiled again in the loop}
  compilation: {costs: host, new: code is now compiled inside the loop}
  allocation-churn:
    {costs: host, idle_during: allocating, new: the loop now allocates memory, grown: allocating memory takes longer}
  pageable-copies: {costs: copies, new: copies now come from pageable memory, grown: pageable copies take longer}
  copy-in-loop: {costs: copies, new: a copy was added to the loop, grown: the loop copies more}
  data-loading:
    costs: host
    idle_during: loading
    new: the GPU now waits for the data loader
    grown: the GPU waits longer for the data loader
  sync-in-loop: {costs: host, new: a wait was added, grown: a wait was added}
  unfused-optimizer: {new: the optimizer is no longer fused}
  exposed-communication: {new: communication is no longer hidden, grown: more communication is exposed}
  page-faults: {new: managed memory now faults, grown: managed memory faults more}
  unfused-elementwise: {costs: kernels, new: elementwise work is no longer fused}
  debug-settings: {new: a debugging setting was switched on}
  needless-gradients: {new: gradients are now computed that nothing uses}
  needless-recomputation: {costs: kernels, new: activations are now computed twice}
  dense-gradients: {costs: kernels, new: an embedding's gradient became dense}
  small-batch: {costs: work}
  per-item-loop: {new: a loop now launches for each item}
  host-work: {costs: host, new: the GPU now waits for Python, grown: the GPU waits longer for Python}
  tiny-launches:
    {costs: host, new: the GPU now waits for many small launches, grown: the GPU waits longer for small launches}
  host-bound: {costs: host, new: the GPU now waits for the host, grown: the GPU waits longer for the host}
