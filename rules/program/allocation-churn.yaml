id: allocation-churn
summary: Every step asks the driver for memory and gives it back, which is slow and waits for the GPU.
scope: program
cause: allocation-churn
thresholds: {least_share: 0.03, least_calls: 20, least_ns: 1000000, least_summary_share: 0.25}
edit:
  calls: call_is_allocating or call_allocates
  sums:
    allocations: call_is_allocating
    releases: call_may_free
    allocating_ns: call_is_allocating * call_host_ns
  host: not call_is_allocating
  unblocks: '1'
  blame: allocating_ns
let:
  # Without steps, many calls may all belong to start-up. A pool that only grows will stop by itself.
  matters: >-
    first(only(edit_speedup > 1 / (1 - least_share) and steps > 0 and releases > 0, has_timeline),
    allocations >= least_calls and allocating_ns >= max(least_ns, least_summary_share * step_kernel_ns))
when: allocations > 0 and matters
speedup: edit_speedup
doubt: 0.3
explains: [host-bound, sync-in-loop]
says: >-
  {{ "Each step" if steps else "The program" }} calls the driver's allocator {{ allocations | plural('time') }}, which takes
  {{ allocating_ns | time }}. Freeing also waits until the GPU is done.
fix:
  default: >-
    Allocate once before the loop, or use cudaMallocAsync and cudaFreeAsync. Their pool is emptied at each wait unless you
    raise its cudaMemPoolAttrReleaseThreshold.
  pytorch: >-
    Take torch.cuda.empty_cache() out of the loop, and leave PYTORCH_NO_CUDA_MEMORY_CACHING unset. If memory is nearly full or sizes vary, set
    PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.
  cupy: Leave CuPy's memory pool on, and take free_all_blocks() out of the loop.
  numba: Create the arrays once with cuda.device_array, and refill them with copy_to_device().
  jax: Leave XLA_PYTHON_CLIENT_ALLOCATOR unset, so that XLA keeps its pool.
learn: [allocation-cost, caching-allocator]
tests:
  - name: the cache is emptied in each step
    facts: {launched_by_pytorch: 1}
    calls:
      - {driver: allocation, us: 400}
      - {kernel: work, us: 400}
      - {copy: to_host, bytes: 4, pageable: true}
    expect: warning
    says: allocator 1 time
    fix: empty_cache
    speedup: [1.8, 2]
  - {name: beside long kernels, like: the cache is emptied in each step, also: [{kernel: work, us: 6000}, {copy: to_host, bytes: 4, pageable: true}], expect: note}
  - name: a pool that still grows
    calls: [{driver: growth, us: 400}, {kernel: work, us: 400}, {copy: to_host, bytes: 4, pageable: true}]
    expect: silent
  - {name: only in the set-up, like: the cache is emptied in each step, steps: 0, expect: silent}
  - {name: in a summary, like: the cache is emptied in each step, steps: 30, summary: true, expect: note, says: 30 times}
  - {name: no calls, expect: unknown}
