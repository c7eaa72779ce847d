# What PyTorch's operators need, from their arguments. A multiply-add is two FLOPs.
#   operators   a pattern for the whole name, without `aten::` and the `_` of an in-place operator
#   shapes      names for the dimensions of each argument in turn; `*name` is the product of the rest, `-` skips one
#   values      the place of each number, flag or list among the arguments; a list gives name0, name1 and so on
#   lengths     the place of each optional tensor whose number of elements is wanted
#   let         further names, each from those before it
#   window      a sliding window's settings, from which `positions` is the number of outputs for each image and channel
#   flops       may also use `largest`, the elements of the largest argument, and `broadcast`, those of their broadcast
#   writes      the elements of the result
#   result_type the place of the argument that gives the result's type, if it has its own
#   reads       the places of the arguments that are read, if not all
#   type_of     the place of the argument in whose type it computes, if that is not the largest
#   touches     the most elements that it reads of any argument; may use `scalars`, the product of its numbers
#   like        the `name` of an earlier entry, which gives what this one leaves out
# The first entry whose name and shapes fit counts. One without `writes` only gives the family.
element_bytes:
  {fp64: 8, fp32: 4, tf32: 4, fp16: 2, bf16: 2, fp8: 1, int8: 1, int16: 2, int32: 4, int64: 8, complex64: 8, complex128: 16}
types:
  float: fp32
  double: fp64
  c10::Half: fp16
  c10::BFloat16: bf16
  c10::Float8_e4m3fn: fp8
  c10::Float8_e4m3fnuz: fp8
  c10::Float8_e5m2: fp8
  c10::complex<float>: complex64
  c10::complex<double>: complex128
  long int: int64
  long: int64
  int: int32
  short int: int16
  signed char: int8
  unsigned char: int8
  bool: int8
# How a trace prints a type that is an argument.
type_codes: {3: int32, 5: fp16, 6: fp32, 7: fp64, 15: bf16}
# Records that wrap a kernel and name nothing. The operator around them counts.
wrappers: 'record_param_comms|Torch-Compiled Region.*|(.*evaluate_function: )?CompiledFunction(Backward)?'
# Operators that torch.compile calls as they are, although their family fuses.
unfusable: 'aten::(_embedding_bag\w*|cumprod|masked_select|nonzero|unique\w*)|[\w-]+'
# JAX's operations outside jax.jit. A name with no namespace, above, is already part of a compiled program.
dispatched_alone: 'jit\(.*\)'
# What a name says about a program's structure. A pattern is for the whole name of an operator, as above, or else of a kernel,
# a range, or a function that our collector saw.
roles:
  layer: 'linear|conv(_transpose)?[123]d|embedding(_bag)?|lstm|gru|rnn_(tanh|relu)|(lstm|gru)_cell|scaled_dot_product_attention|(layer|group|rms)_norm|_transformer_encoder_layer_fwd'
  whole_model: '.*\.forward|.*Module\.__call__|backward|DataLoader\.__next__|compiling|garbage collection|.*Trainer\..*|lightning\..*|CompiledFunction|matmul|einsum|b?mm|addmm|to|copy|item'
  batch_norm: '\w*batch_norm'
  recurrent_layer: '(_cudnn|miopen)_rnn(_backward)?'
  cell: '_thnn_fused_(lstm|gru)_cell|rnn_(tanh|relu)_cell'
  gate: sigmoid
  squash: tanh
  looks_up: embedding
  picks_token: 'argmax|multinomial'
  scales: mul
  divides: div
  bounds: 'maximum|minimum|clamp(_min|_max)?'
  equal: 'eq|cupy_equal__\w+|jit\(equal\)'
  select: 'nonzero|masked_select|_?unique\w*|cupy_(getitem_mask|nonzero\w*)'
  gather: 'index|index_select|gather'
  scatter: 'index_add|index_put|_index_put_impl|index_copy|scatter\w*'
  sum_rows: 'index_add|scatter_add'
  join: cat
  fill: 'fill|zero'
  table_gradient: '.*Embedding(Bag)?Backward\d*'
  adds_looked_up: 'embedding_dense_backward|_embedding_bag(_dense)?_backward'
  on_many_tensors: '_foreach_\w+|_fused_(adamw?|sgd|adagrad)'
  class_loss: 'nll_loss_forward'
  second_gradient: '.*Backward\w*Backward\d*'
  refuses_autocast: binary_cross_entropy
  needs_float32: '_?fft_\w+|i?stft|_?linalg_(cholesky|solve|inv|eig|svd|qr|lu|det|slogdet|lstsq)\w*|view_as_complex|polar'
  checks_result: 'linalg_(inv|cholesky|solve|lu_factor)|inverse'
  fused_attention: scaled_dot_product_attention
  builds_plan: '(_scaled_dot_product)?_cudnn_attention(_forward|_backward)?'
  cudnn_convolution: 'cudnn_convolution(_transpose|_relu|_add_relu)?|convolution_backward'
  compiled: 'triton_(poi|red|per|tem|for)_\w+'
  validates: _is_all_true
  finds_nan: 'isnan|_is_any_true'
  complex: 'cupy_\w*complex\w*'
  fusable_optimizer: 'Optimizer\.step#(AdamW?|SGD)\.step'
  uncompilable_optimizer: 'Optimizer\.step#(LBFGS|SparseAdam)\.step'
  trainer: '(transformers|trl|sentence_transformers)\.\w*Trainer\..*'
  lightning: '(pytorch_)?lightning\..*|\[pl\].*'
  saving: '(torch|numpy)\.save\w*|(safetensors|pickle|orbax|h5py|joblib)\..*|.*\.(save_pretrained|save_checkpoint|save_model)'
  reading: '\w+\.(\w+\.)?(load(txt|_file)?|read(_\w+)?|imread|genfromtxt|restore)|(numpy\.NpzFile|h5py\.\w+)\.__getitem__'
  environment: '(gym|gymnasium|dm_control|mujoco|ale_py|pettingzoo)\..*|.*VecEnv\w*\..*'
  tokenizing: 'tokenizers\..*|.*(Tokenizer|Processor|FeatureExtractor)\w*\..*'
  takes_from_processes: 'multiprocessing\.(\w*Queue\.get|IMap\w*Iterator\.next)'
  uploading: 'cupy\.(as)?array|cupy\.asanyarray|numba\.to_device|jax\.device_put'
  bookkeeping: 'torch\.(Optimizer\.zero_grad|Module\.(zero_grad|state_dict|(named_)?parameters)|autocast\..*)|.*\.forward|(pytorch_)?lightning\._\w*Loop\..*'
  wraps_jit: '(flax|equinox)\..*'
  on_host: '(numpy|scipy|sklearn|skimage|pandas|PIL|cv2|matplotlib|json|logging|tqdm|wandb|mlflow|tensorboard|networkx|sacrebleu)\..*|.*SummaryWriter\..*'
