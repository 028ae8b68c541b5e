"""Turns the arguments that may have several types into operands and a recipe."""

import torch
from torch import Tensor

from . import _checks
from ._recipe import AUTO, Operands, Recipe
from ._torch_state import is_plain, is_transforming, needs_gradient


def count(name: str, value: int | None) -> int:
    """A size as the operators take it, with 0 for the default."""
    if value is not None and value < 1:
        raise ValueError(f"{name} must be at least 1, not {value}")
    return value or 0


def split_matrix(matrix: Tensor | str | None) -> tuple[Tensor | None, int]:
    """The caller's own matrix, and the recipe's order."""
    if not isinstance(matrix, str):
        return matrix, 0
    if matrix != "auto":
        raise ValueError(f'matrix must be a tensor or "auto", not "{matrix}"')
    return None, AUTO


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
        and not (is_transforming() or needs_gradient([scale]))
        and is_plain([scale])
    )


def with_any_scale(t: Operands, r: Recipe) -> tuple[Operands, Recipe]:
    """For a recipe whose scale is not a float. A scale that must stay a tensor goes into `post`."""
    if _can_be_read(r.scale, t.x):
        return t, Recipe(float(r.scale), *r[1:])

    x, scale = t.x, r.scale if isinstance(r.scale, Tensor) else torch.as_tensor(r.scale)
    _checks.check_transform(t, r)
    if scale.numel() != 1 or scale.is_complex():
        raise ValueError("scale must be one real number")
    is_double = x.dtype in (torch.float64, torch.complex128) or r.out_dtype == torch.float64
    dtype = torch.float64 if is_double else torch.float32
    post = x.new_ones(r.block or x.shape[r.dim], dtype=dtype) if t.post is None else t.post
    return Operands(*t[:3], post.to(dtype) * scale.reshape(())), Recipe(1.0, *r[1:])
