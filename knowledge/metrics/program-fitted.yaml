# The numbers behind the gains of program rules. They are assumed on other cards and hosts; `assume` in the settings replaces any.
torch_profiler_host_slowdown:
  about: How many times longer the host takes to launch work under torch.profiler with shapes.
  unit: ratio
  assume: 1.7
  origin: H100, traced against plain steps of host-bound programs (1.4 to 2.3)
python_stacks_host_slowdown:
  about: The further slowdown from recording Python stacks.
  unit: ratio
  assume: 1.35
  origin: H100, one small CNN's step traced with stacks and bare
collector_host_slowdown:
  about: The same under our collector, up to run file 2.
  unit: ratio
  assume: 1.3
  origin: H100 and H200, recorded against plain steps of host-bound programs (1.0 to 1.9)
watched_host_slowdown:
  about: The same under our collector from run file 3 on, where the steps' untraced time does not show it.
  unit: ratio
  assume: 3.5
  origin: H200, traced against untraced steps of 11 host-bound programs (3.1 to 5.0)
nsys_host_slowdown:
  about: The same under Nsight Systems.
  unit: ratio
  assume: 1.1
  origin: not measured
launch_latency_ns:
  about: From the host's launch to the kernel's start on an idle GPU, and back after a wait.
  unit: ns
  assume: 5000
  origin: H100, fitted to the measured edits of the tuning programs
queue_gap_ns:
  about: The gap between two kernels that are both queued.
  unit: ns
  assume: 1000
  origin: H100, the gaps in traces of GPU-bound programs
most_launch_ns:
  about: The most host time before a kernel that counts as launching it.
  unit: ns
  assume: 50000
  origin: H200, about four times the launch of a CuPy operation under our collector
most_pytorch_launch_ns:
  about: The same in PyTorch's forward pass, with its modules and autograd.
  unit: ns
  assume: 200000
  origin: H100, fitted to the measured edits of the tuning programs
short_product_ns:
  about: The least time of a library's matrix product.
  unit: ns
  assume: 5000
  origin: H100, benchmarks/recordings/whole_programs/rates.json, 256 x 256 x 256
least_kernel_ns:
  about: The part of a kernel's time that does not grow with its work.
  unit: ns
  assume: 2500
  origin: H100, elementwise kernels on a few values
memory_reach:
  about: The share of memory's peak bandwidth that a good streaming kernel reaches.
  unit: share
  assume: 0.88
  origin: H100, PyTorch's elementwise kernels on arrays of over 100 MB
link_reach:
  about: The share of the host link's peak that copies from pinned memory reach.
  unit: share
  assume: 0.72
  origin: H100, benchmarks/recordings/whole_programs/rates.json, copies of 256 MB
staging_gbs:
  about: The least rate in GB/s at which the host allocates and fills an array for a copy.
  unit: G/s
  assume: 2
  origin: H100's host, NumPy arrays that CuPy copies in a loop
fp32_product_reach:
  about: The share of the FP32 peak that a model's products reach.
  unit: share
  assume: 0.68
  origin: H100, fitted to the measured edits of the tuning programs
tf32_product_reach:
  about: The same for TF32.
  unit: share
  assume: 0.55
  origin: H100, fitted to the measured edits of the tuning programs
half_product_reach:
  about: The same for FP16 and BF16.
  unit: share
  assume: 0.68
  origin: H100, fitted to the measured edits of the tuning programs
unshaped_product_penalty:
  about: Where shapes are unknown, the allowance for products that memory then limits.
  unit: ratio
  assume: 1.3
  origin: H100, TF32 in a compiled GPT
unaligned_product_slowdown:
  about: How many times longer the arithmetic of a TF32 or half product takes where its rows are not aligned.
  unit: ratio
  assume: 2.75
  origin: H100, fitted to the measured edits of the tuning programs
aligned_product_kept:
  about: Where shapes are unknown, the share of an unaligned product's time that stays once it is aligned.
  unit: share
  assume: 0.4
  origin: H100, fitted to the measured edits of the tuning programs
unshaped_cast_share:
  about: Where shapes are unknown, the time of autocast's casts over that of the FP32 products that they serve.
  unit: share
  assume: 0.08
  origin: H100, fitted to the measured edits of the tuning programs
most_convolution_gain:
  about: The most that a half type speeds up a convolution.
  unit: ratio
  assume: 3
  origin: H100, fitted to the measured edits of the tuning programs
short_attention_penalty:
  about: The allowance for sequences that are too short for fused half attention to reach its rate.
  unit: ratio
  assume: 1.8
  origin: H100, fitted to the measured edits of the tuning programs
half_attention_reach:
  about: The share of the half peak that fused attention reaches on long sequences, at head size 64.
  unit: share
  assume: 0.47
  origin: H100, benchmarks/recordings/whole_programs/rates.json, forward and backward
fp32_attention_reach:
  about: The same in FP32, of the FP32 peak.
  unit: share
  assume: 0.5
  origin: H100, benchmarks/recordings/whole_programs/rates.json, forward and backward
attention_half_length:
  about: The sequence length at which fused half attention reaches half of that rate.
  assume: 300
  origin: H100, benchmarks/recordings/whole_programs/rates.json, forward and backward
