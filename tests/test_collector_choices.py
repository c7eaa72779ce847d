"""What the collector decides by itself, with stand-ins for CUPTI and the launchers."""

import ctypes
import json
import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from advisor.analysis.kernel_names import traits_of
from advisor.collect import launchers, runner
from advisor.collect.agent import start
from advisor.collect.agent.regions import Regions, _EventAttributes
from advisor.collect.agent.tools import Tools
from advisor.collect.cuda import libraries, structs
from advisor.collect.cuda.driver import DeviceInfo, DeviceMemory
from advisor.collect.journal import OPTIONS_FILE, Journal, Variant
from advisor.collect.mailbox import Mailbox
from advisor.collect.monitor import Monitor
from advisor.collect.passes.replay import Replayer
from advisor.services.record import collector_options
from advisor.wording import demangled

ALL_REDUCE = "_Z41ncclDevKernel_AllReduce_Sum_bf16_RING_LL_v"
WAITING_FOR_A_PEER = [
    ALL_REDUCE,
    "_ZN7deep_ep9intranode8dispatchEv",
    "_ZN12_GLOBAL__N_126one_shot_all_reduce_kernelEv",
    "_ZN12_GLOBAL__N_134two_shot_all_reduce_kernel_inplaceEv",
    "_Z27nccl_wait_for_signal_kernelv",
    "_Z21lsa_put_signal_kernelv",
    "mscclKernel_Sum_float_LL",
    "rccl_main_kernel",
]
SBATCH = {"SLURM_PROCID": "0", "SLURM_NTASKS": "4"}


