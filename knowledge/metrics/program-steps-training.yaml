# How a kind of step trains or runs a network, and what that allows.
step_unprofiled_ns:
  about: The time of a step with no profiler attached, as simulated.
  unit: ns
step_host_slowdown:
  about: How many times longer the host takes to launch a kernel while the step is traced.
step_layers:
  about: Its forward calls of a network's layers.
  sum: call_is_layer
step_batch_norms:
  about: Its batch norms.
  sum: call_is_batch_norm
step_autocast_refusals:
  about: Its operators that raise an error under autocast.
  sum: call_refuses_autocast
step_validations:
  about: Its waits for checks of torch.distributions.
  sum: call_validates
step_updates:
  about: Its steps of an optimizer.
  sum: first(call_opens_update, 0)
step_backward_passes:
  about: Its backward passes, where unlike ones that lead to one update count as one.
  sum: first(call_opens_micro_batch, 0)
step_micro_batches:
  about: The micro-batches that it accumulates for each update.
  formula: floor(step_backward_passes / step_updates + 0.5) if step_updates > 0 and step_backward_passes > 0 else 1
step_trains:
  about: 1 if it has a backward pass or an optimizer.
  unit: flag
  formula: step_backward_ns + step_optimizer_ns > 0
step_decodes:
  about: 1 if it generates text, one token at a time.
  unit: flag
step_cache_grows:
  about: 1 if it decodes, and joins each token's keys and values to the earlier ones.
  unit: flag
  formula: step_decodes and step_concatenations >= 4 and (step_shapes_vary or not known(step_units))
run_decodes:
  about: 1 if any kind of step in the run decodes.
  unit: flag
run_trains:
  about: 1 if any kind of step in the run trains.
  unit: flag
run_accumulates:
  about: 1 if any kind of step in the run accumulates gradients.
  unit: flag
step_row_sums:
  about: Its forward calls that add rows up by an index, outside any loop over items.
  sum: call_sums_rows * (1 - call_is_backward) * (1 - call_in_item_loop)
step_passes_messages:
  about: 1 if it is a graph network, whose rows are nodes and no samples.
  unit: flag
  formula: step_row_sums >= 2 and step_attention_ns == 0
step_has_whole_input:
  about: >-
    1 if no data arrives and it works on one image, one whole graph or a whole data set, so that there is no batch to enlarge.
    People choose round batches, so thousands of rows that are no round number are a data set.
  unit: flag
  formula: >-
    step_upload_bytes < 1024 and step_loading_ns == 0 and
    (step_passes_messages or first(step_units == 1 or (step_units > 1000 and step_units % 8 and step_units % 10), 0))
step_attention_ns:
  about: Its time in fused attention.
  unit: ns
  sum: call_ns * call_is_attention
step_complex_products:
  about: Its matrix multiplications of complex numbers in the backward pass, which suggest complex parameters.
  sum: call_is_product * call_is_complex * call_is_backward
step_float32_calls:
  about: Its FFTs and factorisations.
  sum: call_needs_float32
step_compiled_launches:
  about: Its kernels that torch.compile generated.
  sum: call_is_compiled
step_planned_calls:
  about: Its calls of cuDNN's attention.
  sum: call_builds_plan
step_selections:
  about: Its waits to learn the size of a selection, as in x[mask].
  sum: call_selects * call_waits
step_recurrent_launches:
  about: Its launches inside cuDNN's recurrent layers.
  sum: call_launches * call_is_recurrent
step_communication_ns:
  about: Its time in communication between GPUs.
  unit: ns
  sum: call_ns * call_is_communication
step_blocking_launches:
  about: Its launches by calls that wait for them.
  sum: call_launches * (call_blocks > 0)
step_launches_block:
  about: 1 if all its launches wait, as under CUDA_LAUNCH_BLOCKING.
  unit: flag
  formula: step_launches >= loop_repeats and step_blocking_launches > 0.99 * step_launches
step_has_batch:
  about: 1 if it runs a network on a batch.
  unit: flag
  formula: >-
    steps > 0 and not first(step_has_whole_input and step_trains, 0) and (step_layers > 0 or
    (step_product_ns + step_convolution_ns > 0 and first(step_units > 1, launched_by_jax)))
batch_factor:
  about: How many times larger a batch the advice is for. A larger training batch needs tuning, so that is only doubled.
  formula: >-
    (2 if first(memory_largest_batch < step_micro_batches, 0) else step_micro_batches) if step_micro_batches > 1 else
    2 if step_trains or launched_by_jax or first(server_decodes, 0) or first(memory_largest_batch < 4, 0) else
    4 if step_decodes or first(memory_largest_batch < 8, 0) else 8
