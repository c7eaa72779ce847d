# How programs and libraries mark their steps, and what tells the kinds of step apart.

# Ranges that say what a step does. A pattern's groups count the tokens of prefills and those of decoding.
# A step with both is mixed. Where one such range lies in another, the outer one counts.
marks:
  - {engine: vllm, pattern: '^execute_(?:\d+_)?context_\d+\((?:sq)?(?P<prefill>\d+)[^)]*\)_generation_\d+\((?:sq)?(?P<decode>\d+)'}
  - {engine: sglang, pattern: '^step\[EXTEND bs=\d+ toks=(?P<prefill>\d+)'}
  - {engine: sglang, pattern: '^step\[(?:DECODE|VERIFY|TARGET_VERIFY|IDLE) bs=(?P<decode>\d+)'}
  - {engine: sglang, pattern: '^step\[MIXED .* c_sq=(?P<prefill>\d+) .* g_sq=(?P<decode>\d+)'}
  - {engine: sglang, pattern: '^step\[MIXED ', kind: mixed}
  - {engine: tensorrt_llm, pattern: '^\[Executor\] _forward_step.* (?P<prefill>\d+) ctx tokens, (?P<decode>\d+) gen reqs'}
  - {engine: tensorrt_llm, pattern: '^\[Executor\] _forward_step.* 0 ctx reqs, (?P<decode>\d+) gen reqs'}
  - {engine: tensorrt_llm, pattern: '^\[Executor\] _forward_step.* ctx reqs, 0 gen reqs', kind: prefill}
  - {engine: tensorrt_llm, pattern: '^\[Executor\] _forward_step', kind: mixed}

# Ranges in which a program writes its state. PyTorch's checkpointing of activations is none.
saving: '(?i)(^|[^a-z])(save|saving)([^a-z]|$)|^(write_|model_?)?checkpoint(ing)?$|^ModelCheckpoint'

# The first operator of a network shows how much work a pass holds. They are listed with the place of their input.
inputs:
  lookups: {'aten::embedding': 1}
  batches: {'aten::conv1d': 0, 'aten::conv2d': 0, 'aten::conv3d': 0, 'aten::convolution': 0, 'aten::cudnn_convolution': 0,
            'aten::linear': 0, 'aten::addmm': 1}

# Kernels that choose the next token.
sampling: '(?i)ArgMaxOps|multinomial|sampling|sample_kernel|gumbel'
# Kernels that draw random numbers, as a policy does for its actions. Dropout has kernels of its own.
drawing: '(?i)distribution_elementwise|multinomial'
