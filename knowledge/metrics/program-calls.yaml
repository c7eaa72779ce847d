# One call of an operator, or one kernel or copy where no operators are recorded. A rule's `edit` reads these.
call_ns:
  about: The GPU time of the call's kernels and copies.
  unit: ns
call_edited_ns:
  about: Inside an `edit`, that time once the call is what `becomes` says.
  unit: ns
call_repeats:
  about: How often the program makes the call from its place in the source, over the whole run.
call_in_loop:
  about: 1 for a call in a step, or one that other work repeats often.
  unit: flag
  formula: steps > 0 or call_repeats >= loop_repeats
call_exposed_ns:
  about: The part of that which no other stream's work hides.
  unit: ns
call_host_ns:
  about: The host's time from the call before to the end of this one, as recorded and without waiting.
  unit: ns
call_launching_ns:
  about: The part of the host's time that goes with launching, and not with the program's own work.
  unit: ns
  formula: >-
    (1 - call_is_host_activity) * min(call_host_ns, max(1, call_launches) *
    first(only(call_host_ns, call_is_backward or call_is_optimizer), only(most_pytorch_launch_ns, launched_by_pytorch),
    most_launch_ns))
call_launches:
  about: The kernels that it launches.
call_graph_launches:
  about: Those of them that run in a CUDA graph.
call_thread_blocks:
  about: The blocks of those kernels.
call_waits:
  about: How often it makes the host wait until the GPU is done.
call_blocks:
  about: The same, with a download and its synchronisation as two.
call_flops:
  about: The arithmetic that it needs, with a multiply-add as two.
call_bytes:
  about: The bytes of its arguments and results.
  unit: bytes
call_memory_ns:
  about: The time that those bytes take at the rate which good kernels reach.
  unit: ns
  formula: call_bytes / (memory_reach * card_memory_gbs)
call_is_product:
  about: 1 for a matrix multiplication.
  unit: flag
call_is_convolution:
  about: 1 for a convolution.
  unit: flag
call_is_attention:
  about: 1 for a fused attention kernel.
  unit: flag
call_is_norm:
  about: 1 for a batch, layer, group or RMS norm.
  unit: flag
call_is_softmax:
  about: 1 for a softmax.
  unit: flag
call_is_pooling:
  about: 1 for pooling or upsampling.
  unit: flag
call_is_optimizer:
  about: 1 for the optimizer's work.
  unit: flag
call_is_communication:
  about: 1 for communication between GPUs.
  unit: flag
call_is_vector_product:
  about: 1 for a matmul with a vector.
  unit: flag
call_is_fused_optimizer:
  about: 1 for an optimizer's fused kernel.
  unit: flag
call_is_unvectorised:
  about: 1 if its kernel works out each element's address, as for a broadcast, so that fewer bytes save little.
  unit: flag
call_is_expert:
  about: 1 for a kernel of a mixture of experts.
  unit: flag
call_is_concatenation:
  about: 1 for a concatenation.
  unit: flag
call_is_backward:
  about: 1 for a call in the backward pass.
  unit: flag
call_is_half:
  about: 1 for work in FP16 or BF16.
  unit: flag
call_is_tf32:
  about: 1 for work in TF32.
  unit: flag
call_is_for_ampere:
  about: 1 if its kernel is a library's for Ampere or a later architecture.
  unit: flag
call_is_fp32:
  about: 1 for work on FP32 data, in TF32 or not.
  unit: flag
call_is_fp64:
  about: 1 for work in FP64.
  unit: flag
call_is_complex:
  about: 1 for work on complex numbers.
  unit: flag
call_is_loading:
  about: 1 for the host's time in a data loader, or in long work that ends in an upload.
  unit: flag
call_is_compiling:
  about: 1 for the host's time in a compiler.
  unit: flag
call_is_allocating:
  about: 1 for the host's time in the driver's allocator.
  unit: flag
call_is_working:
  about: 1 for other long work of the host's.
  unit: flag
call_is_host_activity:
  about: 1 for any of those four.
  unit: flag
  formula: call_is_loading or call_is_compiling or call_is_allocating or call_is_working
call_allocates:
  about: 1 if it calls the driver's allocator.
  unit: flag
call_may_free:
  about: 1 if it calls the driver's allocator, unless the recording shows that it only takes memory.
  unit: flag
call_layout_ns:
  about: Its time in kernels that only convert between NCHW and NHWC.
  unit: ns
call_channels_first_ns:
  about: Its time in NCHW kernels that have a faster twin for channels_last.
  unit: ns
call_wants_channels_first:
  about: 1 for an operator that copies a channels_last input back to NCHW.
  unit: flag
call_image_dimensions:
  about: The dimensions of its input after batch and channels that are longer than 1.
call_alignment_bytes:
  about: The bytes that its CUTLASS kernel loads at once. Tensor cores are fast from 16.
  unit: bytes
call_odd_size:
  about: A matmul's largest size that leaves rows unaligned to 16 bytes, or 0 if none does.
call_transfer_ns:
  about: The time of its copies between host and GPU.
  unit: ns
call_device_copy_ns:
  about: The time of its copies within or between GPUs.
  unit: ns
call_copies_again:
  about: 1 for a copy between host and GPU that its line made before, with kernels in between.
  unit: flag
call_migrations:
  about: The pieces of managed memory that the driver moved for it.
call_migrated_bytes:
  about: Their bytes.
  unit: bytes
call_faults:
  about: The GPU's page faults, in a summary. nvprof counts a group that is served together as one.
call_fault_ns:
  about: The time of those migrations with that of the page faults before them, or in a summary of the faults.
  unit: ns
call_prefetches:
  about: 1 for a call that prefetches managed memory, in a summary.
call_upload_bytes:
  about: The bytes that it copies to the GPU.
  unit: bytes
call_download_bytes:
  about: The bytes that it copies to the host.
  unit: bytes
call_pageable_bytes:
  about: Of both, those in pageable host memory.
  unit: bytes
call_pageable_ns:
  about: The time of those pageable copies.
  unit: ns
call_in_attention:
  about: 1 if it makes or reads the score matrix of attention that is written out.
  unit: flag
call_head_size:
  about: That attention's head size.
call_queries:
  about: Its queries for each head.
call_keys:
  about: Its keys for each head.
call_in_chain:
  about: 1 if its neighbours work on arrays of the same size and could be fused with it.
  unit: flag
call_leads_chain:
  about: 1 for the longest call of such a chain.
  unit: flag
call_chain_on_chip:
  about: 1 if the chain broadcasts small inputs and reduces the result, so that fused it needs no large array.
  unit: flag
call_copies_for_chain:
  about: 1 if it only copies an array on the GPU, beside or between the calls of a chain, as cp.roll does.
  unit: flag
call_chain_length:
  about: The calls in that chain.
call_is_promoted:
  about: 1 for float64 work at or after an operation that turned float32 into float64.
  unit: flag
call_promotes_ns:
  about: For such an operation, the time of all the float64 work that it leads to.
  unit: ns
call_in_run:
  about: 1 if it is in a run of calls that repeats at least four times in a row.
  unit: flag
call_run_length:
  about: The calls in one pass of that run.
call_run_repeats:
  about: How often that run repeats.
edit_speedup:
  about: How many times faster a step is after the rule's `edit`, with the next limit.
  unit: ratio
