torch-compile:
  title: What torch.compile does, and when it pays
  text: >-
    torch.compile traces Python into a graph (Dynamo), and generates Triton kernels for it (Inductor). It gains in two ways:
    it fuses elementwise operators and reductions, so that intermediate tensors stay out of memory, and it removes Python
    overhead between launches. Matrix multiplications and convolutions still go to cuBLAS and cuDNN, so a model that spends its
    time there gains little. The first calls compile, for seconds to minutes; time only the later ones.
  reading: >-
    If the compiled model is slower or no faster than eager, look for graph breaks and recompilation, with
    TORCH_LOGS=graph_breaks,recompiles, and check that data loading is not the limit. mode="reduce-overhead" adds CUDA
    graphs, for small batches, and takes more memory. mode="max-autotune" also benchmarks Triton variants of each matmul,
    and compiles much longer.
  asks: Why is torch.compile no faster, or slower? Which compile mode should I use? What does the compiler speed up?
  terms: no speedup modes default which mode backend TorchScript jit.script triton_poi_fused triton_red_fused
  sections: [time, families]
  source: pytorch-compile
graph-breaks:
  title: Graph breaks in torch.compile
  text: >-
    When Dynamo meets Python that it cannot trace, it compiles the graph so far, runs that code eagerly, and starts another
    graph. The result stays correct, but nothing fuses across a graph break, and each piece has its own overhead. The usual
    causes are data-dependent control flow (if x.sum() > 0), .item(), print and logging, and calls into other libraries.
    TORCH_LOGS=graph_breaks lists each with its line, and fullgraph=True makes the first one an error.
  reading: >-
    Fix those inside the repeated layers first. Use torch.where or torch.cond for branches, move logging out, register
    foreign kernels with torch.library.custom_op, or exclude a function with torch.compiler.disable.
  asks: What is a graph break and does it matter? How do I find and fix graph breaks? Why does fullgraph=True fail?
  terms: find debug unsupported torch._dynamo.explain tlparse
  sections: [time]
  source: pytorch-compile-troubleshooting
recompilation:
  title: Recompilation and dynamic shapes
  text: >-
    Compiled code is valid only while its guards hold: on shapes, dtypes, and the Python values that it read. When one
    fails, torch.compile recompiles, which takes seconds. After a size has changed once, it tries a dynamic shape for that
    dimension. After 8 versions of a function (recompile_limit, formerly cache_size_limit) it falls back to eager.
    TORCH_LOGS=recompiles names the guard that failed. Without any compiler, cuDNN also builds a plan for each convolution of
    a new size, which takes the CPU about 2 ms, so images of ever new sizes can leave the GPU mostly idle.
  reading: >-
    For a varying batch size or sequence length, pass dynamic=True or call torch._dynamo.mark_dynamic, or pad to a few
    bucket sizes. Drop the last, smaller batch. Pass a changing number, such as the learning rate, as a tensor. CUDA graphs
    are recorded again for every distinct size, even with dynamic shapes.
  misreading: That raising the limit is the fix. It only allows more compiling.
  asks: >-
    Why does torch.compile keep recompiling? Why is every new input length or shape slow in a compiled model? What does
    hitting the recompile limit mean?
  terms: dynamo keeps recompiling every step again variable input different shapes hit limit
  facts: [recompil*]
  sections: [time, kinds]
  source: pytorch-compile-troubleshooting
compile-time:
  title: Long compile times, and caching them
  text: >-
    torch.compile works just in time, so the first call, and the first backward pass, take seconds to minutes. Inductor
    caches the results on disk, by default under /tmp, which a fresh container or node loses: point
    TORCHINDUCTOR_CACHE_DIR at a folder that stays. Compiling the repeated block in place of the whole model (regional
    compilation) traces it only once. max-autotune takes the longest.
  reading: >-
    With CUDA graphs the second call is slow too, since it records the graph. A warm cache still has to trace. To skip that in deployment, export ahead of time with AOTInductor. A short job may
    never earn its compilation back. If slow steps keep coming, that is recompilation.
  asks: >-
    Why does compiling take minutes? How do I keep the compile cache between runs and restarts? Can I compile ahead of time?
  terms: cold start startup takes forever too long first iteration warmup reuse between runs save compiled model
  sections: [time, kinds]
  names: {report: [compile]}
  source: pytorch-compile-troubleshooting
cuda-graphs:
  title: CUDA graphs
  text: >-
    A CUDA graph captures a sequence of kernels once, and replays all of it with a single launch. That removes the CPU's
    launch overhead, Python included, which is 5 to 30 microseconds for each operator. The kernels themselves get no
    faster. So it helps when many short kernels leave gaps on the timeline, as with small batches, recurrent cells and
    decoding, and gains nothing when the GPU is already busy. Use torch.compile(mode="reduce-overhead") or
    torch.cuda.graph().
  reading: >-
    A replay uses the same static shapes, memory addresses and control flow: copy each input into the captured tensor, and
    clone outputs that must outlive the next replay. Nothing may synchronise during capture, so .item(), .cpu() and boolean
    masks fail with "operation not permitted when stream is capturing". Warm up first, and give the optimizer
    capturable=True. CPU code is not replayed, and each graph keeps its memory.
  asks: >-
    When do CUDA graphs help? Why does graph capture fail? Why are cudagraphs skipped? Why is reduce-overhead no faster?
  terms: cudagraphs cudaGraphLaunch make_graphed_callables skipping stale same output overwritten enforce_eager error
  sections: [time]
  source: cuda-graphs
jax-jit:
  title: Compilation and timing in JAX
  text: >-
    jax.jit traces a function and compiles it with XLA, which fuses its operations. That happens on the first call, and
    again for each new shape, dtype or static argument, and for each new function object, such as a lambda made in a loop.
    Without jit, operations are dispatched one at a time. Dispatch is asynchronous, so to benchmark, warm up first and call
    .block_until_ready() on the result.
  reading: >-
    Jit the outermost step, and pad inputs to a few shapes. A Python loop is unrolled, and compiles slowly; use
    jax.lax.scan. jax_log_compiles shows each recompilation, and jax_compilation_cache_dir keeps the results between runs.
    donate_argnums reuses the inputs' memory. Printing a value waits for the GPU.
  misreading: >-
    That nvidia-smi shows what JAX needs. It preallocates 75% of the memory, unless XLA_PYTHON_CLIENT_PREALLOCATE=false.
  asks: >-
    Why is the first call of a jitted function slow? Why does JAX keep recompiling? Why does JAX take most of the GPU's
    memory? How do I time JAX code?
  terms: Flax jnp retracing jitted slow first time
  sections: [time]
  source: jax
