"""Larger batches, and less padding."""

import torch
import torch.nn.functional as F
from torch import nn

from .case import DEVICE, case, encoder, large, llama, mlp, randint, randn, training


@case("small-batch", "Double the batch", also=("retune the learning rate",), tolerance=None, work=2)
def doubled_batch(fixed):
    model, x = encoder(256, 4), randn(32 if fixed else 16, 128, 256)
    return training(model.parameters(), lambda: model(x).mean())


@case("small-inference-batch", "8 times as many inputs", also=("times as many inputs",), work=8)
def batched_inference(fixed):
    model, x = encoder(256, 4).eval(), randn(8, 128, 256)[: 8 if fixed else 1]
    return torch.no_grad()(lambda: model(x)[0])


def accumulating(count):
    model, x = encoder(256, 3), randn(16, 128, 256)
    optimizer = torch.optim.SGD(model.parameters(), 0.1, fused=True)
    parts = x.chunk(count)

    def step():
        optimizer.zero_grad()
        for part in parts:
            (F.mse_loss(model(part), part.roll(1, 1)) / len(parts)).backward()
        optimizer.step()
        return model.layers[0].linear1.weight

    return step


@case("padding", "only to its longest sequence", traced=False)
def less_padding(fixed):
    model, x = encoder(512, 2), randn(large(64), 512, 512)[:, : 128 if fixed else 512].contiguous()
    padding = (torch.arange(x.shape[1], device=DEVICE) >= 128).expand(x.shape[:2])
    return training(model.parameters(), lambda: F.mse_loss(model(x, src_key_padding_mask=padding)[:, :128], x[:, :128]))


@case("micro-batches", "micro-batches as one batch", also=("The update stays the same",))
def merged_micro_batches(fixed):
    return accumulating(1 if fixed else 4)


@case("micro-batches", "Double the micro-batch and accumulate half as many", traced=False)
def halved_micro_batches(fixed):
    return accumulating(2 if fixed else 4)


@case("small-batch", "in reinforcement learning the environments", tolerance=None, work=2, traced=False)
def doubled_environments(fixed):
    import gymnasium

    environments, policy = gymnasium.make_vec("CartPole-v1", 8 if fixed else 4, "sync"), mlp(4, 64, 64, 2)
    observations, _ = environments.reset(seed=0)

    def loss():
        nonlocal observations
        total = 0
        for _ in range(8):
            choice = torch.distributions.Categorical(logits=policy(torch.from_numpy(observations).to(DEVICE)))
            actions = choice.sample()
            observations, *_ = environments.step(actions.cpu().numpy())
            total = total - choice.log_prob(actions).mean()
        return total

    return training(policy.parameters(), loss)


@case("small-inference-batch", "need a mask, and padding on the left", tolerance=0, traced=False)
def prompts_padded_on_the_left(fixed):
    model, prompts = llama(256, 2), [1 + randint(2000, length) for length in (5, 8, 13, 21)]

    def continued(prompts):
        ids = nn.utils.rnn.pad_sequence(prompts, batch_first=True, padding_side="left")
        return model.generate(ids, attention_mask=ids != 0, max_new_tokens=6, do_sample=False)[:, -6:]

    return lambda: continued(prompts) if fixed else torch.cat([continued([prompt]) for prompt in prompts])


class Sequences:
    """Of very different lengths. A batch is padded to its longest."""

    def __init__(self):
        self.lengths = torch.empty(256).exponential_(1 / large(128)).clamp(4, large(1024)).long()
        self.x, self.model = randn(256, large(1024), 512), encoder(512, 2)

    def first_outputs(self, rows):
        padding = torch.arange(self.lengths[rows].max()) >= self.lengths[rows, None]
        x = self.x[:, : padding.size(1)][rows.to(DEVICE)]
        return self.model(x, src_key_padding_mask=padding.to(DEVICE))[:, 0]


@case("padding", "sort the inputs by length, and restore their order", also=("similar length",), traced=False)
def sorted_inputs(fixed):
    data = Sequences()

    @torch.no_grad()
    def step():
        order = data.lengths.argsort() if fixed else torch.arange(256)
        return torch.cat([data.first_outputs(rows) for rows in order.split(32)])[order.argsort()]

    return step


@case(
    "padding", "sorting within large shuffled chunks", also=("enable_cudnn_sdp(False)",), tolerance=None, traced=False
)
def sorted_chunks(fixed):
    data = Sequences()
    loss = torch.autocast(DEVICE, torch.bfloat16)(lambda rows: data.first_outputs(rows)[:, 0].square().mean())
    update = training(data.model.parameters(), loss)

    def step():
        torch.backends.cuda.enable_cudnn_sdp(not fixed)
        order = torch.randperm(256)
        if fixed:
            order = torch.cat([chunk[data.lengths[chunk].argsort()] for chunk in order.split(128)])
        return [update(rows) for rows in order.split(32)][-1]

    return step
