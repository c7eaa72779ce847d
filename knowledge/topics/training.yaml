slow-training:
  title: Where to start when training is slow
  text: >-
    First find out whether the GPU is busy. Run 'advisor collect train.py', or give a torch.profiler trace of a few steps to
    'advisor explain'. If the GPU is idle for much of a step, the cause is on the host (CPU): data loading, a
    synchronisation such as .item(), or the launch overhead of many small kernels. If it is busy, look at its operators:
    mixed precision or TF32 for matmuls, fused attention, channels_last for convolutions, torch.compile for elementwise
    work, and a fused optimizer.
  reading: >-
    Make one edit at a time and measure again, since each moves the bottleneck. An edit to what is not the limit
    gains nothing. Steps that get slower over time point to a growing autograd graph, recompilation or a throttled clock.
  asks: >-
    How do I make my training faster? Why is my GPU utilisation so low? How do I find the bottleneck in my training loop?
    Why does training get slower with every epoch? Is the GPU being used at all?
  terms: >-
    speed up my model PyTorch make faster optimise checklist tips find bottleneck low GPU utilisation usage underutilised
    fine-tuning Trainer loop
  sections: [edits, time]
  source: pytorch-tuning
host-bound:
  title: Host-bound programs, where the GPU waits for Python
  text: >-
    The host needs 5 to 30 microseconds of Python, dispatch and launch overhead for each operator, whatever the tensor's
    size. When kernels are shorter than that, the GPU sits idle in gaps between them, one CPU core is at 100%, and GPU
    utilisation is low. Small models, small batches, recurrent cells and Python loops over tensors are like that, and can
    be slower on a GPU than on the CPU. A faster GPU then changes nothing.
  reading: >-
    To test it, double the batch size: if a step takes no longer, the host is the limit. Launch fewer and larger kernels:
    vectorise loops, raise the batch, fuse with torch.compile, or replay the step as a CUDA graph. For an RNN, use cuDNN's
    nn.LSTM or nn.GRU in place of a loop over cells. py-spy finds the host's own work, such as logging or NumPy.
  misreading: That more cores help. One thread does the launching, so its speed counts.
  asks: >-
    Why is the GPU slower than the CPU for my small model? One core is at 100% and the GPU is mostly idle? Why is CuPy
    slower than NumPy on small arrays? Why does a smaller model run no faster? Why is my RNN or reinforcement learning loop
    slow? The step takes the same time at any batch size?
  terms: CPU-bound overhead-bound launch-bound CPU bottleneck framework overhead eager GIL thousands of tiny kernels MLP
  sections: [time, lines]
  source: pytorch-tuning
optimizers:
  title: The optimizer's step, foreach and fused
  text: >-
    An optimizer's step is elementwise work on every parameter, so memory bandwidth limits it, and it takes the same time
    at any batch size. PyTorch has three implementations. The for-loop launches several kernels for each tensor. foreach,
    the default on CUDA, launches one multi-tensor kernel for each term of the formula, and needs temporary memory as large
    as the parameters. fused=True does the whole update in one pass, and is the fastest: torch.optim.AdamW(params,
    fused=True).
  reading: >-
    It matters with many parameters and a small batch. Gradient accumulation spreads it over more samples. Adam keeps two
    FP32 states, 8 bytes a parameter; 8-bit optimizers and Adafactor keep less. zero_grad(set_to_none=True), the default,
    skips a pass that writes zeros. Gradient clipping and an EMA are further passes, with foreach forms of their own.
  misreading: That optimizer.step() is slow because a host timer says so. It may be waiting for the backward pass.
  asks: >-
    Why does optimizer.step() take so long? What is the difference between foreach and fused Adam? How much memory do
    optimizer states take? Is gradient clipping slow?
  terms: Adam AdamW SGD weight update multi_tensor_apply_kernel clip_grad_norm_ apex FusedAdam
  facts: [optimizer_kernels, step_optimizer_ns]
  sections: [families]
  source: pytorch-optim
