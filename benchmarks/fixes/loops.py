"""Loops over items, and their batched forms."""

import copy

import torch
import torch.nn.functional as F
from torch import nn

from .case import DEVICE, case, encoder, large, mlp, randint, randn, training


@case("per-item-loop", "torch._grouped_mm(rows, weights, offs=ends)", tolerance=2e-2)
def grouped_experts(fixed):
    tokens, chosen = randn(large(8192), 512).bfloat16(), randint(16, large(8192))
    weights = (randn(16, 512, 512) / 20).bfloat16()
    stacked, experts = nn.Parameter(weights), [nn.Parameter(own.clone()) for own in weights]

    def loss():
        mixed = torch.zeros_like(tokens)
        if fixed:
            owners, order = chosen.sort()
            ends = torch.searchsorted(owners, torch.arange(16, device=DEVICE), right=True).int()
            mixed.index_add_(0, order, torch._grouped_mm(tokens[order], stacked, offs=ends))
        else:
            for number, expert in enumerate(experts):
                (rows,) = torch.where(chosen == number)
                mixed.index_add_(0, rows, tokens[rows] @ expert)
        return mixed.float().square().mean()

    return training([stacked] if fixed else experts, loss)


@case("per-item-loop", "torch._foreach_lerp_(averages, weights, 1 - decay)")
def moving_average(fixed):
    model, x = encoder(128, 4), randn(16, 64, 128)
    weights, averages = list(model.parameters()), list(copy.deepcopy(model).parameters())
    train = training(weights, lambda: F.mse_loss(model(x), x.roll(1, 1)))

    def step():
        train()
        with torch.no_grad():
            if fixed:
                torch._foreach_lerp_(averages, weights, 1 - 0.9)
            else:
                for average, weight in zip(averages, weights, strict=True):
                    average.copy_(0.9 * average + 0.1 * weight)
        return averages[0]

    return step


@case("per-item-loop", "torch.func.stack_module_state()")
def stacked_ensemble(fixed):
    members, x = [mlp(20, 128, 128, 3) for _ in range(16)], randn(256, 20)
    if not fixed:
        weights = [weight for member in members for weight in member.parameters()]
        return training(weights, lambda: torch.stack([member(x) for member in members]).square().mean())
    stacked, _ = torch.func.stack_module_state(members)
    run = torch.vmap(lambda own: torch.func.functional_call(members[0], own, x))
    return training(stacked.values(), lambda: run(stacked).square().mean())


@case("per-item-loop", "index_add_()")
def means_by_class(fixed):
    points, labels = randn(20000, 16), randint(40, 20000)
    if fixed:
        sums = torch.zeros(40, 16, device=DEVICE)
        return lambda: sums.zero_().index_add_(0, labels, points) / torch.bincount(labels, minlength=40)[:, None]
    return lambda: torch.stack([points[labels == label].mean(0) for label in range(40)])


@case("per-item-loop", "one nn.Embedding")
def one_table(fixed):
    rows = [10 + 37 * column % 200 for column in range(26)]
    tables, head = nn.ModuleList(nn.Embedding(size, 16) for size in rows).to(DEVICE), mlp(26 * 16, 128, 1)
    ids = randint(10, 1024, 26)
    whole = nn.Embedding.from_pretrained(torch.cat([table.weight.detach() for table in tables]), freeze=False)
    offsets = torch.tensor([0, *rows[:-1]], device=DEVICE).cumsum(0)

    def loss():
        if fixed:
            return head(whole(ids + offsets).flatten(1)).square().mean()
        return head(torch.cat([table(ids[:, column]) for column, table in enumerate(tables)], 1)).square().mean()

    return training([*(whole if fixed else tables).parameters(), *head.parameters()], loss)


@case("recurrent-cell", "nn.LSTM", tolerance=1e-2)
def whole_sequence(fixed):
    cell, lstm, x = nn.LSTMCell(64, 256).to(DEVICE), nn.LSTM(64, 256).to(DEVICE), randn(40, 32, 64)
    lstm.load_state_dict({f"{name}_l0": weight for name, weight in cell.state_dict().items()})

    def loss():
        if fixed:
            return lstm(x)[0][-1].square().mean()
        state = None
        for values in x:
            state = cell(values, state)
        return state[0].square().mean()

    return training((lstm if fixed else cell).parameters(), loss)


@case("per-item-loop", "torch.vmap")
def mapped_samples(fixed):
    model, x = mlp(20, 64, 64), randn(24, 20)

    def loss():
        y = model(x)

        def of_sample(row):
            return (row - y).square().sum(1).neg().exp().sum().log()

        return (torch.vmap(of_sample)(y) if fixed else torch.stack([of_sample(row) for row in y])).mean()

    return training(model.parameters(), loss)


