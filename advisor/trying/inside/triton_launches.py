"""Shows the launches of Triton's kernels to the trials, and launches their variants."""

import importlib
import numbers
import sys
from collections.abc import Iterable
from types import FrameType
from typing import Any, cast

from advisor.collect.agent.sites import is_users_file
from advisor.collect.hooks.imports import imported
from advisor.trying.inside.bench import Launcher, Observer, padded
from advisor.trying.inside.kernel_edits import Setup, Tuned
from advisor.trying.messages import NotApplicableError, Place, Shape

# Those of Triton's CUDA back end.
_DEFAULTS = {"num_warps": 4, "num_stages": 3}
_WARP_THREADS = 32


def _decorators() -> list[Any]:
    """The objects, such as an autotuner, that stand between the user's call and this launch."""
    found = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and not is_users_file(frame.f_code.co_filename):
        if frame.f_globals.get("__name__") == "triton.runtime.autotuner":
            found.append(frame.f_locals["self"])
        frame = frame.f_back
    return found


class _TritonLaunch:
    def __init__(self, kernel: Any, arguments: tuple[Any, ...], grid: Any, keywords: dict[str, Any]) -> None:
        self.xp = imported("torch")
        self._kernel, self._arguments, self._keywords, self._grid = kernel, arguments, keywords, grid
        self._values = self._values_with(keywords)
        # An option is not ours to change if the kernel has it as a parameter, or a heuristic would overrule it.
        fixed, tuned = set(kernel.arg_names), None
        for decorator in _decorators():
            if config := getattr(decorator, "best_config", None):
                tuned = self._tuned(config, decorator.configs)
                fixed.update(name for name in _DEFAULTS if getattr(config, name) is None and name in keywords)
            else:
                fixed.update(decorator.values)
        options = {name: keywords.get(name) or _DEFAULTS[name] for name in _DEFAULTS if name not in fixed}
        self.setup = Setup(kernel.__name__, *self._shapes_with(keywords), keywords=dict(options), tuned=tuned)

    def _values_with(self, keywords: dict[str, Any]) -> dict[str, Any]:
        own = {name: value for name, value in keywords.items() if name in self._kernel.arg_names}
        bound = self._kernel.signature.bind(*self._arguments, **own)
        bound.apply_defaults()
        return dict(bound.arguments)

    def _shapes_with(self, keywords: dict[str, Any]) -> tuple[Shape, Shape]:
        grid = self._grid(self._values_with(keywords)) if callable(self._grid) else self._grid
        return padded(grid), padded([_WARP_THREADS * (keywords.get("num_warps") or _DEFAULTS["num_warps"])])

    def _tuned(self, config: Any, configs: list[Any]) -> Tuned:
        usual, code = vars(type(config)({})), self._kernel.fn.__code__
        options = {}
        for name, value in vars(config).items():
            if name in _DEFAULTS or (name in usual and name not in ("kwargs", "pre_hook") and value != usual[name]):
                options[name] = value
        return Tuned(
            place=Place(code.co_filename, code.co_firstlineno),  # that of its first decorator
            arguments=dict(config.kwargs),
            options=options,
            has_hook=config.pre_hook is not None,
            is_the_only_one=len(configs) == 1,
            shapes=tuple(self._shapes_with({**self._keywords, **other.all_kwargs()}) for other in configs),
        )

    def prepare(self, symbol: str) -> list[Any]:
        torch = self.xp
        allocations: dict[int, Any] = {}
        for parameter in self._kernel.params:
            value = self._values[parameter.name]
            if torch and isinstance(value, torch.Tensor):
                storage = value.untyped_storage()
                other = allocations.get(storage.data_ptr())
                dtype = torch.uint8 if other is not None and other.dtype != value.dtype else value.dtype
                allocations[storage.data_ptr()] = torch.empty(0, dtype=dtype, device=value.device).set_(storage)
            elif not (parameter.is_constexpr or value is None or isinstance(value, numbers.Number)):
                raise NotApplicableError(f"What it reaches through a {type(value).__name__} cannot be compared.")
        if not allocations:
            raise NotApplicableError("It takes no tensor, so its results cannot be compared.")
        self._device = next(iter(allocations.values())).device
        return list(allocations.values())

    def empty_bytes(self, count: int) -> Any:
        return self.xp.empty(count, dtype=self.xp.uint8, device=self._device)

    def launcher(self, setup: Setup) -> Launcher:
        keywords = {**self._keywords, **setup.keywords}
        return lambda: self._kernel.run(*self._arguments, grid=self._grid, warmup=False, **keywords)

    def elapsed_ns(self, launcher: Launcher) -> float:
        start, end = self.xp.cuda.Event(enable_timing=True), self.xp.cuda.Event(enable_timing=True)
        start.record()
        launcher()
        end.record()
        end.synchronize()
        return 1e6 * float(start.elapsed_time(end))


def _saved(arguments: Iterable[object]) -> list[tuple[Any, Any]]:
    """Each tensor's storage, with a copy."""
    tensor = getattr(imported("torch"), "Tensor", ())
    storages = [cast(Any, value).untyped_storage() for value in arguments if isinstance(value, tensor)]
    return [(storage, storage.clone()) for storage in storages]


def install(_triton: Any, observer: Observer) -> None:
    runtime = importlib.import_module("triton.runtime")
    plain_run, plain_bench = runtime.JITFunction.run, runtime.Autotuner._bench
    tuning: list[object] = []
    # Tuning writes the results already, and a launch that then changes nothing could not be checked.
    before_tuning: list[tuple[Any, Any]] = []

    def run(kernel: Any, /, *arguments: Any, grid: Any, warmup: bool, **keywords: Any) -> Any:
        is_wanted = not warmup and is_users_file(kernel.fn.__code__.co_filename) and observer.wants(kernel.__name__)
        if is_wanted and tuning and not before_tuning:
            before_tuning.extend(_saved((*arguments, *keywords.values())))
        elif is_wanted and not tuning:
            while before_tuning:
                storage, copy = before_tuning.pop()
                storage.copy_(copy)
            observer.before(_TritonLaunch(kernel, arguments, grid, keywords))
        return plain_run(kernel, *arguments, grid=grid, warmup=warmup, **keywords)

    def bench(tuner: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """The autotuner's own trials are not the program's launches."""
        tuning.append(tuner)
        try:
            return plain_bench(tuner, *arguments, **keywords)
        finally:
            tuning.pop()

    runtime.JITFunction.run, runtime.Autotuner._bench = run, bench
