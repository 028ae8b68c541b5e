"""What a call asks for, besides its tensors, and the built-in matrices."""

import ctypes
from typing import NamedTuple

import torch

from . import _library

AUTO = -1


class Recipe(NamedTuple):
    """In the order of the operators' arguments."""

    scale: float = 1.0
    dim: int = 0  # Not negative.
    order: int = 0  # Of a built-in matrix; 0 for none, or AUTO.
    family: int = _library.FAMILY_QUAROT
    transpose: bool = False
    block: int = 0  # 0 for the whole length.
    pad: bool = False
    out_dtype: torch.dtype | None = None


class Operands(NamedTuple):
    """The transform is linear in each of these."""

    x: torch.Tensor
    matrix: torch.Tensor | None = None
    pre: torch.Tensor | None = None
    post: torch.Tensor | None = None


def order_of(t: Operands, r: Recipe) -> int:
    """1 if there is no matrix."""
    if t.matrix is not None:
        return t.matrix.shape[0]
    if r.order != AUTO:
        return r.order or 1
    length = r.block or t.x.shape[r.dim]
    if length and not (order := _library.hadamard_order(length)):
        raise ValueError(
            f"no Hadamard matrix of order up to {_library.MAX_ORDER} is built in for a length of "
            f"{length}. Transform it in blocks, such as block={length & -length}, or give a matrix"
        )
    return order if length else 1


def block_of(length: int, order: int, block: int) -> int:
    """The length of a block, with its padding."""
    return block or order << ((length - 1) // order).bit_length()


def built_in_matrix(order: int, family: int) -> torch.Tensor:
    """In float32, on the CPU."""
    if order < 1 or _library.hadamard_matrix(order, family, 0, None) != _library.SUCCESS:
        raise ValueError(f"no Hadamard matrix of order {order} is built in")
    entries = (ctypes.c_float * (order * order))()
    _library.check(_library.hadamard_matrix(order, family, 0, entries))
    return torch.frombuffer(entries, dtype=torch.float32).view(order, order).clone()
