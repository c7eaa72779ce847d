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
