"""What the cases share. A case is a function of `fixed` that builds a step, and the step returns its result."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import nn

ON_GPU = torch.cuda.is_available()
DEVICE = "cuda" if ON_GPU else "cpu"


@dataclass(frozen=True)
class Case:
    build: Callable
    rule: str
    words: str  # what the printed fix must say for the case to be its form
    also: tuple[str, ...] = ()  # words of the rule's other branches that it runs too
    framework: str = "pytorch"
    tolerance: float | None = 1e-3  # of the results, or None where the advice says that they change
    work: int = 1  # how many times more samples the fixed step takes
    compiles: bool = False
    is_whole_job: bool = False  # it takes seconds and hardly uses the GPU
    traced: bool = True  # False where torch.profiler cannot show the flaw
    record: Callable | None = None  # saves a run file of the flaw, where the collector can show it


CASES: dict[str, Case] = {}


def case(rule, words, **options):
    def register(build):
        CASES[build.__name__] = Case(build, rule, words, **options)
        return build

    return register


def in_a_process(setup, step, environment):
    """For a setting that a library reads as it starts. `setup` is statements, and `step` an expression."""
    script = f"import sys\n{setup}\nfor _ in sys.stdin: print(float({step}), flush=True)"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = subprocess.Popen([sys.executable, "-c", script], env=os.environ | environment, **pipes)

    def ask():
        print(file=process.stdin, flush=True)
        return float(process.stdout.readline())

    return ask


def compute_for(seconds):
    """Keeps a core busy, as decoding or simulating does."""
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


def large(size):
    """Shrink a size where there is no GPU, so that the cases can be checked anywhere."""
    return size if ON_GPU else max(8, size // 64)


def mlp(*widths):
    layers = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.Tanh()]
    return nn.Sequential(*layers[:-1]).to(DEVICE)


def encoder(width, layers):
    layer = nn.TransformerEncoderLayer(width, 4, 2 * width, dropout=0, batch_first=True)
    return nn.TransformerEncoder(layer, layers, enable_nested_tensor=False).to(DEVICE)


def llama(width, layers, **options):
    from transformers import LlamaConfig, LlamaForCausalLM

    sizes = {"hidden_size": width, "intermediate_size": 2 * width, "num_hidden_layers": layers}
    config = LlamaConfig(vocab_size=2048, num_attention_heads=4, eos_token_id=None, pad_token_id=0, **sizes, **options)
    return LlamaForCausalLM(config).to(DEVICE).eval()


def randn(*shape):
    return torch.randn(shape, device=DEVICE)


def randint(limit, *shape):
    return torch.randint(limit, shape, device=DEVICE)


def training(parameters, loss_function, optimizer=None):
    optimizer = optimizer or torch.optim.SGD(parameters, 1e-3, fused=True)

    def step(*batch):
        optimizer.zero_grad()
        loss = loss_function(*batch)
        loss.backward()
        optimizer.step()
        return loss.detach()

    return step
