"""Describes one call that a model might make, and draws its tensors."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import torch

from . import require

require("fwt_cuda", "docs/library.md")

from fwt_cuda import hadamard_matrix  # noqa: E402

Tensor = torch.Tensor

# How the vectors lie in memory. With "axis 0" the result lies as the input does, in columns. With
# "transposed" the input lies in columns, and the result in rows. "swapped" is a batch of small
# transposed matrices.
View = Literal["rows", "gaps", "unaligned", "axis 0", "transposed", "swapped"]

DEVICE = "cuda"
SWAPPED_VECTORS = 56
GAP = 64


@dataclass(frozen=True)
class Call:
    case: str
    length: int
    dtype_name: str = "bfloat16"
    view: View = "rows"
    block: int | None = None
    pad: bool = False
    dense_order: int | None = None  # A random matrix of this order replaces the built-in one.
    signs: Literal["row", "block"] | None = None  # How long `pre` is.
    format: str | None = None
    round_up: bool = False
    scale_layout: str = "rows"
    finds_tensor_scale: bool = False
    has_out: bool = False
    needs_gradient: bool = False

    @property
    def dtype(self) -> torch.dtype:
        dtype: torch.dtype = getattr(torch, self.dtype_name)
        return dtype

    @property
    def block_length(self) -> int:
        return self.block or (1 << (self.length - 1).bit_length() if self.pad else self.length)

    @property
    def order(self) -> int:
        """Above 2, a Hadamard matrix's order is a multiple of 4."""
        odd_part = self.block_length // (self.block_length & -self.block_length)
        return self.dense_order or (4 * odd_part if odd_part > 1 else 1)


class Operands(NamedTuple):
    x: Tensor  # Whatever the view, its last axis is the one to transform.
    matrix: Tensor | None
    signs: Tensor | None
    tensor_scale: Tensor | None


def vectors_in(size: int, call: Call) -> int:
    """How many vectors fill `size` bytes, or an eighth of a small card."""
    size = min(size, torch.cuda.get_device_properties(DEVICE).total_memory // 8)
    return size // (call.length * call.dtype.itemsize)


def draw(call: Call, vectors: int) -> Operands:
    def uniform(*shape: int) -> Tensor:
        return torch.empty(shape, dtype=call.dtype, device=DEVICE).uniform_(-1, 1)

    match call.view:
        case "rows":
            x = uniform(vectors, call.length)
        case "gaps":
            x = uniform(vectors, call.length + GAP)[:, : call.length]
        case "unaligned":
            x = uniform(vectors * call.length + 1)[1:].view(vectors, call.length)
        case "axis 0" | "transposed":
            x = uniform(call.length, vectors).T
        case "swapped":
            x = uniform(max(1, vectors // SWAPPED_VECTORS), call.length, SWAPPED_VECTORS).mT

    matrix = signs = tensor_scale = None
    if call.dense_order:
        matrix = uniform(call.order, call.order)
    elif call.order > 1:
        matrix = hadamard_matrix(call.order, dtype=call.dtype, device=DEVICE)
    if call.signs:
        count = call.length if call.signs == "row" else call.block_length
        signs = torch.where(uniform(count) < 0, -1, 1).to(call.dtype)
    if call.format == "nvfp4" and not call.finds_tensor_scale:
        # A result's standard deviation is sqrt(block / 3), and hardly any is 7 times as large.
        tensor_scale = torch.tensor(7 * (call.block_length / 3) ** 0.5 / (6 * 448), device=DEVICE)
    return Operands(x.requires_grad_(call.needs_gradient), matrix, signs, tensor_scale)
