# What `advisor try` can do to a program, and how it measures. docs/trying.md describes both.
# Every number here is chosen, not fitted.

method:
  # A finding that is predicted to gain less is not worth the runs.
  least_predicted: 1.03
  # The recording: its steady steps, and the most time for the counters of the script's own kernels.
  recorded_steps: 6
  counters_s: 45
  # A trial compares results in its first steps, lets the rest of the warm-up pass, and times about `window_s`.
  compared_steps: 3
  warm_up_steps: 5
  window_s: 1
  # The first unedited run stops timing after this long, and the others then time as many steps as it did.
  longest_window_s: 3
  least_steps: 6
  most_steps: 5000
  # Processes for each edit: at least so many for a gain, and at most so many while the noise leaves it open.
  least_runs: 2
  most_runs: 4
  # An edit that no finding called for is run again only if its first run gained this much.
  least_guessed: 1.05
  # The same for --patch.
  least_patch_runs: 3
  most_patch_runs: 6
  # A run is ended after this many times the plain run's time, and the experiment's `start_s`.
  patience: 3
  least_limit_s: 30
  # For the plan's cost, where the recording does not show a longer start.
  start_s: 8
  # Kernels with less of the GPU's time are left alone.
  least_kernel_share: 0.005
  most_kernels: 40
  # A kernel's edit joins the final patch if it saves this share of the GPU's time.
  least_kernel_saving: 0.03
  kernel_rounds: 7
  variant_s: 1

# Relative differences. Up to `same` a result counts as unchanged, up to `close` the edit changes the numbers, and
# beyond that it is rejected. A kernel's arrays go by their type, and one that is not listed must be equal.
tolerances:
  loss: {same: 0.001, close: 0.03}
  later losses: {same: 0.001, close: 0.15}
  gradients: {same: 0.001, close: 0.3}
  updates: {same: 0.01, close: 0.3}
  moves: {same: 0.001, close: 0.01}
  outputs: {same: 0.0001, close: 0.05}
  half-precision outputs: {same: 0.0001, close: 0.1}
  arrays: {same: 0.00001, close: 0.01}
  half-precision arrays: {same: 0.00001, close: 0.1}
  float64: {same: 0, close: 0.000001}
  complex128: {same: 0, close: 0.000001}
  float32: {same: 0, close: 0.001}
  complex64: {same: 0, close: 0.001}
  float16: {same: 0, close: 0.005}
  bfloat16: {same: 0, close: 0.03}

# Set for every run, so that experiment trackers send nothing and no window opens.
environment:
  WANDB_MODE: disabled
  COMET_MODE: offline
  COMET_START_ONLINE: "0"
  NEPTUNE_MODE: debug
  CLEARML_OFFLINE_MODE: "1"
  SWANLAB_MODE: disabled
  MLFLOW_TRACKING_URI: ./mlruns
  MLFLOW_ALLOW_FILE_STORE: "true"
  DISABLE_MLFLOW_INTEGRATION: "TRUE"
  MPLBACKEND: agg

# Caches of compilers and models: each variable, and where it points by default. A run reads the real one, and what it
# adds is private, but lasts until the last run.
caches:
  CUDA_CACHE_PATH: ~/.nv/ComputeCache
  CUPY_CACHE_DIR: ~/.cupy/kernel_cache
  TRITON_CACHE_DIR: ~/.triton/cache
  TORCHINDUCTOR_CACHE_DIR: "{temporary}/torchinductor_{user}"
  TORCH_EXTENSIONS_DIR: null
  TORCH_HOME: "{cache}/torch"
  HF_HOME: "{cache}/huggingface"
  HF_HUB_CACHE: null
  HF_DATASETS_CACHE: null
  NUMBA_CACHE_DIR: null
  JAX_COMPILATION_CACHE_DIR: null

# Classes that no experiment edits, but that one `needs`.
other_classes: ["torch.optim.adagrad:Adagrad", "torch.optim.sparse_adam:SparseAdam"]

