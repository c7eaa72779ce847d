"""How much work a batch holds, from the shape of its first PyTorch tensor."""

import sys
from collections.abc import Mapping
from types import FrameType
from typing import Any

from advisor.collect.watch.loops import Work
from advisor.collect.watch.stacks import MODULE_ENTRY

_MOST_NESTING, _MOST_PARTS = 3, 32


def _first_tensor(value: object, depth: int = 0) -> Any:
    if isinstance(value, sys.modules["torch"].Tensor):
        return value if value.dim() and not value.is_nested else None
    if isinstance(value, Mapping):
        value = [value["input_ids"]] if "input_ids" in value else list(value.values())
    if isinstance(value, list | tuple) and depth < _MOST_NESTING:
        for part in value[:_MOST_PARTS]:
            if (tensor := _first_tensor(part, depth + 1)) is not None:
                return tensor
    return None


def _lists_its_samples(batch: object, batch_size: int) -> bool:
    """Samples of different sizes come as a list of records, as a detector's targets do."""
    if not isinstance(batch, list | tuple):
        return False
    for part in (batch, *batch[:_MOST_PARTS]):
        if isinstance(part, list | tuple) and len(part) == batch_size and all(isinstance(one, dict) for one in part):
            tensors = [_first_tensor(record) for record in part[:_MOST_PARTS]]
            # Two encoded texts in a batch of two only happen to be as many. Each has a row for each sample.
            return not all(tensor is not None and tensor.shape[0] == batch_size for tensor in tensors)
    return False


def work_in(batch: object, batch_size: int | None = None) -> Work | None:
    """A matrix of indices holds tokens. Anything else has a sample in each row. `batch_size` is the loader's."""
    if batch_size and _lists_its_samples(batch, batch_size):
        return Work(batch_size, "sample")
    tensor, torch = _first_tensor(batch), sys.modules["torch"]
    if tensor is None or not isinstance(tensor.shape[0], int):  # a compiler's symbol
        return None
    if tensor.dim() == 2 and tensor.dtype in (torch.int64, torch.int32):
        return Work(tensor.numel(), "token")
    return Work(tensor.shape[0], "sample")


def work_of_call(frame: FrameType | None) -> Work | None:
    """`frame` is at most a few calls below the call of a model."""
    for _ in range(_MOST_NESTING + 1):
        if frame is None:
            break
        if frame.f_code.co_name == MODULE_ENTRY:
            arguments = frame.f_locals
            module = arguments["self"]
            if not (module._parameters or module._modules):  # an activation or a loss may be given anything
                return None
            return work_in(arguments["args"]) or work_in(arguments["kwargs"])
        frame = frame.f_back
    return None
