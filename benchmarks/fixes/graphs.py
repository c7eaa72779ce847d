"""Steps of many small launches, run as CUDA graphs."""

import itertools

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

from .case import DEVICE, ON_GPU, case, encoder, llama, mlp, randint, randn, training


class Captured:
    def __init__(self, step):
        self.step, self.calls = step, 0
        self.graph, self.side = torch.cuda.CUDAGraph(), torch.cuda.Stream()

    def __call__(self):
        self.calls += 1
        if self.calls <= 3:
            self.side.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self.side):
                result = self.step()
            torch.cuda.current_stream().wait_stream(self.side)
            return result
        if self.calls == 4:
            with torch.cuda.graph(self.graph):
                self.result = self.step()
        self.graph.replay()
        return self.result


def adam_step(model, loss, fixed):
    captures = fixed and ON_GPU
    step = training(None, loss, torch.optim.Adam(model.parameters(), 1e-4, capturable=captures))
    return Captured(step) if captures else step


@case("tiny-launches", "with torch.cuda.graph(graph)")
def captured_step(fixed):
    model, x = mlp(32, 128, 128, 128, 128, 8), randn(256, 32)
    return adam_step(model, lambda: model(x).square().mean(), fixed)


@case("tiny-launches", "with torch.cuda.graph(graph)")
def captured_second_gradient(fixed):
    model, points = mlp(2, 64, 64, 64, 64, 1), randn(2000, 2)

    def loss():
        x = points.clone().requires_grad_()
        (slope,) = torch.autograd.grad(model(x).sum(), x, create_graph=True)
        (curvature,) = torch.autograd.grad(slope[:, 0].sum(), x, create_graph=True)
        return (slope[:, 1] - curvature[:, 0] - 1).square().mean()

    return adam_step(model, loss, fixed)


@case("tiny-launches", "torch.cuda.graph()")
def captured_lstm(fixed):
    model, x = nn.LSTM(256, 512, 2).to(DEVICE), randn(35, 20, 256)
    return adam_step(model, lambda: model(x)[0].square().mean(), fixed)


@case("tiny-launches", 'torch.compile(model, mode="reduce-overhead")', compiles=True)
def compiled_model(fixed):
    model, x, y = encoder(128, 2), randn(16, 64, 128), randn(16, 64, 128)
    if fixed:
        model = torch.compile(model, mode="reduce-overhead")
    step = training(model.parameters(), lambda: F.mse_loss(model(x), y))
    return lambda: step().item()


class Positioned(nn.Module):
    def __init__(self):
        super().__init__()
        self.body, self.table, self.mask = encoder(128, 2), None, None

    def prepare(self, length):
        self.table = torch.arange(length, device=DEVICE).sin()[:, None]
        self.mask = nn.Transformer.generate_square_subsequent_mask(length, DEVICE)

    def forward(self, x):
        if self.table is None:
            self.prepare(x.shape[1])
        return self.body(x + self.table, self.mask, is_causal=True)


@case("tiny-launches", "build beforehand any mask or table that forward() would store", compiles=True)
def compiled_with_tables(fixed):
    model, x, y = Positioned(), randn(16, 64, 128), randn(16, 64, 128)
    if fixed:
        model.prepare(64)
        model = torch.compile(model, mode="reduce-overhead")
    step = training(model.parameters(), lambda: F.mse_loss(model(x), y))
    return lambda: step().item()


@case("tiny-launches", 'cache_implementation="static"', compiles=True)
def static_cache(fixed):
    model, prompt = llama(256, 2), 1 + randint(2000, 1, 8)
    options = {"cache_implementation": "static"} if fixed else {}
    return lambda: model.generate(prompt, max_new_tokens=12, do_sample=False, **options)


@case(
    "tiny-launches",
    "Give the DataLoader drop_last=True",
    also=("a tensor on the GPU", "Keep uploads, .item() and printing outside it", "validate_args=False"),
    traced=False,
)
def captured_loop(fixed):
    """With a loader, a schedule and a distribution. The result is how far a weight has moved."""
    captures, model, x = fixed and ON_GPU, mlp(32, 128, 128, 128, 32), randn(64, 32)
    loader, first = DataLoader(torch.randn(8 * 64 + 5, 32), 64, drop_last=True), model[0].weight.detach().clone()
    rate = torch.tensor(1e-3, device=DEVICE) if captures else 1e-3
    optimizer = torch.optim.Adam(model.parameters(), rate, capturable=captures)
    schedule = torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.9)

    def loss():
        mean = model(x)
        return -torch.distributions.Normal(mean, mean.exp(), validate_args=not fixed).log_prob(x).mean()

    update = training(None, loss, optimizer)
    update = Captured(update) if captures else update

    def step():
        for batch in loader:
            x.copy_(batch)
            update().item()
            schedule.step()
        return model[0].weight - first

    return step


@case(
    "tiny-launches",
    "Pad to a few sizes",
    also=("A CUDA graph would remove that cost", "with masking", "can hold no wait", ". Remove"),
    traced=False,
)
def captured_after_padding_and_masking(fixed):
    model, data, x = mlp(32, 128, 128, 128, 1), randn(256, 32), randn(256, 32)
    counts, is_real = itertools.cycle(range(200, 256, 7)), torch.ones(256, dtype=torch.bool, device=DEVICE)

    def loss():
        if fixed:
            kept = is_real & (x[:, 0] > 0)
            return torch.where(kept, model(x)[:, 0].square(), 0).sum() / kept.sum()
        batch = data[: next(counts)]
        return model(batch)[batch[:, 0] > 0].square().mean()

    update = adam_step(model, loss, fixed)

    def padded_step():
        count = next(counts)
        x[:count], is_real[:count], is_real[count:] = data[:count], True, False
        return update()

    return padded_step if fixed else update


@case("tiny-launches", "Merge the micro-batches first", traced=False)
def captured_after_merging(fixed):
    model, x = mlp(32, 128, 128, 128, 8), randn(256, 32)

    def accumulated():
        *earlier, last = x.chunk(1 if fixed else 4)
        for part in earlier:
            (model(part).square().mean() / 4).backward()
        return model(last).square().mean() / (1 if fixed else 4)

    update = adam_step(model, accumulated, fixed)
    return lambda: (update(), model(x).detach())[1]


@case("tiny-launches", "such as fixed steps for a solver", tolerance=1e-2, traced=False)
def fixed_steps_for_a_solver(fixed):
    from torchdiffeq import odeint

    model, start, times = mlp(8, 64, 8), randn(64, 8), torch.linspace(0, 2, 3, device=DEVICE)
    options = {"method": "rk4", "options": {"step_size": 0.25}} if fixed else {}
    return training(model.parameters(), lambda: odeint(lambda _, y: model(y), start, times, **options).square().mean())


@case(
    "tiny-launches",
    'pass mode="reduce-overhead" to torch.compile',
    also=("Keep all batches padded to one length",),
    compiles=True,
    traced=False,
)
def graph_of_a_compiled_model(fixed):
    model, x = torch.compile(encoder(128, 2), mode="reduce-overhead" if fixed else None), randn(16, 64, 128)
    padding = torch.arange(64, device=DEVICE) >= 8 + randint(56, 16, 1)
    step = training(model.parameters(), lambda: F.mse_loss(model(x, src_key_padding_mask=padding)[:, :8], x[:, 8:16]))
    return lambda: step().item()
