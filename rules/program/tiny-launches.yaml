id: tiny-launches
summary: A loop launches kernels that finish sooner than the host can launch the next.
scope: program
cause: tiny-launches
thresholds: {least_launches: 100, least_launches_a_wait: 30, least_share: 0.05, least_summary_share: 0.25}
edit:
  calls: >-
    first(waits_are_in_the_way and call_interrupts, 0) or
    (call_in_loop and (call_launches > call_graph_launches or (call_ns > 0 and not call_waits and not call_graph_launches)) and
    first(only(first(call_in_model, 0) > 0.5, step_graph_is_compiled), 1))
  becomes: {graph: true}
  sums:
    eager_launches: call_launches
    unprofiled_launching_ns: call_launching_ns / first(step_host_slowdown, 1)
    # A few long kernels would hide the short ones in a mean.
    is_short: call_launches > 0 and call_ns < first(unprofiled_launching_ns, tiny_kernel_ns)
    short_launches: call_launches * is_short
    short_ns: call_ns * is_short
    short_launching_ns: unprofiled_launching_ns * is_short
  # The compiler fuses the model's chains as well. Where the GPU is busy, that is the whole gain, and has its own rule.
  saves: >-
    first(step_graph_is_compiled and step_gpu_ns < busy_gpu_share * step_unprofiled_ns, 0) *
    call_ns * (call_in_chain - call_leads_chain) * (1 - call_is_norm) * (1 - fused_call_kept)
  blame: first(only(first(call_interrupts, 0), waits_are_in_the_way), call_launching_ns)
let:
  # A graph cannot hold a wait, so waits must go first unless most launches lie between two of them.
  fits_a_graph: >-
    step_waits < 1 or eager_launches >= least_launches_a_wait * step_waits / 2 or
    step_longest_stretch >= max(least_launches_a_wait, eager_launches) / 2
  matters: >-
    first(only(edit_speedup > 1 / (1 - least_share) and fits_a_graph, has_timeline),
    short_launches >= 2 * least_launches and short_launches * tiny_kernel_ns / 2 >= least_summary_share * step_kernel_ns)
  is_blocked: launched_by_pytorch and has_timeline and not (step_can_be_captured or step_graph_is_compiled)
  waits_are_in_the_way: >-
    is_blocked and step_interruptions >= 0.5 and not first(step_shapes_vary or step_accumulates or run_accumulates, 0)
when: >-
  short_launches > 0 and eager_launches * max(1, steps) >= least_launches / 2 and matters and
  not first(is_blocked and step_graph_launches > eager_launches, 0)
speedup: only(edit_speedup, not is_blocked)
doubt: 0.3
explains: [host-bound, elementwise-chain, too-short]
says: >-
  {% if short_launches + 1 <= eager_launches %}{{ short_launches | count }} of the {% endif %}{{
  eager_launches | plural('launch', 'launches') }}{{ " of the model" if step_graph_is_compiled else " of a step" if steps else "" }} {{ "runs" if short_launches == 1 else "run" }} for
  {{ (short_ns / short_launches) | time }} each{% if has_timeline %}, and the host needs
  {{ (short_launching_ns / short_launches) | time }} to launch one, so the GPU waits for it.{% else %}, about what the host needs to
  launch one. A trace would show whether the GPU waits between them.{% endif %}
