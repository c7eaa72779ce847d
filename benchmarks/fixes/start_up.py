"""Start-up. A step here is a whole short job."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch

from .case import DEVICE, case, in_a_process

TORCH_JOB = f"""
import torch
torch.manual_seed(0)
x = torch.randn(64, 256, device="{DEVICE}")
print(torch.compile(lambda x: x.softmax(0).softmax(1).square().sum())(x).item())
"""
JAX_JOB = """
import jax, jax.numpy as jnp
def loss(x):
    for layer in range(1, 60):
        x = jax.nn.softmax(jnp.tanh(x * layer), layer % 2) + x[::-1] / 2
    return x.sum()
print(jax.jit(jax.value_and_grad(loss))(jnp.ones((256, 256)))[0])
"""


def job_case(words, **options):
    return case("slow-start", words, traced=False, is_whole_job=True, **options)


def run_job(script, environment):
    return float(subprocess.check_output([sys.executable, "-c", script], env=os.environ | environment))


@job_case("TORCHINDUCTOR_CACHE_DIR on a disk that lasts")
def lasting_inductor_cache(fixed):
    lasting = tempfile.TemporaryDirectory()

    def step():
        with tempfile.TemporaryDirectory() as emptied:  # as a container's /tmp is
            return run_job(TORCH_JOB, {"TORCHINDUCTOR_CACHE_DIR": lasting.name if fixed else emptied})

    return step


@job_case("Set JAX_COMPILATION_CACHE_DIR", framework="jax")
def jax_compilation_cache(fixed):
    lasting = tempfile.TemporaryDirectory()
    return lambda: run_job(JAX_JOB, {"JAX_COMPILATION_CACHE_DIR": lasting.name} if fixed else {})


@job_case("Keep one process alive for many jobs")
def one_process_for_many_jobs(fixed):
    setup, job = "import torch", f"torch.arange(1000.0, device='{DEVICE}').sin().sum()"
    if fixed:
        return in_a_process(setup, job, {})
    return lambda: run_job(f"{setup}; print(float({job}))", {})


@job_case("store what start-up computes so that the next run can load it", framework="default")
def stored_table(fixed):
    folder = tempfile.TemporaryDirectory()

    def step():
        stored = Path(folder.name, "table.npy")
        if fixed and stored.exists():
            table = np.load(stored)
        else:
            table = np.sort(np.random.default_rng(0).standard_normal(2**21))
        if fixed and not stored.exists():
            np.save(stored, table)
        return torch.from_numpy(table).to(DEVICE).abs().sum()

    return step
