id: bank-conflicts
summary: Threads of a warp hit the same shared-memory bank, so one access takes several passes.
cause: bank-conflicts
thresholds: {least_ratio: 1.2}
let:
  excess: shared_wavefronts - shared_wavefronts_ideal - first(async_excess_wavefronts, 0)
  wide: first(wide_shared_accesses > shared_accesses / 4, 0)
  for_tensor_cores: first(tensor_instructions > 0, 0)
when: excess > (least_ratio - 1) * shared_wavefronts_ideal
relieves:
  l1: share(excess, first(l1_wavefronts, shared_wavefronts))
doubt: 0.08
explains: [barrier, narrow-access, dependent-chain]
lines: excess
says: Shared-memory accesses take {{ (shared_wavefronts / shared_wavefronts_ideal) | times }} the passes that they need.
fix:
  default: >-
    {% if for_tensor_cores %}Pad each row of the tile by 16 bytes (8 halves), which keeps the alignment that ldmatrix and
    WMMA need, or swizzle its 16-byte pieces (piece ^ row % 8).
    {% elif wide %}Let neighbouring threads take neighbouring 16-byte pieces of a row, or pad each row by 16 bytes (4
    floats), which keeps those accesses aligned.
    {% else %}Pad each row by one element (tile[32][33]), or swizzle the index (column ^ row), so that a warp's threads
    fall in different banks. In a tree reduction, let the active threads use neighbouring elements.{% endif %}
  numba: >-
    Pad each row by one element, as in cuda.shared.array((32, 33), float32), so that a warp's threads fall in different
    banks.
  triton: >-
    Triton lays shared memory out itself. Load each block in the orientation in which it is used, without tl.trans, give
    tl.dot 16-bit operands, or try other block sizes and num_warps.
try: [triton-warps]
learn: [bank-conflicts]
tests:
  - name: column read of a 32x32 tile
    facts: {shared_wavefronts: 6400, shared_wavefronts_ideal: 400, l1_pct: 88, dram_pct: 33}
    expect: warning
    says: 16x the passes
    speedup: [2.2, 2.8]
  - {name: hidden behind DRAM, facts: {shared_wavefronts: 1600, shared_wavefronts_ideal: 400, l1_pct: 70, dram_pct: 90}, expect: note}
  - {name: no shared memory, facts: {shared_wavefronts: 0, shared_wavefronts_ideal: 0}, expect: silent}
  - {name: no ideal count, facts: {shared_wavefronts: 6400}, expect: unknown}
  - name: a tile for ldmatrix keeps its alignment
    facts: {shared_wavefronts: 5700, shared_wavefronts_ideal: 1000, tensor_instructions: 800, l1_pct: 94}
    expect: warning
    fix: by 16 bytes (8 halves)
  - {name: asynchronous copies arrive in pieces, facts: {shared_wavefronts: 1300, shared_wavefronts_ideal: 1000, async_copies: 200}, expect: silent}
