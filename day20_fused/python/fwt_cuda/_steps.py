"""Calls that the library declines, made of calls that it takes and of PyTorch's operators."""

from collections.abc import Callable

import torch
from torch import Tensor

from . import _formats
from ._recipe import Operands, Quantization, Recipe, for_each_element, in_blocks, order_of, product

Transform = Callable[[Operands, Recipe], Tensor]


def _built_in_matrix(transform: Transform, order: int, family: int, device: torch.device) -> Tensor:
    """The transform of the identity. Unlike a copy from the host, a graph can capture that."""
    identity = torch.eye(order, dtype=torch.float32, device=device)
    return transform(Operands(identity), Recipe(order=order, family=family, transpose=True))


def _mix_parts(matrix: Tensor, y: Tensor) -> Tensor:
    if y.is_floating_point() or y.is_complex():
        return product(matrix, y)
    # PyTorch has no product of integer matrices on a GPU.
    return sum((matrix[:, k, None] * y[..., k, None, :] for k in range(len(matrix))), 0 * y)


@torch.no_grad()
def transform(transform: Transform, t: Operands, r: Recipe) -> Tensor:
    """For the types, axes and lengths for which the library has only the plain transform."""
    x, order = t.x.movedim(r.dim, -1), order_of(t, r)
    if r.dim % x.ndim != x.ndim - 1:
        return transform(t._replace(x=x), r._replace(dim=-1)).movedim(-1, r.dim)

    length, is_narrow = x.shape[-1], x.dtype in (torch.float16, torch.bfloat16)
    wide = torch.promote_types(torch.float32 if is_narrow else x.dtype, r.out_dtype or x.dtype)
    x = x.to(wide) if t.pre is None else x.to(wide) * for_each_element(t.pre, length).to(wide)
    y = transform(Operands(in_blocks(x, order, r.block).contiguous()), Recipe(r.scale))
    if order > 1 or t.matrix is not None:
        matrix = t.matrix
        if matrix is None:
            matrix = _built_in_matrix(transform, order, r.family, x.device)
        y = _mix_parts((matrix.T if r.transpose else matrix).to(y), y)
    y = y.flatten(-3)[..., :length]
    return y if t.post is None else y * for_each_element(t.post, length).to(wide)


def _scales_of(amax: Tensor, q: Quantization) -> Tensor:
    """The rules of fwt.h. PyTorch would turn a division by a number into an inexact product."""
    if q.format != "fp8":
        scales = amax / torch.full_like(amax, 127 if q.format == "int8" else 7) * q.clip
        return scales.where(scales >= torch.finfo(torch.float32).tiny, 0)
    scales = amax.clamp(min=1e-4) / torch.full_like(amax, 448)
    if q.power_of_two:  # Any bit of the fraction carries into the exponent.
        fraction = (1 << 23) - 1
        return ((scales.view(torch.int32) + fraction) & ~fraction).view(torch.float32)
    return scales


@torch.no_grad()
def quantize(y: Tensor, q: Quantization) -> tuple[Tensor, Tensor]:
    """For groups that are too long for shared memory, which only FP8 and integers can have."""
    if q.format in ("mxfp4", "nvfp4"):
        raise ValueError(f"a length of {y.shape[-1]} is too long for the library to quantise")
    groups = torch.unflatten(y.float(), -1, (-1, _formats.group_of(q, y.shape[-1])))
    amax = groups.abs().amax(-1, keepdim=True)
    scales = _scales_of(amax, q).where(amax.isfinite(), torch.nan)
    values = (groups / scales).where(scales > 0, 0).flatten(-2)

    if q.format == "fp8":
        return values.clamp(-448, 448).to(torch.float8_e4m3fn), scales[..., 0]
    limit = 128 if q.format == "int8" else 8
    values = values.round().clamp(-limit, limit - 1).to(torch.int8)
    if q.format == "int4":
        values = values.view(torch.uint8)
        values = values[..., 0::2] & 15 | values[..., 1::2] << 4
    return values, scales[..., 0]