autocast_traffic:
  about: The traffic of autocast's casts, over the FP32 bytes of the products that they serve.
  unit: ratio
  assume: 1.25
  origin: H100, fitted to the measured edits of the tuning programs
autocast_other_kept:
  about: The share of a transformer's other work that stays under autocast, where activations are half and norms are not.
  unit: share
  assume: 0.85
  origin: H100, fitted to the measured edits of the tuning programs
autocast_softmax_slowdown:
  about: A softmax under autocast, which stays in FP32 between two casts, over a plain one.
  unit: ratio
  assume: 2.25
  origin: the algorithm, with 18 bytes moved for each element against 8
half_traffic_kept:
  about: The share of a memory-bound FP32 kernel's time that stays in a half type.
  unit: share
  assume: 0.55
  origin: H100, fitted to the measured edits of the tuning programs
half_unvectorised_kept:
  about: The same for a kernel that works out each element's address.
  unit: share
  assume: 0.85
  origin: H100, PyTorch's broadcasting add, at 2.9 ps an element in BF16 and 3.4 ps in FP32
autocast_host_slowdown:
  about: How many times longer the host takes for a product or convolution under autocast.
  unit: ratio
  assume: 1.8
  origin: H100, fitted to the measured edits of the tuning programs
half_batch_norm_slowdown:
  about: PyTorch's NCHW batch norm in BF16, over cuDNN's in FP32.
  unit: ratio
  assume: 1.45
  origin: H100, PyTorch 2.11, ResNet-50
batch_norm_passes:
  about: The passes of a channels_last batch norm over its arguments and result.
  unit: ratio
  assume: 1.6
  origin: the algorithm, with three passes forward and five backward against two and three
half_batch_norm_reach:
  about: The share of memory's peak that those passes reach in a half type.
  unit: share
  assume: 0.52
  origin: H100, fitted to the measured edits of the tuning programs
channels_last_kept:
  about: The share of an NCHW depthwise, pooling or half norm kernel's time that its channels_last twin takes.
  unit: share
  assume: 0.4
  origin: H100, fitted to the measured edits of the tuning programs
fp32_channels_last_kept:
  about: The same in FP32.
  unit: share
  assume: 0.7
  origin: H100, fitted to the measured edits of the tuning programs
fused_optimizer_kernels:
  about: A fused optimizer takes as long as this many of the unfused one's kernels.
  assume: 1.6
  origin: H100, fitted to the measured edits of the tuning programs
fused_optimizer_launches:
  about: It costs the host as much as this many launches.
  assume: 40
  origin: H100, fitted to the measured edits of the tuning programs
fused_adam_kept:
  about: The share of Adam's time that its fused kernel takes.
  unit: share
  assume: 0.36
  origin: the algorithm, with 7 passes over the parameters against 20
fused_call_kept:
  about: The share of a call's time that stays in a fused chain, beside the whole time of the chain's longest call.
  unit: share
  assume: 0.08
  origin: H100, fitted to the measured edits of the tuning programs
fused_norm_kept:
  about: The same for a norm.
  unit: share
  assume: 0.8
  origin: H100, fitted to the measured edits of the tuning programs
fused_call_launches:
  about: Calling a fused function of CuPy or JAX costs the host as much as launching this many operators.
  assume: 1.5
  origin: H100, fitted to the measured edits of the tuning programs
compiled_call_launches:
  about: Calling a compiled function costs the host as much as launching this many operators.
  assume: 12
  origin: H100, fitted to the measured edits of the tuning programs
compiled_chain_launches:
  about: The same for each chain inside a model that is compiled whole.
  assume: 2
  origin: H200, llama2.c's training under torch.compile
loader_kept:
  about: The share of an in-process loader's time that stays in the loop once it has workers.
  unit: share
  assume: 0.06
  origin: H100, fitted to the measured edits of the tuning programs
sparse_product_passes:
  about: A sparse matrix product takes as long as this many reads of a row for each edge, with its share of transposing.
  unit: ratio
  assume: 3
  origin: H200, a GCN on 2.5 million edges with a CSR matrix
sparse_update_ns:
  about: The host's time to sort one table's sparse gradient and update its rows, with no profiler.
  unit: ns
  assume: 235000
  origin: H200, Adagrad on one embedding table and on twelve
checkpoint_host_kept:
  about: The share of the host's time for a forward call that stays without the hooks of checkpointing.
  unit: share
  assume: 0.45
  origin: H200, LoRA on a Llama of 16 layers, and an encoder of 4
no_grad_host_kept:
  about: The share of the host's time for a forward call that stays when autograd records nothing.
  unit: share
  assume: 0.8
  origin: not measured
smooth_fft_kept:
  about: The share of an awkward FFT's time that stays at the next length with small factors.
  unit: share
  assume: 0.3
  origin: the algorithm, with one transform in place of two of twice the length, and the same bytes
compiled_graph_kept:
  about: The share of a model's launching that stays under torch.compile's graphs, for its guards and its parameters.
  unit: share
  assume: 0.1
  origin: H200, a diffusion U-Net under mode="reduce-overhead"
