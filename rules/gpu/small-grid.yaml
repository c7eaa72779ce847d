id: small-grid
summary: The grid has too few blocks to fill the GPU.
cause: small-grid
thresholds: {most_waves: 0.7, most_sm_share: 0.95, few_sm_share: 0.9, cached_read_ratio: 1.5}
let:
  fill: min(first(waves, 1), first(grid_blocks / sm_count, 1))
  enough: first(sm_count * blocks_per_sm, 4 * sm_count, grid_blocks / max(waves, 0.005))
  few_blocks: grid_blocks < few_sm_share * sm_count or not known(waves)
  few_threads: 2 * grid_blocks > sm_count and first(waves * sm_count / grid_blocks, 1) <= 0.5
  # Rows that are read twice stay in L2 only while few of them are in flight.
  evicts_rows: >-
    second_pass and row_bytes * enough > l2_bytes / 2 and dram_read_bytes < cached_read_ratio * needed_read_bytes
when: grid_blocks < most_sm_share * sm_count or waves < most_waves
relieves:
  waiting: 1 - fill
adds:
  dram: evicts_rows * dram_floor * share(dram_read_bytes, dram_bytes)
# Without counters DRAM might be full already, which takes at least a quarter of the SMs.
speedup: only(min(sm_count / grid_blocks, launch_ns / (2 * kernel_overhead_ns)), 4 * grid_blocks <= sm_count)
doubt: 0.1
explains: [dependent-chain, low-occupancy, missing-reuse, barrier, uneven-warps]
says: >-
  {% if few_blocks %}The grid has {{ grid_blocks | plural('block') }} for {{ sm_count }} SMs, so
  {{ sm_count - grid_blocks }} of them do nothing.{% endif %}
  {% if few_threads or not few_blocks %}Its threads fill only {{ waves | share }} of the room that the SMs have, too
  little to hide their waits.{% endif %}
fix:
  default: >-
    Launch about {% if block_threads < 32 %}{{ (4 * sm_count) | count }} blocks of 256 threads{% else %}{{ enough | count }} blocks of
    this size{% endif %}, each with less work: split a thread's loop among several threads.
    {% if few_threads %}The same threads in smaller blocks would gain little.{% endif %}
    If the problem is too small for that, batch several into one launch.
  triton: >-
    Launch about {{ enough | count }} programs, each with less work: use smaller blocks, or split the loop over another
    axis of the grid. If the problem is too small for that, batch several into one launch.
library_fix:
  default: >-
    {% if library_reduction %}A reduction to a few outputs uses little of the GPU. Make the long axis the last one and
    contiguous, and reduce in two steps, as in x.reshape(rows, 1000, -1).sum(axis=2).sum(axis=1).{% else %}This shape gives the
    library too little parallel work. Batch several calls into one, or use a larger batch.{% endif %}
  pytorch: >-
    This shape gives the library too little parallel work. Use a larger batch, or stack several calls into one.
    {% if library_reduction %}For a reduction to a few outputs, reduce in two steps (x.view(n, -1).sum(1), then the
    rest).{% endif %}
  jax: This shape gives the library too little parallel work. Use a larger batch, or batch several calls with jax.vmap.
try: [grid-blocks, block-threads]
learn: [waves, split-k]
tests:
  - name: 24 blocks
    facts: {grid_blocks: 24, sm_count: 132, blocks_per_sm: 8, dram_pct: 3}
    expect: warning
    says: 108 of them do nothing
    fix: about 1,056 blocks
  - name: nearly a block for each SM
    facts: {grid_blocks: 118, sm_count: 132, blocks_per_sm: 8, issue_pct: 19}
    expect: warning
    says: fill only 11% of the room
    fix: smaller blocks would gain little
  - {name: half a wave that fills DRAM, facts: {grid_blocks: 528, sm_count: 132, blocks_per_sm: 8, dram_pct: 88}, expect: note}
  - {name: without counters, facts: {grid_blocks: 24, sm_count: 132, launch_ns: 1000000}, expect: warning}
  - name: one thread
    facts: {grid_blocks: 1, block_threads: 1, sm_count: 108, launch_ns: 1000000}
    expect: warning
    fix: 432 blocks of 256 threads
  - {name: many waves, facts: {grid_blocks: 65536, sm_count: 132, blocks_per_sm: 8}, expect: silent}
  - {name: an unknown GPU, facts: {grid_blocks: 24}, expect: unknown}
  - name: a library's kernel that is no plain reduction
    facts: {grid_blocks: 24, sm_count: 132, blocks_per_sm: 8, dram_pct: 3, library: 1, launched_by_pytorch: 1}
    expect: warning
    fix: Use a larger batch
  - name: a library's reduction to a few numbers
    facts: {grid_blocks: 1, sm_count: 132, blocks_per_sm: 8, dram_pct: 1, library: 1, library_reduction: 1}
    expect: warning
    fix: reduce in two steps
