# What the libraries' naming schemes say about a kernel. In each mapping the first pattern that matches wins.
families:
  # Before all these comes `communication`: the libraries that communicate, in libraries.yaml.
  layout: '(?i)nchwToNhwc|nhwcToNchw|nhwcAddPadding|tensorTransformGeneric|batched_transpose_'
  optimizer: '(?i)multi_tensor(_apply|\w*…)|fused_?(adam|sgd|lamb)|kOptimizer'
  fused: '^triton_(poi|red|per|for)_|^(loop|input|wrapped)_\w+$|^fusion_\d|^nvfuser_|^fused_(add|mul|sigmoid|tanh)\w*$'
  attention: '(?i)flash_?(fwd|bwd|attn)|_flash_[fb]prop|fmha|_sdpa_|attention|\battn_(fwd|bwd)|_attn_|cudnn::fusion::|flash::(\w+::)*(FlashAttn|prepare_varlen)|flash_?mla|Batch(Decode|Prefill)With\w*KVCache|MergeStates?|merge_attn_states|^_fwd_(grouped_)?kernel(_stage\d)?$|^kernel_mha$|^sage_fwd|^reduce_segments$|\bmla_(dec|a\d|reduce)|\bpa_(bf16|fp16|fwd)_'
  convolution: '(?i)fprop|dgrad|wgrad|implicit_(gemm|convolve)|convolve|\bconv(2d|3d|_depthwise|olution)|_[sh]\d*cudnn_|winograd|im[23]d?2?col|col2im|igemm_(fwd|bwd|wrw)|miopen\w*conv|naive_conv'
  recurrent: '(?i)\bRNN_|LSTM_|GRU_|lstm_cell|gru_cell|elemWiseRNN'
  product: '(?i)(?<!\bfb)gemm|gemv|^_matmul_ogs|(fp8|int8|fp4|quant)_matmul|\bmul_mat|^bmm_|^triton_b?mm$|scaled_mm|marlin|fused_moe_kernel|nvjet_|^Cijk_|splitKreduce|\bdot_kernel|reduce_1Block_kernel|^triton_tem_|machete|wvSplitK|LLGemm|w8a8_\w*matmul|^_finalize_matmul|^_p_matmul_ogs|fmoe_|\bgemm_half_q_half|MixedInput'
  norm: '(?i)batch_?norm|\bbn_(fw|bw)|layer_?norm|group_?norm|rms_?norm|qk_?norm|GammaBeta|RowwiseMoments|Compute(Backward)?(FusedParams|InternalGradients)'
  softmax: '(?i)softmax'
  pooling: '(?i)(max|avg|average)_?pool|pooling|upsample'
  fft: '\b(vector|regular|prime|composite_2way)_fft|bluestein|\bkernel_arguments_t<|\b[sd]pRadix|\bfft_rtc'
  sparse: '\bcusparse::|\brocsparse|csr(mv|mm)'
  sort: '(?i)moe_align_block_size|count_and_sort_expert|moe_sorting|::routing::|^_combined_routing|RadixSort|sortKV|bitonic|topk|MergeSort'
  indexing: '(?i)index_?(select|func|put|elementwise|ing_backward)|gather|scatter|(?<!rotary_)embedding|concat_and_cache|set_mla_kv_buffer|kv_indices|moe::dev::(finalize|permute)|^cupy_take|compute_grad_weight|reshape_and_cache|store_kvcache|fbgemm_gpu::permute_'
  random: '\b(gen_sequenced|generate_seed_pseudo)\b|distribution_\w+|curand'
  copy: 'CatArrayBatchedCopy|direct_copy|_copy_kernel|roll_cuda_kernel|^cupy_(copy|concatenate)|FillFunctor|^cupy_fill'
  reduction: '\breduce_kernel\b|DeviceReduce|DeviceScan|DeviceSegmentedReduce|\bnrm2_kernel|^cupy_(sum|prod|mean|max|min|argmax|argmin|var|all|any)(_with_dtype|_core\w*)?$|nll_loss'
  elementwise: '^cupy_\w+?__\w+$|elementwise_kernel|fused_dropout|act_and_mul|silu_and_mul|rotary_embedding|RotaryPos|_rope_|token_group_quant|scaled_fp8_quant|[qQ]uantize|_quant_(cuda_)?kernel|_FP8_qparam|FP8rowwise_to_float'