@pytest.fixture
def environment(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("RANK", "WORLD_SIZE", "OMPI_", "PMI", "SLURM_")):
            monkeypatch.delenv(name)

    def set_variables(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return set_variables


@pytest.fixture
def refusal(rulebook, monkeypatch, environment, tmp_path):
    monkeypatch.setattr(runner, "usable_cupti", Path)

    def ask(symbol, *chosen):
        options = replace(collector_options(rulebook), kernels=chosen)
        driver = MagicMock(describe=lambda _: DeviceInfo(0, "GPU", "GPU-0", {}), memory=lambda: DeviceMemory(0, 1))
        driver.library = ctypes.CDLL(None)
        tools = Tools(options, Journal(Mailbox.create(tmp_path).folder), driver, None)
        tools.holder.meet(1, has_memory=False)
        return Replayer(tools).refusal(Variant(0, symbol, 0, (1,) * 6, None, None), 1, has_run=False)

    return ask


@pytest.mark.parametrize(
    ("variables", "rank", "others"),
    [
        ({}, None, False),
        (SBATCH, None, False),
        ({**SBATCH, "SLURM_STEP_NUM_TASKS": "1"}, None, False),
        ({**SBATCH, "SLURM_PROCID": "2", "SLURM_STEP_NUM_TASKS": "4"}, 2, True),
        ({**SBATCH, "SLURM_STEP_NUM_TASKS": "4", "RANK": "9", "WORLD_SIZE": "32"}, 9, True),
        ({"RANK": "0", "WORLD_SIZE": "1"}, 0, False),
        ({"OMPI_COMM_WORLD_RANK": "1", "OMPI_COMM_WORLD_SIZE": "2"}, 1, True),
        ({"PMIX_RANK": "0"}, 0, True),
    ],
)
def test_a_rank_knows_its_job(environment, variables, rank, others):
    environment(variables)
    assert (launchers.rank(), launchers.has_other_ranks()) == (rank, others)


@pytest.mark.parametrize("symbol", WAITING_FOR_A_PEER)
def test_a_kernel_that_waits_for_a_peer_is_replayed_only_as_the_refusal_says(refusal, symbol):
    said = refusal(symbol)
    assert "could hang" in said and refusal(symbol, "*") == said
    assert refusal(symbol, said.split("--kernel ")[1].split()[0]) is None
    assert traits_of(demangled(symbol)).family == "communication"


def test_choosing_ones_own_reduction_does_not_choose_nccls(refusal):
    assert refusal("_Z21block_all_reduce_Sum_v", "Sum") is None
    assert "could hang" in refusal(ALL_REDUCE, "Sum")
    assert "could hang" in refusal(ALL_REDUCE, "Sum", "ncclDevKernel_Broadcast")


def test_with_several_ranks_only_chosen_kernels_are_replayed(refusal, environment):
    assert refusal("step") is None
    environment({"RANK": "0", "WORLD_SIZE": "2"})
    assert refusal("step") == "the job has several ranks"
    assert refusal("step", "step") is None


def nvtx(regions, name, *parameters, returns=0):
    """Hands over a call as CUPTI's headers lay it out."""
    block, result = (ctypes.c_void_p * len(parameters))(*parameters), ctypes.c_void_p(returns)
    call = structs.NvtxCall(functionParams=ctypes.addressof(block), functionReturnValue=ctypes.addressof(result))
    regions.on_call(name, ctypes.addressof(call))
    return regions.current()


def test_each_nvtx_domain_nests_by_itself_and_wide_names_are_read():
    regions, library, handle = Regions(), 0x10, 0x20
    narrow, wide = ctypes.create_string_buffer(b"step"), ctypes.create_unicode_buffer("größe")
    as_wide = _EventAttributes(messageType=2, message=ctypes.addressof(wide))
    as_registered = _EventAttributes(messageType=3, message=handle)
    assert nvtx(regions, "nvtxDomainRangePushEx", library, ctypes.addressof(as_wide)) == ("größe",)
    assert nvtx(regions, "nvtxRangePushA", ctypes.addressof(narrow)) == ("größe", "step")
    assert nvtx(regions, "nvtxDomainRangePop", library) == ("step",)
    assert nvtx(regions, "nvtxDomainRangePop", library) == ("step",)
    nvtx(regions, "nvtxDomainRegisterStringW", library, ctypes.addressof(wide), returns=handle)
    assert nvtx(regions, "nvtxDomainRangePushEx", library, ctypes.addressof(as_registered)) == ("step", "größe")
    assert nvtx(regions, "nvtxRangePop") == ("größe",)


# Loaded before the child starts, in place of a session, which needs a GPU.
NO_SESSION = """
import sys, types, unittest.mock
sys.modules["advisor.collect.agent.session"] = types.SimpleNamespace(Session=unittest.mock.Mock())
"""


@pytest.mark.parametrize("safe_path", ["", "1"])
@pytest.mark.parametrize("command", [["job/app.py", "-x"], ["-m", "job.app", "-x"]])
def test_the_users_files_hide_nothing_from_us_and_the_script_sees_its_usual_path(tmp_path, command, safe_path):
    project, site = tmp_path / "project", tmp_path / "site"
    for folder in (project / "job", site / "job"):
        folder.mkdir(parents=True)
        (folder / "app.py").write_text("import json, sys\nprint(json.dumps([sys.path, sys.argv[1:]]))\n")
    for name in ("advisor", "pickle"):
        (project / f"{name}.py").write_text("raise SystemExit('the wrong module')\n")
    (site / "sitecustomize.py").write_text(NO_SESSION)
    (tmp_path / OPTIONS_FILE).write_bytes(pickle.dumps(SimpleNamespace(steps=None, native_library=None)))
    variables = {**os.environ, "PYTHONPATH": str(site), "PYTHONSAFEPATH": safe_path}

    def seen(*arguments):
        return json.loads(subprocess.check_output([sys.executable, *arguments], cwd=project, env=variables))

    assert seen(start.__file__, tmp_path, *command) == seen(*command)


@pytest.mark.parametrize(("release", "reads_volta"), [("12.9", True), ("13.0", False)])
def test_volta_gets_an_nvdisasm_that_reads_it(tmp_path, monkeypatch, release, reads_volta):
    nvdisasm = tmp_path / "nvdisasm"
    nvdisasm.write_text(f"#!/bin/sh\necho Cuda compilation tools, release {release}, V{release}.88\n")
    nvdisasm.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(libraries, "_toolkits", list)
    assert libraries.find_nvdisasm(before_turing=True) == (nvdisasm if reads_volta else None)


def test_clocks_are_asked_less_often_in_a_long_run_whose_start_counts_no_more_than_the_rest():
    monitor, waits, nvml = Monitor(), [], MagicMock()
    monitor._done = SimpleNamespace(wait=lambda seconds: waits.append(seconds) or sum(waits) > 60)
    nvml.nvmlDeviceGetCount.return_value, nvml.nvmlDeviceGetUUID.return_value = 1, "GPU-0"
    nvml.nvmlDeviceGetClockInfo = lambda *_: 1000 if sum(waits) < 4 else 1900
    nvml.nvmlDeviceGetCurrentClocksThrottleReasons = lambda _: 0x4 if sum(waits) < 4 else 0x20 if sum(waits) > 50 else 0
    monitor._sample(nvml)
    assert (waits[0], waits[-1]) == (0.1, 0.8)
    assert monitor.clocks("GPU-0")["nvml__sm_clock.median"] == 1.9e9 and monitor.throttling("GPU-0") == ["heat"]
