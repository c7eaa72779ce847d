# What a call's neighbours show about work that could be merged, moved or left out. Each is a mean over its occurrences.
call_is_layer:
  about: 1 for a forward call of a network's layer, such as linear, conv2d or embedding.
  unit: flag
call_is_batch_norm:
  about: 1 for a batch norm.
  unit: flag
call_is_recurrent:
  about: 1 for a whole recurrent layer, such as cuDNN's LSTM.
  unit: flag
call_is_awkward_fft:
  about: 1 for an FFT whose length has a large prime factor.
  unit: flag
call_refuses_autocast:
  about: 1 for an operator that raises an error under autocast.
  unit: flag
call_validates:
  about: 1 for a check of torch.distributions on its arguments.
  unit: flag
call_checks_gradient:
  about: 1 for a search for NaN in the backward pass, as anomaly detection makes after each operator.
  unit: flag
call_needs_float32:
  about: 1 for an FFT or a factorisation, which takes no BF16.
  unit: flag
call_is_compiled:
  about: 1 for a kernel that torch.compile generated.
  unit: flag
call_is_sdpa:
  about: 1 inside scaled_dot_product_attention.
  unit: flag
call_plans_convolution:
  about: 1 for the host's long time before a convolution inside a pass, where sizes change from step to step.
  unit: flag
call_builds_plan:
  about: 1 for cuDNN's attention, which builds a plan on the host for each new shape.
  unit: flag
call_in_optimizer:
  about: 1 for anything that an optimizer's step does, its copies and waits included.
  unit: flag
call_is_multihead:
  about: 1 inside nn.MultiheadAttention.
  unit: flag
call_in_module:
  about: 1 inside a module, where modules are recorded.
  unit: flag
call_in_library:
  about: 1 if a library makes it among many others for one line of the program.
  unit: flag
call_selects:
  about: 1 if it indexes with a mask or a list, or finds the entries that are true or distinct.
  unit: flag
call_sums_rows:
  about: 1 if it adds rows up by an index.
  unit: flag
call_checks_result:
  about: 1 for a function of torch.linalg that waits to see whether it failed.
  unit: flag
call_casts_weight:
  about: 1 for autocast's cast of a layer's weight or bias.
  unit: flag
call_context:
  about: The tokens of each sequence that it works on, in a pass that yields only the next one. Otherwise 0.
call_feeds_host_work:
  about: 1 for a wait that the host's own work follows.
  unit: flag
call_collects_garbage:
  about: 1 for the host's time in Python's garbage collector.
  unit: flag
call_uses_files:
  about: 1 for the host's time in reading or writing files.
  unit: flag
call_reads_files:
  about: 1 where that time goes into reading them, and 0 into writing. Missing where the function's name does not tell.
  unit: flag
call_leads_to_upload:
  about: 1 for the host's own work that follows no download and ends in an upload.
  unit: flag
call_function_share:
  about: For the calls of the library function that takes most of a step, that function's share of it.
  unit: share
call_opens_step:
  about: 1 for a step's first call, which most often takes its batch.
  unit: flag
call_runs_environment:
  about: 1 for the host's time in an environment of reinforcement learning.
  unit: flag
call_tokenizes:
  about: 1 for the host's time in a tokenizer or a processor.
  unit: flag
call_loads_on_gpu:
  about: 1 for the host's time in a loader whose line launches kernels, so that its data lie on the GPU.
  unit: flag
call_walks_model:
  about: 1 for the host's time in Flax or Equinox around a compiled function.
  unit: flag
call_runs_host_library:
  about: 1 for the host's time in a library that never uses the GPU, such as NumPy or Matplotlib.
  unit: flag
call_stages_upload:
  about: 1 for the host's time in copying an array to a buffer from which it is uploaded.
  unit: flag
call_opens_update:
  about: 1 for the first call of an optimizer's step.
  unit: flag
call_opens_micro_batch:
  about: 1 for the first backward call of each of the like passes that lead to one update.
  unit: flag
call_on_parameters:
  about: 1 for work between the passes, such as clipping or averaging weights, which does not grow with the batch.
  unit: flag
call_is_frozen:
  about: 1 for a layer that runs before the first one with a gradient.
  unit: flag
call_is_recomputed:
  about: 1 for a forward call that activation checkpointing makes again in the backward pass.
  unit: flag
call_is_second_gradient:
  about: 1 for the gradient of a gradient.
  unit: flag
call_can_fuse:
  about: 1 if its optimizer has fused=True on the GPU.
  unit: flag
call_reads_step_count:
  about: 1 if such an optimizer waits for a single number, which its fused form reads on the GPU.
  unit: flag
  formula: call_in_optimizer and call_launches == 0 and call_can_fuse and call_waits > 0 and call_download_bytes > 0
call_refuses_compiling:
  about: 1 if its optimizer can be neither fused nor compiled, as L-BFGS and SparseAdam cannot.
  unit: flag
call_interrupts:
  about: 1 for a wait inside a model's forward or backward pass.
  unit: flag
call_in_model:
  about: 1 if torch.compile on the model would put it into a CUDA graph.
  unit: flag
call_in_item_loop:
  about: 1 in a loop over items that one call could handle together, and in that loop's backward pass.
  unit: flag
call_items:
  about: The passes of that loop.
call_item_calls:
  about: The calls in one of them.
call_merged_share:
  about: The share of its launches that go when the items are handled together.
  unit: share
call_rereads_share:
  about: The share of its work that goes too, since each pass goes over the same whole array.
  unit: share
call_over_selections:
  about: 1 if each pass picks its part of an array, as for an expert, a class or a label.
  unit: flag
call_over_members:
  about: 1 if each pass is a small network on the same input, as for a head or a member of an ensemble.
  unit: flag
call_over_tensors:
  about: 1 if each pass does arithmetic on a tensor of another shape, as for each parameter.
  unit: flag
call_over_samples:
  about: 1 if there is a pass for each sample of the batch.
  unit: flag
call_over_values:
  about: 1 if each pass handles a few numbers, as for a box.
  unit: flag
call_over_boxes:
  about: 1 if each pass works out how boxes overlap.
  unit: flag
call_over_tables:
  about: 1 if each pass looks a column up in an embedding table of its own.
  unit: flag
call_over_time:
  about: 1 if each pass is a recurrent cell and nothing else.
  unit: flag
call_untouched_share:
  about: The share of its elements that lie in rows of an embedding table which the batch did not look up.
  unit: share
call_clears_table:
  about: 1 if it fills such a table's gradient with zeros.
  unit: flag
call_table_rows:
  about: The rows of the largest such table.
call_table_lookups:
  about: The rows that a batch looks up in it, at most.
call_per_edge:
  about: 1 if it makes or reads an array with a row for each edge of a graph.
  unit: flag
call_sums_edges:
  about: 1 if it adds those rows up for each node.
  unit: flag
call_edges:
  about: That graph's edges.
call_nodes:
  about: Its nodes.
call_edge_width:
  about: The numbers in each edge's row.
call_on_logits:
  about: 1 if it makes or reads the logits of a loss over classes.
  unit: flag
call_classes:
  about: Those classes, such as the words of a vocabulary.
