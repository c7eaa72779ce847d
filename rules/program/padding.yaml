id: padding
summary: Much of each batch is padding, which every layer computes and the mask then hides.
scope: program
cause: padding
# Batches of similar lengths still hold some padding.
thresholds: {least_padding: 0.2, padding_left: 0.1}
edit:
  calls: step_padding >= least_padding and call_launches > 0 and not (call_is_optimizer or first(call_on_parameters, 0))
  becomes:
    batch: (1 - step_padding) / (1 - padding_left)
  blame: call_ns
when: step_padding >= least_padding and not step_decodes
speedup: edit_speedup
doubt: 0.25
says: "{{ step_padding | share }} of the positions in a batch are padding, and each costs as much as a real token."
fix:
  pytorch: >-
    {% if step_shapes_vary %}Put{% else %}Pad each batch only to its longest sequence (padding="longest", or
    DataCollatorWithPadding), and put{% endif %} sequences of similar length together{% if uses_trainer %} with
    train_sampling_strategy="group_by_length" (before Transformers 5, group_by_length=True){% elif not step_trains %}: sort the
    inputs by length, and restore their order afterwards{% else %}, by sorting within large shuffled chunks{% endif %}.{% if
    step_planned_calls %} Also call torch.backends.cuda.enable_cudnn_sdp(False), or cuDNN's attention builds a slow plan for each
    new length.{% endif %}
learn: [sequence-padding]
tests:
  - name: padded to the model's longest length
    facts: {launched_by_pytorch: 1, step_padding: 0.7}
    calls: [{kernel: sgemm, us: 1000, times: 10}]
    expect: warning
    says: 70% of the positions
    fix: sort the inputs by length
    speedup: [2.9, 3]
  - {name: the host is the limit, like: padded to the model's longest length, calls: [{kernel: sgemm, us: 10, host_us: 40, times: 10}], expect: note}
  - name: new lengths would each need a plan of cuDNN's
    like: padded to the model's longest length
    also: [{kernel: cudnn_generated_sdpa, operator: 'aten::_cudnn_attention_forward'}]
    expect: warning
    fix: enable_cudnn_sdp(False)
  - {name: little, like: padded to the model's longest length, facts: {step_padding: 0.1}, expect: silent}
  - {name: a trace shows no values, facts: {launched_by_pytorch: 1}, calls: [{kernel: sgemm, us: 1000}], expect: unknown}
