"""Finds NVIDIA's files: in pip's wheels first, then in a CUDA toolkit."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from advisor.errors import AdvisorError

INSTALL = "Run: pip install 'gpu-advisor[collect]'."
INSTALL_CUPY = "Run: pip install 'gpu-advisor[cuda13]' (or [cuda12] if nvidia-smi or torch shows CUDA 12)."


def _toolkits() -> list[Path]:
    named = [os.environ[name] for name in ("CUDA_HOME", "CUDA_PATH") if os.environ.get(name)]
    return [Path(folder) for folder in (*named, "/usr/local/cuda")]


def _in_wheels(pattern: str) -> list[Path]:
    return [path for folder in sys.path for path in sorted(Path(folder, "nvidia").glob(pattern))]


def find_cupti(newest_major: int) -> Path:
    """The newest CUPTI that the driver can run."""
    for major in range(newest_major, 11, -1):
        name = f"libcupti.so.{major}"
        in_toolkits = [
            home / folder / name for home in _toolkits() for folder in ("lib64", "extras/CUPTI/lib64", "lib")
        ]
        for path in (*_in_wheels(f"*/lib/{name}"), *in_toolkits):
            if path.is_file():
                return path
    raise AdvisorError(f"CUPTI, NVIDIA's profiling library, is not installed for CUDA {newest_major}. {INSTALL}")


def _is_from_cuda_12_or_before(nvdisasm: Path) -> bool:
    said = subprocess.run([nvdisasm, "--version"], capture_output=True, text=True, errors="replace").stdout
    release = re.search(r"release (\d+)", said)
    return release is not None and int(release[1]) <= 12


def find_nvdisasm(before_turing: bool = False) -> Path | None:
    """From CUDA 13 on it refuses the code of GPUs before Turing."""
    on_path = [Path(found)] if (found := shutil.which("nvdisasm")) else []
    for path in (*_in_wheels("*/bin/nvdisasm"), *on_path, *(home / "bin/nvdisasm" for home in _toolkits())):
        if path.is_file() and (not before_turing or _is_from_cuda_12_or_before(path)):
            return path
    return None
