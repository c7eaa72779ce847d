"""Steps that the host limits: graphs, batches and waits."""

import torch
import torch.nn.functional as F
from torch import nn

from .case import DEVICE, ON_GPU, case, encoder, large, mlp, randint, randn, training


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


def llama(width, layers):
    from transformers import LlamaConfig, LlamaForCausalLM

    sizes = {"hidden_size": width, "intermediate_size": 2 * width, "num_hidden_layers": layers}
    config = LlamaConfig(vocab_size=2048, num_attention_heads=4, eos_token_id=None, pad_token_id=0, **sizes)
    return LlamaForCausalLM(config).to(DEVICE).eval()


@case("tiny-launches", 'cache_implementation="static"', compiles=True)
def static_cache(fixed):
    model, prompt = llama(256, 2), 1 + randint(2000, 1, 8)
    options = {"cache_implementation": "static"} if fixed else {}
    return lambda: model.generate(prompt, max_new_tokens=12, do_sample=False, **options)


@case("uncached-decoding", "use_cache=True")
def cached_keys(fixed):
    model, prompt = llama(large(1024), 2), 1 + randint(2000, 16, large(512))
    return lambda: model.generate(prompt, max_new_tokens=6, do_sample=False, use_cache=fixed)


@case("small-batch", "Double the batch", tolerance=None, work=2)
def doubled_batch(fixed):
    model, x = encoder(256, 4), randn(32 if fixed else 16, 128, 256)
    return training(model.parameters(), lambda: model(x).mean())


@case("small-inference-batch", "8 times as many inputs", work=8)
def batched_inference(fixed):
    model, x = encoder(256, 4).eval(), randn(8, 128, 256)[: 8 if fixed else 1]
    return torch.no_grad()(lambda: model(x)[0])


@case("micro-batches", "Run the 4 micro-batches as one batch")
def merged_micro_batches(fixed):
    model, x = encoder(256, 3), randn(16, 128, 256)
    optimizer = torch.optim.SGD(model.parameters(), 0.1, fused=True)
    parts = x.chunk(1 if fixed else 4)

    def step():
        optimizer.zero_grad()
        for part in parts:
            (F.mse_loss(model(part), part.roll(1, 1)) / len(parts)).backward()
        optimizer.step()
        return model.layers[0].linear1.weight

    return step


def between_passes(work):
    """The GPU needs about as long for each pass as the host, so a wait between them costs time."""
    model, x = mlp(*[large(1024)] * 9), randn(512, large(1024))

    @torch.no_grad()
    def step():
        return sum(work(model(x)) for _ in range(4))

    return step


@case("sync-in-loop", "non_blocking=True")
def upload_without_wait(fixed):
    scale = torch.rand(1)
    return between_passes(lambda y: y * scale.to(DEVICE, non_blocking=fixed))


@case("sync-in-loop", "torch.where(mask, x, 0).sum() / mask.sum()")
def masked_mean(fixed):
    return between_passes(lambda y: torch.where(y > 0, y, 0).sum() / (y > 0).sum() if fixed else y[y > 0].mean())


@case("sync-in-loop", "cholesky_ex()")
def unchecked_factorisation(fixed):
    factorise = (lambda a: torch.linalg.cholesky_ex(a).L) if fixed else torch.linalg.cholesky
    identity = torch.eye(8, device=DEVICE)
    return between_passes(lambda y: factorise(y[:8] @ y[:8].T + identity))


@case("sync-in-loop", ".tolist()")
def values_read_at_once(fixed):
    model, x = mlp(32, 128, 1), randn(128, 32)
    return torch.no_grad()(lambda: model(x)[:, 0].tolist() if fixed else [y.item() for y in model(x)[:, 0]])


@case("anomaly-detection", "detect_anomaly")
def no_anomaly_detection(fixed):
    model, x = mlp(*[128] * 8), randn(64, 128)
    step = training(model.parameters(), lambda: model(x).square().mean())

    def checked():
        with torch.autograd.set_detect_anomaly(not fixed):
            return step()

    return checked


@case("host-work", "every 10 or 100 steps")
def rare_metric(fixed):
    model, x = mlp(*[large(2048)] * 4), randn(2048, large(2048))
    step, steps = training(model.parameters(), lambda: model(x).square().mean()), iter(range(10**9))

    def logged():
        loss = step()
        if next(steps) % (10 if fixed else 1) == 0:
            sorted(x[:8].flatten().cpu().tolist())
        return loss

    return logged


@case("repeated-autotuning", "torch.backends.cudnn.benchmark = False", tolerance=1e-2)
def no_search(fixed):
    model = nn.Sequential(*(nn.Conv1d(64 + 8 * layer, 72 + 8 * layer, 5) for layer in range(2))).to(DEVICE)
    sound, lengths = randn(8, 64, 9000), iter(range(1001 if fixed else 1000, 9000, 2))

    @torch.no_grad()
    def step():
        torch.backends.cudnn.benchmark = not fixed
        return model(sound[..., : next(lengths)].contiguous())[..., :100]

    return step
