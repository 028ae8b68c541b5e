"""A call's arguments, as all modules of the package pass them on."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from . import _library

AUTO = -1

# The fields of one of the classes below, perhaps as a plain tuple, which is much quicker to make.
Fields = tuple[Any, ...]


class Operands(NamedTuple):
    """The tensors of a transform, which is linear in each of them."""

    x: Tensor
    matrix: Tensor | None = None
    pre: Tensor | None = None
    post: Tensor | None = None


class Recipe(NamedTuple):
    """The other arguments of a transform."""

    scale: float = 1.0
    dim: int = -1
    order: int = 0  # The order of a built-in matrix, or AUTO, or 0 for no such matrix.
    family: int = _library.FAMILY_QUAROT
    transpose: bool = False
    block: int = 0  # 0 stands for the whole length.
    pad: bool = False
    out_dtype: torch.dtype | None = None


class Quantization(NamedTuple):
    """The further arguments of a quantised output."""

    format: str
    group: int = 0  # 0 stands for the format's default.
    clip: float = 1.0
    power_of_two: bool = False
    round_up: bool = False
    scale_layout: str = "rows"


def order_of(t: Operands, r: Recipe) -> int:
    """The order of the call's matrix, or 1 if there is none."""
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


def in_blocks(x: Tensor, order: int, block: int) -> Tensor:
    """Pads the last axis to whole blocks, and splits it into blocks x `order` x 2^n."""
    block = block or order << ((x.shape[-1] - 1) // order).bit_length()
    x = torch.nn.functional.pad(x, (0, -x.shape[-1] % block))
    return x.reshape(*x.shape[:-1], x.shape[-1] // block, order, block // order)


def for_each_element(factors: Tensor, length: int) -> Tensor:
    """Repeats a `pre` or `post` that is as long as one block, until it covers the length."""
    if factors.shape[-1] == length:
        return factors
    return factors.tile(-(-length // factors.shape[-1]))[..., :length]


def product(a: Tensor, b: Tensor) -> Tensor:
    """`a @ b` in float64, which neither autocast nor PyTorch's TF32 setting makes less precise."""
    wide = torch.promote_types(b.dtype, torch.float64)
    return (a.to(wide) @ b.to(wide)).to(b.dtype)
