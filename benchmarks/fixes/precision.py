"""Types, layouts and sizes that suit the tensor cores."""

import math

import torch
import torch.nn.functional as F
from torch import nn

from .case import DEVICE, case, large, mlp, randint, randn, training


@case("mixed-precision-off", "Call .float() on what goes into torch.fft", tolerance=2e-2)
def autocast_with_fft(fixed):
    model, x = mlp(*[large(2048)] * 4), randn(large(4096), large(2048))

    @torch.autocast(DEVICE, torch.bfloat16, enabled=fixed)
    def loss():
        return torch.fft.rfft(model(x).float()).abs().mean()

    return training(model.parameters(), loss)


@case("float64-work", "convert it there with .float()")
def single_precision(fixed):
    x = torch.from_numpy(torch.rand(large(2**25), dtype=torch.float64).numpy()).to(DEVICE)
    x = x.float() if fixed else x
    return lambda: x.sin().exp().mean()


@case("tf32-off", 'torch.set_float32_matmul_precision("high")', traced=False)
def tf32(fixed):
    model, x = mlp(*[large(2048)] * 4), randn(large(4096), large(2048))
    update = training(model.parameters(), lambda: model(x).square().mean())

    def step():
        torch.set_float32_matmul_precision("high" if fixed else "highest")
        return update()

    return step


@case(
    "mixed-precision-off", "call .float() on outputs that go to NumPy", also=("Run the forward pass",), tolerance=2e-2
)
def autocast_for_numpy(fixed):
    model, x = mlp(*[large(2048)] * 4, 4), randn(large(8192), large(2048))
    return torch.no_grad()(lambda: torch.autocast(DEVICE, torch.bfloat16, fixed)(model)(x).float().cpu().numpy())


@case("mixed-precision-off", "train with a torch.amp.GradScaler()", tolerance=2e-2, traced=False)
def scaled_gradients(fixed):
    model, x = mlp(*[large(2048)] * 4), randn(large(4096), large(2048))
    optimizer, scaler = torch.optim.SGD(model.parameters(), 0.1), torch.amp.GradScaler(DEVICE, enabled=fixed)
    first = model[0].weight.detach().clone()

    def step():
        optimizer.zero_grad()
        with torch.autocast(DEVICE, torch.float16, fixed):
            loss = F.mse_loss(model(x), x)
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
        return model[0].weight[:8] - first[:8]

    return step


@case("mixed-precision-off", "drop the sigmoid, and use BCEWithLogitsLoss", tolerance=2e-2)
def autocast_with_logits(fixed):
    model, x = mlp(*[large(2048)] * 4, 8), randn(large(4096), large(2048))
    labels = (x[:, :8] > 0).float()

    @torch.autocast(DEVICE, torch.bfloat16, enabled=fixed)
    def loss():
        return nn.BCEWithLogitsLoss()(model(x), labels) if fixed else nn.BCELoss()(model(x).sigmoid(), labels)

    return training(model.parameters(), loss)


def convolutions(kind, *sides):
    layers = [part for _ in range(4) for part in (kind(128, 128, 3, padding=1), nn.ReLU())]
    return nn.Sequential(*layers).to(DEVICE), randn(*sides[:1], 128, *sides[1:])


@case("mixed-precision-off", "also set torch.backends.cudnn.benchmark = True", tolerance=2e-2, traced=False)
def autocast_convolutions(fixed):
    model, x = convolutions(nn.Conv2d, 32, large(64), large(64))
    loss = torch.autocast(DEVICE, torch.bfloat16, fixed)(lambda: model(x).float().square().mean())
    update = training(model.parameters(), loss)

    def step():
        torch.backends.cudnn.benchmark = fixed
        return update()

    return step


def with_layout(model, x, layout):
    model = model.to(memory_format=layout)

    @torch.autocast(DEVICE, torch.bfloat16)
    def loss():
        return model(x.to(memory_format=layout))[:, :4].reshape(len(x), -1).float().square().mean()

    return training(model.parameters(), loss)


@case("memory-format", "on the model and on each input batch", tolerance=2e-2)
def channels_last(fixed):
    layout = torch.channels_last if fixed else torch.contiguous_format
    return with_layout(*convolutions(nn.Conv2d, 64, large(64), large(64)), layout)


@case("memory-format", "torch.channels_last_3d", tolerance=2e-2)
def channels_last_in_a_volume(fixed):
    layout = torch.channels_last_3d if fixed else torch.contiguous_format
    return with_layout(*convolutions(nn.Conv3d, 4, large(32), large(48), large(48)), layout)


@case("misaligned-shapes", "as in nn.Linear(width,", also=("Pad the", "slice them off"), tolerance=2e-2)
def padded_vocabulary(fixed):
    words, hidden = large(32768) + 1, randn(large(4096), 1024).bfloat16().requires_grad_()
    labels, head = randint(words, len(hidden)), nn.Linear(1024, words, bias=False)
    if fixed:
        head.weight = nn.Parameter(F.pad(head.weight.detach(), (0, 0, 0, -words % 64)))
    head = head.to(DEVICE, torch.bfloat16)
    return training(head.parameters(), lambda: F.cross_entropy(head(hidden)[:, :words], labels))


@case("misaligned-shapes", "by padding the sequence", tolerance=2e-2, traced=False)
def padded_sequence(fixed):
    length = large(1024) - 1
    q, k, v = (F.pad(randn(64, length, 256).bfloat16(), (0, 0, 0, -length % 64 * fixed)) for _ in range(3))
    mask = torch.zeros(k.size(1), device=DEVICE, dtype=k.dtype)
    mask[length:] = -math.inf
    return lambda: (torch.baddbmm(mask, q, k.mT, alpha=1 / 16).softmax(-1) @ v)[0, :length]
