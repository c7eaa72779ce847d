id: no-checkpointing
summary: Activations take much of the memory, and could be worked out again in the backward pass.
scope: memory
cause: stored-activations
thresholds: {least_share: 0.2}
frees:
  blocks: block_is_activation and not block_is_logits
  # Each layer's input stays, and the whole of the layer that is being worked out again. A convolutional network's first
  # layers are its largest: a ResNet-50 kept 0.39 and a U-Net 0.5, and a transformer 0.13.
  keeps: 0.45 if memory_is_convolutional else 0.2
let:
  # The forward pass runs twice. It usually takes a third of a step.
  forward_share: first((step_gpu_ns - step_backward_ns - step_optimizer_ns) / step_gpu_ns, 0.33)
when: edit_freed_share > least_share and not memory_is_checkpointed
speedup: 1 / (1 + min(0.4, forward_share))
doubt: 0.3
says: The layers' activations take {{ edit_held_bytes | size }} at the peak. With checkpointing, only each layer's input is kept.
fix: >-
  Call each repeated block through torch.utils.checkpoint.checkpoint(block, x, use_reentrant=False). In Hugging Face
  models, call model.gradient_checkpointing_enable().
learn: [checkpointing, saving-memory]
tests:
  - name: a deep model
    blocks: [{gb: 2, made: setup}, {gb: 0.5, times: 20, made: forward, until: backward}, {gb: 1, made: backward, until: step}]
    expect: note
    says: take 10 GB
    peak_gb: [4.9, 5.1]
  - name: checkpointed already
    blocks:
      - {gb: 0.5, times: 20, made: forward, until: backward, frame: 'torch/utils/checkpoint.py(1): checkpoint'}
      - {gb: 1, made: backward, until: step}
    expect: silent
  - {name: no blocks, expect: unknown}
