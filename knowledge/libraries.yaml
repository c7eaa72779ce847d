# Kernels that a library supplies, known by the library's own prefixes and namespaces. Their callers get advice only on
# what they control. Kernels that communicate wait for a peer, so the collector does not replay them. A `tuned`
# library picks a kernel for each shape, so how it reads memory or divides is no fault of the caller's operands.
# Whatever one of its `operators` launches is its kernel too, under any name.
# What this pattern matches is what --kernel must hold to replay such a kernel.
- name: a communication library
  communicates: true
  tuned: true
  pattern: 'nccl(?=[A-Z])|rccl|msccl|nvshmem|deep_ep(?=::)|cross_device_reduce|symmetric_memory|multimem_|\b(?:one|two)_shot_all_reduce|\bnccl_wait_for_signal|\blsa_put_signal|trtllm_allreduce|dpsk::ep(?=::)|\ball_reduce_(?:one|two)_shot|allreduce_fusion_kernel|(?:one|two)ShotAllReduce|(?:one|two)shot_?[aA]ll[rR]educe|lamport_style_one_shot|\bar_fusion(?=::)|\buserbuffers_|\bkuserbuffers_|quickreduce(?=::)|\bmori(?=::)|\bpplx(?=::)|moeA2A|moeAllToAll|\bncclx'
- {name: cuDNN, pattern: '\bcudnn(::|_)|_[sh]?\d*cudnn|cudnn_\d|\b(implicit|explicit|precomputed)_convolve(Nd)?_[sh]gemm|\b([dw]grad|conv)2d_c1_k1_n|\b[dw]grad(2d)?_(alg\d_)?engine|\bwinograd(Forward|Wgrad)|\belemWiseRNNcell|\b(LSTM|GRU|RNN)_(elementWise|blockPersist)|^generatedNativePointwise', tuned: true}
- name: cuBLAS
  tuned: true
  pattern: '^nvjet_|\bsm\d+_xmma_|cublas|^(maxwell|volta|turing|ampere|hopper)_\w*gemm|\bgemv(x|2[NT]|NSP)|^cutlass3x_sm|\bcutlass_\d+_|\b(gemmSN_[NT]{2}_kernel|gemmk1_kernel|splitKreduce_kernel|magma_[sd]gemmEx_kernel|[sd]gemm_largek_lds64)\b'
- {name: rocBLAS, pattern: '^Cijk_A|\brocblas_', tuned: true}
- {name: MIOpen, pattern: '^(MIOpen|miopen)[A-Z]|^igemm_(fwd|bwd|wrw)_gtc|^naive_conv_', tuned: true}
- {name: cuFFT, pattern: '\b(vector|regular|prime|composite_2way|(regular|vector|multi)_bluestein)_fft(_\w+)?(<|$)|\bbluestein_\w+<|\bkernel_arguments_t<|\b[sd]p(Radix|RealComplex)|\b(un)?pack[CR]2[CR]_kernel<', tuned: true}
- {name: cuSOLVER, pattern: '\bcusolver|\b(getrf_(wo_)?pivot|geqr2_[gs]mem|potrf_(syrk|cta)_|sytrd4_|gesvdbj_)', tuned: true}
- {name: cuTENSOR, pattern: '\b(CUTENSOR_NAMESPACE|cutensor\w*)::', tuned: true}
- {name: TensorRT, pattern: '\b(cuInt8|cuResizeLayer|cuPad|cuSliceLayer|cask_\w+|tensorrt_llm)::|^(trt_|__myl_)|^fmhaSm\d+|^bmm_\w+_t\d+x\d+x\d+', tuned: true}
- {name: FlashAttention or FlashInfer, pattern: '\b(flash::\w*(flash_(fwd|bwd)|FlashAttn)|flash_(fwd|bwd)\w*<(flash::)?Flash_|flashinfer::)', tuned: true}
- {name: Composable Kernel, pattern: '\b(ck|ck_tile|aiter)::', tuned: true}
- {name: FBGEMM, pattern: '\bfbgemm_gpu::', tuned: true}
- {name: cuSPARSE, pattern: '\bcusparse(::|[A-Z_])|\bconvert_(CsrToCoo|CooToCsr)_kernel', tuned: true}
- {name: cuRAND, pattern: '\b(gen_sequenced|generate_seed_pseudo)\b', tuned: true}
- {name: PyTorch, pattern: '\bpytorch_flash::|^fmha_cutlass|^triton_tem_', operators: '^aten::', tuned: true}
- {name: PyTorch, pattern: '\b(at|aten|at_cuda_detail|native|c10)::|\bsoftmax_warp_(for|back)ward<|^triton_(poi|red|per|for)_'}
- {name: CUTLASS, pattern: '\bcutlass::(Kernel2?|device_kernel)<', tuned: true}
- name: XLA
  pattern: '^(loop|input|wrapped)_\w*(fusion|convert|transpose|reduce|slice)(_\d+)*$|^wrapped_[a-z_]+(_\d+)*$|^(gemm_fusion|triton_gemm|fusion_\d)|\b(xla|stream_executor)::'
- {name: CUB or Thrust, pattern: '\b(cub|thrust)::'}
- {name: CuPy, pattern: '^(cupyx?|cub)_'}
