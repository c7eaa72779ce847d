"""torch.compile, where it fuses kernels or compiles too often."""

import itertools

import torch
from torch import nn

from .case import case, large, mlp, randn, training


@case("recompilation", "dynamic=True", compiles=True, traced=False)
def dynamic_shapes(fixed):
    torch._dynamo.config.recompile_limit = 100
    x, lengths = randn(1000, 64), itertools.count(100)
    function = torch.compile(lambda x: x.sin() * 2, dynamic=True) if fixed else None
    function = function or torch.compile(lambda x: x.sin() * 2, dynamic=False)
    return lambda: function(x[: next(lengths)].clone())


def compiled_case(rule, words, **options):
    return case(rule, words, compiles=True, traced=False, **options)


@compiled_case("recompilation", "pass changing numbers as tensors")
def number_as_a_tensor(fixed):
    torch._dynamo.config.recompile_limit = 100
    x, numbers = randn(1000), itertools.count(1)
    if fixed:
        function = torch.compile(lambda x, number: x.sin() * number, dynamic=False)
        return lambda: function(x, torch.tensor(next(numbers)))
    function = torch.compile(lambda x, number: x.sin() * number, dynamic=False)
    return lambda: function(x, next(numbers))


def gated(x):
    return 0.5 * x * (1 + torch.tanh(0.8 * (x + 0.04 * x**3))) + x


class Gated(nn.Module):
    def forward(self, x):
        return gated(gated(gated(x)))


def gated_network():
    return nn.Sequential(mlp(32, large(4096)), Gated()), randn(large(8192), 32)


@compiled_case("elementwise-chain", "Wrap the whole model in", also=("Wrap the model,", "makes each chain one kernel"))
def fused_model(fixed):
    model, x = gated_network()
    model = torch.compile(model) if fixed else model
    return training(model.parameters(), lambda: model(x).mean())


@compiled_case("elementwise-chain", "Wrap just the function or module that holds them")
def fused_function_of_varying_shapes(fixed):
    (model, x), rows = gated_network(), itertools.cycle(range(large(8192) - 6, large(8192)))
    function = torch.compile(gated, dynamic=True) if fixed else gated
    return training(model.parameters(), lambda: function(model[0](x[: next(rows)])).mean())


@compiled_case("elementwise-chain", "These lie outside what is compiled")
def fused_loss_of_a_compiled_model(fixed):
    def loss(y):
        return gated(y).mean()

    model, x = gated_network()
    model, loss = torch.compile(model), torch.compile(loss) if fixed else loss
    return training(model.parameters(), lambda: loss(model(x)))


@compiled_case("unfused-optimizer", "after any scheduler is made", tolerance=1e-2)
def compiled_optimizer_with_a_schedule(fixed):
    model, x = mlp(*[large(4096)] * 5), randn(32, large(4096))
    optimizer = torch.optim.RMSprop(model.parameters(), torch.tensor(1e-6) if fixed else 1e-6)
    schedule = torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.5)
    if fixed:
        optimizer.step = torch.compile(optimizer.step)
    update, first = training(None, lambda: model(x).square().mean(), optimizer), model[0].weight.detach().clone()

    def step():
        update()
        schedule.step()
        return model[0].weight[:8] - first[:8]

    return step