batch-size:
  title: Batch size and throughput
  text: >-
    A larger batch spreads the fixed costs of a step (launches, the optimizer, reading the weights, communication) over
    more samples. Throughput rises until the GPU is saturated. From there a step's time grows in proportion to the batch,
    and samples a second stay flat. If they are flat while the GPU is idle, data loading is the limit, since it also costs
    the same for each sample.
  reading: >-
    A step that takes hardly longer with twice the batch is limited by the host or by fixed costs, and the larger batch is
    almost free. In inference, batching leaves the results as they are. In training it changes convergence, unless it
    replaces gradient accumulation. 'advisor explain run.json --batch 2x' predicts the speed and the memory, and --batch max
    the largest that fits.
  misreading: That full GPU memory means a well-used GPU. Compare samples a second.
  asks: >-
    Why does a larger batch not speed up training? Which batch size is fastest? Memory is mostly empty, should I raise the
    batch? Why is inference slow one image at a time? Why does the time per step grow with the batch?
  terms: doubling increasing bigger larger batch size no improvement plateau epoch time linear
  sections: [time, memory]
  source: transformers-training
mfu:
  title: Model FLOPs utilisation (MFU)
  text: >-
    MFU is the FLOPs that the model needs for a step, over the step's time, as a share of the GPU's dense peak for the type.
    A transformer needs about 6 x parameters FLOPs for each token in training (2 forward, 4 backward), plus attention's 12
    x layers x width x sequence length. So MFU is about 6 x parameters x tokens a second / peak. The BF16 peak is 312 TFLOPS
    on an A100 and 989 on an H100 SXM. Well-tuned large models reach 35 to 55%.
  reading: >-
    The rest goes to memory-bound operators, communication and idle time. Small models and decoding are far lower by nature.
    Hardware FLOPs utilisation (HFU) also counts recomputation from activation checkpointing, so it is higher. For a mixture
    of experts, count the active parameters. torch.utils.flop_counter.FlopCounterMode counts any model, and 'advisor
    explain' does so from a trace's shapes.
  misreading: Using the data sheet's peak with sparsity, which is twice as high, or nvidia-smi's utilisation, which is only time.
  asks: >-
    How do I calculate MFU? What is a good MFU? How many FLOPs does training a transformer take? How long will training take
    on this many tokens?
  terms: good typical estimate count compute training efficiency 6N 6ND backward twice forward pass MACs
  sections: [time, families]
  names: {report: [model FLOPs utilisation]}
  source: palm
gpu-memory:
  title: What fills GPU memory in training
  text: >-
    Training with Adam takes about 16 bytes a parameter: 4 for the weights, 4 for the gradients and 8 for the optimizer's
    states, with mixed precision too. So 7 billion parameters need 112 GB before any activations, and 14 GB for inference
    in 16 bits. Activations, saved for the backward pass, grow with batch size and sequence length, and peak at the end of
    the forward pass.
  reading: >-
    Inference needs only the weights and a little more: 2 bytes a parameter in 16 bits, or about half a byte in 4, plus an
    LLM's KV cache. LoRA needs the frozen weights and the activations. The CUDA context and the allocator's cache come on
    top. To need less, use a smaller batch with accumulation, checkpointing, an 8-bit optimizer, LoRA or FSDP.
  asks: >-
    How much GPU memory do I need to train or fine-tune a model of this size? Why does training take several times the
    model's size? What uses the memory: weights, gradients, optimizer or activations? How does memory grow with sequence
    length, resolution and batch? How much VRAM does inference need?
  terms: VRAM requirement footprint 7B gb
  sections: [memory, fit]
  names: {report: [Memory, parameters, gradients, optimizer state, activations]}
  source: transformers-training
