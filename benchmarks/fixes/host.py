"""What the host does between launches: environments, tokenizers, saving, compiling and allocating."""

import itertools
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import nn
from torch.utils.data import DataLoader

from .case import DEVICE, ON_GPU, case, encoder, large, mlp, randn, training


def slow_cart_pole():
    import gymnasium

    def simulate(observation):
        end = time.process_time() + 0.001
        while time.process_time() < end:
            pass
        return observation

    return gymnasium.wrappers.TransformObservation(gymnasium.make("CartPole-v1"), simulate, None)


@case("host-work", "gymnasium.vector.AsyncVectorEnv", traced=False)
def parallel_environments(fixed):
    from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv

    environments, policy = (AsyncVectorEnv if fixed else SyncVectorEnv)([slow_cart_pole] * 4), mlp(4, 64, 2)
    observations, _ = environments.reset(seed=0)

    @torch.no_grad()
    def step():
        nonlocal observations
        actions = policy(torch.from_numpy(observations).to(DEVICE)).argmax(1).cpu().numpy()
        observations, *_ = environments.step(actions)
        return observations

    return step


def tokenizing():
    """Batches of texts, the function that tokenizes one, and a network for its result."""
    from tokenizers import Tokenizer, models, pre_tokenizers

    tokenizer = Tokenizer(models.WordLevel({f"w{number}": number for number in range(1000)}, "w0"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    texts = [" ".join(f"w{number}" for number in row) for row in torch.randint(1000, (256, 128)).tolist()]
    model = nn.Sequential(nn.Embedding(1000, 128), encoder(128, 2)).to(DEVICE)
    return texts, lambda batch: torch.tensor([own.ids for own in tokenizer.encode_batch(batch)]), model


@case("host-work", "Tokenize or process the data once", traced=False)
def tokenized_once(fixed):
    texts, tokenize, model = tokenizing()
    ids, starts = tokenize(texts), itertools.cycle(range(0, 256, 64))

    def loss():
        rows = slice(start := next(starts), start + 64)
        return model((ids[rows] if fixed else tokenize(texts[rows])).to(DEVICE))[..., 0].square().mean()

    return training(model.parameters(), loss)


@case("host-work", "in the collate_fn of a DataLoader with workers", traced=False)
def tokenized_in_workers(fixed):
    texts, tokenize, model = tokenizing()
    batches = iter(DataLoader(texts * 1000, 64, collate_fn=tokenize, num_workers=4 if fixed else 0))
    update = training(model.parameters(), lambda: model(next(batches).to(DEVICE))[..., 0].square().mean())
    # More updates than the workers hold batches ready.
    return lambda: [update() for _ in range(24)][-1]


def saving_step(save):
    """Each step saves, and then trains for about as long as the writing takes."""
    model, x = mlp(*[large(2048)] * 5), randn(large(4096), large(2048))
    update, folder = training(model.parameters(), lambda: model(x).square().mean()), tempfile.TemporaryDirectory()

    def step():
        writing = save(model.state_dict(), folder.name)
        losses = [update() for _ in range(16)]
        if writing:
            writing.result()
        return losses[-1]

    return step


def save_now(state, folder):
    torch.save(state, f"{folder}/model.pt")


@case("blocking-save", '.to("cpu", copy=True)', traced=False)
def saved_in_a_thread(fixed):
    writer = ThreadPoolExecutor(1)

    def save_later(state, folder):
        return writer.submit(save_now, {name: tensor.to("cpu", copy=True) for name, tensor in state.items()}, folder)

    return saving_step(save_later if fixed else save_now)


@case("recompilation", "dynamic=True", compiles=True, traced=False)
def dynamic_shapes(fixed):
    torch._dynamo.config.recompile_limit = 100
    x, lengths = randn(1000, 64), itertools.count(100)
    function = torch.compile(lambda x: x.sin() * 2, dynamic=True) if fixed else None
    function = function or torch.compile(lambda x: x.sin() * 2, dynamic=False)
    return lambda: function(x[: next(lengths)].clone())


@case("recompilation", "enable_cudnn_sdp(False)", tolerance=2e-2, traced=False)
def no_attention_plans(fixed):
    query, keys, lengths = randn(8, 8, 1, 64).bfloat16(), randn(8, 8, 4096, 64).bfloat16(), itertools.count(100)

    def step():
        torch.backends.cuda.enable_cudnn_sdp(not fixed)
        seen = keys[:, :, : next(lengths)].contiguous()
        return nn.functional.scaled_dot_product_attention(query, seen, seen)

    return step


@case("unfused-optimizer", "fused=True", traced=False)
def fused_step_counts(fixed):
    model, x = mlp(*[256] * 17), randn(1024, 256)
    step = training(None, lambda: model(x).square().mean(), torch.optim.Adam(model.parameters(), fused=fixed or None))
    with torch.device(DEVICE):
        step()
    return step


@case("allocation-churn", "Take torch.cuda.empty_cache() out of the loop")
def kept_cache(fixed):
    model, x = mlp(*[large(1024)] * 5), randn(large(8192), large(1024))
    update = training(model.parameters(), lambda: model(x).square().mean())

    def step():
        loss = update()
        if not fixed:
            torch.cuda.empty_cache()
        return loss

    return step


@case("copy-in-loop", 'between .cpu() and .to("cuda") with torch operations')
def no_round_trip(fixed):
    x = randn(large(2**23))

    def step():
        y = x.sin()
        y = y.clamp(0, 0.5) if fixed else torch.from_numpy(y.cpu().numpy().clip(0, 0.5)).to(DEVICE)
        return y.cos().mean()

    return step


@case("pageable-copies", "leave non_blocking off if you refill it", traced=False)
def refilled_pinned_buffer(fixed):
    buffer = torch.zeros(large(2**23), pin_memory=fixed and ON_GPU)

    def step():
        total = 0
        for number in range(8):
            buffer[-8:] = number
            total = total + buffer.to(DEVICE)[-8:]
        return total

    return step


@case("pageable-copies", "fill it with buffer.copy_(x)")
def pinned_download(fixed):
    x, buffer = randn(large(2**24)), torch.empty(large(2**24), pin_memory=ON_GPU)
    return lambda: (buffer.copy_(x.sin()) if fixed else x.sin().cpu())[:8].clone()


def offloaded_step(weights, x):
    return lambda: (x @ weights.to(DEVICE, non_blocking=True).to(x.dtype))[:8]


def pinned_weights(dtype):
    weights = torch.randn(large(8192), large(8192)).to(dtype)
    return weights.pin_memory() if ON_GPU else weights


@case("transfer-bound", "Keep on the GPU what several steps use", traced=False)
def resident_weights(fixed):
    weights = pinned_weights(torch.float32)
    return offloaded_step(weights.to(DEVICE) if fixed else weights, randn(64, len(weights)))


@case("transfer-bound", "send a smaller type", tolerance=1e-2, traced=False)
def halved_uploads(fixed):
    weights = pinned_weights(torch.float16 if fixed else torch.float32)
    return offloaded_step(weights, randn(64, len(weights)))


@case("transfer-bound", "give each copy more work", tolerance=None, work=2, traced=False)
def more_rows_for_each_upload(fixed):
    weights = pinned_weights(torch.float32)
    return offloaded_step(weights, randn(128 if fixed else 64, len(weights)))


@case("host-bound", "Move NumPy and CPU tensor work to the GPU", traced=False)
def scaled_on_the_gpu(fixed):
    samples, model = torch.rand(large(8192), 512), mlp(512, 512, 8)

    @torch.no_grad()
    def step():
        x = samples.to(DEVICE) if fixed else samples
        x = x.log1p()
        return model(((x - x.mean(0)) / x.std(0)).to(DEVICE))

    return step
