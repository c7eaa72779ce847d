per-item-loops:
  title: Python loops over experts, parameters, classes or boxes
  text: >-
    A loop that makes a few small calls for each item pays the host's cost of a launch every time, and often a wait as well.
    Where no pass needs the one before, one call can handle all items: torch._foreach_ operations for a list of tensors, a
    grouped or batched matrix multiplication for experts, heads and ensembles, bincount or index_add_ for sums by label, and
    broadcasting or vmap for boxes and samples.
  reading: >-
    A recording does not show which tensor feeds which call. A loop counts as one over items only where its shapes or operators
    say so, and layers, solvers and time steps do not.
  asks: >-
    How do I vectorise a Python for loop over tensors? Why is updating an EMA of the weights slow? How do I run many small
    operations at once?
  terms: EMA vectorise vectorize foreach grouped_mm segment
  facts: [call_over_*, call_item*, call_in_item_loop, call_merged_share, call_rereads_share]
  sections: [time, lines]
  source: pytorch-tuning
host-work:
  title: Metrics, logging and garbage collection inside the loop
  text: >-
    While Python computes a metric, writes a log or a checkpoint, or collects garbage, it queues nothing. If it first waited for
    a result, the GPU is idle for all that time. There are three ways out: do it less often, do it on the GPU, or hand a copy to
    a thread or a worker.
  reading: "'advisor collect' names the line and the library's function. A trace shows only the gap, and the call that ends it."
  asks: >-
    Does logging slow down training? Why does computing metrics on the CPU stall the GPU? Does garbage collection cause
    periodic pauses?
  terms: sklearn wandb tensorboard gc.collect gc.freeze
  facts: [call_feeds_host_work, call_collects_garbage, call_uses_files, call_reads_files, call_leads_to_upload, host_cores, process_cores, uses_*]
  sections: [time, lines]
  source: advisor
message-passing:
  title: Message passing as a sparse matrix multiplication
  text: >-
    A graph layer that takes a list of edges gathers a row for each edge, scales it, and adds it to the edge's target. Those
    rows are written and read again twice, and there are as many more of them than nodes as the mean degree. Where a message is
    the neighbour's row times a number, as in GCN, GraphSAGE and GIN, the layer is the product of a sparse adjacency matrix and
    the nodes' rows, which stores none of them.
  reading: The matrix has a row for each target node, so it is the transpose of what a list of (source, target) pairs suggests.
  asks: Why is my graph neural network slow or out of memory? Is a sparse adjacency matrix faster than edge_index?
  terms: PyG edge_index SpMM CSR adj_t scatter_add
  facts: [call_per_edge, call_sums_edges, call_edge*, call_nodes, sparse_product_passes]
  sections: [families]
  source: advisor
repeated-work:
  title: Precomputing work that repeats
  text: >-
    The fastest kernel is one that does not run. A frozen encoder gives the same features for the same sample in every epoch,
    and a fixed graph's normalisation, a mask or a factorisation is the same in every step. Work those out once and keep them.
    Where one call of a library takes most of a step, its settings may offer such a cache, or another algorithm.
  reading: A recording holds no tensor's values, so only you can tell whether an input really repeats.
  asks: Should I cache the outputs of a frozen encoder? Can I precompute features or latents?
  terms: precompute cache features latents frozen backbone
  facts: [call_is_frozen, call_function_share, kind_*, run_decodes, run_trains, run_accumulates, run_is_whole, batch_factor, sparse_update_ns]
  sections: [time]
  source: advisor
