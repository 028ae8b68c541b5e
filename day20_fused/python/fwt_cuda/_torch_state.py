"""What PyTorch is doing around a call. All private names that the package uses are in this file.

PyTorch has no public way to ask whether a dispatch mode, a transform of torch.func or a level of
forward mode is active. Its public way to the current stream takes about as long as a launch.
"""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor
from torch.autograd import forward_ad

DEVICE_TYPE = "cuda"

_count_dispatch_modes = torch._C._len_torch_dispatch_stack
_get_transforms = torch._C._functorch.get_interpreter_stack
_is_tracing: Callable[[], bool] = torch.jit.is_tracing  # type: ignore[attr-defined]


def current_stream(device: int) -> int:
    return torch._C._cuda_getCurrentRawStream(device)


def torch_func_transforms() -> tuple[str, ...]:
    """The names of torch.func's active transforms, such as "Vmap" and "Grad"."""
    return tuple([transform.key().name for transform in _get_transforms() or ()])


def is_in_forward_mode() -> bool:
    return forward_ad._current_level >= 0


def is_watched() -> object:
    """True if a dispatch mode, a tracer, torch.func or forward mode has to see every operator."""
    return _count_dispatch_modes() or _is_tracing() or _get_transforms() or is_in_forward_mode()


def needs_gradient(tensors: Iterable[Tensor | None]) -> bool:
    for t in tensors:
        if t is not None and t.requires_grad:
            return torch.is_grad_enabled()
    return False