models:
  - {name: product, operators: 'mm|_int_mm', family: product, shapes: [m k, k n], flops: 2*m*k*n, writes: m*n, reads: [0, 1]}
  - {like: product, operators: _scaled_mm, result_type: 6}
  - {like: product, operators: _scaled_mm_v2, result_type: 9}
  # Offsets split the rows, the columns or the inner dimension into groups. Each element is in one of them.
  - {like: product, operators: '(_scaled)?_grouped_mm', shapes: [m k, groups k n]}
  - {like: product, operators: '(_scaled)?_grouped_mm', shapes: [groups m k, k n]}
  - {like: product, operators: _grouped_mm, shapes: [m k, k n, groups], writes: groups*m*n}
  - {like: product, operators: _scaled_grouped_mm, shapes: [m k, k n, '-', '-', groups], writes: groups*m*n}
  - {operators: 'addmm|_addmm_activation', family: product, shapes: ['-', m k, k n], flops: 2*m*k*n, writes: m*n, reads: [0, 1, 2]}
  - {operators: 'bmm|(_scaled)?_grouped_mm', family: product, shapes: [b m k, b k n], flops: 2*b*m*k*n, writes: b*m*n, reads: [0, 1]}
  - {operators: baddbmm, family: product, shapes: ['-', b m k, b k n], flops: 2*b*m*k*n, writes: b*m*n, reads: [1, 2]}
  - {operators: addmv, family: product, shapes: ['-', m k], flops: 2*m*k, writes: m, reads: [1, 2]}
  - {operators: 'dot|vdot', family: product, shapes: [k], flops: 2*k, writes: '1'}
  # The serving engines' own. Marlin packs its weights into 32-bit words, and has a scale for each column.
  - {like: product, operators: 'sgl_kernel::(fp8|int8)(_blockwise)?_scaled_mm'}
  - {like: product, operators: '_C::cutlass_scaled_mm(_azp)?', shapes: ['-', m k, k n], reads: [1, 2], type_of: 1}
  - {like: product, operators: 'aiter::gemm_a(8w8|16w16)\w*|vllm::(w8a8_block_fp8_matmul\w*|rocm_unquantized_gemm\w*)', shapes: [m k, n k]}
  - {like: product, operators: '_rocm_C::(wvSplitK|LLMM1)', shapes: [n k, m k]}
  - name: marlin
    like: product
    operators: '(_C|sgl_kernel)::(gptq_)?marlin_gemm'
    shapes: [m k, rows words, groups n]
    let: {packed_bytes: 4*rows*words}
    type_of: 0
  - {like: marlin, shapes: [m k, '-', rows words, groups n], reads: [0, 2]}
  - {like: marlin, shapes: [m k, '-', rows words, '-', groups n], reads: [0, 2]}
  - {operators: '\w*mm|addmv|dot_general|dot', family: product}

  - operators: 'cudnn_convolution|miopen_(depthwise_)?convolution|_conv_depthwise2d|conv_depthwise3d|_slow_conv2d_forward|cudnn_convolution_(add_)?relu'
    family: convolution
    shapes: [n c *pixels, k per_group *taps]
    flops: 2*n*k*per_group*taps*positions
    writes: n*k*positions
    reads: [0, 1]
    window:
      cudnn_convolution: {padding: 2, stride: 3, dilation: 4}
      miopen_convolution: {padding: 3, stride: 4, dilation: 5}
      miopen_depthwise_convolution: {padding: 3, stride: 4, dilation: 5}
      _conv_depthwise2d: {stride: 4, padding: 5, dilation: 6}
      conv_depthwise3d: {stride: 4, padding: 5, dilation: 6}
      _slow_conv2d_forward: {stride: 4, padding: 5}
      cudnn_convolution_relu: {stride: 3, padding: 4, dilation: 5}
      cudnn_convolution_add_relu: {stride: 5, padding: 6, dilation: 7}
  - name: transposed
    operators: cudnn_convolution_transpose
    family: convolution
    shapes: [n c *pixels, c per_group *taps]
    values: {stride: 4, groups: 6}
    flops: 2*n*c*per_group*taps*pixels
    writes: n*per_group*first(groups, 1)*pixels*first(stride0, 1)*first(stride1, 1)*first(stride2, 1)
    reads: [0, 1]
  - {like: transposed, operators: miopen_convolution_transpose, values: {stride: 5, groups: 7}}
  - operators: convolution_backward
    family: convolution
    shapes: [n k *positions, n c *pixels, filters per_group *taps]
    values: {transposed: 7, wanted: 10}
    flops: (wanted0 + wanted1)*2*n*filters*per_group*taps*(pixels*transposed + positions*(1 - transposed))
    writes: wanted0*n*c*pixels + wanted1*filters*per_group*taps
  - operators: cudnn_convolution_backward_input
    family: convolution
    shapes: ['-', n k *positions, k per_group *taps]
    flops: 2*n*k*per_group*taps*positions
    writes: n*per_group*positions
  - {operators: '\w*conv(olution|\dd|_depthwise|_general)\w*', family: convolution}

  - name: attention
    operators: _flash_attention_forward
    family: attention
    shapes: [b q h d, b s g d, b s g e]
    values: {causal: 8, left: 11, right: 12}
    lengths: {bounds: 3}
    let:
      rows: first(b, 1)
      # Packed sequences need least if they are equally long, and a trace does not show their lengths.
      keys: s / first(bounds - 1, 1)
      span: first(only(left + 1 + first(only(right, right >= 0 and not causal), keys * (causal == 0)), left >= 0), only(sliding, sliding > 0), keys)
      seen: min(keys, span) * (1 - (causal > 0) * (q == s) * min(keys, span) / keys / 2)
    flops: 2*rows*h*q*seen*(d + e)
    writes: rows*h*q*e
    reads: [0, 1, 2]
  # The backward pass needs the scores again, which makes it two and a half times the forward pass.
  - name: attention_backward
    like: attention
    operators: _flash_attention_backward
    shapes: ['-', b q h d, b s g d, b s g e]
    values: {causal: 11, left: 15, right: 16}
    lengths: {bounds: 6}
    flops: 5*rows*h*q*seen*(d + e)
    writes: rows*(h*q*d + g*s*(d + e))
    reads: [0, 1, 2, 3, 4]
  - {like: attention, shapes: [q h d, s g d, s g e]}
  - {like: attention_backward, shapes: ['-', q h d, s g d, s g e]}
  - {like: attention, operators: _efficient_attention_forward, values: {causal: 9, sliding: 13}, lengths: {bounds: 4}}
  - {like: attention_backward, operators: _efficient_attention_backward, values: {causal: 14, sliding: 18}, reads: [0, 1, 2, 3, 5]}
  - {like: attention, operators: _cudnn_attention_forward, shapes: [b h q d, b g s d, b g s e], values: {causal: 10}, lengths: {}}
  - {like: attention, operators: _cudnn_attention_forward, shapes: [q h d, s g d, s g e], values: {causal: 10}, lengths: {bounds: 4}}
  - {like: attention, operators: _scaled_dot_product_cudnn_attention, shapes: [b h q d, b g s d, b g s e], values: {causal: 6}, lengths: {}}
  - {like: attention_backward, operators: '(_scaled_dot_product)?_cudnn_attention_backward', shapes: ['-', b h q d, b g s d, b g s e], values: {causal: 14}, lengths: {}}
  - {like: attention_backward, operators: _cudnn_attention_backward, shapes: ['-', q h d, s g d, s g e], values: {causal: 14}, lengths: {bounds: 9}}
  - {operators: '[\w:]*(?<!math)_attention(_forward|_backward)?|flash_attn::\w+', family: attention}

  - {operators: '(native_|cudnn_|miopen_|_native_)(batch|layer|group)_norm(_legit\w*)?|_fused_rms_norm', family: norm, flops: 5*largest, writes: largest}
  - {operators: '(native_|cudnn_|miopen_)(batch|layer|group)_norm_backward|_fused_rms_norm_backward', family: norm, flops: 8*largest, writes: largest}
  # These take their results as arguments.
  - {operators: '(_C|sgl_kernel|aiter)::\w*rms_?norm\w*', family: norm, flops: 4*largest, writes: '0'}
  - {operators: '(_C|sgl_kernel|aiter)::\w*(_and_mul|_quant|_quant_fp8)', family: elementwise, flops: largest, writes: '0'}
  # Inductor passes a kernel its inputs, its outputs and the size of its loops. It may read only part of a table.
  - {operators: 'triton_(poi|red|per)_\w+', family: fused, flops: 'min(largest, scalars)', writes: '0', touches: scalars}
  - {operators: '_(log_|safe_)?softmax(_backward_data)?', family: softmax, flops: 4*largest, writes: largest}
  - {operators: 'sum|nansum|mean|prod|amax|amin|argmax|argmin|max|min|all|any|norm|linalg_vector_norm|var|std|var_mean|logsumexp|count_nonzero', family: reduction, flops: largest, writes: '0'}
  - {operators: 'cumsum|cumprod', family: reduction, flops: largest, writes: largest}
  - {operators: 'max_pool\dd(_with_indices)?|_?(adaptive_)?avg_pool\dd', family: pooling, flops: largest, writes: '0'}
  - {operators: '(max|avg|_adaptive_avg)_pool\dd\w*_backward', family: pooling, flops: largest, writes: largest, reads: [0]}
  - {operators: 'upsample_\w+|reduce_window\w*', family: pooling}
  - {operators: '_fft_(c2c|r2c|c2r)', family: fft}
  - {operators: '(_cudnn|miopen)_rnn(_backward)?|_thnn_fused_(lstm|gru)_cell\w*', family: recurrent}
  - {operators: 'index_select|gather|index|embedding\w*|_embedding_bag\w*|index_add|index_put|_index_put_impl|index_copy|scatter\w*', family: indexing}

  - {operators: copy, family: copy, shapes: ['*size'], flops: '0', writes: size, reads: [1]}
  - {operators: 'fill|zero', family: copy, flops: '0', writes: largest, reads: []}
  - {operators: 'cat|roll|flip|constant_pad_nd|(reflection|replication)_pad\dd', family: copy, flops: '0', writes: largest}
  - {operators: '_fused_adamw?', family: optimizer, flops: 12*largest, writes: 3*largest}
  - {operators: _fused_sgd, family: optimizer, flops: 4*largest, writes: largest}
  - {operators: _foreach_norm, family: reduction, flops: 2*largest, writes: '0'}
  - {operators: '_foreach_\w+', family: elementwise, flops: largest, writes: largest}
  - {operators: 'eq|ne|lt|le|gt|ge|isnan|isinf|logical_\w+', family: elementwise, flops: broadcast, writes: '0'}
  - operators: >-
      add|sub|rsub|mul|div|neg|abs|pow|sqrt|rsqrt|reciprocal|exp|exp2|expm1|log|log2|log10|log1p|sin|cos|tan|atan2|erf|sign|sgn|floor|ceil|round|remainder|lerp|addcmul|addcdiv|maximum|minimum|where|masked_fill|clamp(_min|_max)?|bitwise_\w+|native_dropout(_backward)?|mse_loss(_backward)?|(threshold|relu|leaky_relu|gelu|silu|mish|elu|softplus|sigmoid|tanh|hardtanh|hardswish|hardsigmoid)(_backward)?
    family: elementwise
    flops: broadcast
    writes: broadcast