caching-allocator:
  title: PyTorch's caching allocator, reserved memory and empty_cache
  text: >-
    cudaMalloc and cudaFree are slow, and freeing synchronises, so PyTorch keeps freed blocks in a cache and reuses them.
    memory_allocated() is what tensors hold. memory_reserved() adds the cache, and nvidia-smi shows that plus the CUDA
    context. Running out of memory with much more reserved than allocated is fragmentation, usually from varying sizes: set
    PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.
  reading: >-
    max_split_size_mb is an older remedy, and a last resort. torch.cuda.empty_cache() returns unused blocks to the driver,
    for other processes. It frees no tensor and gives PyTorch no more memory, and in a loop it makes every step slow,
    because the blocks must be allocated again. A nearly full GPU does the same by itself, which num_alloc_retries in
    memory_stats() counts.
  asks: >-
    What is the difference between reserved and allocated memory? Why does nvidia-smi show more than my tensors take? Why is
    memory not released after del? Does empty_cache help? Out of memory although plenty is free? How do I avoid
    fragmentation?
  terms: OOM free memory not released after del deleting still occupied gb max_split_size_mb gc.collect every iteration
  sections: [memory, fit]
  source: pytorch-cuda
checkpointing:
  title: Activation (gradient) checkpointing
  text: >-
    Checkpointing keeps only each block's input, and recomputes the block's activations during the backward pass. It trades
    compute for memory. Backward costs about twice the forward pass, so one more forward pass adds up to a third to the
    step; 20 to 30% is usual. Weights and optimizer states do not shrink. Use torch.utils.checkpoint with
    use_reentrant=False, or gradient_checkpointing=True in Hugging Face.
  reading: >-
    It pays only if the model would not fit otherwise, or if the larger batch gains more than the recomputation costs.
    Checkpoint only as many layers as you must, or selectively: keep the matmuls' results and recompute the cheap
    elementwise operators.
  asks: >-
    How much slower is gradient checkpointing? How much memory does activation checkpointing save? Should I turn
    recomputation off when memory is free? Why does checkpointing save no memory?
  terms: rematerialisation remat slower overhead
  sections: [time, memory]
  source: transformers-checkpointing
lora:
  title: LoRA, frozen layers and speed
  text: >-
    LoRA trains small adapters beside frozen weights. That saves memory for gradients and optimizer states, but far less
    time. The forward pass is the same, and the backward pass still carries gradients through every frozen layer; only the
    weights' own gradients are skipped, about a third of the arithmetic. The adapters add small kernels, and the activations
    stay. QLoRA also dequantises the weights in each pass, so it is slower still.
  reading: >-
    Freezing all layers before some point does shorten the backward pass, which stops there. For inference, merge the
    adapters into the weights.
  asks: >-
    Why is LoRA no faster than full fine-tuning? Why does LoRA still need so much memory? Why is QLoRA slower? Does freezing
    layers speed up training? Do adapters slow down inference?
  terms: PEFT parameter-efficient fine-tuning finetuning freeze trainable
  sections: [time, memory]
  source: advisor
debug-settings:
  title: Deterministic mode and debugging switches
  text: >-
    torch.use_deterministic_algorithms(True) and cudnn.deterministic replace kernels that add with atomics, in an order that
    varies, by reproducible ones. Those are often slower, most of all for scatter, index_add and some backward passes.
    Setting a seed costs nothing, but does not make results identical: floating-point sums depend on their order.
  reading: >-
    Look for switches left on after debugging. CUDA_LAUNCH_BLOCKING=1 makes the host wait for every kernel, and
    torch.autograd.set_detect_anomaly(True) records a stack for every operator and checks each gradient.
  asks: >-
    Does deterministic mode slow down training? What do detect_anomaly and CUDA_LAUNCH_BLOCKING cost? Why do results differ
    between runs with the same seed?
  terms: determinism nondeterministic reproducibility anomaly detection
  sections: [time]
  source: pytorch-tuning
gradient-accumulation:
  title: Gradient accumulation and micro-batches
  text: >-
    Gradient accumulation runs several micro-batches before one optimizer step. It gives a large effective batch for the memory of
    a small one, but is no faster than the same batch at once, and often slower: each micro-batch pays its own launches, reads all
    weights, and fills the GPU less. So take the largest micro-batch that fits, and accumulate the rest. With the same effective
    batch, the update stays the same, apart from batch norm.
  reading: >-
    A step is then one update, so it takes longer in proportion. Under DDP, skip the all-reduce for all but the last micro-batch
    with no_sync().
  asks: >-
    Is accumulation as fast as a larger batch? Why is each step slower with more accumulation steps? How do I split the
    batch into micro-batches?
  terms: gradient_accumulation_steps per_device_train_batch_size accumulate_grad_batches global batch
  sections: [time, kinds]
  names: {report: [micro-batch, update]}
  source: transformers-training