step_recomputed_ns:
  about: Its time in forward calls that the backward pass makes again.
  unit: ns
  sum: call_ns * first(call_is_recomputed, 0)
step_second_gradients:
  about: Its calls that work out the gradient of a gradient.
  sum: first(call_is_second_gradient, 0)
step_interruptions:
  about: Its waits inside a model's forward or backward pass.
  sum: first(call_interrupts, 0)
step_library_interruptions:
  about: Those that a library makes, where no edit of the program reaches them.
  sum: first(call_interrupts, 0) * call_in_library
step_launching_ns:
  about: The host's time in launching.
  unit: ns
  sum: call_launching_ns
step_model_launching_ns:
  about: The part of that which torch.compile on the model would replace with a CUDA graph.
  unit: ns
  sum: call_launching_ns * first(call_in_model > 0.5, 0)
step_shapes_vary:
  about: 1 if the shapes of its layers change from step to step.
  unit: flag
step_accumulates:
  about: 1 if it adds to the gradients of an earlier backward pass.
  unit: flag
  formula: step_micro_batches > 1 or (step_backward_ns > 0 and step_optimizer_ns == 0 and first(kind_is_inner, 0))
step_can_be_captured:
  about: 1 if torch.cuda.graph() could hold all of it.
  unit: flag
  formula: >-
    not (step_shapes_vary or step_cache_grows or step_interruptions >= 0.5 or step_recomputed_ns > 0 or step_accumulates or
    step_recurrent_launches > step_launches / 2 or step_communication_ns > 0 or first(uses_trainer or uses_lightning, 0))
step_can_be_compiled:
  about: 1 if torch.compile could make CUDA graphs of its model. The same model also serves the run's other kinds of step.
  unit: flag
  formula: >-
    launched_by_pytorch and not first(run_accumulates, 0) and
    (step_cache_grows or not (step_shapes_vary or step_second_gradients > 0 or step_accumulates or step_interruptions > 4))
step_compiles_whole:
  about: 1 if torch.compile could take its whole model, but could make no graphs of it.
  unit: flag
  formula: launched_by_pytorch and not (step_can_be_compiled or step_compiled_launches or step_interruptions > 4)
step_graph_is_compiled:
  about: >-
    1 if torch.compile on the model is the way to a CUDA graph. It is one line, so it need not cover everything, least of all
    where a capture would first need the uploads and waits moved out.
  unit: flag
  formula: >-
    step_can_be_compiled and step_model_launching_ns > step_launching_ns *
    (0.25 if not step_can_be_captured else 0.5 if step_waits >= 0.5 or step_upload_bytes > 0 else 0.85)
step_working_ns:
  about: The host's time in long work of its own.
  unit: ns
  sum: call_host_ns * call_is_working
step_loading_ns:
  about: The host's time in a data loader.
  unit: ns
  sum: call_host_ns * call_is_loading
step_waits_for_workers:
  about: 1 if a loader's workers set its pace, so that no faster loop would help.
  unit: flag
  formula: loader_has_workers and step_loading_ns > step_ns / 8
step_supply_ns:
  about: The time that a loader's workers need for one step's batches, from the cores that they keep busy.
  unit: ns
  formula: only(step_ns * min(1, loader_cores / loader_workers), loader_workers > 0)
step_needs_more_workers:
  about: 1 if the loader's workers keep up now but could not with a step twice as quick, and twice as many would find cores.
  unit: flag
  formula: step_supply_ns > step_ns / 2 and not step_waits_for_workers and 2 * loader_cores <= host_cores - 2
step_padding:
  about: The share of the positions that its padding mask hides.
  unit: share
step_ignored_labels:
  about: The share of the labels that its loss ignores.
  unit: share
step_keeps_gradients:
  about: 1 if it calls the model with gradients on, and no backward pass uses them.
  unit: flag
kind_is_inner:
  about: 1 if its steps lie inside those of another kind.
  unit: flag
kind_feeds_training:
  about: 1 if it runs between the updates of a larger step, as a rollout does.
  unit: flag
loader_workers:
  about: The worker processes of its DataLoader, or the program's own that fill its queue.
loader_is_users_own:
  about: 1 if the batches come through a queue from the program's own processes, and not from a DataLoader.
  unit: flag
loader_keeps_workers:
  about: 1 if they live on between epochs.
  unit: flag
loader_cores:
  about: The cores that they keep busy.
process_cores:
  about: The cores that the program's own process keeps busy.
host_cores:
  about: The cores that the program may use.
uses_trainer:
  about: 1 if Hugging Face's Trainer runs the loop.
  unit: flag
uses_lightning:
  about: 1 if Lightning runs the loop.
  unit: flag