# A rule names these under `try`.
#   ways           to write the edit: an action of advisor/trying, `with` its arguments. The first that fits is taken.
#                  VALUE stands for the value that is tried. A class is named by the module that defines it.
#   values, when   expressions over the program's or the kernel's facts and `host_cores`. `when` also sees `value`.
#   needs, unless  signs of the unedited run, of which one or none must be seen: the name of a class that it makes, a
#                  setting that is on, "trains", "in half precision", "waits for a loader" or "collects garbage"
#   edit           the same edit in words
#   partial        it is one way of several to follow a rule's advice, so its failure refutes nothing
#   unprompted     it needs no finding, if a `family` of operators has this `share` of the GPU's time, and by its signs
#   on_request     it is slow, so only --also or --only runs it
#   reseeds        it draws other random numbers, so other results are no fault
#   start_s        what it may add to a run's start
experiments:
  loader-workers:
    about: Other processes load the batches.
    scope: program
    frameworks: [pytorch]
    unprompted: {signs: [waits for a loader]}
    # A loader that waits for a disk gains from more workers than cores, and a trial of one would refute good advice.
    values: ["min(first(only(32, loader_has_workers), 8), max(4, host_cores - 1))"]
    ways:
      - action: keywords
        with:
          classes: ["transformers.training_args:TrainingArguments"]
          keywords: {dataloader_num_workers: VALUE}
      - action: keywords
        with:
          classes: ["torch.utils.data.dataloader:DataLoader"]
          keywords: {num_workers: VALUE, persistent_workers: true}
          # Every worker would yield the whole of such a data set.
          unless: {dataset: IterableDataset}
    reseeds: true
    edit: Pass num_workers={{ value | plain }} and persistent_workers=True to the DataLoader.
  checkpointing-off:
    about: The backward pass reads the activations, and does not compute them again.
    scope: program
    frameworks: [pytorch]
    unprompted: {signs: [trains]}
    ways:
      - action: no_checkpointing
        with:
          calls: [gradient_checkpointing_enable, set_grad_checkpointing]
          switch: gradient_checkpointing
          own_keywords: [use_reentrant, preserve_rng_state, context_fn, determinism_check, debug, early_stop]
    edit: Switch activation checkpointing off. It takes more memory.
  no-gradients:
    about: The model keeps nothing for a backward pass that never comes.
    scope: program
    frameworks: [pytorch]
    unprompted: {}
    unless: [trains]
    ways:
      - action: model_calls
        with: {head: "with torch.no_grad():", having: [keeps gradients]}
    edit: Call the model under torch.no_grad().
  no-anomaly-detection:
    about: Autograd no longer checks every result, or keeps a traceback for every operator.
    scope: program
    frameworks: [pytorch]
    unprompted: {signs: [trains]}
    ways:
      - action: removed
        with: {calls: [set_detect_anomaly]}
    edit: Remove torch.autograd.set_detect_anomaly(True).
  no-clean-up:
    about: Steps no longer hand their memory back to the driver, or collect garbage by themselves.
    scope: program
    frameworks: [pytorch]
    unprompted: {}
    ways:
      - action: removed
        with: {calls: [cuda.empty_cache, gc.collect], in_loops: true}
    partial: true
    edit: Remove torch.cuda.empty_cache() and gc.collect() from the loop.
  sparse-gradients:
    about: A large embedding's gradient holds only the rows that the batch used.
    scope: program
    frameworks: [pytorch]
    unprompted: {}
    needs: [Adagrad, SGD, SparseAdam]
    ways:
      - action: keywords
        with:
          classes: ["torch.nn.modules.sparse:Embedding", "torch.nn.modules.sparse:EmbeddingBag"]
          keywords: {sparse: true}
          least: {num_embeddings: 50000}
    edit: Pass sparse=True to the large embeddings.
  tf32:
    about: FP32 matrix multiplications run on the tensor cores, in TF32.
    scope: program
    frameworks: [pytorch]
    unprompted: {family: product, share: 0.2, unless: [in half precision]}
    unless: ["torch:backends.cuda.matmul.allow_tf32"]
    ways:
      - action: setting
        with:
          statement: torch.set_float32_matmul_precision("high")
          calls: {set_float32_matmul_precision: '"high"'}
          targets: {matmul.allow_tf32: "True", matmul.fp32_precision: '"tf32"'}
    changes_numbers: true
    edit: Call torch.set_float32_matmul_precision("high") once at the start.
  autocast:
    about: The model runs in mixed precision.
    scope: program
    frameworks: [pytorch]
    unless: [in half precision]
    ways:
      - action: keywords
        with:
          classes: ["transformers.training_args:TrainingArguments"]
          keywords: {bf16: true}
      - action: keywords
        with:
          classes: ["lightning.pytorch.trainer.trainer:Trainer", "pytorch_lightning.trainer.trainer:Trainer"]
          keywords: {precision: bf16-mixed}
      # Older cards only emulate BF16, and FP16 would need its loss scaled.
      - action: model_calls
        with: {head: 'with torch.autocast("{device}", torch.bfloat16):', having: [in FP32, has BF16], widens: true}
    changes_numbers: true
    edit: Call the model under torch.autocast("cuda", torch.bfloat16).
  channels-last:
    about: The model's convolutions keep their channels last.
    scope: program
    frameworks: [pytorch]
    unprompted: {family: convolution, share: 0.2}
    ways:
      - action: models
        with:
          statement: "{model}.to(memory_format=torch.channels_last)"
          having: [channels first]
          lacking: [channels first in 3D]
      - action: models
        with:
          statement: "{model}.to(memory_format=torch.channels_last_3d)"
          having: [channels first in 3D]
          lacking: [channels first]
    edit: Call .to(memory_format=torch.channels_last) on the model before the loop; for volumes, channels_last_3d.
  fused-optimizer:
    about: The optimizer updates each parameter in one pass.
    scope: program
    frameworks: [pytorch]
    unprompted: {}
    # A fused optimizer still counts its steps with a separate kernel.
    when: step_fusable_ns > step_fused_ns or step_optimizer_ns == 0
    ways:
      - action: keywords
        with:
          classes: ["torch.optim.adamw:AdamW", "torch.optim.adam:Adam", "torch.optim.sgd:SGD"]
          keywords: {fused: true, foreach: null}
    edit: Pass fused=True to the optimizer.
  pinned-copies:
    about: Uploads come from pinned memory, and the host does not wait for a loader's.
    scope: program
    frameworks: [pytorch]
    when: step_upload_bytes > step_download_bytes
    ways:
      - action: pinned_copies
        with: {classes: ["torch.utils.data.dataloader:DataLoader"], least_bytes: 262144}
    edit: >-
      Pass pin_memory=True to the DataLoader and upload with .to("cuda", non_blocking=True), or call .pin_memory() once on
      a tensor that every step uploads.
  larger-batch:
    about: The same launches serve more samples.
    scope: program
    frameworks: [pytorch]
    values: ["2", "4"]
    ways:
      - action: keywords
        with:
          classes: ["transformers.training_args:TrainingArguments"]
          keywords: {per_device_train_batch_size: VALUE times}
      - action: keywords
        with:
          classes: ["torch.utils.data.dataloader:DataLoader"]
          keywords: {batch_size: VALUE times}
    partial: true
    edit: Make the batch {{ value | plain }} times as large.
  merged-batches:
    about: One pass takes the micro-batches whose gradients were accumulated.
    scope: program
    frameworks: [pytorch]
    when: uses_trainer or uses_lightning
    # All of them may not fit in memory.
    values: [step_micro_batches, "only(2, step_micro_batches > 2)"]
    ways:
      - action: merged_batches
        with:
          classes: ["transformers.training_args:TrainingArguments"]
          count: gradient_accumulation_steps
          size: per_device_train_batch_size
      - action: merged_batches
        with:
          classes:
            - "lightning.pytorch.trainer.trainer:Trainer"
            - "pytorch_lightning.trainer.trainer:Trainer"
            - "torch.utils.data.dataloader:DataLoader"
          count: accumulate_grad_batches
          size: batch_size
    partial: true
    edit: Multiply the batch size by {{ value | plain }}, and divide the steps of accumulation by it.
  frozen-garbage:
    about: Python's garbage collector no longer walks through all that start-up made.
    scope: program
    frameworks: [pytorch]
    unprompted: {signs: [collects garbage]}
    ways:
      - action: before_the_loop
        with: {statement: gc.freeze()}
    partial: true
    edit: Call gc.freeze() before the loop.
  cudnn-benchmark:
    about: cuDNN times its algorithms for each shape of convolution, and keeps the fastest.
    scope: program
    frameworks: [pytorch]
    unprompted: {family: convolution, share: 0.4}
    unless: ["torch:backends.cudnn.benchmark"]
    ways:
      - action: setting
        with: {statement: torch.backends.cudnn.benchmark = True, targets: {cudnn.benchmark: "True"}}
    start_s: 60
    edit: Set torch.backends.cudnn.benchmark = True at the start. Each new shape of input then costs a search.
  no-cudnn-benchmark:
    about: cuDNN no longer times its algorithms anew for each shape that comes up.
    scope: program
    frameworks: [pytorch]
    needs: ["torch:backends.cudnn.benchmark"]
    ways:
      - action: keywords
        with:
          classes: ["lightning.pytorch.trainer.trainer:Trainer", "pytorch_lightning.trainer.trainer:Trainer"]
          keywords: {benchmark: false}
      - action: setting
        with: {statement: torch.backends.cudnn.benchmark = False, targets: {cudnn.benchmark: "False"}}
    partial: true
    edit: Set torch.backends.cudnn.benchmark = False.
  no-launch-blocking:
    about: The host no longer waits for each kernel.
    scope: program
    frameworks: [pytorch, cupy]
    ways:
      - action: setting
        with:
          statement: 'os.environ["CUDA_LAUNCH_BLOCKING"] = "0"'
          targets: {"['CUDA_LAUNCH_BLOCKING']": '"0"'}
          before_imports: true
    # A launcher's variable may have been read before the script's first line.
    partial: true
    edit: Switch CUDA_LAUNCH_BLOCKING off.
  compile:
    about: torch.compile fuses the model's small operators.
    scope: program
    frameworks: [pytorch]
    ways:
      - action: keywords
        with:
          classes: ["transformers.training_args:TrainingArguments"]
          keywords: {torch_compile: true}
      - action: compiled
    on_request: true
    partial: true
    reseeds: true
    start_s: 240
    edit: Compile the model with torch.compile before the loop.
  compile-graphs:
    about: torch.compile fuses the model's small operators, and replays them as CUDA graphs.
    scope: program
    frameworks: [pytorch]
    ways:
      - action: keywords
        with:
          classes: ["transformers.training_args:TrainingArguments"]
          keywords: {torch_compile_mode: reduce-overhead}
      - action: compiled
        with: {options: mode="reduce-overhead"}
    on_request: true
    partial: true
    reseeds: true
    start_s: 240
    edit: Compile the model with torch.compile and mode="reduce-overhead" before the loop.
  cupy-tf32:
    about: FP32 matrix multiplications run on the tensor cores, in TF32.
    scope: program
    frameworks: [cupy]
    ways:
      - action: setting
        with: {statement: 'os.environ["CUPY_TF32"] = "1"', targets: {"['CUPY_TF32']": '"1"'}, before_imports: true}
    changes_numbers: true
    edit: Set the environment variable CUPY_TF32=1.
  cupy-own-reductions:
    about: CuPy reduces with its own kernels in place of CUB's.
    scope: program
    frameworks: [cupy]
    unprompted: {family: reduction, share: 0.15}
    ways:
      - action: setting
        with:
          statement: 'os.environ["CUPY_ACCELERATORS"] = ""'
          targets: {"['CUPY_ACCELERATORS']": '""'}
          before_imports: true
    start_s: 20
    edit: Set the environment variable CUPY_ACCELERATORS to the empty string.
  cupy-cutensor:
    about: CuPy reduces with cuTENSOR, which must be installed.
    scope: program
    frameworks: [cupy]
    # Without the library CuPy would fall back in silence, and with this import it fails.
    ways:
      - action: setting
        with:
          statement: 'os.environ["CUPY_ACCELERATORS"] = "cutensor,cub"'
          targets: {"['CUPY_ACCELERATORS']": '"cutensor,cub"'}
          before_imports: true
          also_imports: cupyx.cutensor
    on_request: true
    start_s: 20
    edit: Set the environment variable CUPY_ACCELERATORS=cutensor,cub.

  float-literals:
    about: Literals such as 0.1 are doubles, and take the arithmetic around them to FP64.
    scope: kernel
    frameworks: [cupy]
    ways: [{action: float_literals}]
    changes_numbers: true
    partial: true
    edit: Write the literals with an f.
  fast-math:
    about: The hardware's approximations replace the precise math functions and division.
    scope: kernel
    frameworks: [cupy]
    ways: [{action: options, with: {add: --use_fast_math}}]
    changes_numbers: true
    edit: Compile it with options=("--use_fast_math",).
  register-bound:
    about: Fewer registers let one more block fit on each SM.
    scope: kernel
    frameworks: [cupy]
    values: [blocks_per_sm + 1]
    when: blocks_by_registers == blocks_per_sm and min(blocks_by_shared, blocks_by_warps) > blocks_per_sm
    ways: [{action: launch_bounds}]
    edit: Declare it with __launch_bounds__({{ block_threads | plain }}, {{ value | plain }}).
  no-register-bound:
    about: Without its bound on registers, the kernel keeps more values in them.
    scope: kernel
    frameworks: [cupy]
    ways: [{action: loose_bounds}]
    partial: true
    edit: Let __launch_bounds__ ask for one block only, and drop any -maxrregcount.
  constant-scalars:
    about: The compiler turns a division by a constant into a product, and unrolls a loop of a constant length.
    scope: kernel
    frameworks: [cupy]
    ways: [{action: constant_scalars}]
    partial: true
    edit: Format the divisors and loop bounds into the source, and compile it anew for each value that they take.
  restrict:
    about: Where pointers cannot overlap, the compiler may load early and keep values in registers.
    scope: kernel
    frameworks: [cupy]
    ways: [{action: restrict}]
    partial: true
    edit: Mark its pointers __restrict__. No two arguments may then share memory.
  block-threads:
    about: Another size of block suits the kernel better.
    scope: kernel
    frameworks: [cupy]
    values: ["128", "256", "512", "1024"]
    when: value != block_threads
    ways: [{action: block_threads}]
    partial: true
    edit: Launch it with {{ value | plain }} threads in a block.
  grid-blocks:
    about: The kernel loops over its grid, and another number of blocks fills the GPU better.
    scope: kernel
    frameworks: [cupy]
    values: [sm_count * blocks_per_sm, 4 * sm_count * blocks_per_sm]
    when: value != grid_blocks
    ways: [{action: grid_blocks}]
    partial: true
    edit: Launch it with {{ value | plain }} blocks.
  triton-warps:
    about: Another number of warps suits the kernel's blocks better.
    scope: kernel
    frameworks: [triton]
    values: ["1", "2", "4", "8", "16"]
    when: 32 * value != block_threads
    ways: [{action: launch_keyword, with: {name: num_warps}}]
    partial: true
    edit: Run it with num_warps={{ value | plain }}.
  triton-stages:
    about: Another depth of pipeline suits the kernel's loop better.
    scope: kernel
    frameworks: [triton]
    values: ["2", "3", "4", "5"]
    ways: [{action: launch_keyword, with: {name: num_stages}}]
    partial: true
    edit: Run it with num_stages={{ value | plain }}.