backward-pass:
  title: Why the backward pass is slow
  text: >-
    Backward does about twice the forward pass's arithmetic: one matrix multiplication for the input's gradient, and one for the
    weights'. A timer can show far more, because launches are asynchronous, and backward() may wait for the forward pass's kernels.
    It also holds DDP's all-reduce, and the recomputation of gradient checkpointing.
  reading: >-
    If it is really over three times the forward pass, look for indexing with repeated indices, a large embedding table, or a
    Python loop of slices, where each slice's gradient is as large as the whole tensor. A graph kept from earlier steps, as with
    retain_graph=True and a hidden state that is not detached, makes every step slower than the last.
  asks: Why does backward take much longer than forward? Why does backward get slower with each iteration?
  terms: backprop backpropagation autograd loss.backward
  sections: [time, families]
  source: pytorch-tuning
evaluation:
  title: Slow evaluation and validation
  text: >-
    Evaluation needs only the forward pass, about a third of a training step for each sample. Run it under torch.no_grad() or
    inference_mode(), with autocast as in training. With no activations to keep, it can take a much larger batch. Give its loader
    workers too, add up the metrics on the GPU, and split the data among the ranks. Then evaluate less often, or on a subset.
  reading: >-
    Evaluating by generation takes a decoding step for each token, so it is far slower than a loss: batch the prompts, and use the
    KV cache. A compiled model compiles again for eval mode and for the last, smaller batch.
  asks: >-
    Why does validation take longer than training? How do I speed up the evaluation loop? Why is the GPU idle during
    evaluation?
  terms: eval_steps per_device_eval_batch_size val test loop predict_with_generate compute_metrics
  sections: [time, kinds]
  names: {report: [evaluate]}
  source: pytorch-tuning
saving-checkpoints:
  title: Saving checkpoints without stopping the GPU
  text: >-
    torch.save copies each tensor to the host and writes it, while the GPU is idle. With Adam's states a checkpoint is 12 bytes a
    parameter, so 7 billion take 84 GB, and over a minute at 1 GB/s. Save less often, or copy the state to the CPU and write it in
    the background, as torch.distributed.checkpoint.async_save does. That needs host RAM for one copy.
  reading: >-
    On several GPUs, let each rank write its own shard; while rank 0 gathers and writes everything, all others wait. Write to a
    local disk before a network one, and with LoRA save only the adapters.
  misreading: That this is gradient checkpointing, which recomputes activations and writes no file.
  asks: >-
    Why does training stall when it saves a checkpoint? How do I write checkpoints asynchronously? Why is the checkpoint
    file so large and slow?
  terms: save_steps state_dict save_pretrained ModelCheckpoint DCP
  sections: [time, kinds]
  names: {report: [save]}
  source: pytorch-checkpoint
cpu-threads:
  title: CPU cores, threads and OMP_NUM_THREADS
  text: >-
    PyTorch, NumPy and OpenCV each start a thread for every core that they see. With several ranks or loader workers, or in a
    container with a CPU quota, there are then far more threads than cores. All cores read 100%, and the one thread that launches
    kernels waits its turn. Set OMP_NUM_THREADS and MKL_NUM_THREADS to the cores of one process, often 1, and call
    cv2.setNumThreads(0) in workers.
  reading: >-
    Ask the scheduler for a core for each worker and one more for each rank. On a machine with two sockets, bind each rank to the
    NUMA node of its GPU.
  misreading: >-
    That one core at 100% needs more cores. It is Python launching kernels on the host, or spinning while it waits for the
    GPU.
  asks: >-
    Why are all CPU cores at 100% during GPU training? What should OMP_NUM_THREADS be? Why is it slower in a container or
    when two jobs share a machine? How many CPU cores does each GPU need?
  terms: oversubscription set_num_threads affinity numactl cgroup vCPU Slurm cpus-per-task Kubernetes htop
  sections: [time, lines]
  source: pytorch-tuning
