"""What PyTorch is doing around a call. All private names that the package uses are in this file.

PyTorch has no public way to ask whether a dispatch mode, a transform of torch.func or a level of
forward mode is active. Its public way to the current stream takes about as long as a launch.
"""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.autograd import forward_ad

DEVICE_TYPE = "cuda"

_PLAIN_TYPES = (Tensor, torch.nn.Parameter)


def current_stream(device: int) -> int:
    return torch._C._cuda_getCurrentRawStream(device)


def is_plain(tensors: Iterable[Tensor | None]) -> bool:
    """Whether the tensors' values lie in memory, and no mode or tracer has to see their use."""
    for t in tensors:
        if t is None:
            continue
        if type(t) not in _PLAIN_TYPES or t.is_neg() or t.is_conj():
            return False
        try:
            # Meta tensors and autograd's lazy zeros have a storage that starts at address 0.
            if t.data_ptr() <= t.storage_offset() * t.itemsize:
                return False
        except RuntimeError:  # Batched and sparse tensors have no storage at all.
            return False
    return not (torch._C._len_torch_dispatch_stack() or torch.jit.is_tracing())


def torch_func_transforms() -> tuple[str, ...]:
    """The names of torch.func's active transforms, such as "Vmap" and "Grad"."""
    stack = torch._C._functorch.get_interpreter_stack()
    return tuple([transform.key().name for transform in stack]) if stack else ()


def is_in_forward_mode() -> bool:
    return forward_ad._current_level >= 0


def is_transforming() -> bool:
    """Whether either of the two functions above finds anything."""
    return forward_ad._current_level >= 0 or bool(torch._C._functorch.get_interpreter_stack())


def needs_gradient(tensors: Iterable[Tensor | None]) -> bool:
    for t in tensors:
        if t is not None and t.requires_grad:
            return torch.is_grad_enabled()
    return False
