"""Watches PyTorch's loaders and optimizers: which loop uses each, and how it is set up."""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from typing import Any

from advisor.collect.agent.sites import SiteFinder
from advisor.collect.hooks.imports import stop_waiting, when_imported
from advisor.collect.watch.loops import Loop
from advisor.collect.watch.tracker import Tracker
from advisor.collect.watch.work import work_in

_SWITCHES = ("fused", "foreach", "capturable", "differentiable", "amsgrad", "nesterov")
_MOST_KEPT = 32
_COMPILERS_RULES = "torch._dynamo.trace_rules"
# They may be called back while torch.compile takes every new frame for its own. The optimizer's hook is not among them,
# since it must be traced for the optimizer to stay in one graph.
_NEVER_COMPILED = ("watch", "agent", "cuda", "passes", "journal", "memory", "hooks.pytorch", "hooks.inputs")


def _hide_from_compiler(rules: Any) -> None:
    for name in _NEVER_COMPILED if hasattr(rules, "add") else ():
        rules.add(f"advisor.collect.{name}")


class TrainingHooks:
    """`on_batch` gets the name that torch.profiler gives a wait for a batch, and its start and end."""

    def __init__(self, tracker: Tracker, sites: SiteFinder) -> None:
        self._tracker = tracker
        self._sites = sites
        self._undo = ExitStack()
        self._is_compiling: Callable[[], bool] = bool
        self.on_batch: Callable[[str, int, int], None] | None = None
        self.has_optimizer = False
        # A program may make them anew again and again, so each is known by the line that uses it.
        self.loaders: dict[object, tuple[Loop | None, dict[str, Any]]] = {}
        self.optimizers: dict[object, dict[str, Any]] = {}

    def install(self) -> None:
        when_imported("torch", self._patch)
        when_imported(_COMPILERS_RULES, _hide_from_compiler)

    def remove(self) -> None:
        stop_waiting("torch", self._patch)
        stop_waiting(_COMPILERS_RULES, _hide_from_compiler)
        self._undo.close()

    def _replace(self, owner: type, name: str, replacement: Callable[..., Any]) -> None:
        original = getattr(owner, name)
        setattr(owner, name, wraps(original)(replacement))

        def restore() -> None:
            if getattr(owner, name) is replacement:  # or else the program has wrapped it in turn
                setattr(owner, name, original)

        self._undo.callback(restore)

    def _patch(self, torch: Any) -> None:
        optimizers = sys.modules.get("torch.optim.optimizer")
        loaders = sys.modules.get("torch.utils.data.dataloader")
        if not (optimizers and loaders and hasattr(torch, "compiler")):
            return
        self._is_compiling = getattr(torch.compiler, "is_compiling", bool)
        take_batch, make_optimizer = loaders._BaseDataLoaderIter.__next__, optimizers.Optimizer.__init__

        def __next__(batches: Any) -> object:
            start = time.perf_counter_ns()
            batch = take_batch(batches)
            if threading.current_thread() is threading.main_thread():
                self._after_batch(batches, batch, start)
            return batch

        def __init__(optimizer: Any, *arguments: Any, **keywords: Any) -> None:
            self.has_optimizer = True
            make_optimizer(optimizer, *arguments, **keywords)

        self._replace(loaders._BaseDataLoaderIter, "__next__", __next__)
        self._replace(optimizers.Optimizer, "__init__", __init__)
        self._undo.callback(optimizers.register_optimizer_step_post_hook(self._after_update).remove)

    def _after_batch(self, batches: Any, batch: object, start: int) -> None:
        if self.on_batch:
            self.on_batch(f"enumerate(DataLoader)#{type(batches).__name__}.__next__", start, time.perf_counter_ns())
        loop = self._tracker.note("loader")
        size = getattr(getattr(batches, "_index_sampler", None), "batch_size", None)
        size = size if isinstance(size, int) else None
        self._tracker.note_batch(id(batches), work_in(batch, size))
        workers, prefetch_factor = getattr(batches, "_num_workers", 0), getattr(batches, "_prefetch_factor", None)
        if loop is not None:
            loop.queued_batches = workers * (prefetch_factor or 0)
        site = self._sites.current()
        line = site and site[:2]
        if len(self.loaders) < _MOST_KEPT and (line not in self.loaders or self.loaders[line][0] is not loop):
            settings = {"site": site, "workers": workers, "batch_size": size}
            settings["prefetch_factor"] = prefetch_factor
            settings["pin_memory"] = bool(getattr(batches, "_pin_memory", False))
            settings["persistent_workers"] = bool(getattr(batches, "_persistent_workers", False))
            self.loaders[line] = loop, settings

    def _after_update(self, optimizer: Any, _arguments: object, _keywords: object) -> None:
        if self._is_compiling():  # torch.compile would put all below into its graph
            return
        self.has_optimizer = True
        self._tracker.note_update()
        site = self._sites.current()
        key = type(optimizer).__name__, site
        if key in self.optimizers or len(self.optimizers) >= _MOST_KEPT or not optimizer.param_groups:
            return
        tensors = [tensor for group in optimizer.param_groups for tensor in group["params"]]
        first = optimizer.param_groups[0]
        self.optimizers[key] = {
            "name": key[0],
            "site": site,
            "options": {
                name: None if first[name] is None else bool(first[name]) for name in _SWITCHES if name in first
            },
            "tensors": len(tensors),
            "parameters": sum(tensor.numel() for tensor in tensors),
            "on_gpu": any(tensor.is_cuda for tensor in tensors),
        }