# model.compile() would be shorter, but does nothing at all on nn.Sequential and the other built-in modules.
fix:
  default: >-
    Give each kernel more of the work, or make the launches a CUDA graph: record them once on a stream of their own
    (cudaStreamBeginCapture, cudaStreamEndCapture, cudaGraphInstantiate), and replay them with cudaGraphLaunch. That part must not
    wait. Its arguments stay as they were recorded, so keep what changes, such as a time step, in GPU memory.
  cupy: >-
    Replace the loop with one operation on a larger array, or fuse its arithmetic with @cp.fuse. Or record one pass as a CUDA
    graph on a stream of its own (stream.begin_capture() ... end_capture()), and replay it with graph.launch(). That pass
    must not wait or call cuBLAS, and must write into arrays that exist before it, as with out=. Python's numbers
    stay as they were recorded.
  pytorch: >-
    {% if is_blocked %}A CUDA graph would remove that cost, but {% if step_shapes_vary %}needs the same shapes in every step.
    Pad to a few sizes{% if step_selections >= 0.5 %}, and replace x[mask] and torch.where(mask) with masking{% endif %}{% elif step_accumulates or run_accumulates %}each replay overwrites
    the gradients that are being accumulated. Merge the micro-batches first{% elif step_interruptions >= 0.5 %}can hold no wait,
    and the passes wait {{ "once" if step_interruptions < 1.5 else step_interruptions | plural('time') }}{% if
    step_library_interruptions > step_interruptions / 2 %} inside the library that this line calls. Look there for a setting
    that makes fewer calls, such as fixed steps for a solver{% else %}. Remove {{
    "that wait" if step_interruptions < 1.5 else "those waits" }} first{% endif %}{% elif step_recurrent_launches
    %}torch.compile leaves nn.LSTM and nn.GRU alone. Capture the whole step with torch.cuda.graph() instead, and copy_()
    each input and any hidden state that is carried over into its recorded tensor{% else %}neither
    torch.compile nor torch.cuda.graph() can hold most of this step{% endif %}.{% elif step_cache_grows %}Give the cache a fixed
    size, so that each token can run as one CUDA graph. In Hugging Face, generate(..., cache_implementation="static") does that
    and compiles the model, which takes a minute once.{% elif step_graph_is_compiled %}Run the model as a CUDA graph: {% if
    uses_trainer %}pass torch_compile=True and torch_compile_mode="reduce-overhead"{% elif step_compiled_launches %}pass
    mode="reduce-overhead" to torch.compile{% else %}model = torch.compile(model, mode="reduce-overhead"){% if uses_lightning
    %}, for the network inside your LightningModule{% endif %}. Save checkpoints from the original, since the wrapper renames
    their keys{% endif %}. Each call overwrites the outputs of the one
    before, so clone any that you keep, and build beforehand any mask or table that forward() would store.{% if step_padding > 0 %} Keep all batches padded to one length.{% endif %}{% else %}Capture the {{ "whole step" if step_waits < 0.5 else "step" }} as a CUDA graph.
    Run the loop's first three steps on a side stream, record the next under `with torch.cuda.graph(graph):`, and from
    then on copy_() each input into the recorded tensor and call graph.replay().{% if step_loading_ns > 0 %} Give the DataLoader drop_last=True, or
    run a shorter batch without the graph.{% endif %}{% if step_optimizer_ns %} Give Adam capturable=True, and make a learning
    rate that changes a tensor on the GPU, which you change in place, as the schedulers do.{% endif %}{% if step_waits >= 0.5 %} Keep uploads, .item() and printing outside it.{% endif %}{%
    if step_validations >= 0.5 %} Give torch.distributions validate_args=False.{% endif %} Python's values and branches, and
    NumPy's random numbers, stay as they were recorded.{% endif %}
  jax: Put the whole step under jax.jit, and write its loops as jax.lax.scan.
  numba: Move the loop into the kernel, or give each launch a larger array.