# The type that a kernel computes in. PyTorch's kernels name a wider type for their sums, so the narrowest comes first.
types:
  fp8: '(?i)e4m3|e5m2|float8|fp8_?gemm|^nvjet_(sm\d+_)?[qr]{2}'
  int8: '_i8i8|\d_int8_|_i\d+gemm'
  bf16: '(?i)bf16|bfloat16|\bck::\w+<.*\bunsigned short, unsigned short\b|^nvjet_(sm\d+_)?t|^Cijk_\w{4}_\w{4}_B'
  fp16: '(?<![A-Za-z])(fp16|f16|float16)(?!\d)|\bHalf\b|__half|half_t|_h\d+(gemm|cudnn)|hgemm|^nvjet_(sm\d+_)?h|^Cijk_\w{4}_\w{4}_H'
  tf32: 'tf32|tfloat32|tensorop_[sc]168\d+|^nvjet_(sm\d+_)?sss'
  fp64: '(?<![A-Za-z])(f64|float64|complex128)|^(?:(?!\bfloat\b).)*\bdouble2?\b|(_|\b)[dz]\d*gemm|^Cijk_\w{4}_\w{4}_[DZ]'
  fp32: '(?<![A-Za-z])c?(f32|float32|complex64)|\bfloat2?\b|[sc]gemm|scudnn|^Cijk_\w{4}_\w{4}_[SC]'
traits:
  # cuFFT's kernels for a length with a large prime factor.
  awkward_fft: '\bprime_fft|\b(regular|vector|multi)_bluestein|\bbluestein_\w+<'
  # Kernels for images with the channels first, which have a faster twin for channels_last.
  channels_first: 'bn_(fw_tr|bw)_1C11|bn_fw_inf_1C11_kernel_NCHW|batch_norm_(backward|collect_statistics|transform_input|backward_reduce|backward_elemt)_kernel<|max_pool_(forward|backward)_nchw|conv_depthwise2d_'
  # A product with a vector, which memory limits whatever the arithmetic's precision.
  vector: '(?i)gemv|\bdot_kernel|reduce_1Block_kernel|splitKreduce'
  # A library's kernel for Ampere or later, which have TF32.
  since_ampere: '^(ampere|hopper)_|\bsm(8\d|9\d|1\d\d)_xmma|\bcutlass_80_'
  fused_optimizer: '(?i)Fused(Adam|Sgd|Adagrad|Optimizer)|fused_?(adam|sgd|lamb)|AdamFunctor|kOptimizer'
  # Triton's autotuner clears the L2 cache with this between its trials.
  cache_flush: 'FillFunctor<int>'
  # XLA's autotuner holds back, guards and compares its trials with these.
  autotuning: '\bstream_executor::.*\b(DelayKernel|RedzoneAllocatorKernel|RepeatBufferKernel|xla_\w+_comparison)'
  unvectorised: '::elementwise_kernel<|\b(max|avg)_pool'
  # A cache of keys and values that is copied to make room for each new token.
  concatenation: 'CatArrayBatchedCopy'
  # Attention for one new token of each sequence, and attention for a prompt.
  decoding: '(?i)paged_attention|BatchDecode|_kernel_stage[12]$|unified_attention_3d|^reduce_segments$|^kernel_mha$|masked_multihead|ForGen|splitkv_mla|\bmla_dec'
  prefilling: '(?i)RaggedKVCache|FmhaBatchPrefill|^_fwd_kernel$|^fmhaSm\w+Context$'
  quantised_weights: '(?i)marlin|machete|\bawq|gptq|mxfp4|nvfp4|e2m1|w[48]a(8|16)|a8w8|(fp8|int8|fp4)_?\w*(gemm|matmul)|scaled_mm|deep_gemm|gemm.*\bf8_(fnuz|ocp)_t|(gemm|bmm_).*(e4m3|signed char)|^nvjet_(sm\d+_)?[qr]{2}|^Cijk_\w{4}_\w{4}_(F8|I8)'
  quantised_cache: 'Fp8KVCacheDataType\)[1-9]|^fmhaSm\w+kvE4m3|(?i:attn|attention|KVCache|store_kvcache).*(?i:e4m3|e5m2)'
  experts: '(?i)(?<![a-z])f?moe|matmul_ogs|^bmm_\w+_t\d+x\d+x\d+|grouped_?gemm|GroupProblemShape'
