"""The commonest call, by the shortest way: contiguous floats, along the last axis, with no operand.

Its kernel takes a microsecond or two on a small tensor, so every line of Python here counts.
"""

from typing import Any

import torch

from . import _eager, _library, _operators, _tensors
from ._recipe import Operands, Recipe

Tensor = torch.Tensor

# Longer vectors may want scratch memory, which the general way takes from PyTorch.
_LONGEST = 1 << 15


def length_of(x: Tensor, scale: float | Tensor) -> int:
    """That of the vectors if the call can go this way, and else 0."""
    if _operators.is_watched((x,)) or _operators.has_tangents():
        return 0
    if not (type(scale) is float and x.is_cuda and x.dtype in _tensors.FUSED_TYPES and x.ndim):
        return 0
    length = x.size(-1)
    return length if length <= _LONGEST and x.is_contiguous() and not x.is_neg() else 0


def _transform(x: Tensor, scale: float, length: int, order: int) -> Tensor:
    out = torch.empty_like(x)
    stream = torch._C._cuda_getCurrentRawStream(x.get_device())
    o = _library.Options(_library.OPTIONS_BYTES, scale, stream, _tensors.TYPE_NUMBERS[x.dtype], 1)
    if order:
        o.order, o.family, o.pad = order, _library.FAMILY_DAO, True
    if _library.transform(x.data_ptr(), out.data_ptr(), length, x.numel() // length, o):
        return _eager.transform(Operands(x), _recipe(x, scale, order))  # It knows what to do.
    return out


def _recipe(x: Tensor, scale: float, order: int) -> Recipe:
    return Recipe(scale, x.ndim - 1, order, _library.FAMILY_DAO, pad=True)


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, scale: float, length: int, order: int) -> Tensor:
        ctx.arguments = scale, order
        return _transform(x, scale, length, order)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        back = _recipe(gradients[0], *ctx.arguments)._replace(transpose=True)
        return _operators.apply(Operands(gradients[0]), back), None, None, None


# Function.apply() only adds what torch.func needs, and that never comes this way.
_with_gradient = super(torch.autograd.Function, _Differentiable).apply


def transform(x: Tensor, scale: Any, length: int, order: int = 0) -> Tensor:
    """With no order the length is a power of two. Else it is padded for a matrix of `compat`."""
    if x.requires_grad and torch.is_grad_enabled():
        return _with_gradient(x, scale, length, order)  # type: ignore[no-any-return, no-untyped-call]
    return _transform(x, scale, length, order)