def detections():
    corners = torch.rand(64, 2, device=DEVICE) * 100
    return torch.cat([corners, corners + 20 + 20 * torch.rand_like(corners)], 1)


def overlaps(box, boxes):
    sides = (torch.minimum(box[2:], boxes[:, 2:]) - torch.maximum(box[:2], boxes[:, :2])).clamp(min=0)
    shared = sides[:, 0] * sides[:, 1]
    return shared / ((box[2:] - box[:2]).prod() + (boxes[:, 2:] - boxes[:, :2]).prod(1) - shared)


# With no wait and no assignment, its trace shows only small launches.
@case("per-item-loop", "torchvision.ops.box_iou()", traced=False)
def all_overlaps(fixed):
    from torchvision.ops import box_iou

    found, true = detections(), detections()
    return lambda: box_iou(found, true) if fixed else torch.stack([overlaps(box, true) for box in found])


@case("per-item-loop", "torchvision.ops.batched_nms()")
def batched_suppression(fixed):
    from torchvision.ops import batched_nms

    boxes, scores, classes = detections(), randn(64), randint(2, 64)

    def suppress():
        kept, order = [], scores.argsort(descending=True)
        while len(order):
            best, order = order[0], order[1:]
            kept.append(best)
            order = order[(overlaps(boxes[best], boxes[order]) <= 0.3) | (classes[order] != classes[best])]
        return torch.stack(kept)

    return (lambda: batched_nms(boxes, scores, classes, 0.3)) if fixed else suppress


@case(
    "per-item-loop", 'experts_implementation="grouped_mm"', also=("inside the library",), tolerance=2e-2, traced=False
)
def grouped_experts_in_transformers(fixed):
    from transformers import AutoModelForCausalLM, MixtralConfig

    sizes = {"hidden_size": 256, "intermediate_size": 256, "num_hidden_layers": 2, "num_local_experts": 32}
    config, ids = MixtralConfig(vocab_size=2048, num_attention_heads=8, **sizes), randint(2048, 8, 64)
    model = AutoModelForCausalLM.from_config(config, experts_implementation="grouped_mm" if fixed else "eager")
    model.to(DEVICE, torch.bfloat16)
    return training(model.parameters(), lambda: model(ids, labels=ids).loss)


@case("per-item-loop", "pad the groups and use torch.bmm", traced=False)
def padded_experts(fixed):
    tokens, chosen, weights = randn(2048, 128), randint(16, 2048), randn(16, 128, 128)

    def looped():
        mixed = torch.zeros_like(tokens)
        for number, expert in enumerate(weights):
            (rows,) = torch.where(chosen == number)
            mixed[rows] = tokens[rows] @ expert
        return mixed

    def batched():
        places = F.one_hot(chosen, 16).cumsum(0).gather(1, chosen[:, None])[:, 0] - 1
        groups = tokens.new_zeros(16, places.max().item() + 1, 128)
        groups[chosen, places] = tokens
        return torch.bmm(groups, weights)[chosen, places]

    return batched if fixed else looped


@case("per-item-loop", "one wider nn.Linear for heads", traced=False)
def one_wider_layer(fixed):
    heads, x = nn.ModuleList(nn.Linear(128, 16) for _ in range(8)).to(DEVICE), randn(256, 128)
    wide = nn.Linear(128, 8 * 16).to(DEVICE)
    wide.load_state_dict({name: torch.cat([getattr(head, name) for head in heads]) for name in ("weight", "bias")})
    if fixed:
        return training(wide.parameters(), lambda: wide(x).square().mean())
    return training(heads.parameters(), lambda: torch.cat([head(x) for head in heads], 1).square().mean())


@case("per-item-loop", "for an ensemble torch.baddbmm", traced=False)
def ensemble_in_one_product(fixed):
    weights, biases, x = randn(16, 64, 64), randn(16, 1, 64), randn(256, 64)
    if fixed:
        return lambda: torch.baddbmm(biases, x.expand(16, -1, -1), weights).tanh()
    return lambda: torch.stack([(x @ weight + bias).tanh() for weight, bias in zip(weights, biases, strict=True)])


@case("per-item-loop", "torch._foreach_norm(gradients)", traced=False)
def all_norms(fixed):
    gradients = [randn(64 + number, 64) for number in range(48)]
    if fixed:
        return lambda: torch.stack(torch._foreach_norm(gradients)).tolist()
    return lambda: [gradient.norm().item() for gradient in gradients]


@case("per-item-loop", "download the inputs once and loop on the CPU", traced=False)
def returns_on_the_cpu(fixed):
    rewards = randn(128, 8)

    def step():
        returns = rewards.to("cpu" if fixed else DEVICE, copy=True)
        for time in reversed(range(len(returns) - 1)):
            returns[time] += 0.99 * returns[time + 1]
        return returns.to(DEVICE)

    return step