try: [compile-graphs]
learn: [cuda-graphs, launch-overhead]
tests:
  - name: a loop over small arrays
    calls: [{kernel: work, us: 2, host_us: 10, times: 200}]
    expect: warning
    says: 200 launches of a step run for 2 us each, and the host needs 12 us
    speedup: [3.9, 4.1]
  - {name: in a summary, like: a loop over small arrays, summary: true, expect: note, says: A trace would show}
  - {name: a small part of the step, like: a loop over small arrays, also: [{host_us: 30000}], expect: note}
  - {name: queued behind long kernels, like: a loop over small arrays, also: [{kernel: long, us: 30000}], expect: silent}
  - {name: in a graph, calls: [{kernel: work, us: 2, in_graph: true, times: 200}], expect: silent}
  - name: decoding with a cache that grows
    facts: {launched_by_pytorch: 1, step_decodes: 1}
    calls: [{times: 32, loop: [{kernel: gemv, times: 6}, {kernel: CatArrayBatchedCopy}]}, {copy: to_host, bytes: 8, pageable: true}]
    expect: warning
    fix: cache_implementation="static"
  - name: a model that is nearly all of the step
    facts: {launched_by_pytorch: 1}
    calls: [{kernel: sgemm, host_us: 20, times: 200, operator: 'aten::mm'}, {kernel: work, host_us: 20, times: 20}]
    expect: warning
    says: 200 launches of the model
    fix: torch.compile(model, mode="reduce-overhead")
    speedup: [4.5, 6]
  - name: much lies outside the model
    like: a model that is nearly all of the step
    also: [{kernel: work, host_us: 20, times: 100}]
    expect: warning
    fix: Capture the whole step
  - name: one line is better than moving the waits out
    like: a model that is nearly all of the step
    also: [{kernel: work, host_us: 20, times: 100}, {copy: to_host, bytes: 4, pageable: true}]
    expect: warning
    fix: torch.compile(model, mode="reduce-overhead")
    speedup: [2.2, 2.7]
  - name: compiled already
    like: a model that is nearly all of the step
    also: [{kernel: triton_poi_fused_add_0}]
    expect: warning
    fix: pass mode="reduce-overhead" to torch.compile
  - name: torch.compile has no second backward pass
    like: a model that is nearly all of the step
    also: [{kernel: work, inside: [TanhBackwardBackward0], operator: 'aten::mul'}]
    expect: warning
    fix: Capture the whole step
  - name: torch.compile leaves cuDNN's LSTM alone
    like: a model that is nearly all of the step
    calls: [{kernel: LSTM_elementWise_fp, host_us: 20, times: 200, operator: 'aten::_cudnn_rnn'}]
    expect: note
    fix: leaves nn.LSTM and nn.GRU alone
  - name: waits between the layers
    like: a model that is nearly all of the step
    calls: [{times: 10, loop: [{kernel: sgemm, host_us: 20, times: 18, operator: 'aten::mm'}, {copy: to_host, bytes: 4, pageable: true}]}]
    expect: note
    fix: can hold no wait
  - name: waits inside a library
    like: waits between the layers
    facts: {launched_by_pytorch: 1, step_library_interruptions: 9}
    expect: note
    fix: inside the library that this line calls
  - name: a graph already, and waits beside it
    like: waits between the layers
    facts: {launched_by_pytorch: 1}
    also: [{kernel: work, us: 1, host_us: 0, in_graph: true, times: 400}]
    expect: silent
  - name: accumulation
    like: a model that is nearly all of the step
    calls:
      - {times: 4, loop: [{kernel: sgemm, host_us: 20, times: 30, operator: 'aten::mm'}, {kernel: sgemm, host_us: 20, times: 60, phase: backward}]}
      - {kernel: 'multi_tensor_apply_kernel<add>', phase: optimizer}
    expect: note
    fix: Merge the micro-batches first
  - name: shapes that change
    like: a model that is nearly all of the step
    steps: 6
    also:
      - {kernel: sgemm, every: 2, operator: 'aten::mm', shapes: [[7, 8], [8, 8]]}
      - {kernel: sgemm, every: 3, operator: 'aten::mm', shapes: [[9, 8], [8, 8]]}
    expect: note
    fix: the same shapes in every step
  - name: the loader's workers set the pace
    like: a model that is nearly all of the step
    also: [{range: 'enumerate(DataLoader)#_MultiProcessingDataLoaderIter', host_us: 3000}]
    expect: silent
  - name: workers that only just keep up
    like: a model that is nearly all of the step
    facts: {loader_workers: 2, loader_cores: 1.6}
    expect: warning
    speedup: [1.2, 1.3]
  - name: the evaluation of a model that is trained with accumulation
    like: a model that is nearly all of the step
    facts: {run_accumulates: 1}
    expect: warning
    fix: Capture the whole step
  - {name: no calls, expect: unknown}
