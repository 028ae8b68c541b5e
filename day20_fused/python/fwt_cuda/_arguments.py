"""Turns the arguments that may have several types into operands and a recipe."""

from typing import Any

import torch
from torch import Tensor

from . import _checks, _layouts
from ._recipe import AUTO, Fields, Operands, Recipe
from ._torch_state import is_watched, needs_gradient


def count(name: str, value: int) -> int:
    """The operators take 0 for a size's default, so a caller's own size must not be 0."""
    if isinstance(value, (float, str)):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    if value < 1:
        raise ValueError(f"{name} must be at least 1, not {value}")
    return value


def order_named(matrix: str) -> int:
    if matrix != "auto":
        raise ValueError(f'matrix must be a tensor or "auto", not "{matrix}"')
    return AUTO


def _can_be_read(scale: object, x: Tensor) -> bool:
    """Whether `float(scale)` waits for no GPU, loses no derivative and breaks no graph."""
    if isinstance(scale, (int, float, torch.SymInt, torch.SymFloat)):
        return True
    if not (x.is_floating_point() or x.is_complex()):
        return True  # The scale of integers must be 1, which only reading it can tell.
    if torch.compiler.is_compiling():
        return False  # To the compiler, NumPy's scalars are tensors too.
    return not isinstance(scale, Tensor) or (
        scale.device != x.device
        and not (is_watched() or needs_gradient([scale]))
        and _layouts.describe((scale,)) is not None
    )


def _as_factors(scale: Any, t: Operands, r: Recipe) -> Tensor:
    """The product of `post` and the scale."""
    x, scale = t.x, scale if isinstance(scale, Tensor) else torch.as_tensor(scale)
    _checks.check_input(x, r.dim)
    if scale.numel() != 1 or scale.is_complex():
        raise ValueError("scale must be one real number")

    scale, length = scale.reshape(()), r.block or x.shape[r.dim]
    if t.post is None and scale.device == x.device:
        return scale.expand(length)  # type: ignore[no-any-return]
    is_double = x.dtype in (torch.float64, torch.complex128) or r.out_dtype == torch.float64
    dtype = torch.float64 if is_double else torch.float32
    # A product takes a number from the CPU as an argument of its launch, and so copies nothing.
    post = x.new_ones(length, dtype=dtype) if t.post is None else t.post
    return post.to(torch.promote_types(post.dtype, dtype)) * scale  # type: ignore[no-any-return]


def with_any_scale(t: Fields, r: Fields) -> tuple[Fields, Fields]:
    """For a recipe whose scale is not a float. A scale that must stay a tensor goes into `post`."""
    if r[0] is None or isinstance(r[0], str):
        raise TypeError(f"scale must be a number or a tensor, not {r[0]!r}")
    if _can_be_read(r[0], t[0]):
        return t, (float(r[0]), *r[1:])
    return (*t[:3], _as_factors(r[0], Operands(*t), Recipe(*r))), (1.0, *r[1:])
