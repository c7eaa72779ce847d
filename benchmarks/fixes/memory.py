"""The fixes for memory, as they are printed: python -m benchmarks.fixes.memory FILE

Each version has a process, since the allocator reads its settings once. FILE gets the bytes that each reserved at its
peak, and how far the results differ. `benchmarks.memory` has the fixes whose peak is predicted.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import nn

from .case import DEVICE, ON_GPU, encoder, large, llama, mlp, randint, randn, training

STEPS = 6


class MemoryCase(NamedTuple):
    build: object
    rule: str
    words: str
    tolerance: float
    environment: dict[str, str]  # of the fixed version


MEMORY_CASES: dict[str, MemoryCase] = {}


def case(rule, words, tolerance=1e-4, environment=None):
    def register(build):
        MEMORY_CASES[build.__name__] = MemoryCase(build, rule, words, tolerance, environment or {})
        return build

    return register


@case("fragmentation", "expandable_segments:True", environment={"PYTORCH_CUDA_ALLOC_CONF": "expandable_segments:True"})
def joined_gaps(_):
    model, x, lengths = mlp(*[large(1024)] * 5), randn(large(32768), large(1024)), iter(range(10, 20))
    return training(model.parameters(), lambda: model(x[: len(x) * next(lengths) // 16]).square().mean())


def evaluating(keep):
    model, x = mlp(*[large(1024)] * 5), randn(large(16384), large(1024))
    return lambda: keep(model(x))


@case("kept-graph", "Keep loss.detach() or loss.item() where you add up or log a result")
def detached_losses(fixed):
    losses = []
    return evaluating(lambda y: losses.append(y.mean().detach() if fixed else y.mean()) or sum(losses))


@case("kept-tensors", "outputs.append(y.detach().cpu())")
def outputs_on_the_host(fixed):
    outputs = []
    return torch.no_grad()(evaluating(lambda y: outputs.append(y.detach().cpu() if fixed else y) or outputs[-1].mean()))


@case("unused-graph", "torch.inference_mode()")
def no_graph(fixed):
    model, x = encoder(512, 6).eval(), randn(large(64), 128, 512)
    return torch.inference_mode(fixed)(lambda: model(x).abs().mean())


def wide_training(optimizer, **options):
    model, x = mlp(*[large(2048)] * 17), randn(32, large(2048))
    return training(None, lambda: F.mse_loss(model(x), x), optimizer(model.parameters(), 1e-4, **options))


@case("optimizer-copies", "Pass fused=True to Adam")
def fused_optimizer(fixed):
    return wide_training(torch.optim.Adam, fused=fixed or None)


@case("optimizer-copies", "foreach=False")
def one_tensor_at_a_time(fixed):
    return wide_training(torch.optim.RMSprop, foreach=False if fixed else None)


@case("optimizer-state", "torchao.optim.AdamW8bit", tolerance=1e-2)
def state_in_8_bits(fixed):
    from torchao.optim import AdamW8bit

    return wide_training(AdamW8bit) if fixed else wide_training(torch.optim.AdamW, fused=True)


@case("table-gradients", "nn.Embedding(..., sparse=True)")
def sparse_table(fixed):
    table = nn.Embedding(large(2_000_000), 64, sparse=fixed, device=DEVICE)
    ids = randint(table.num_embeddings, 4096)
    return training(None, lambda: table(ids).square().sum(), torch.optim.SGD(table.parameters(), 0.1))


@case("no-checkpointing", "model.gradient_checkpointing_enable()")
def checkpointing_in_transformers(fixed):
    model, ids = llama(256, 8).train(), randint(2000, 16, large(1024))
    if fixed:
        model.gradient_checkpointing_enable()
    return training(model.parameters(), lambda: model(ids, labels=ids).loss)


@case("stored-scores", 'attn_implementation="sdpa"')
def attention_in_transformers(fixed):
    model, ids = llama(256, 4, attn_implementation="sdpa" if fixed else "eager"), randint(2000, 8, large(2048))
    return training(model.parameters(), lambda: model(ids, labels=ids).loss)


def run_version(name, fixed):
    torch.manual_seed(0)
    step = MEMORY_CASES[name].build(fixed)
    result = [step().item() for _ in range(STEPS)][-1]
    print(json.dumps({"result": result, "bytes": torch.cuda.max_memory_reserved() if ON_GPU else None}))


def version(name, fixed):
    command = [sys.executable, "-c", f"from {__spec__.name} import run_version; run_version({name!r}, {fixed})"]
    environment = os.environ | (MEMORY_CASES[name].environment if fixed else {})
    return json.loads(subprocess.check_output(command, env=environment).splitlines()[-1])


def measure(name):
    plain, fixed = version(name, False), version(name, True)
    difference = abs(fixed["result"] / plain["result"] - 1)
    measured = {"plain_bytes": plain["bytes"], "fixed_bytes": fixed["bytes"], "difference": difference}
    print(name, measured, flush=True)
    return measured


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = dict(zip(MEMORY_CASES, pool.map(measure, MEMORY_CASES), strict=True))
    Path(sys.argv[1]).write_text(json.dumps(results, indent=1) + "\n")
