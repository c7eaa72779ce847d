"""What the host does between launches: environments, tokenizers, saving, compiling and allocating."""

import functools
import itertools
import tempfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader

from .case import DEVICE, ON_GPU, case, compute_for, encoder, in_a_process, large, mlp, randn, training


def slow_cart_pole():
    import gymnasium

    def simulate(observation):
        compute_for(0.001)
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


@case("anomaly-detection", "detect_anomaly", also=("which is for debugging",))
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


@case("host-work", "Take gc.collect() out of the loop, and call gc.freeze() once before it", traced=False)
def no_collecting(fixed):
    setup = f"import gc, torch; x = torch.ones(8, device='{DEVICE}')"
    if fixed:
        return in_a_process(f"{setup}; gc.freeze()", "x.sin().sum()", {})
    return in_a_process(setup, "(gc.collect(), x.sin().sum())[1]", {})


@case("host-work", "Prepare the inputs once before the loop", traced=False)
def inputs_prepared_once(fixed):
    sound, model = torch.randn(64, 4096).numpy(), mlp(2049, 256, 8)

    def spectra():
        return torch.from_numpy(np.log1p(np.abs(np.fft.rfft(sound)))).float().to(DEVICE)

    prepared = spectra()
    return training(model.parameters(), lambda: model(prepared if fixed else spectra()).square().mean())


@case("host-work", "Read the files once before the loop", also=("Read inputs once",), traced=False)
def files_read_once(fixed):
    folder, model, numbers = tempfile.TemporaryDirectory(), mlp(1024, 256, 8), itertools.cycle(range(4))
    for number in range(4):
        np.savez_compressed(f"{folder.name}/{number}", x=torch.randn(256, 1024).numpy())

    def read(number):
        return torch.from_numpy(np.load(f"{folder.name}/{number}.npz")["x"])

    take = [read(number) for number in range(4)].__getitem__ if fixed else read
    return training(model.parameters(), lambda: model(take(next(numbers)).to(DEVICE)).square().mean())


@case("allocation-churn", "leave PYTORCH_NO_CUDA_MEMORY_CACHING unset", traced=False)
def caching_allocator(fixed):
    setup = f"import torch; x = torch.ones(2**22, device='{DEVICE}')"
    return in_a_process(setup, "x.sin().cos().sum()", {} if fixed else {"PYTORCH_NO_CUDA_MEMORY_CACHING": "1"})


@case("repeated-autotuning", "Pad the inputs to a few sizes", tolerance=1e-2, traced=False)
def few_sizes_to_search(fixed):
    layer, sound, lengths = nn.Conv1d(64, 64, 5).to(DEVICE), randn(8, 64, 2048), itertools.count(1100)

    @torch.no_grad()
    def step():
        torch.backends.cudnn.benchmark = True
        x = sound[..., : next(lengths)]
        return layer(nn.functional.pad(x, (0, -x.size(-1) % 1024 * fixed)))[..., :100]

    return step


@case("convolution-plans", "F.pad(x, (0, -width % 128, 0, -height % 128))", tolerance=None)
def few_sizes_to_plan(fixed):
    from torchvision.models import resnet18

    model, images = resnet18().to(DEVICE), randn(2, 3, 640, 1024)

    def loss():
        x = images[..., : torch.randint(513, 640, ()), : torch.randint(769, 1024, ())]
        return model(nn.functional.pad(x, (0, -x.size(3) % 128 * fixed, 0, -x.size(2) % 128 * fixed))).square().mean()

    return training(model.parameters(), loss)


@case("transfer-bound", "Copy from pinned memory, and overlap copies with kernels on a second stream", traced=False)
def overlapped_uploads(fixed):
    weights, x = torch.randn(4, large(4096), large(4096)) / 64, randn(large(2048), large(4096))
    if not (fixed and ON_GPU):
        return lambda: functools.reduce(lambda y, layer: y @ layer.to(DEVICE), weights, x)[0]
    weights, uploaded, copying = weights.pin_memory(), torch.empty_like(weights, device=DEVICE), torch.cuda.Stream()

    def step():
        y = x
        copying.wait_stream(torch.cuda.current_stream())
        for layer, on_gpu in zip(weights, uploaded, strict=True):
            with torch.cuda.stream(copying):
                on_gpu.copy_(layer, non_blocking=True)
            torch.cuda.current_stream().wait_stream(copying)
            y = y @ on_gpu
        return y[0]

    return step