# CUTLASS names the elements that it loads at once.
alignment: '_align(\d+)\b'
# The part of a generic kernel's name that tells it apart, with what to call it. The first match counts.
short_names:
  - {pattern: 'elementwise_kernel<.*?(direct|bfloat16|float16)_copy_kernel', name: copy}
  - {pattern: 'elementwise_kernel<.*?launch_clamp', name: clamp}
  - {pattern: 'elementwise_kernel<.*?CUDAFunctor(?:OnSelf|OnOther)?_(\w+)', name: '\1'}
  - {pattern: 'elementwise_kernel<.*?\b(?!gpu_|index_e)(\w+?)(?:_tensor_scalar|_tensor_tensor|_scalar)?(?:_cuda)?_kernel(?:_cuda|_impl)?[(<]', name: '\1'}
  - {pattern: 'elementwise_kernel<.*?\b(\w+?)(?:CUDA)?KernelImpl', name: '\1'}
  - {pattern: 'elementwise_kernel<.*?\b(?![AB]Unary|Binary)(\w+)Functor\b', name: '\1'}
  - {pattern: '\breduce_kernel<.*?\b(\w+?)(?:_functor|Functor|Ops)<', name: '\1'}
  - {pattern: 'multi_tensor_apply_kernel<.*?\bFused(\w+?)MathFunctor', name: 'fused_\1'}
  - {pattern: 'multi_tensor_apply_kernel<.*?Functor<[^<>]*(?:<[^<>]*>[^<>]*)?>, [\w:]*?(\w+?)(?:Functor)?<', name: 'foreach_\1'}
  - {pattern: '\bcutlass\w*::(?:Kernel2?|device_kernel)<cutlass_(\w+)>', name: 'cutlass_\1', typed: false}
  - {pattern: '\b(softmax_warp_(?:for|back)ward)<', name: '\1'}
  - {pattern: '\bcutlass\w*::Kernel<(?:\w+::)+(\w+)<', name: 'cutlass_\1', lower: false}
  - {pattern: 'elementwise_kernel_with_index<.*?\b(\w+)_cuda_out', name: '\1', typed: false}
  - {pattern: '\binternal::gemvx::kernel<', name: gemvx}
  - {pattern: '^(?:void )?(?:at|native|cudnn|cublasLt|cusparse|pytorch_flash|at_cuda_detail)::(?:\w+::|\(anonymous namespace\)::|<?unnamed>::)*(\w+)<', name: '\1', lower: false}
# Ranges that a framework opens by itself.
ranges:
  optimizer: '^Optimizer\.step#'
  loader: '^enumerate\(DataLoader\)|^enumerate\(DataPipe\)|\.train_dataloader_next$'
  parallel_loader: '_MultiProcessingDataLoaderIter'
  compilation: '\(dynamo_timed\)|compile_id=|^_compile\b'
  step: '(?i)^(train(ing)?|decode|time)?[ _]?(step|iter|iteration|batch|frame)[ _#:=]*\d*$'
  library: '^(cub|thrust)::|^Optimizer\.|^enumerate\(Data|^(nccl|gloo|NCCL)[:A-Z]|\(dynamo_timed\)|compile_id=|^## Call Compiled|^Torch(-Compiled|Dynamo)|^DistributedDataParallel|^FullyShardedDataParallel|^FSDP::|^captured launch$|Backward\d*$|^detach_?$'
  backward: '^autograd::engine::|^torch::autograd::|Backward\d*$|^transpose\(jvp'
