id: fft-length
summary: A step's FFTs have a length with a large prime factor, which takes several times as long as one just above it.
scope: program
cause: misaligned-shapes
changes_numbers: true
thresholds: {least_share: 0.05}
edit:
  calls: call_is_awkward_fft
  sums: {fft_ns: call_ns}
  saves: call_ns * (1 - smooth_fft_kept)
when: fft_ns > least_share * step_gpu_ns
speedup: edit_speedup
doubt: 0.3
says: >-
  FFTs whose length has a large prime factor take {{ fft_ns | time }}, {{ (fft_ns / step_gpu_ns) | share }} of the GPU's work.
  Another length samples other frequencies, so choose it where the grid or the window is defined.
fix:
  default: Use the next length that has only the factors 2, 3 and 5, such as 256 for 251. scipy.fft.next_fast_len(n, real=True) finds it.
  cupy: Use the next length that has only small factors, such as 252 for 251. cupyx.scipy.fft.next_fast_len(n) finds it.
learn: [fft-lengths]
tests:
  - name: a prime length
    calls: [{kernel: 'void prime_fft<251u, 2u, 4u>', us: 1600, times: 4}, {kernel: work, us: 5600}]
    expect: warning
    says: take 6.4 ms
    speedup: [1.55, 1.65]
  - {name: small factors, calls: [{kernel: 'void vector_fft<256u, EPT<16u>>', us: 500}], expect: silent}
  - {name: no calls, expect: unknown}
